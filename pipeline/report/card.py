"""The `README.md` of a corpus is a dataset card that Hugging Face's `datasets` reads."""

import glob
import re
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath
from typing import Any

import pyarrow as pa

from lpdata.pipeline.corpus.manifest import Summary
from lpdata.pipeline.report.figures import Cell, Holdings
from lpdata.pipeline.report.rendering import render
from lpdata.pipeline.storage import is_http

NAMED_INPUTS = 3
_FLOAT_NAMES = {pa.float16(): "float16", pa.float32(): "float32", pa.float64(): "float64"}


def render_card(dumps: Sequence[Summary], schemas: Sequence[pa.Schema] = ()) -> str:
    """If the dumps' schemas differ, the card lists all their columns, or `datasets` would refuse some of the files."""
    columns = {field.name: field for schema in schemas for field in schema}
    is_uneven = any(len(schema) < len(columns) for schema in schemas)
    dumps = sorted(dumps, key=lambda dump: dump.dump)
    holdings = Holdings.of(dumps)
    folders = {
        Cell(file.language or "", file.domain or ""): str(PurePosixPath(path).parents[1])
        for dump in dumps
        for path, file in dump.files_of("corpus").items()
    }
    return render(
        "card.md",
        dumps=dumps,
        holdings=holdings,
        features=features_of(columns.values()) if is_uneven else [],
        config_names={cell: re.sub(r"[^\w.+-]", "_", "-".join(cell)) for cell in holdings.cells},
        config_files={cell: f"{glob.escape(folders[cell])}/*/*.parquet" for cell in holdings.cells},
        languages=hub_languages(cell.language for cell in holdings.cells),
        inputs={dump.dump: _public_inputs(dump) for dump in dumps},
        masked={dump.dump: _masked_kinds(dump) for dump in dumps},
    )


def hub_languages(labels: Iterable[str]) -> list[str]:
    """The Hugging Face Hub refuses a card whose languages are not bare ISO 639 codes, so `deu_Latn` becomes `deu`."""
    codes = {re.split(r"[-_]", label.lower())[0] for label in labels}
    return sorted(code for code in codes if re.fullmatch(r"[a-z]{2,3}", code))


def features_of(fields: Iterable[pa.Field]) -> list[dict[str, Any]]:
    """Describe columns as a card's `dataset_info` does."""
    return [{"name": field.name, **_feature(field.type)} for field in fields]


def _feature(kind: pa.DataType) -> dict[str, Any]:
    if pa.types.is_struct(kind):
        return {"struct": features_of(kind)}
    if isinstance(kind, pa.ListType | pa.LargeListType | pa.FixedSizeListType):
        return {"list": _feature(kind.value_type)}
    return {"dtype": _FLOAT_NAMES.get(kind, str(kind))}


def _public_inputs(dump: Summary) -> str:
    """A card gets published, so it names no private folder or bucket."""
    names = [name if is_http(name) else PurePosixPath(name).name for name in dump.inputs[:NAMED_INPUTS]]
    rest = len(dump.inputs) - NAMED_INPUTS
    return ", ".join(names) + (f" and {rest:,} more" if rest > 0 else "")


def _masked_kinds(dump: Summary) -> str:
    settings = dump.config["pii"]
    kinds = settings["kinds"] if settings.get("enabled", True) else []
    return ", ".join(kinds) or "nothing"
