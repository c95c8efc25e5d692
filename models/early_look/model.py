"""The domain model reads a page's skimmed text, and a small regression turns what it finds into a promise."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lpdata.models.domain.model import DomainModel, Floats
from lpdata.models.early_look import KIND
from lpdata.models.early_look.skimming import Skimmed
from lpdata.models.support.folder import read_description, write_description
from lpdata.models.support.text import Utf8

MOST_PIECES = 4
PIECE_BYTES = 900  # this much is read from the start of each piece
SCRAP_BYTES = 1000
HEADING_BYTES = 400
LONGEST_PROSE = 30_000  # more counts as no longer
FEWEST_BYTES = 150  # a page with less prose may keep its article in a script, or be a table of links

BYTES_PER_CHARACTER = {"en": (1.0, 1.6), "ko": (1.08, 3.0)}
"""Hangul takes three bytes, so these ranges tell which languages a page may be in. They overlap for mixed pages."""


class Pages(NamedTuple):
    prose: pa.Array
    scraps: pa.Array
    headings: pa.Array  # the title and the path of the address
    hosts: pa.Array

    @classmethod
    def of(cls, skimmed: Skimmed, hosts: pa.Array, paths: pa.Array) -> "Pages":
        return cls(skimmed.prose, skimmed.scraps, pc.binary_join_element_wise(skimmed.titles, paths, " "), hosts)

    def take(self, rows: NDArray[np.intp]) -> "Pages":
        return Pages(*(column.take(rows) for column in self))

    def rows_by_language(self) -> dict[str, NDArray[np.intp]]:
        """A page may stand under two languages, or under none if too little of it could be skimmed."""
        has_prose = np.asarray(pc.binary_length(self.prose).fill_null(0)) >= FEWEST_BYTES
        by_width = rows_by_width(self.prose, self.scraps)
        return {language: rows[has_prose[rows]] for language, rows in by_width.items()}


def rows_by_width(*parts: pa.Array) -> dict[str, NDArray[np.intp]]:
    """Find the texts that may be in each language. A text may come in several parts, one from each array."""

    def total(measure: Callable[[pa.Array], pa.Array]) -> NDArray[np.int64]:
        return np.sum([measure(part).fill_null(0) for part in parts], axis=0)

    widths = total(pc.binary_length) / np.maximum(total(pc.utf8_length), 1)
    return {
        language: np.flatnonzero((widths >= low) & (widths <= high))
        for language, (low, high) in BYTES_PER_CHARACTER.items()
    }


def features(model: DomainModel, pages: Pages) -> Floats:
    """Describe each page and label of the model. Every label is described in the same way, mostly by log-odds.

    The prose is read in pieces, since the main text may be only one of them.
    """

    def read(texts: pa.Array, size: int) -> Floats:
        logits = model.classifier.logits(texts, size)
        powers = np.exp(logits - logits.max(axis=1, keepdims=True)) + 1e-12
        return np.log(powers / (powers @ (1 - np.eye(len(model.labels)))))

    pieces, firsts, counts = _pieces(pages.prose)
    by_piece = read(pieces, PIECE_BYTES)
    mean = np.add.reduceat(by_piece, firsts) / counts[:, None]
    best = np.maximum.reduceat(by_piece, firsts)
    scraps = read(pages.scraps, SCRAP_BYTES)
    heading = read(pages.headings, HEADING_BYTES)
    prose_bytes = pc.binary_length(pages.prose).to_numpy()[:, None]
    prose_share = prose_bytes / (prose_bytes + pc.binary_length(pages.scraps).to_numpy()[:, None])
    layers = [
        *(by_piece[firsts], mean, best, scraps, heading, model.reading.host_clues(pages.hosts)),
        *(np.log(np.minimum(prose_bytes, LONGEST_PROSE)), prose_share, mean * prose_share, scraps * prose_share),
        *(np.maximum(mean, scraps), np.maximum(mean, heading)),
    ]
    return np.stack(np.broadcast_arrays(*layers), axis=-1)


def _pieces(texts: pa.Array) -> tuple[pa.Array, NDArray[np.int64], NDArray[np.int64]]:
    """Cut each text into equal pieces without copying it. Give them, each text's first piece, and its count."""
    data, bounds = Utf8.of(texts)
    lengths = np.diff(bounds)
    counts = np.clip(-(-lengths // PIECE_BYTES), 1, MOST_PIECES)
    firsts = np.cumsum(counts) - counts
    text_of = np.repeat(np.arange(len(texts)), counts)
    places = np.arange(len(text_of)) - firsts[text_of]
    starts = bounds[text_of] + lengths[text_of] * places // counts[text_of]
    inner = np.flatnonzero(places)
    for _ in range(3):  # a character has up to three trailing bytes, and no piece may start with one
        starts[inner] -= data[starts[inner]] & 0xC0 == 0x80
    return Utf8(data, np.append(starts, bounds[-1])).to_arrow(), firsts, counts


@dataclass(frozen=True)
class Judge:
    weights: Sequence[float]
    thresholds: Mapping[str, float]  # by language
    domain_models: Mapping[str, str]  # the checksum of each language's model that it was fitted to

    def promise(self, language: str, model: DomainModel, pages: Pages) -> Floats:
        """Give the promise of each page and label. A page is worth parsing from 0 up."""
        return features(model, pages) @ np.array(self.weights) - self.thresholds[language]

    def save(self, folder: Path, **fields: Any) -> None:
        write_description(folder, KIND, judge=asdict(self), **fields)

    @classmethod
    def load(cls, folder: Path) -> "Judge":
        return cls(**read_description(folder, KIND)["judge"])
