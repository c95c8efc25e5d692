"""Rebuild the bundled domain models: python -m scripts.bundle.domain DATA"""

import json
from pathlib import Path

import pyarrow as pa
import typer
from xxhash import xxh3_64_hexdigest

from lpdata.models.domain import OTHER
from lpdata.models.domain.training import BACKGROUND, BORDERLINE, SAMPLE, UNLABELLED, train, weighted
from lpdata.models.support.datasets import read_rows, read_table
from lpdata.models.support.folder import BUNDLED
from lpdata.models.support.formats import Row

LABELS = Path(__file__).parent / "domain_labels"
SITE_TERMS = ("weborganizer_legal_notices", "site-terms")  # a site's own terms or privacy page is not law


def examples(folder: Path, language: str) -> pa.Table:
    """The web pages are the sample. Any other text whose hash is in `LABELS` takes its label from there."""
    web = folder / "domain/web.jsonl.gz"
    others = [file for file in sorted(folder.glob("*/*.jsonl.gz")) if file != web and file.parent.name != "bad"]
    listed = {row["hash"]: row["label"] for row in read_rows([LABELS / f"pages-{language}.csv"], ["hash", "label"])}
    groups: dict[float, list[Row]] = {BORDERLINE: [], BACKGROUND: [], UNLABELLED: []}
    for file in [*others, *folder.glob("bad/weborganizer_spam.*"), *LABELS.glob(f"site-terms-{language}.jsonl")]:
        for row in read_rows([file], optional=["url", "label"] if file.parent.name == "domain" else ["url"]):
            known = OTHER if file.name.startswith(SITE_TERMS) else listed.get(xxh3_64_hexdigest(row["text"].encode()))
            label = known or row.get("label")
            weight = BORDERLINE if known else BACKGROUND if label else UNLABELLED
            groups[weight].append({"text": row["text"], "label": label, "url": row.get("url")})
    tables = {weight: pa.Table.from_pylist(rows) for weight, rows in groups.items()}
    return weighted({SAMPLE: read_table([web], ["text", "label"], ["url"]), **tables})


def main(data: Path) -> None:
    for language in ("en", "ko"):
        term_lists = read_table([LABELS / f"terms-{language}.csv"])["text"].to_pylist()
        figures = train(examples(data / "train" / language, language), BUNDLED / f"domain-{language}", term_lists)
        typer.echo(json.dumps({language: figures}))


if __name__ == "__main__":
    typer.run(main)
