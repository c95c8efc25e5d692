"""A small made-up corpus to export from, and a reader of exports."""

import json
import random
from collections import Counter
from datetime import UTC, datetime, timedelta

import pyarrow as pa
import pyarrow.parquet as pq

from lpdata.pipeline.records.schema import CORPUS
from lpdata.pipeline.report.figures import Cell
from scripts.bench_export import write_dump

DOCUMENTS = {"en/finance": 160, "en/law": 120, "en/medical": 60, "en/other": 30, "ko/law": 50, "ko/finance": 6}
FIRST_DAY = datetime(2024, 1, 1, tzinfo=UTC)
MOST_WORDS = 200


def made_up_documents():
    """One blog has a third of English finance. Sites span cells, scores tie, and some values are missing."""
    chance = random.Random(0)

    def sometimes(value):
        return value if chance.random() < 0.9 else None

    for cell, count in DOCUMENTS.items():
        for number in range(count):
            site = f"site{chance.randrange(150)}.test"
            is_blog = (cell == "en/finance" and number % 3 == 0) or cell == "ko/finance"
            site = "blog.test" if is_blog else sometimes(site)
            words = chance.randint(20, MOST_WORDS)
            yield {
                "id": f"{chance.getrandbits(128):032x}",
                "url": site and f"https://{site}/{cell}/{number}",
                "site": site,
                "text": f'{cell} {number}: "판결"\n\u2028{"word " * words}',
                "words": words,
                "tokens": words * (4 if cell.startswith("ko") else 1),
                "quality_score": sometimes(chance.randrange(65) / 64),
                "published_at": sometimes(FIRST_DAY + timedelta(hours=12 * chance.randrange(20))),
                "fetched_at": sometimes(FIRST_DAY + timedelta(days=chance.randrange(10), microseconds=7)),
                **Cell(*cell.split("/"))._asdict(),
                "dump": "ab"[number % 2],
            }


def write_corpus(folder, documents, schema=CORPUS):
    for dump in {row["dump"] for row in documents}:
        parts = by_cell(row for row in documents if row["dump"] == dump)
        batches = [(Cell(*cell.split("/")), pa.RecordBatch.from_pylist(rows, schema)) for cell, rows in parts.items()]
        write_dump(folder, dump, batches)
    return folder


def by_cell(rows):
    cells = {}
    for row in rows:
        cells.setdefault(f"{row['language']}/{row['domain']}", []).append(row)
    return cells


def total(rows, unit="words"):
    return sum(row[unit] for row in rows)


def ids(rows):
    return sorted(row["id"] for row in rows)


def words_by_site(rows):
    words = Counter()
    for row in rows:
        words[row["site"] or row["id"]] += row["words"]
    return words


def exported(folder, split="*"):
    """The rows, in the order of the files."""
    rows = []
    for path in sorted(folder.glob(f"{split}/part-*")):
        if path.suffix == ".parquet":
            rows += pq.read_table(path).to_pylist()
        else:
            rows += map(json.loads, path.read_bytes().splitlines())
    return rows
