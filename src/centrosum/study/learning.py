"""Corrections move each theme's rules, so a codebook carries all that was learned.

A unit's chances of the themes, and of none, are a softmax over its scores, and a record is in a
theme if any of its units is. The prior is the rules as they were, widened towards their centroids,
and the answers are the evidence. The rules are then fitted to the units that they take, which
spreads an answer over its cluster.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from centrosum.arrays import Flags, Floats, Integers, Vectors
from centrosum.study.edits import Answer
from centrosum.themes import rules
from centrosum.themes.codebook import Codebook, Rule, Theme
from centrosum.themes.units import Units

_STEPS, _SPREAD_ROUNDS = 30, 2
_LEAST_USUAL = 0.05
_SPREAD_OVER = 4000
"""The units are in a random order, so the first are a sample."""


@dataclass(frozen=True, slots=True)
class Learning:
    """The numbers that `benchmarks/corrections.py` tunes on validation data."""

    trust: float = 14.0
    """Log odds for each point of a rule's score."""
    lean: float = 2.0
    """A unit is taken from minus these log odds up, since a miss costs as much as a stray."""
    gate: float = 0.5
    """The most that a unit's kind still counts, once an answer has shown it to mislead."""
    # How far the answers may move each part of a rule, in log odds
    vector: float = 8.0
    extras: float = 1.0
    threshold: float = 1.0
    own_trust: float = 0.7
    all_trust: float = 0.7
    # What a rule is mixed with, beside 1 of itself, after many answers
    widening: float = 1.5
    spread: float = 1.2
    half_after: float = 10.0
    """The number of answers that brings half of those."""
    spread_ridge: float = 3.0


SETTINGS = Learning()


def chances(scores: Floats) -> Floats:
    """Of each theme, for units with these scores. A score of 0 is as likely as no theme."""
    return _softmax(SETTINGS.trust * scores)


def learn(units: Units, codebook: Codebook, answers: Mapping[int, Answer]) -> Codebook:
    """`answers` are by record. Every theme must have rules."""
    rows, records = units.occurrences
    is_used = np.isin(records, list(answers)) & ~units.is_non_answer[rows]
    if not is_used.any() or not codebook.themes:
        return codebook
    taught, bags = np.unique(records[is_used], return_inverse=True)
    features = rules.features(units, units.theme_vectors, rows[is_used])
    given, ids = [answers[each] for each in taught.tolist()], [t.id for t in codebook.themes]
    is_asked = np.array([[name not in each.unasked for name in ids] for each in given])
    is_member = is_asked & [[name in each.themes for name in ids] for each in given]
    opened = [
        _prior(theme, features, bags, is_member[:, at]) for at, theme in enumerate(codebook.themes)
    ]
    some = np.flatnonzero(~units.is_non_answer)[:_SPREAD_OVER]
    others, counts = rules.features(units, units.theme_vectors, some), is_asked.sum(axis=0)
    vectors, sureness = units.theme_vectors[some], counts / (counts + SETTINGS.half_after)
    sureness *= (counts / SETTINGS.half_after).clip(max=1)  # The first answers act near themselves.
    priors = _mixed(others, vectors, opened, SETTINGS.widening * sureness)
    scales, changes = _fitted(features, _scores(features, priors), bags, is_member, is_asked)
    moved = [
        scale * each + change for each, scale, change in zip(priors, scales, changes, strict=True)
    ]
    likeness = vectors.T @ vectors + SETTINGS.spread_ridge * np.eye(vectors.shape[1])
    for _ in range(_SPREAD_ROUNDS):
        moved = _mixed(others, vectors, moved, SETTINGS.spread * sureness, likeness)
    themes = []
    for theme, weights in zip(codebook.themes, moved, strict=True):
        own = (Rule.of(each, units.reader.key, theme.examples) for each in weights)
        themes.append(replace(theme, rules=tuple(own)))
    return replace(codebook, themes=tuple(themes))


def _prior(theme: Theme, features: Floats, bags: Integers, is_member: Flags) -> Vectors:
    """A rule may bar stories, say. It is opened if a member has no unit that could pass."""
    weights = np.array([rule.weights for rule in theme.rules])
    opened = rules.opened(weights, SETTINGS.gate)
    gains = (features @ opened.T).max(axis=1) - (features @ weights.T).max(axis=1)
    has_free_unit = np.bincount(bags, gains < SETTINGS.gate) > 0
    return opened if (is_member & ~has_free_unit).any() else weights


def _fitted(
    features: Floats, scores: Floats, bags: Integers, is_member: Flags, is_asked: Flags
) -> tuple[Floats, Floats]:
    """For each theme, what its rules are multiplied by, and what is then added to them."""
    from scipy.optimize import minimize

    given, count = SETTINGS, scores.shape[1]
    extras = [*[given.extras] * (rules.EXTRAS - 1), given.threshold]
    room = np.array([*[given.vector] * (features.shape[1] - rules.EXTRAS), *extras])
    known = (features * room).astype(np.float32)
    # A barred unit's score says nothing of how far the rule can be trusted.
    telling = scores.clip(-3, 3)
    order = np.argsort(bags, kind="stable")
    starts = np.flatnonzero(np.diff(bags[order], prepend=-1))

    def parts(values: Floats) -> tuple[Floats, Floats]:
        slopes, own = values[: -count - 1].reshape(count, -1), values[-count - 1 : -1]
        return given.own_trust * own + given.all_trust * values[-1], slopes

    def cost(values: Floats) -> tuple[float, Floats]:
        trust, slopes = parts(values)
        logits = given.trust * scores - given.lean + trust * telling
        each = _softmax(logits + known @ slopes.T.astype(np.float32)).clip(1e-9, 1 - 1e-9)
        log_absent = np.add.reduceat(np.log1p(-each)[order], starts)
        present = -np.expm1(log_absent)
        surprise = -(is_asked * np.where(is_member, np.log(present), log_absent)).sum()
        pulls = (is_asked * np.where(is_member, 1 - 1 / present, 1))[bags] * each / (1 - each)
        by_logit = pulls - each * pulls.sum(axis=1, keepdims=True)
        by_trust = (by_logit * telling).sum(axis=0)
        by_slope = (by_logit.T.astype(np.float32) @ known).ravel()
        slope = [by_slope, given.own_trust * by_trust, [given.all_trust * by_trust.sum()]]
        return surprise + values @ values / 2, np.concatenate(slope) + values

    start = np.zeros(count * (len(room) + 1) + 1)
    found = minimize(cost, start, jac=True, method="L-BFGS-B", options={"maxiter": _STEPS})
    trust, slopes = parts(found.x)
    return np.maximum(1 + trust / given.trust, 0.1), slopes * room / given.trust


def _mixed(
    features: Floats,
    vectors: Vectors,
    weights: Sequence[Floats | Vectors],
    shares: Floats,
    likeness: Floats | None = None,
) -> list[Floats]:
    """Each theme's rules, mixed with the centroid of the units that they take.

    With the vectors' `likeness`, a regression on those units takes its place.
    """
    scores, middle = _scores(features, weights), vectors.mean(axis=0)
    taken = ((scores > 0) & (scores == scores.max(axis=1, keepdims=True))).astype(np.float32)
    centroids = (taken - taken.mean(axis=0)).T @ vectors
    slopes = centroids if likeness is None else np.linalg.solve(likeness, centroids.T).T
    sizes = taken.sum(axis=0).clip(1)
    usual = (centroids * slopes).sum(axis=1) / sizes
    # As with any rule, a usual member scores 1. An average unit scores -1.
    slopes = 2 * slopes / usual.clip(_LEAST_USUAL)[:, None]
    added = np.pad(slopes, ((0, 0), (0, rules.EXTRAS)))
    added[:, -1] = -1 - slopes @ middle
    shares = shares * (usual > 0)
    return [(w + s * a) / (1 + s) for w, s, a in zip(weights, shares, added, strict=True)]


def _scores(features: Floats, weights: Sequence[Floats | Vectors]) -> Floats:
    return np.column_stack([(features @ each.T).max(axis=1) for each in weights])


def _softmax(logits: Floats) -> Floats:
    """Beside no theme, whose logit is 0."""
    most = logits.max(axis=1, keepdims=True, initial=0)
    raised = np.exp(logits - most)
    return np.asarray(raised / (raised.sum(axis=1, keepdims=True) + np.exp(-most)))
