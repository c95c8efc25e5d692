"""Rebuild the bundled Korean spacing model: python -m scripts.bundle.spacing DATA"""

import json
import re
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import typer
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from lpdata.models.pdf.spacing import CONTEXT, Contexts, Spacing
from lpdata.models.support.datasets import read_table
from lpdata.models.support.folder import BUNDLED

FOLDERS = ("documents", "domain", "good")
# These were taken from PDFs or from the open web, so their own spacing is not to be trusted.
UNRELIABLE = ("allganize_pdf_pages", "bok_glossary", "bok_reports", "fss_inspections", "web")
HELD_OUT = ("constitutional_court", "ko_statutes", "sedaily_explainers", "snuh_symptoms")
BREAKS_PER_SOURCE = 1_200_000

Examples = tuple[Contexts, NDArray[np.bool_]]


def breaks_in(texts: Iterable[str]) -> Examples:
    """Return a sample of the places near Hangul where a line could break, and whether a space stood at each."""
    padding = " " * (CONTEXT + 1)
    lines = dict.fromkeys(" ".join(line.split()) for text in texts for line in text.splitlines())
    prose = padding + padding.join(line for line in lines if len(line) > 40 and re.search("[가-힣]", line)) + padding
    windows = sliding_window_view(np.frombuffer(prose.encode("utf-32-le"), np.uint32), 2 * CONTEXT + 1)
    windows = windows[np.random.default_rng(0).permutation(len(windows))[: BREAKS_PER_SOURCE * 4 // 3]]
    is_space = windows[:, CONTEXT] == ord(" ")
    after = np.where(is_space[:, None], windows[:, CONTEXT + 1 :], windows[:, CONTEXT:-1])
    contexts = np.hstack([windows[:, :CONTEXT], after])
    near = contexts[:, CONTEXT - 6 : CONTEXT + 3]
    is_korean = ((near >= ord("가")) & (near <= ord("힣"))).any(axis=1)
    is_break = is_korean & (contexts[:, CONTEXT - 1 : CONTEXT + 1] != ord(" ")).all(axis=1)
    return contexts[is_break], is_space[is_break]


def fit(sources: Iterable[Examples]) -> Spacing:
    contexts, is_space = map(np.concatenate, zip(*sources, strict=True))
    contexts.flags.writeable = False
    return Spacing.fit(contexts, is_space)


def main(data: Path) -> None:
    """Measure a model on sources that it was not fitted on, and then fit the bundled one on all of them."""
    files = {file.name.partition(".")[0]: file for folder in FOLDERS for file in (data / "train/ko" / folder).iterdir()}
    names = sorted(set(files) - set(UNRELIABLE))
    sources = {name: breaks_in(read_table([files[name]])["text"].to_pylist()) for name in names}
    model = fit(examples for name, examples in sources.items() if name not in HELD_OUT)
    figures = {}
    for name in HELD_OUT:
        contexts, is_space = sources[name]
        accuracy = np.mean(model.predict(contexts) == is_space)
        figures[name] = {"breaks": len(is_space), "spaces": round(is_space.mean(), 4), "accuracy": round(accuracy, 4)}
    fit(sources.values()).save(BUNDLED / "spacing-ko", held_out=figures, sources=names)
    typer.echo(json.dumps(figures, indent=1))


if __name__ == "__main__":
    typer.run(main)
