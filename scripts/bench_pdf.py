"""Time the PDF stages against pypdfium2's bare text extraction: python -m scripts.bench_pdf FOLDER"""

from collections.abc import Callable
from pathlib import Path

import pyarrow as pa
import pypdfium2
import typer

from lpdata.pipeline.config.settings import load_config
from lpdata.stages.pdf import MEDIA_TYPE, Pdf, PdfLanguage
from scripts.bench_extraction import cpu_seconds

ROUNDS = 3


def bare_text(payload: bytes) -> list[str]:
    texts = []
    with pypdfium2.PdfDocument(payload) as document:
        for page in document:
            texts.append(page.get_textpage().get_text_range())
            page.close()
    return texts


def as_records(payloads: list[bytes]) -> pa.RecordBatch:
    return pa.record_batch(
        {
            "payload": pa.array(payloads, pa.binary()).dictionary_encode(),
            "media_type": pa.repeat(MEDIA_TYPE, len(payloads)),
            "truncated": pa.repeat(False, len(payloads)),
            "text": pa.nulls(len(payloads), pa.string()),
        }
    )


def command(folder: Path) -> None:
    """Print the CPU time for a page of FOLDER's PDFs, sandboxes included, at the best of three interleaved rounds."""
    config = load_config()
    payloads = [file.read_bytes() for file in sorted(folder.glob("*.pdf"))]
    pages = sum(len(bare_text(payload)) for payload in payloads)
    records = as_records(payloads)
    reading = Pdf(config.pdf, config.language.keep)
    sampling = PdfLanguage(config.language, config.language.keep)
    jobs: dict[str, Callable[[], object]] = {
        "pypdfium2": lambda: list(map(bare_text, payloads)),
        "lpdata": lambda: reading.apply(records),
        "lpdata with the language check": lambda: (sampling.apply(records), reading.apply(records)),
    }
    best = dict.fromkeys(jobs, float("inf"))
    for _ in range(ROUNDS):
        for name, job in jobs.items():
            start = cpu_seconds()
            job()
            best[name] = min(best[name], cpu_seconds() - start)
    print(f"{len(payloads):,} files, {pages:,} pages")
    for name, seconds in best.items():
        print(f"{name:32}{1000 * seconds / pages:.2f} ms {seconds / best['pypdfium2']:5.2f}x")


if __name__ == "__main__":
    typer.run(command)
