"""What `extract` and `score` share: records in from any input, JSON lines out."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any

import orjson
import pyarrow as pa
import pyarrow.compute as pc

from lpdata.models.support.errors import InputError
from lpdata.pipeline.config.settings import Config
from lpdata.pipeline.inputs.readers import read_records
from lpdata.pipeline.inputs.sources import find_shards
from lpdata.pipeline.storage import Storage

_NO_DOCUMENT = pa.array(["http_status", "not_html"])


def read_documents(inputs: Sequence[str], config: Config) -> Iterator[pa.RecordBatch]:
    """Pages and texts, in order. Damage is named on stderr."""
    storage = Storage(config.storage)
    for shard in find_shards(inputs, storage, config.commoncrawl).shards:
        try:
            stream = storage.open(shard.address)
        except FileNotFoundError:
            raise InputError(f"{shard.name} does not exist") from None
        with stream:
            for records in read_records(stream, shard.name, partial(_warn, shard.name)):
                skipped = pc.is_in(records["unusable"], _NO_DOCUMENT)
                yield records.filter(pc.invert(skipped)) if skipped.true_count else records


def print_lines(rows: Iterable[dict[str, Any]]) -> None:
    sys.stdout.buffer.writelines(orjson.dumps(_rounded(row), str, option=orjson.OPT_APPEND_NEWLINE) for row in rows)
    sys.stdout.buffer.flush()


def _rounded(row: dict[str, Any]) -> dict[str, Any]:
    """Scores are 32-bit, so further digits would be noise."""
    return {name: float(f"{value:.7g}") if isinstance(value, float) else value for name, value in row.items()}


def _warn(name: str, damage: str) -> None:
    print(f"lpdata: {name} is damaged: {damage}", file=sys.stderr)
