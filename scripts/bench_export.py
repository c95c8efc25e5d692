"""Time an export from a generated corpus: python -m scripts.bench_export SCRATCH [--documents N] [-- OPTION...]"""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import typer

from lpdata.pipeline.config.settings import load_config
from lpdata.pipeline.corpus import layout
from lpdata.pipeline.corpus.manifest import Manifest
from lpdata.pipeline.corpus.sorted_files import write_sorted
from lpdata.pipeline.records.schema import CORPUS, extended
from lpdata.pipeline.report.figures import Cell
from lpdata.pipeline.storage import Storage
from scripts.bench.usage import LPDATA, measure

CELLS = [Cell(language, domain) for language in ("en", "ko") for domain in ("finance", "law", "medical")]
DOCUMENTS_PER_FILE = 100_000
VOCABULARY = 20_000


def write_dump(folder: Path, dump: str, parts: Iterable[tuple[Cell, pa.RecordBatch]]) -> None:
    """Store documents as a dump of a corpus, without running the pipeline on them."""
    config = load_config(None, [])
    storage = Storage(config.storage)
    files = {}
    for number, (cell, documents) in enumerate(parts):
        path = layout.corpus_file(dump, cell.language, cell.domain, number)
        schema = extended(CORPUS, dict(zip(documents.schema.names, documents.schema.types, strict=True)))
        file = write_sorted(storage, str(folder / path), "corpus", schema, [documents.sort_by("id")])
        files[path] = file.model_copy(update=cell._asdict())
    kept = sum(file.rows for file in files.values())
    fields: dict[str, object] = {
        "dump": dump,
        "records": kept,
        "kept": kept,
        "files": files,
        "config": config.model_dump(mode="json"),
        **dict.fromkeys(["lpdata_version", "revision", "fingerprint"], "generated"),
        **dict.fromkeys(["wall_seconds", "available_shards"], 0),
        **dict.fromkeys(["minhash_scheme", "limit"]),
        **{name: [] for name in ("stages", "reused_passes", "damaged", "inputs")},
        **{name: {} for name in ("dropped", "counts", "seconds", "damage", "unreachable")},
        **{name: {} for name in ("compared", "favoured", "models", "shards")},
    }
    manifest = Manifest.model_validate(fields | {"finished_at": datetime.now(UTC)})
    storage.write(str(folder / layout.manifest(dump)), manifest.model_dump_json().encode())


def generate(documents: int) -> Iterator[tuple[Cell, pa.RecordBatch]]:
    """Documents have 50 to 150 words. The sizes of sites follow Zipf's law, and the largest has a seventh of all."""
    generator = np.random.default_rng(0)
    vocabulary = pa.array(generator.bytes(3).hex() for _ in range(VOCABULARY))
    for number, start in enumerate(range(0, documents, DOCUMENTS_PER_FILE)):
        rows = min(DOCUMENTS_PER_FILE, documents - start)
        words = generator.integers(50, 151, rows, np.int32)
        offsets = np.concatenate([[0], np.cumsum(words)]).astype(np.int32)
        texts = pa.ListArray.from_arrays(offsets, vocabulary.take(generator.integers(VOCABULARY, size=offsets[-1])))
        columns = {
            "id": [generator.bytes(16).hex() for _ in range(rows)],
            "site": [f"{site}.test" for site in generator.zipf(1.15, rows) % 500_000],
            "text": pc.binary_join(texts, " "),
            "words": words,
            "quality_score": generator.beta(5, 5, rows).astype(np.float32),
        }
        yield CELLS[number % len(CELLS)], pa.record_batch(columns)


def main(
    scratch: Path,
    options: Annotated[list[str] | None, typer.Argument(help="These are passed to lpdata export.")] = None,
    documents: int = 2_000_000,
) -> None:
    corpus = scratch.absolute() / f"corpus-{documents}"
    if not (corpus / layout.manifest("generated")).exists():
        write_dump(corpus, "generated", generate(documents))
    usage = measure([LPDATA, "export", corpus, "--output", scratch / "export", "--replace", *(options or ())])
    typer.echo(f"It took {usage.wall:.0f} s on the clock, and {usage.cpu:.0f} s of CPU.")
    for kind, seconds in usage.cpu_by_kind.items():
        typer.echo(f"{kind}: {seconds:.0f} s of CPU, and at most {usage.megabytes_by_kind[kind]:.0f} MB in one process")


if __name__ == "__main__":
    typer.run(main)
