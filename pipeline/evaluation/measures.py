"""Everything that the pipeline's own scorer finds in a table of examples."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lpdata.pipeline.config.settings import Config
from lpdata.pipeline.config.steps import Step, prepare_stages
from lpdata.pipeline.scoring.scorer import Scorer, scoring_steps
from lpdata.stages.base import Mask
from lpdata.stages.domain import Domain
from lpdata.stages.heuristics import Heuristics, Notices
from lpdata.stages.language import Language
from lpdata.stages.pii import Pii
from lpdata.stages.quality import Quality
from lpdata.stages.uniblock import Uniblock

BATCH_ROWS = 256


@dataclass(frozen=True)
class Verdicts:
    """These are one rule's results for each example. NaN stands for a number that the rule did not give."""

    failed: Mask
    value: NDArray[np.float64]
    threshold: NDArray[np.float64]

    @classmethod
    def blank(cls, size: int) -> "Verdicts":
        return cls(np.zeros(size, np.bool_), np.full(size, np.nan), np.full(size, np.nan))

    def __getitem__(self, rows: Mask) -> "Verdicts":
        return Verdicts(self.failed[rows], self.value[rows], self.threshold[rows])


@dataclass(frozen=True)
class Measures:
    scores: pa.Table
    rules: dict[str, Verdicts]  # of the stage that is evaluated
    languages: tuple[str, ...]  # those that are kept

    @classmethod
    def of(cls, examples: pa.Table, stage: str, config: Config) -> "Measures":
        scorer = Scorer(_steps_for(stage, config))
        rules: dict[str, Verdicts] = defaultdict(lambda: Verdicts.blank(len(examples)))
        batches = []
        start = 0
        for batch in examples.select(["text", "url"]).to_batches(BATCH_ROWS):
            scored, checks = scorer.measure(batch)
            rows = slice(start, start + len(batch))
            start = rows.stop
            batches.append(scored.drop_columns("text"))
            for check in (check for name, check in checks if name == stage):
                verdicts = rules[check.rule]
                verdicts.failed[rows] = check.failed
                verdicts.value[rows] = check.value
                verdicts.threshold[rows] = check.threshold
        return cls(pa.Table.from_batches(batches), dict(rules), config.language.keep)

    def __getitem__(self, column: str) -> NDArray[Any]:
        return self.scores[column].to_numpy()

    @property
    def passed(self) -> Mask:
        """Mark the examples that break no rule of the stage."""
        passed = np.ones(len(self.scores), np.bool_)
        for rule in self.rules.values():
            passed &= ~rule.failed
        return passed

    def by_language(self) -> Iterator[tuple[str, Mask]]:
        """Yield each kept language that was found, with its examples."""
        for language in self.languages:
            rows = self["language"] == language
            if rows.any():
                yield language, rows


def _steps_for(stage: str, config: Config) -> list[Step]:
    """The other models are left out, so that a new language's first one can be measured before the rest exist."""
    if stage == Language.name:
        return prepare_stages([Language], config)
    for kind in (Heuristics, Uniblock, Quality, Domain):
        if kind.name == stage:
            return prepare_stages([Pii, Language, Notices, kind], config)
    return scoring_steps(config)
