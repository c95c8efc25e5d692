"""Drop the pages whose publishers ask that they not be used to train models."""

from typing import Literal

import pyarrow as pa
import pyarrow.compute as pc

from lpdata.stages.base import Check, Outcome, Settings, Stage

Signal = Literal["noai", "tdm_reservation"]

_PATTERNS: dict[Signal, str] = {
    "noai": r"(?m)^(?:x-robots-tag|robots):.*\bnoai\b",
    "tdm_reservation": r"(?m)^tdm-reservation:.*\b(?:1|true|yes)\b",  # the standard says 1, but the intent is plain
}


class OptOutSettings(Settings):
    signals: list[Signal] = ["noai", "tdm_reservation"]
    """noai in a robots meta tag or an X-Robots-Tag header; tdm-reservation: 1 in a meta tag or a header."""


class OptOut(Stage[OptOutSettings]):
    """One reservation is enough: neither a meta tag nor a header lifts what the other says."""

    name = "optout"

    def apply(self, documents: pa.RecordBatch) -> Outcome:
        directives = documents["directives"].fill_null("")
        found = {signal: pc.match_substring_regex(directives, _PATTERNS[signal]) for signal in self.settings.signals}
        return Outcome([Check(signal, rows.to_numpy(zero_copy_only=False)) for signal, rows in found.items()])
