"""Rebuild the bundled English lexicon: python -m scripts.bundle.lexicon DATA"""

import json
import random
import re
from pathlib import Path
from statistics import fmean

import typer

from lpdata.models.pdf.lexicon import Lexicon
from lpdata.models.support.datasets import read_table
from lpdata.models.support.folder import BUNDLED

FOLDERS = ("documents", "domain", "good")
HELD_OUT = ("pmc_articles", "scotus_opinions", "sec_10q")


def measure(lexicon: Lexicon, text: str) -> dict[str, float]:
    """Break each compound at its hyphen, and each long word at a random place, and see how many are restored."""
    chance = random.Random(0)
    compounds = re.findall(r" ([a-z]+)-([a-z]+) ", text)
    words = re.findall(r" ([a-z]{7,}) ", text)
    cuts = [(word, chance.randint(2, len(word) - 3)) for word in words]
    return {
        "hyphens_kept": round(fmean(lexicon.has_hyphen(*parts) for parts in compounds), 4),
        "words_rejoined": round(fmean(not lexicon.has_hyphen(word[:cut], word[cut:]) for word, cut in cuts), 4),
    }


def main(data: Path) -> None:
    """Measure a lexicon on sources that it was not made from, and then make the bundled one from all of them."""
    files = sorted(file for folder in FOLDERS for file in (data / "train/en" / folder).iterdir())
    sources = {file.name.partition(".")[0]: read_table([file])["text"].to_pylist() for file in files}
    lexicon = Lexicon.fit(text for name, texts in sources.items() if name not in HELD_OUT for text in texts)
    figures = {name: measure(lexicon, " ".join(sources[name])) for name in HELD_OUT}
    lexicon = Lexicon.fit(text for texts in sources.values() for text in texts)
    lexicon.save(BUNDLED / "lexicon-en", held_out=figures, sources=list(sources))
    typer.echo(json.dumps(figures, indent=1))


if __name__ == "__main__":
    typer.run(main)
