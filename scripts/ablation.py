"""Does filtering give better training text? python -m scripts.ablation INPUT... --trusted FILE --work DIR

This trains small n-gram models on equal numbers of tokens from each arm, in the same mix of domains, and prints a
Markdown table of their perplexity on trusted text.
"""

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Annotated

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import typer

import lpdata
from lpdata.models.quality.kneser_ney import write_arpa
from lpdata.models.quality.language_model import LanguageModel
from lpdata.models.quality.model import Floats
from lpdata.models.quality.tokeniser import Tokeniser, lines_of
from lpdata.models.support.datasets import read_table
from lpdata.pipeline.config.settings import STAGE_SECTIONS
from lpdata.pipeline.spark.session import spark_session

Pool = dict[str, list[pa.ListArray]]  # for each domain, each document's lines of tokens

# Every arm needs these stages, to have text, to sort it, and to keep the trusted texts out of it.
ALWAYS_ON = {"url", "extract", "pdf", "optout", "pii", "language", "domain", "decontaminate", "tokens"}
RULES = {"lines", "heuristics", "minhash", "versions"}
STAGES_OFF = {  # The first arm is the baseline.
    "Extracted": STAGE_SECTIONS.keys() - ALWAYS_ON,
    "Rules only": STAGE_SECTIONS.keys() - ALWAYS_ON - RULES,
    "Corpus": set(),
}
ORDER = 3
VOCABULARY = 8000
BUDGET_SHARE = 0.5  # of what the smallest arm could give, so that draws differ
MOST_TOKENS = 5_000_000
RESAMPLES = 2000


def make_arms(inputs: Sequence[str], trusted: Path, trusted_sites: Path | None, work: Path) -> dict[str, pa.Table]:
    """Each arm is an export. The runs share a folder, so that pages are extracted once."""
    corpus = work / "corpus"
    independence = {
        "decontaminate.benchmarks": {"trusted": str(trusted)},
        "url.blocklists": [str(trusted_sites)] if trusted_sites else [],
    }

    def exported(name: str, best: float | None = None) -> pa.Table:
        folder = work / "arms" / name.lower().replace(" ", "-")
        lpdata.export(corpus, folder, format="parquet", best=best, replace=True)
        return pq.read_table(folder / "train", columns=["id", "text", "language", "domain"]).sort_by("id")

    arms = {}
    with spark_session(None, work / "spark.log"):
        for name, stages_off in STAGES_OFF.items():
            changes = {f"{stage}.enabled": False for stage in stages_off}
            lpdata.run(inputs, corpus, settings={**independence, **changes})
            arms[name] = exported(name)
        arms["Best half"] = exported("Best half", best=0.5)
    return arms


def pool_of(documents: pa.Table, tokeniser: Tokeniser) -> Pool:
    pool: Pool = {}
    for row in documents.to_pylist():
        pool.setdefault(row["domain"], []).append(tokeniser.split(lines_of(row["text"])))
    return pool


def budgets(pools: list[Pool]) -> dict[str, int]:
    """Each domain gets a share of the tokens that every arm has of it."""
    domains = sorted(set.intersection(*map(set, pools)))
    least = {name: min(sum(len(lines.values) for lines in pool[name]) for pool in pools) for name in domains}
    share = min(BUDGET_SHARE, MOST_TOKENS / sum(least.values()))
    return {name: int(share * tokens) for name, tokens in least.items()}


def draw(pool: Pool, budget: Mapping[str, int], generator: np.random.Generator) -> Iterator[pa.ListArray]:
    """Take random documents of each domain, and cut them off at exactly its budget."""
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
    """Return the relative change in perplexity, and its 95% interval over draws (rows) and texts (columns)."""
    generator = np.random.default_rng(0)
    draws, texts = losses.shape
    gaps = []
    for _ in range(RESAMPLES):
        ours = losses[generator.integers(draws, size=draws)].mean(axis=0)
        theirs = baseline[generator.integers(draws, size=draws)].mean(axis=0)
        chosen = generator.integers(texts, size=texts)
        gaps.append((ours - theirs)[chosen].sum() / tokens[chosen].sum())
    gap = (losses - baseline).mean(axis=0).sum() / tokens.sum()
    return 10 ** np.array([gap, *np.quantile(gaps, [0.025, 0.975])]) - 1


def compare(arms: Mapping[str, pa.Table], trusted: pa.Table, draws: int) -> Iterator[str]:
    """Yield the lines of the result. Each arm is compared with the first, on each `source` of the trusted text."""
    tokeniser = Tokeniser.fit(next(iter(arms.values()))["text"].to_pylist(), VOCABULARY)
    pools = [pool_of(documents, tokeniser) for documents in arms.values()]
    budget = budgets(pools)
    generator = np.random.default_rng(0)
    texts = trusted["text"].to_pylist()
    sources = trusted["source"].to_numpy()
    measures = [[fit(draw(pool, budget, generator), tokeniser).predict(texts) for _ in range(draws)] for pool in pools]
    baseline, *others = (np.array([losses for losses, _ in models]) for models in measures)
    _, tokens = measures[0][0]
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
    trusted: Annotated[Path, typer.Option(help="Test texts, with the columns text, language and source.")],
    work: Annotated[Path, typer.Option(help="Where the corpus and the arms are written.")],
    trusted_sites: Annotated[Path | None, typer.Option(help="The test texts' sites, one on each line.")] = None,
    draws: Annotated[int, typer.Option(min=2, help="Models trained for each arm.")] = 100,
) -> None:
    texts = read_table([trusted], ["text", "language", "source"])
    arms = make_arms(inputs, trusted, trusted_sites, work.absolute())
    for language in sorted(texts["language"].unique().to_pylist()):
        in_language = pc.field("language") == language
        documents = {name: arm.filter(in_language) for name, arm in arms.items()}
        typer.echo("\n".join(compare(documents, texts.filter(in_language), draws)) + "\n")


if __name__ == "__main__":
    typer.run(main)
