"""A site's other pages help to settle the domain of a doubtful one."""

from functools import cached_property
from typing import ClassVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lpdata.models.domain.model import DomainModel
from lpdata.models.support.classifier import Probabilities
from lpdata.stages.base import Outcome, Stage, by_language
from lpdata.stages.domain.evidence import documents_of, domain_models, optional
from lpdata.stages.domain.settings import DomainSettings

PROBABILITIES = "domain_probabilities"

HALF_WEIGHT_PAGES = 3  # this many other pages earn a site half of its weight
PRECISION = 2**20  # whole multiples of its inverse add up alike in any order


class SiteDomain(Stage[DomainSettings]):
    """This stage judges each page with its site, and leaves the probabilities for `Domain` to decide from."""

    name = "domain"
    working_columns: ClassVar = {PROBABILITIES: pa.list_(pa.float32())}
    depends_on: ClassVar = {"models", "site_weight"}
    compares_documents = True

    @cached_property
    def _models(self) -> dict[str, DomainModel]:
        return domain_models(self.settings, self.languages)

    def apply(self, documents: pa.RecordBatch) -> Outcome:
        readable = documents_of(documents)
        sites = pc.dictionary_encode(optional(documents, "site_group")).indices.fill_null(-1).to_numpy()
        column: list[list[float] | None] = [None] * len(documents)
        for language, rows in by_language(documents):
            if language in self._models:
                own = self._models[language].predict(readable.take(rows))
                blended = with_site(own, sites[rows], self.settings.site_weight)
                for row, probabilities in zip(rows.tolist(), blended.tolist(), strict=True):
                    column[row] = probabilities
        return Outcome(columns={PROBABILITIES: pa.array(column, self.working_columns[PROBABILITIES])})


def with_site(own: Probabilities, sites: NDArray[np.int32], site_weight: float) -> Probabilities:
    """Move each page's probabilities towards the mean of its site's other pages. The site -1 stands for none."""
    pages = np.flatnonzero((sites >= 0) & own.any(axis=1))
    _, site_of, sizes = np.unique(sites[pages], return_inverse=True, return_counts=True)
    rounded = np.rint(own[pages].astype(np.float64) * PRECISION) / PRECISION
    sums = np.zeros((len(sizes), own.shape[1]))
    np.add.at(sums, site_of, rounded)
    others = sizes[site_of, None] - 1
    pull = (sums[site_of] - rounded - others * rounded) / (others + HALF_WEIGHT_PAGES)
    blended = own.copy()
    blended[pages] += site_weight * pull
    return blended
