"""The chain from the teacher to a finished model, with held-out figures for each link."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from sklearn.preprocessing import scale

from lpdata.models.quality.examples import Role
from lpdata.models.quality.figures import Figures, above, ranking, rounded, shares_kept, spearman
from lpdata.models.quality.kneser_ney import Indices
from lpdata.models.quality.model import FARM, GOOD, JUNK, PRIMARY, Floats, Odds, Pulls, QualityModel, Verdict
from lpdata.models.quality.refinement import Refinery
from lpdata.models.quality.student import fit_student
from lpdata.models.quality.teacher import Teacher
from lpdata.models.support.errors import InputError
from lpdata.models.support.holdout import FOLDS, folds

FEWEST_TEXTS = 100
FEWEST_LABELLED = 20
PASS_WEIGHT = 0.4  # A grade's side of the pass mark counts this much, and the grade itself the rest.
TEACHING_BENEFIT = 0.8  # A text is less likely to be junk the more it teaches.


class Question(NamedTuple):
    """A label is learned from the pages of one role against those of some others."""

    yes: Role
    no: tuple[Role, ...]
    trust: float


QUESTIONS = {
    JUNK: Question(Role.JUNK, (Role.KEEP, Role.HONEST, Role.PRIMARY), trust=40_000),
    FARM: Question(Role.FARM, (Role.HONEST, Role.PRIMARY, Role.KEEP), trust=5000),
    PRIMARY: Question(Role.PRIMARY, (Role.KEEP, Role.FARM, Role.GRADED), trust=10_000),
}


@dataclass(frozen=True)
class Recipe:
    pass_mark: float = 2.5  # A grade from here up counts as good.
    max_junk: float = 0.5
    max_farm: float = 0.5
    pulls: Pulls = field(default_factory=Pulls)
    style_hints: Sequence[Collection[str]] = ()  # Each is a list of words that farms use more, or less, than others.
    word_vectors: Mapping[str, Floats] = field(default_factory=dict)
    grade_penalty: float = 2.0


class Trained(NamedTuple):
    model: QualityModel
    figures: Figures


def check(examples: pa.Table) -> None:
    """Refuse what `train` cannot learn from, before any time goes into a teacher."""
    if len(examples) < FEWEST_TEXTS:
        raise InputError(f"the student needs at least {FEWEST_TEXTS} pages, and the files hold {len(examples)}")
    roles = examples["role"].to_numpy()
    fold = folds(examples)
    if (fold > fold.min()).sum() < FEWEST_TEXTS // 2:
        raise InputError("the pages come from too few sites to hold any out; add sites, or remove the url column")
    if Role.KEEP in roles and Role.JUNK not in roles and Role.PRIMARY not in roles:
        raise InputError("--junk and --keep go together: pages to drop are learned against pages to keep")
    sides: list[tuple[Role, ...]] = [(Role.GRADED,)] if Role.GRADED in roles else []
    for question in QUESTIONS.values():
        if question.yes not in roles:
            continue
        if not np.isin(roles, question.no).any():
            raise InputError(f"--{question.yes} and --{question.no[0]} go together: one is learned against the other")
        sides += [(question.yes,), question.no]
    for side in sides:
        rows = np.isin(roles, side)
        if rows.sum() < FEWEST_LABELLED or np.ptp(fold[rows]) == 0:
            raise InputError(f"--{side[0]} needs at least {FEWEST_LABELLED} pages, from several sites; add more")
    for group, members in _groups(examples, Role.GRADED).items():
        if np.ptp(examples["grade"].to_numpy()[members]) == 0:
            raise InputError(f"every page of {group} has the same score; give pages of different grades")


def train(teacher: Teacher, examples: pa.Table, recipe: Recipe) -> Trained:
    """Fit the student, and refine it with whatever labels `examples` holds."""
    texts = examples["text"].combine_chunks()
    fold = folds(examples)
    unseen = fold == fold.min()
    taught = teacher.predict(texts.to_pylist())
    trial = fit_student(texts.filter(~unseen), taught[~unseen]).predict(texts.filter(unseen))
    figures: Figures = {"student_agrees_with_teacher": spearman(trial.score, taught[unseen])}
    model = fit_student(texts, taught)
    if (examples["role"].to_numpy() != Role.SAMPLE).any():
        refinery = Refinery(model, texts)
        weights, held_out = refine(refinery, examples, recipe)
        links = {"teacher": taught, "student": refinery.shares @ refinery.learned[GOOD]}
        figures |= _figures(examples, links, Verdict.of(held_out, recipe.pulls), recipe.pass_mark)
        model = refinery.model(weights)
    max_farm = recipe.max_farm if FARM in model.classifier.labels else None
    return Trained(replace(model, max_junk=recipe.max_junk, max_farm=max_farm, pulls=recipe.pulls), figures)


def refine(refinery: Refinery, examples: pa.Table, recipe: Recipe) -> tuple[Odds, Odds]:
    """Return the word weights for each label, and each page's log-odds by weights that were fitted without its site."""
    roles = examples["role"].to_numpy()
    fold = folds(examples)
    page_weights = examples["weight"].to_numpy()
    groups = _groups(examples, *Role)
    # Style varies by source, so a large source must not drown the small ones.
    source_weights = page_weights.copy()
    for rows in groups.values():
        source_weights[rows] /= np.sqrt(len(rows))

    weights = dict(refinery.learned)
    held_out = {label: refinery.shares @ learned for label, learned in weights.items()}

    def learn(label: str, fit: Callable[[Indices, Floats, Floats], Floats], targets: Floats, worth: Floats) -> None:
        labelled = np.flatnonzero(~np.isnan(targets))
        weights[label] = fit(labelled, targets[labelled], worth[labelled])
        held_out[label] = np.empty(len(targets))
        for left_out in range(FOLDS):
            rows = labelled[fold[labelled] != left_out]
            held_out[label][fold == left_out] = refinery.shares[fold == left_out] @ fit(
                rows, targets[rows], worth[rows]
            )

    if Role.GRADED in roles:
        features = refinery.with_meanings(refinery.words_and_topics(), recipe.word_vectors)
        fit_grades = partial(refinery.fit_grades, features, penalty=recipe.grade_penalty)
        learn(GOOD, fit_grades, _grade_targets(examples, recipe.pass_mark), page_weights)
    for label, question in QUESTIONS.items():
        if question.yes in roles:
            features = refinery.style(groups.values(), recipe.style_hints) if label == FARM else refinery.all_words()
            targets = np.select([roles == question.yes, np.isin(roles, question.no)], [1, 0], np.nan)
            fit_label = partial(refinery.fit_label, features, trust=question.trust)
            learn(label, fit_label, targets, page_weights if label == JUNK else source_weights)
    if Role.JUNK in roles and Role.GRADED in roles:
        usual = held_out[GOOD][roles == Role.JUNK].mean()
        weights[JUNK] = weights[JUNK] - TEACHING_BENEFIT * (weights[GOOD] - usual)
        held_out[JUNK] = held_out[JUNK] - TEACHING_BENEFIT * (held_out[GOOD] - usual)
    return weights, held_out


def _grade_targets(examples: pa.Table, pass_mark: float) -> Floats:
    grades = examples["grade"].to_numpy()
    targets = np.full(len(examples), np.nan)
    for rows in _groups(examples, Role.GRADED).values():
        targets[rows] = (1 - PASS_WEIGHT) * scale(grades[rows]) + PASS_WEIGHT * scale(grades[rows] >= pass_mark)
    return targets


def _figures(examples: pa.Table, links: dict[str, Floats], verdict: Verdict, pass_mark: float) -> Figures:
    roles = examples["role"].to_numpy()
    grades = examples["grade"].to_numpy()
    figures: Figures = {}
    if Role.GRADED in roles:
        links = links | {"refined": verdict.score}
        figures["graded"] = {
            group: {link: ranking(scores[rows], grades[rows], pass_mark) for link, scores in links.items()}
            for group, rows in _groups(examples, Role.GRADED).items()
        }
    if Role.JUNK in roles:
        sides = {"junk": _groups(examples, Role.JUNK), "keep": _groups(examples, *QUESTIONS[JUNK].no)}
        figures["share_kept_by_max_junk"] = {
            side: {group: shares_kept(verdict.junk[rows]) for group, rows in groups.items()}
            for side, groups in sides.items()
        }
    if Role.FARM in roles:
        sides = {"farm": _groups(examples, Role.FARM), "honest": _groups(examples, *QUESTIONS[FARM].no)}
        figures["median_farm_score"] = {
            side: {group: rounded(np.median(verdict.farm[rows])) for group, rows in groups.items()}
            for side, groups in sides.items()
        }
    if Role.FARM in roles and Role.PRIMARY in roles:
        figures["primary_above_farms"] = above(verdict.score[roles == Role.PRIMARY], verdict.score[roles == Role.FARM])
    return figures


def _groups(examples: pa.Table, *roles: Role) -> dict[str, Indices]:
    rows = np.flatnonzero(np.isin(examples["role"].to_numpy(), roles))
    groups = examples["group"].to_numpy()[rows]
    return {group: rows[groups == group] for group in dict.fromkeys(groups)}
