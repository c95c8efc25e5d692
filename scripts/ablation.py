"""Does filtering give better training text? python -m scripts.ablation INPUT... --trusted FILE --work DIR

Trains small n-gram models on equal numbers of tokens from each arm, in the same mix of domains, and prints a Markdown
table of their perplexity on trusted text.
"""

import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import typer

from lpdata.models.quality.kneser_ney import Floats, write_arpa
from lpdata.models.quality.language_model import LanguageModel
from lpdata.models.quality.tokeniser import Tokeniser, lines_of
from lpdata.models.support.datasets import read_table

Pool = dict[str, list[pa.ListArray]]  # for each domain, each document's lines of tokens

MODEL_FILTERS = ("uniblock", "quality")
STAGES_OFF = {  # the first arm is the baseline
    "Extracted": ("url", "optout", "lines", "heuristics", "minhash", "decontaminate", *MODEL_FILTERS),
    "Before model filters": MODEL_FILTERS,
    "Corpus": (),
}
ORDER, VOCABULARY = 3, 8000
BUDGET_SHARE = 0.5  # of what the smallest arm could give, so that draws differ
MOST_TOKENS = 5_000_000
RESAMPLES = 2000


def run_arm(inputs: list[str], output: Path, stages_off: tuple[str, ...], language: str) -> pa.Table:
    overrides = [f"--set={stage}.enabled=false" for stage in stages_off]
    lpdata = Path(sys.executable).with_name("lpdata")
    subprocess.run([lpdata, "run", *inputs, "--output", output, *overrides], stdout=sys.stderr, check=True)
    documents = pq.read_table(output / "corpus" / f"language={language}")
    return documents.select(["id", "text", "domain", "quality_score"]).sort_by("id")


def pool_of(documents: pa.Table, tokeniser: Tokeniser) -> Pool:
    pool: Pool = {}
    for row in documents.to_pylist():
        pool.setdefault(row["domain"], []).append(tokeniser.split(lines_of(row["text"])))
    return pool


def budgets(pools: list[Pool]) -> dict[str, int]:
    """Tokens for each domain: a share of what every arm has of it."""
    domains = sorted(set.intersection(*map(set, pools)))
    least = {name: min(sum(len(lines.values) for lines in pool[name]) for pool in pools) for name in domains}
    share = min(BUDGET_SHARE, MOST_TOKENS / sum(least.values()))
    return {name: int(share * tokens) for name, tokens in least.items()}


def draw(pool: Pool, budget: Mapping[str, int], generator: np.random.Generator) -> Iterator[pa.ListArray]:
    """Random documents of each domain, cut off at exactly its budget."""
    for domain, tokens in budget.items():
        lines = pa.concat_arrays([pool[domain][row] for row in generator.permutation(len(pool[domain]))])
        starts = lines.offsets.to_numpy()
        yield pa.ListArray.from_arrays(np.append(starts[starts < tokens], tokens).astype(np.int32), lines.values)


def fit(sample: Iterator[pa.ListArray], tokeniser: Tokeniser) -> LanguageModel:
    """Every model sees each piece once more, since perplexities compare only over one vocabulary."""
    every_piece = pa.ListArray.from_arrays([0, len(tokeniser.pieces)], tokeniser.pieces)
    with tempfile.TemporaryDirectory() as folder:
        write_arpa(pa.concat_arrays([*sample, every_piece]), ORDER, Path(folder, "model.arpa"))
        return LanguageModel(Path(folder, "model.arpa"), tokeniser)


def change(losses: Floats, baseline: Floats, tokens: Floats) -> Floats:
    """The relative change in perplexity, and its 95% interval over draws (rows) and trusted texts (columns)."""
    generator, (draws, texts) = np.random.default_rng(0), losses.shape
    gaps = []
    for _ in range(RESAMPLES):
        ours, theirs = (arm[generator.integers(draws, size=draws)].mean(axis=0) for arm in (losses, baseline))
        chosen = generator.integers(texts, size=texts)
        gaps.append((ours - theirs)[chosen].sum() / tokens[chosen].sum())
    gap = (losses - baseline).mean(axis=0).sum() / tokens.sum()
    return 10 ** np.array([gap, *np.quantile(gaps, [0.025, 0.975])]) - 1


def compare(arms: Mapping[str, pa.Table], trusted: pa.Table, draws: int) -> Iterator[str]:
    """The lines of the result. Each arm is compared with the first, on each `source` of the trusted text."""
    tokeniser = Tokeniser.fit(next(iter(arms.values()))["text"].to_pylist(), VOCABULARY)
    pools = [pool_of(documents, tokeniser) for documents in arms.values()]
    budget, generator = budgets(pools), np.random.default_rng(0)
    texts, sources = trusted["text"].to_pylist(), trusted["source"].to_numpy()
    measures = [[fit(draw(pool, budget, generator), tokeniser).predict(texts) for _ in range(draws)] for pool in pools]
    (baseline, *others), tokens = np.array(measures)[:, :, 0], measures[0][0][1]
    yield "Documents: " + ", ".join(f"{name} {len(documents):,}" for name, documents in arms.items())
    yield "Tokens in each draw: " + ", ".join(f"{domain} {count:,}" for domain, count in budget.items())
    yield f"\n| Trusted text | {' | '.join(arms)} |\n|---|{'---|' * len(arms)}"
    for source in sorted(set(sources)):
        rows = sources == source
        perplexity = 10 ** (baseline[:, rows].mean(axis=0).sum() / tokens[rows].sum())
        changes = (change(losses[:, rows], baseline[:, rows], tokens[rows]) for losses in others)
        cells = " | ".join("{:+.1%} ({:+.1%} to {:+.1%})".format(*figures) for figures in changes)
        yield f"| {source} | {perplexity:.0f} | {cells} |"


def main(
    inputs: list[str],
    trusted: Annotated[list[Path], typer.Option(help="Text that no filter was trained on.")],
    work: Annotated[Path, typer.Option(help="Where each arm's corpus is written.")],
    language: str = "en",
    draws: Annotated[int, typer.Option(min=2, help="Models trained for each arm.")] = 10,
) -> None:
    texts = read_table(trusted, ["text", "source"])
    arms = {
        name: run_arm(inputs, work / name.lower().replace(" ", "-"), off, language) for name, off in STAGES_OFF.items()
    }
    corpus = arms["Corpus"]
    arms["Better half by score"] = corpus.filter(pc.field("quality_score") >= np.median(corpus["quality_score"]))
    typer.echo("\n".join(compare(arms, texts, draws)))


if __name__ == "__main__":
    typer.run(main)
