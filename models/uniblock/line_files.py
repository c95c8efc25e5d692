"""Score and filter files of one sentence to a line, alone or in parallel, as the uniblock paper does."""

import codecs
import io
from collections.abc import Callable, Iterator, Sequence
from itertools import compress, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lpdata.models.support.errors import InputError
from lpdata.models.support.text import normalise
from lpdata.models.uniblock.blocks import Floats
from lpdata.models.uniblock.model import UniblockModel

Mask = NDArray[np.bool_]

_BATCH_LINES = 10_000
_REDUCTIONS: dict[str, Callable[..., Floats]] = {"min": np.min, "max": np.max, "mean": np.mean}


def score_files(files: Sequence[Path], models: Sequence[UniblockModel]) -> Floats:
    """Each line has a row of scores, and each file a column."""
    columns = [np.concatenate([np.empty(0), *_scores(file, model)]) for file, model in zip(files, models, strict=True)]
    if len({len(column) for column in columns}) > 1:
        counts = ", ".join(f"{file} has {len(column)}" for file, column in zip(files, columns, strict=True))
        raise InputError(f"parallel files must have the same number of lines: {counts}")
    return np.column_stack(columns)


def combine(scores: Floats, method: str, weights: Sequence[float]) -> Floats:
    """Return the columns that must pass the threshold. `each` keeps every file's, and the other methods give one."""
    if method == "each":
        return scores
    if method == "weighted":
        return (scores * weights).sum(axis=1, keepdims=True)
    return _REDUCTIONS[method](scores, axis=1, keepdims=True)


def best_lines(scores: Floats, drop_share: float) -> Mask:
    """Mark all but the lowest `drop_share` of each column. Of lines with equal scores, the earlier is dropped first."""
    kept = np.ones(len(scores), np.bool_)
    kept[np.argsort(scores, axis=0, stable=True)[: round(drop_share * len(scores))]] = False
    return kept


def write_lines(files: Sequence[Path], kept: Mask, folder: Path) -> None:
    """Copy the kept lines, byte for byte, to files of the same names. They appear only once all are whole."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder) as scratch:
            for file in files:
                with _lines(file) as lines, pa.output_stream(Path(scratch, file.name), buffer_size=1 << 20) as target:
                    target.writelines(compress(lines, kept))
            for file in files:
                Path(scratch, file.name).replace(folder / file.name)
    except OSError as error:
        raise InputError(f"{folder} cannot be written ({error}); name another --output") from error


def _scores(file: Path, model: UniblockModel) -> Iterator[Floats]:
    try:
        with _lines(file) as lines:
            head = lines.peek()
            if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
                raise InputError(f"{file} is UTF-16; save it again as UTF-8")
            if b"\r" in head[:-1] and b"\n" not in head:
                raise InputError(f"{file} ends its lines with CR alone; save it again with LF or CRLF")
            while batch := list(islice(lines, _BATCH_LINES)):
                # Bytes that are not UTF-8 become U+FFFD and score badly: they are what the filter is for.
                yield model.predict(pa.array([normalise(line.decode(errors="replace")).strip() for line in batch]))
    except (OSError, pa.ArrowException) as error:
        raise InputError(f"{file} cannot be read: {error}") from error


def _lines(file: Path) -> io.BufferedReader:
    """Only a line feed ends a line, so that a stray carriage return cannot put parallel files out of step."""
    return io.BufferedReader(pa.input_stream(file))
