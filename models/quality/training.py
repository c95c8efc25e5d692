"""The chain from the teacher to a saved model, with held-out figures for each link."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike
from scipy.special import expit
from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import scale

from lpdata.models.quality.examples import GRADED, JUNK, KEEP
from lpdata.models.quality.kneser_ney import Floats, Indices
from lpdata.models.quality.model import QualityModel
from lpdata.models.quality.refinement import Odds, Refinery
from lpdata.models.quality.student import fit_student
from lpdata.models.quality.teacher import Teacher
from lpdata.models.support.errors import InputError
from lpdata.models.support.holdout import FOLDS, folds

Figures = dict[str, Any]

FEWEST_TEXTS = 100
FEWEST_LABELLED = 20
PASS_WEIGHT = 0.4  # of a grade's side of the pass mark, against the grade itself
BEST_SHARE = 0.3
JUNK_THRESHOLDS = (0.1, 0.15, 0.2, 0.3, 0.5, 0.7, 0.9)


def check(examples: pa.Table) -> None:
    """Refuse what `train` cannot learn from, before any time goes into a teacher."""
    if len(examples) < FEWEST_TEXTS:
        raise InputError(f"the student needs at least {FEWEST_TEXTS} pages, and the files hold {len(examples)}")
    roles, fold = examples["role"].to_numpy(), folds(examples)
    if (fold > fold.min()).sum() < FEWEST_TEXTS // 2:
        raise InputError("the pages come from too few sites to hold any out; add sites, or remove the url column")
    if (JUNK in roles) != (KEEP in roles):
        raise InputError("--junk and --keep go together: pages to drop are learned against pages to keep")
    for role in (GRADED, JUNK, KEEP):
        if role in roles and ((roles == role).sum() < FEWEST_LABELLED or np.ptp(fold[roles == role]) == 0):
            raise InputError(f"--{role} needs at least {FEWEST_LABELLED} pages, from several sites")
    for group, rows in _groups(examples, GRADED).items():
        if np.ptp(examples["grade"].to_numpy()[rows]) == 0:
            raise InputError(f"every page of {group} has the same score")


def train(teacher: Teacher, examples: pa.Table, output: Path, pass_mark: float) -> Figures:
    """Save the student, refined by whatever labels `examples` holds. A grade from `pass_mark` up counts as good."""
    texts, fold = examples["text"].combine_chunks(), folds(examples)
    unseen = fold == fold.min()
    taught = teacher.predict(texts.to_pylist())
    trial = fit_student(texts.filter(~unseen), taught[~unseen]).predict(texts.filter(unseen))
    figures: Figures = {"student_agrees_with_teacher": _spearman(trial.score, taught[unseen])}
    model = fit_student(texts, taught)
    if _groups(examples, GRADED) or _groups(examples, JUNK):
        figures |= _refine(model, examples, taught, pass_mark)
    model.save(output, figures=figures)
    return figures


def _refine(model: QualityModel, examples: pa.Table, taught: Floats, pass_mark: float) -> Figures:
    """Graded pages replace the student's weights for the score, and junk pages those for junk."""
    roles, grades, fold = examples["role"].to_numpy(), examples["grade"].to_numpy(), folds(examples)
    refinery, (good, junk) = Refinery(model, examples), Odds.of(model)
    figures: Figures = {}
    if graded := _groups(examples, GRADED):
        targets = np.full(len(examples), np.nan)
        for rows in graded.values():
            targets[rows] = (1 - PASS_WEIGHT) * scale(grades[rows]) + PASS_WEIGHT * scale(grades[rows] >= pass_mark)
        links = {"teacher": taught, "student": refinery.shares @ good}
        good, links["refined"] = _fit_and_validate(refinery, refinery.fit_grades, targets, fold)
        figures[GRADED] = {
            group: {link: _ranking(scores[rows], grades[rows], pass_mark) for link, scores in links.items()}
            for group, rows in graded.items()
        }
    if JUNK in roles:
        targets = np.select([roles == JUNK, roles == KEEP], [1, 0], np.nan)
        junk, held_out = _fit_and_validate(refinery, refinery.fit_junk, targets, fold)
        if graded:  # spam copies encyclopedias, so informative text gets the benefit of the doubt
            junk, held_out = junk - good, held_out - links["refined"]
        figures["share_kept_by_max_junk"] = {
            role: {group: _shares_kept(expit(held_out[rows])) for group, rows in _groups(examples, role).items()}
            for role in (JUNK, KEEP)
        }
    Odds(good, junk).write_to(model)
    return figures


def _fit_and_validate(
    refinery: Refinery, fit: Callable[[Indices, Floats], Floats], targets: Floats, fold: Indices
) -> tuple[Floats, Floats]:
    """Word weights fitted on all rows with a target, and each row's log-odds by weights fitted without its site."""
    labelled, held_out = np.flatnonzero(~np.isnan(targets)), np.empty(len(targets))
    for left_out in range(FOLDS):
        rows = labelled[fold[labelled] != left_out]
        held_out[fold == left_out] = refinery.shares[fold == left_out] @ fit(rows, targets[rows])
    return fit(labelled, targets[labelled]), held_out


def _groups(examples: pa.Table, role: str) -> dict[str, Indices]:
    rows = np.flatnonzero(examples["role"].to_numpy() == role)
    groups = examples["group"].to_numpy()[rows]
    return {group: rows[groups == group] for group in dict.fromkeys(groups)}


def _ranking(scores: Floats, grades: Floats, pass_mark: float) -> Figures:
    figures, good = {"spearman": _spearman(scores, grades)}, grades >= pass_mark
    if good.any() and not good.all():
        best = np.argsort(-scores, kind="stable")[: round(BEST_SHARE * len(scores))]
        figures["auc"] = round(float(roc_auc_score(good, scores)), 3)
        figures["good_in_best_30"] = round(float(good[best].sum() / good.sum()), 3)
    return figures


def _spearman(first: ArrayLike, second: ArrayLike) -> float:
    return round(float(np.nan_to_num(spearmanr(first, second).statistic)), 3)


def _shares_kept(junk: Floats) -> dict[str, float]:
    return {str(threshold): round(float((junk <= threshold).mean()), 3) for threshold in JUNK_THRESHOLDS}
