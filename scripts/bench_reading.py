"""Time the reader against FastWARC and warcio: python -m scripts.bench_reading FILE.warc.gz..."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

import fastwarc.warc
import typer
import warcio

from lpdata.pipeline.inputs.readers import read_records

ROUNDS = 3


def with_lpdata(stream: BinaryIO) -> int:
    return sum(map(len, read_records(stream, stream.name)))


def with_fastwarc(stream: BinaryIO) -> int:
    responses = fastwarc.warc.ArchiveIterator(stream, record_types=fastwarc.warc.WarcRecordType.response)
    return sum(record.reader.read() is not None for record in responses)


def with_warcio(stream: BinaryIO) -> int:
    responses = (record for record in warcio.ArchiveIterator(stream) if record.rec_type == "response")
    return sum(record.content_stream().read() is not None for record in responses)


def milliseconds_a_page(read: Callable[[BinaryIO], int], files: list[Path]) -> float:
    start = time.process_time()
    pages = 0
    for file in files:
        with file.open("rb") as stream:
            pages += read(stream)
    return 1000 * (time.process_time() - start) / pages


def command(files: list[Path]) -> None:
    """Print each reader's CPU time for a page, at the best of three rounds."""
    for name, read in {"lpdata": with_lpdata, "FastWARC": with_fastwarc, "warcio": with_warcio}.items():
        print(f"{name:10}{min(milliseconds_a_page(read, files) for _ in range(ROUNDS)):.2f} ms")


if __name__ == "__main__":
    typer.run(command)
