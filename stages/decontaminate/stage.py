"""Drop the documents that share a long run of words with a benchmark."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Annotated

import numpy as np
import pyarrow as pa
from pydantic import Field

from lpdata.models.support.errors import InputError
from lpdata.models.support.folder import locate
from lpdata.models.support.text import split_words
from lpdata.stages.base import Asset, Outcome, Settings, Stage, at_most, by_language, for_language
from lpdata.stages.decontaminate.index import BenchmarkIndex, as_whole
from lpdata.stages.decontaminate.passages import read_passages
from lpdata.stages.support.compiled import compile_once
from lpdata.stages.support.shingles import Shingles

BenchmarkName = Annotated[str, Field(pattern=r"^[\w.-]+$")]
WordCount = Annotated[int, Field(ge=2, le=64)]


class DecontaminateSettings(Settings):
    benchmarks: dict[BenchmarkName, Asset] = {}
    """Each benchmark has a name, and a file or folder: {medqa: benchmarks/medqa.jsonl}."""

    ngram_words: dict[str, WordCount] = {"default": 13, "ko": 8}
    """A document that shares this many words in a row with a benchmark is dropped. 13 is GPT-3's value. A Korean word
    includes its particles, so 8 say about as much."""

    min_words: WordCount = 8
    """A shorter passage must appear whole, and one shorter than this is ignored: it would match by chance."""


class Decontaminate(Stage[DecontaminateSettings]):
    """Each benchmark is a rule. A document is dropped for the first that it overlaps, and counted for them all."""

    name = "decontaminate"

    def prepare(self, cache: Path) -> DecontaminateSettings:
        compiled = {name: self._compile(locate(source), cache) for name, source in self.settings.benchmarks.items()}
        return self.settings.model_copy(update={"benchmarks": compiled})

    def apply(self, documents: pa.RecordBatch) -> Outcome:
        if not self._indexes:
            return Outcome()
        shared = {name: np.zeros(len(documents), np.int64) for name in self._indexes}
        for language, rows in by_language(documents):
            for shingles in self._shingles(documents["text"].take(rows), language):
                for name, index in self._indexes.items():
                    shared[name][rows] += index.count(shingles)
        checks = [at_most(name, count, 0) for name, count in shared.items()]
        return Outcome(checks, counts={check.rule: int(check.failed.sum()) for check in checks})

    def _shingles(self, texts: pa.Array, language: str) -> Iterator[Shingles]:
        words = split_words(texts)
        size = for_language(self.settings.ngram_words, language)
        yield Shingles.of(words, size)
        for shorter in range(self.settings.min_words, size):
            yield as_whole(Shingles.of(words, shorter))

    def _compile(self, source: Path, cache: Path) -> Asset:
        sizes = sorted(set(self.settings.ngram_words.values()))
        whole_sizes = range(self.settings.min_words, sizes[-1])

        def write(file: Path) -> None:
            index = BenchmarkIndex.of(read_passages(source), sizes, whole_sizes)
            if not len(index.keys):
                fewest = min(whole_sizes.start, *sizes)
                raise InputError(
                    f"{source} has no passage of {fewest} words to look for; check that it is the benchmark"
                )
            index.save(file)

        return compile_once(cache, f"benchmark 1 {sizes} {whole_sizes}", [source], write)

    @cached_property
    def _indexes(self) -> dict[str, BenchmarkIndex]:
        return {name: BenchmarkIndex.load(locate(file)) for name, file in sorted(self.settings.benchmarks.items())}
