"""Time bytes to main text against Resiliparse: python -m scripts.bench_extraction FILE.warc.gz..."""

from collections.abc import Callable
from pathlib import Path

import psutil
import pyarrow as pa
import pyarrow.compute as pc
import typer
from resiliparse.extract.html2text import extract_plain_text
from resiliparse.parse.encoding import bytes_to_str, detect_encoding

from lpdata.pipeline.config.settings import load_config
from lpdata.pipeline.inputs.readers import read_records
from lpdata.stages.extract import Extract

ROUNDS = 3


def with_resiliparse(records: pa.RecordBatch) -> None:
    for payload in records["payload"]:
        html = payload.value.as_py()
        extract_plain_text(bytes_to_str(html, detect_encoding(html) or "utf-8"), main_content=True)


def pages_of(records: pa.RecordBatch) -> pa.RecordBatch:
    return records.filter(pc.and_(records["payload"].is_valid(), pc.equal(records["media_type"], "text/html")))


def cpu_seconds() -> float:
    """The CPU time of this process and of the sandbox."""
    processes = psutil.Process(), *psutil.Process().children()
    return sum(sum(process.cpu_times()[:2]) for process in processes)


def command(files: list[Path]) -> None:
    """Print each extractor's CPU time for a page, at the best of three interleaved rounds."""
    config = load_config()
    batches = []
    for file in files:
        with file.open("rb") as stream:
            batches += [pages_of(batch) for batch in read_records(stream, file.name)]
    extractors: dict[str, Callable[[pa.RecordBatch], object]] = {
        "lpdata": Extract(config.extract, config.language.keep).apply,
        "Resiliparse": with_resiliparse,
    }
    best = dict.fromkeys(extractors, float("inf"))
    for _ in range(ROUNDS):
        for name, extract in extractors.items():
            start = cpu_seconds()
            for batch in batches:
                extract(batch)
            best[name] = min(best[name], cpu_seconds() - start)
    for name, seconds in best.items():
        print(f"{name:12}{1000 * seconds / sum(map(len, batches)):.2f} ms {best['Resiliparse'] / seconds:5.1f}x")


if __name__ == "__main__":
    typer.run(command)
