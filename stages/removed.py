"""Keep out the pages and sites that were taken out of the corpus, and the copies of those pages."""

from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

from lpdata.stages.base import Check, Outcome, Settings, Stage
from lpdata.stages.optout import OptOut
from lpdata.stages.support.removals import Removals
from lpdata.stages.support.removed_texts import RemovedTexts, sketch

REMOVED = "removed"
REMOVED_COPY = "removed_copy"


class RemovedSettings(Settings):
    """These come from the output folder, and not from the config."""

    entries: list[str] = []
    sketches: dict[str, list[str]] = {}


class Removed(Stage[RemovedSettings]):
    """This stage and the next set `removed_by`, the entry for which a document is dropped."""

    name = OptOut.name

    def apply(self, documents: pa.RecordBatch) -> Outcome:
        return _dropping(REMOVED, self._removals.naming(documents))

    def sketch_named(self, documents: pa.RecordBatch) -> set[tuple[str, str]]:
        """Sketch the texts that an entry names one by one. Removing a site bars its addresses, but not its texts."""
        entries = self._removals.naming(documents)
        is_of_area = pc.is_in(entries, pa.array(self._removals.areas, pa.string()))
        wanted = pc.and_not(pc.and_(entries.is_valid(), documents["text"].is_valid()), is_of_area)
        return set(zip(entries.filter(wanted).to_pylist(), sketch(documents["text"].filter(wanted)), strict=True))

    @cached_property
    def _removals(self) -> Removals:
        return Removals(self.settings.entries)


class RemovedCopies(Removed):
    """This drops the copies of removed texts, and leaves the pages that an entry names to `Removed`."""

    def apply(self, documents: pa.RecordBatch) -> Outcome:
        is_named = self._removals.naming(documents).is_valid()
        return _dropping(REMOVED_COPY, pc.if_else(is_named, None, self._texts.naming(documents["text"])))

    @cached_property
    def _texts(self) -> RemovedTexts:
        return RemovedTexts(self.settings.sketches)


def _dropping(rule: str, entries: pa.Array) -> Outcome:
    return Outcome([Check(rule, entries.is_valid().to_numpy(zero_copy_only=False))], {"removed_by": entries})
