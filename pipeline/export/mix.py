"""Work out each cell's share of an export from the shares that the user gave to languages, domains and cells."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from lpdata.models.support.errors import InputError
from lpdata.pipeline.report.figures import Cell
from lpdata.stages.base import Mask

ROUNDING = 0.011  # Three shares of 0.33 are meant as a whole.
_ROUNDS = 1000


class Demand(NamedTuple):
    name: str
    share: float
    cells: Mask


@dataclass(frozen=True)
class Mix:
    kinds: list[list[Demand]]  # Languages, domains and cells each divide the export in their own way.

    @classmethod
    def of(cls, shares: Mapping[str, float], cells: Sequence[Cell]) -> Self:
        labels = {
            "languages": np.array([cell.language for cell in cells]),
            "domains": np.array([cell.domain for cell in cells]),
            "pairs": np.array([cell.key for cell in cells]),
        }
        kinds: dict[str, list[Demand]] = {}
        for name, share in sorted(shares.items()):
            kind = next((kind for kind, names in labels.items() if name in names), None)
            if kind is None:
                raise InputError(
                    f"the mix names {name!r}, which the export does not have; name a language, a domain "
                    f"or a pair among {', '.join(labels['pairs'])}"
                )
            kinds.setdefault(kind, []).append(Demand(name, share, labels[kind] == name))
        for kind, demands in kinds.items():
            total = sum(demand.share for demand in demands)
            if total > 1 + ROUNDING:
                raise InputError(f"the mix's shares of {kind} add up to {total:g}; lower them to 1 or less in all")
        return cls(list(kinds.values()))

    @property
    def demands(self) -> list[Demand]:
        return [demand for demands in self.kinds for demand in demands]

    def shares(self, sizes: NDArray[np.float64]) -> NDArray[np.float64]:
        """Scale the cells' own proportions to meet each kind of demand in turn (iterative proportional fitting)."""
        shares = sizes.copy()
        divisions = [_with_the_rest(demands) for demands in self.kinds]
        for demands in divisions * _ROUNDS:
            for demand in demands:
                if held := shares[demand.cells].sum():
                    shares[demand.cells] *= demand.share / held
        return shares / (shares.sum() or 1)


def _with_the_rest(demands: list[Demand]) -> list[Demand]:
    unnamed = ~np.any([demand.cells for demand in demands], axis=0)
    left = 1 - sum(demand.share for demand in demands)
    # 0.99 alone leaves a hundredth on purpose, but three times 0.33 does so by rounding.
    is_rounding = len(demands) > 2 and left < ROUNDING
    return [*demands, Demand("the rest", 0 if is_rounding else max(round(left, 9), 0), unnamed)]
