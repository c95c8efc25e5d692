"""`README.md` of a corpus: a dataset card that Hugging Face's `datasets` reads."""

import glob
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import PurePosixPath

from lpdata.pipeline.corpus.manifest import Manifest
from lpdata.pipeline.report.rendering import render
from lpdata.pipeline.storage import is_http

NAMED_INPUTS = 3


def render_card(dumps: Sequence[Manifest]) -> str:
    dumps = sorted(dumps, key=lambda dump: dump.dump)
    folders = {
        (file.language or "", file.domain or ""): str(PurePosixPath(path).parents[1])
        for dump in dumps
        for path, file in dump.files_of("corpus").items()
        if file.rows
    }
    return render(
        "card.md",
        dumps=dumps,
        configs={
            part: (re.sub(r"[^\w.+-]", "_", "-".join(part)), f"{glob.escape(folder)}/*/*.parquet")
            for part, folder in sorted(folders.items())
        },
        languages=sorted({language for language, _ in folders}),
        documents=sum((dump.totals("rows") for dump in dumps), Counter[tuple[str, str]]()),
        words=sum((dump.totals("words") for dump in dumps), Counter[tuple[str, str]]()),
        tokens=sum((dump.totals("tokens") for dump in dumps), Counter[tuple[str, str]]()),
        counted_tokens=all(dump.totals("tokens").total() for dump in dumps if dump.kept),
        inputs={dump.dump: _public_inputs(dump) for dump in dumps},
        masked={dump.dump: _masked_kinds(dump) for dump in dumps},
    )


def _public_inputs(dump: Manifest) -> str:
    """A card gets published, so it names no private folder or bucket."""
    names = [name if is_http(name) else PurePosixPath(name).name for name in dump.inputs[:NAMED_INPUTS]]
    rest = len(dump.inputs) - NAMED_INPUTS
    return ", ".join(names) + (f" and {rest:,} more" if rest > 0 else "")


def _masked_kinds(dump: Manifest) -> str:
    settings = dump.config["pii"]
    return ", ".join(settings["kinds"] if settings.get("enabled", True) else ()) or "nothing"
