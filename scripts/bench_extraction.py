"""Time bytes to main text against Resiliparse: python -m scripts.bench_extraction FILE.warc.gz..."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import psutil
import pyarrow as pa
import pyarrow.compute as pc
import typer
from resiliparse.extract.html2text import extract_plain_text
from resiliparse.parse.encoding import bytes_to_str, detect_encoding

from lpdata.models.extractor.model import Extractor
from lpdata.models.support.folder import locate
from lpdata.pipeline.config.settings import load_config
from lpdata.pipeline.inputs.readers import read_records
from lpdata.stages.extract import Extract, extract_page

ROUNDS = 3


def with_resiliparse(payload: bytes) -> str:
    return extract_plain_text(bytes_to_str(payload, detect_encoding(payload) or "utf-8"), main_content=True)


def each_page(extract: Callable[[bytes], object], records: pa.RecordBatch) -> None:
    for payload in records["payload"]:
        extract(payload.value.as_py())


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
    unconfined = partial(extract_page, limits=config.extract.limits, model=Extractor.load(locate(config.extract.model)))
    extractors: dict[str, Callable[[pa.RecordBatch], object]] = {
        "lpdata": Extract(config.extract, config.language.keep).apply,
        "lpdata without the sandbox": partial(each_page, unconfined),
        "Resiliparse": partial(each_page, with_resiliparse),
    }
    best = dict.fromkeys(extractors, float("inf"))
    for _ in range(ROUNDS):
        for name, extract in extractors.items():
            start = cpu_seconds()
            for batch in batches:
                extract(batch)
            best[name] = min(best[name], cpu_seconds() - start)
    for name, seconds in best.items():
        print(f"{name:28}{1000 * seconds / sum(map(len, batches)):.2f} ms {best['Resiliparse'] / seconds:5.1f}x")


if __name__ == "__main__":
    typer.run(command)
