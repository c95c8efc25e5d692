"""Compile the kernels and the bytecode after an install, so that no command has to: python -m scripts.warm_up

Without it the first run compiles the kernels, in every worker at once. An image that is read-only when it runs, or
that sets PYTHONDONTWRITEBYTECODE, would pay on every run.
"""

import compileall
import re
import sysconfig
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pyarrow as pa

from lpdata.pipeline.config.settings import load_config
from lpdata.pipeline.config.steps import Recipe
from lpdata.pipeline.inputs.readers import RECORD
from lpdata.pipeline.passes.choice.ranges import CANDIDATES
from lpdata.pipeline.passes.choice.succession import succession
from lpdata.pipeline.records.batches import conform, with_columns
from lpdata.pipeline.records.schema import DOCUMENT
from lpdata.stages.minhash import similarity
from scripts.sample.pdf import typeset

CHECKOUT = Path(__file__).parents[1]
PAGES = [{"url": "https://example.com/rates", "media_type": "text/html", "payload": b"<p>The bank held its rate."}]
PDFS = [{"url": "https://example.com/a.pdf", "media_type": "application/pdf", "payload": typeset("A rate.", "Rates")}]
TEXTS = [{"text": "The bank held its rate. Write to ask@example.com."}, {"text": "은행은 금리를 동결했다."}]


def compile_kernels(records: Sequence[object], extracting: bool) -> None:
    """Each stage gets the records, whatever the earlier ones make of them."""
    recipe = Recipe.of(load_config(None, ["domain.keep=finance,law,medical"]))
    documents = conform(pa.RecordBatch.from_pylist(records), pa.unify_schemas([RECORD, DOCUMENT]))
    for step in recipe.extract if extracting else [*recipe.protect, *recipe.admit, *recipe.clean, *recipe.select]:
        documents = with_columns(documents, step.stage.apply(documents).columns)


def compile_choice() -> None:
    capture = {"id": "0" * 32, "signature": bytes(56)}
    captures = pa.RecordBatch.from_pylist([capture], CANDIDATES)
    succession(captures, replaces=True)
    similarity(captures["signature"], captures["signature"])


def main() -> None:
    folders = [
        *Path(sysconfig.get_path("purelib")).iterdir(),
        *(CHECKOUT / "lpdata").iterdir(),
    ]
    with ProcessPoolExecutor() as pool:
        jobs = [
            pool.submit(compile_kernels, PAGES, True),
            pool.submit(compile_kernels, TEXTS, False),
            pool.submit(compile_kernels, PDFS, True),
            pool.submit(compile_choice),
        ]
        jobs += [pool.submit(compile_bytecode, folder) for folder in folders]
        for job in jobs:
            job.result()


def compile_bytecode(path: Path) -> None:
    """As pip does, it passes over files that do not compile."""
    if path.is_dir():
        compileall.compile_dir(path, rx=re.compile(r"/site-packages/.*/tests/"), quiet=2)
    else:
        compileall.compile_file(path, quiet=2)


if __name__ == "__main__":
    main()
