"""A large group: a sample's coding is carried to all the other sentences by cheaper vectors."""

from collections.abc import Callable

import numpy as np

from centrosum.arrays import Flags, Floats, Vectors
from centrosum.text.sentences import Sentences
from centrosum.themes.coding import NON_ANSWER, NONE, NOTHING, Coding
from centrosum.themes.rules import ridge_regression

EXACT_UP_TO = 20_000
SAMPLE = 10_000
_AT_ONCE = 4_096
_CHECKED_EVERY = 5
_RIDGE = 1.0
_UNREAD = -2.0


def sample_size(sentences: Sentences) -> int:
    """How many of them are encoded, unless the counts must be exact."""
    return len(sentences.texts) if len(sentences.texts) <= EXACT_UP_TO else SAMPLE


def extend(known: Coding, report: Callable[[int, int], None]) -> tuple[Coding, str]:
    """Also says how well the cheaper vectors did on a part of the sample."""
    units, themes, subjects = known.units, known.codebook.themes, known.codebook.subjects
    texts, encode = units.sentences.texts, units.reader.cheap(units.sentences.texts[: units.size])
    numbers = {subject.id: at for at, subject in enumerate(subjects)}
    # What a sentence may hold: each theme, each subject without a theme, or no answer.
    codes = [(at, numbers.get(theme.subject, NONE)) for at, theme in enumerate(themes)]  # type: ignore[arg-type]
    codes += [*((NONE, at) for at in range(len(subjects))), (NON_ANSWER, NONE), (NOTHING, NONE)]
    holds = np.zeros((units.size, len(codes)), bool)
    for column, (theme, subject) in enumerate(codes):
        holds[known.owners[(known.themes == theme) & (known.subjects == subject)], column] = True
    holds[known.owners[known.themes >= NONE], -2:] = False

    vectors, checked = encode(texts[: units.size]), np.arange(units.size) % _CHECKED_EVERY == 0
    slopes = ridge_regression(
        vectors[~checked].astype(np.float64), holds[~checked] * 1.0, _RIDGE
    ).astype(np.float32)
    scores = vectors[checked] @ slopes
    least = _thresholds(scores, holds.mean(axis=0))
    guessed = scores > _thresholds(vectors[~checked] @ slopes, holds[~checked].mean(axis=0))
    note = _error(holds[checked, : len(themes)], guessed[:, : len(themes)])

    owners, columns = [], []
    for start in range(units.size, len(texts), _AT_ONCE):
        report(start, len(texts))
        found = encode(texts[start : start + _AT_ONCE]) @ slopes > least
        rows, held = np.nonzero(np.column_stack([found, ~found.any(axis=1)]))
        owners.append(start + rows)
        columns.append(held)
    report(len(texts), len(texts))
    added = np.array([*codes, (NONE, NONE)])[np.concatenate(columns)]
    coding = Coding(
        units,
        known.codebook,
        np.concatenate([known.owners, *owners]),
        np.concatenate([known.themes, added[:, 0]]),
        np.concatenate([known.subjects, added[:, 1]]),
        np.pad(known.fits, (0, len(added)), constant_values=_UNREAD),
    )
    return coding, note


def _thresholds(scores: Vectors, shares: Floats) -> Floats:
    """Those that give each code its share of the sentences."""
    pairs = zip(scores.T, shares, strict=True)
    return np.array(
        [np.quantile(column, 1 - share) if share else np.inf for column, share in pairs]
    )


def _error(exact: Flags, guessed: Flags) -> str:
    true, found = exact.sum(axis=0), guessed.sum(axis=0)
    return (
        f"counts are estimates: on {len(exact):,} sentences counted both ways, they were off by "
        f"{abs(true - found).sum() / max(true.sum(), 1):.0%} on average, and "
        f"{(exact & guessed).sum() / max(found.sum(), 1):.0%} of the members were in the right "
        "theme; --exact counts every sentence"
    )
