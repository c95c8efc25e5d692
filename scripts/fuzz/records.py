"""Fuzz the record reader: python -m scripts.fuzz.records [CORPUS] -max_total_time=300"""

import gzip
import sys
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa

from lpdata.models.support.errors import InputError
from scripts.sample import Page, write_warc


def read(data: bytes) -> list[dict[str, object]] | None:
    """Return the file's rows, or None if it is refused. Any other exception is a finding."""
    from lpdata.pipeline.inputs.readers import read_records  # only once `main` has instrumented it

    try:
        batches = list(read_records(BytesIO(data), "input", lambda _: None))
    except InputError:
        return None
    for batch in batches:
        batch.validate(full=True)
    return [row | {"source_offset": None} for batch in batches for row in batch.to_pylist()]


def check(data: bytes) -> None:
    """A record holds a page, a text or a reason, and compression changes none of them."""
    rows = read(data)
    for row in rows or ():
        assert sum(row[column] is not None for column in ("payload", "text", "unusable")) == 1
    if rows and data.startswith((b"WARC/1.0\r\n", b"{")) and b"\x1f\x8b" not in data:
        half = len(data) // 2
        assert read(gzip.compress(data[:half]) + gzip.compress(data[half:])) == rows


def write_seeds(folder: Path) -> list[Path]:
    pages = [
        Page("https://a.example/", "<p>금리</p>", headers={"X-Robots-Tag": "noai"}, cld2="ko"),
        Page("https://b.example/", "3\r\n<p>\r\n0\r\n\r\n", headers={"Transfer-Encoding": "chunked"}),
    ]
    lines = b'{"text": "a", "url": "https://a.example/", "date": "2024-03-01"}\n{"text": null, "metadata": {}}\n'
    texts = {
        "seed.wet": b"WARC/1.0\r\nWARC-Type: conversion\r\nContent-Length: 4\r\n\r\ntext\r\n\r\n",
        "seed.jsonl": lines,
        "seed.jsonl.zst": pa.compress(lines, "zstd", asbytes=True),
    }
    for name, data in texts.items():
        (folder / name).write_bytes(data)
    return [*(write_warc(folder / name, pages) for name in ("seed.warc", "seed.warc.gz")), *map(folder.joinpath, texts)]


def main() -> None:
    import atheris

    with atheris.instrument_imports(include=["lpdata"]):
        import lpdata.pipeline.inputs.readers  # noqa: F401
    with TemporaryDirectory() as seeds:
        write_seeds(Path(seeds))
        atheris.Setup([*sys.argv, seeds], check)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
