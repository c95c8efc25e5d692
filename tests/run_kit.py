"""Call the `lpdata` command in this process, and read what it wrote."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple

import pyarrow.dataset
import pytest

from lpdata.pipeline.cli import main


class Result(NamedTuple):
    status: int
    stdout: str
    stderr: str


def lpdata(*arguments):
    out, err = io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err), pytest.raises(SystemExit) as stop:
        main(list(map(str, arguments)))
    return Result(stop.value.code or 0, out.buffer.getvalue().decode(), err.getvalue())


def manifest_of(output, dump="local"):
    return json.loads((output / "dumps" / dump / "manifest.json").read_bytes())


def corpus_of(output):
    return _rows(output / "corpus")


def ledger_of(output, dump="local"):
    return _rows(output / "dumps" / dump / "dropped")


def _rows(folder):
    return sorted(
        pyarrow.dataset.dataset(folder, partitioning="hive").to_table().to_pylist(), key=lambda row: row["id"]
    )
