"""A domain model reads a document's body, its opening and its address, and weighs what each of them says."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lpdata.models.domain import KIND, OTHER
from lpdata.models.support.classifier import Classifier, Probabilities, softmax
from lpdata.models.support.folder import read_description

Floats = NDArray[np.float64]
Reader = Callable[[pa.Array, int | None], Floats]
"""It gives the logits of each text, from the model's usual excerpt or from that many opening bytes."""

OPENING_BYTES = 800
PATH_BYTES = 300
TITLE_CHARACTERS = 120
USUAL_BYTES = 3000  # a text of this length counts as neither short nor long
LENGTH_RANGE = (200, 6000)  # beyond these, a text counts as no shorter and no longer


class Documents(NamedTuple):
    """The hosts are in lower case and the paths are unescaped. Any value may be null."""

    texts: pa.Array
    titles: pa.Array
    hosts: pa.Array
    paths: pa.Array

    def take(self, rows: NDArray[np.intp]) -> "Documents":
        return Documents(*(column.take(rows) for column in self))


class Blend(NamedTuple):
    """Each piece of evidence has a weight. A model that states none reads the body alone."""

    body: float = 1
    opening: float = 0  # the title and the first words
    path: float = 0
    host: float = 0
    length: float = 0  # a long text has more room for stray words of a domain
    handicap: float = 0  # this is taken off the logit of `other`


@dataclass(frozen=True)
class Reading:
    """This is how a model gathers its evidence, apart from the weights of its words."""

    labels: Sequence[str]
    host_words: Mapping[str, Sequence[str]] = field(default_factory=dict)  # such as `attorney` for law

    def evidence(self, documents: Documents, read: Reader) -> Floats:
        """Give the logits of each document and label, with one layer for each field of `Blend`."""
        is_other = np.array(self.labels) == OTHER
        lengths = pc.binary_length(documents.texts).fill_null(0).to_numpy()
        excess = np.log(np.clip(lengths, *LENGTH_RANGE) / USUAL_BYTES)
        layers = [
            read(documents.texts, None),
            read(_openings(documents), OPENING_BYTES),
            read(documents.paths, PATH_BYTES),
            self.host_clues(documents.hosts),
            np.outer(excess, ~is_other),
            np.outer(-np.ones(len(lengths)), is_other),
        ]
        return np.stack(layers, axis=-1)

    def host_clues(self, hosts: pa.Array) -> Floats:
        """A host joins its words without spaces, so it is searched for each label's few telling ones."""
        clues = np.zeros((len(hosts), len(self.labels)))
        for label, pattern in self._host_patterns.items():
            found = pc.match_substring_regex(hosts, pattern)
            clues[:, self.labels.index(label)] = found.fill_null(False).to_numpy(zero_copy_only=False)
        return clues

    @cached_property
    def _host_patterns(self) -> dict[str, str]:
        return {label: "|".join(map(re.escape, words)) for label, words in self.host_words.items()}


def _openings(documents: Documents) -> pa.Array:
    titles = pc.utf8_slice_codeunits(documents.titles.fill_null(""), 0, TITLE_CHARACTERS)
    beginnings = pc.utf8_slice_codeunits(documents.texts.fill_null(""), 0, OPENING_BYTES)
    return pc.binary_join_element_wise(titles, beginnings, "\n")


@dataclass(frozen=True)
class DomainModel:
    classifier: Classifier
    reading: Reading
    blend: Blend

    @property
    def labels(self) -> list[str]:
        return self.classifier.labels

    def predict(self, documents: Documents) -> Probabilities:
        """Give a row of probabilities for each document. That of a text without a letter is all zeros."""
        probabilities = softmax(self.reading.evidence(documents, self.classifier.logits) @ np.array(self.blend))
        has_letter = pc.match_substring_regex(documents.texts, r"\pL").fill_null(False)
        probabilities[~has_letter.to_numpy(zero_copy_only=False)] = 0
        return probabilities

    def save(self, folder: Path, **fields: Any) -> None:
        self.classifier.save(folder, KIND, blend=self.blend._asdict(), host_words=self.reading.host_words, **fields)

    @classmethod
    def load(cls, folder: Path) -> "DomainModel":
        description = read_description(folder, KIND)
        classifier = Classifier.load(folder, KIND)
        reading = Reading(classifier.labels, description.get("host_words", {}))
        return cls(classifier, reading, Blend(**description.get("blend", {})))
