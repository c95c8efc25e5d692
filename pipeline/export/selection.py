"""Decide which documents an export takes, and say where it falls short of what was asked."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pyspark.sql import DataFrame

from lpdata.models.support.errors import InputError
from lpdata.pipeline.export.filling import fill, sizes_of
from lpdata.pipeline.export.mix import ROUNDING, Mix
from lpdata.pipeline.export.settings import ExportSettings
from lpdata.pipeline.export.site_cap import SiteCap
from lpdata.pipeline.report.figures import Cell

_NEAR_ENOUGH = 0.95  # of a budget


class Selection(NamedTuple):
    documents: DataFrame
    warnings: list[str]


def select(candidates: DataFrame, cells: Sequence[Cell], mix: Mix, settings: ExportSettings) -> Selection:
    """Under a cap on sites, the candidates come with site totals."""
    cap = SiteCap.of(candidates, settings.max_site_share) if settings.max_site_share else None
    capacities = cap.capacities if cap else sizes_of(candidates)
    if not capacities:
        raise InputError("no document is left to export; widen the range of dates, which undated documents are not in")
    targets = _targets(capacities, len(cells), mix, settings)
    chosen = cap.fill(targets) if cap else fill(candidates, targets)
    sizes = sizes_of(chosen)
    if not sizes:
        advice = "allow a site a larger share, or ask for more" if cap else "ask for more"
        raise InputError(f"not one document fits the export, for documents are never cut; {advice}")
    warnings = [
        *_unmet_mix(sizes, len(cells), mix, settings),
        *_unmet_budget(sum(sizes.values()), sum(targets.values()), settings),
    ]
    for group, capacity in capacities.items():
        if cap and group not in sizes and (group in targets or not capacity):
            warnings.append(f"{cells[group].key} is left out: its sites cannot all stay within {cap.share:.1%} of it.")
    return Selection(chosen, warnings)


def _targets(capacities: Mapping[int, int], cells: int, mix: Mix, settings: ExportSettings) -> dict[int, float]:
    """A cell that runs out gives all that it has, and the others do not make up for it."""
    if not (mix.kinds or settings.budget or settings.best):
        return {group: capacity for group, capacity in capacities.items() if capacity}
    available = _as_array(capacities, cells)
    shares = mix.shares(available)
    groups = np.flatnonzero(shares).tolist()
    if settings.budget:
        total = float(settings.budget)
    elif settings.best:
        total = settings.best * available[groups].sum()
    else:
        total = min((available[group] / shares[group] for group in groups), default=0)
    return {group: float(min(total * shares[group], available[group])) for group in groups}


def _unmet_mix(sizes: Mapping[int, int], cells: int, mix: Mix, settings: ExportSettings) -> Iterator[str]:
    taken = _as_array(sizes, cells)
    for demand in mix.demands:
        size = taken[demand.cells].sum()
        share = size / (taken.sum() or 1)
        if abs(share - demand.share) > min(ROUNDING, demand.share / 10):
            yield (
                f"The mix cannot be met: {demand.name} has {share:.1%} of the export ({size:,.0f} {settings.unit}), "
                f"and not {demand.share:.1%}."
            )


def _unmet_budget(size: int, available: float, settings: ExportSettings) -> Iterator[str]:
    if not settings.budget or size >= _NEAR_ENOUGH * settings.budget:
        return
    if available < _NEAR_ENOUGH * settings.budget:
        cause = "The corpus has too little text for these options."
    else:
        cause = "The next best documents are too long to fit, and documents are never cut."
    shortfall = f"the export has {size:,} of the {settings.budget:,} {settings.unit} asked for"
    yield f"The budget cannot be met: {shortfall}. {cause}"


def _as_array(sizes: Mapping[int, int], cells: int) -> NDArray[np.float64]:
    return np.array([sizes.get(group, 0) for group in range(cells)], np.float64)
