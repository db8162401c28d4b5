"""Which differences between values chance does not explain, and the sentences that tell them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from centrosum.arrays import Floats, Integers
from centrosum.summary import Change, Comparison, SummarySentence

FALSE_ALARMS = 0.05
"""The chance that anything at all is marked in a group where nothing differs."""
_SIDES = {"positive": "praise", "negative": "complaints"}


class _Test(NamedTuple):
    """The records `inside` of `size`, against `outside` of `others`."""

    theme: int
    value: int
    against: int | None
    pooled: bool
    inside: int
    size: int
    outside: int
    others: int


def changes(
    themes: Sequence[SummarySentence],
    compared: Comparison,
    totals: Sequence[int] = (),
    everyone: int = 0,
) -> tuple[Change, ...]:
    """Largest first. Where values overlap, give each theme's records with any value, and all."""
    values = [each.value for each in compared.values]
    sizes = [each.input_documents for each in compared.values]
    tests: list[_Test] = []
    for at, theme in enumerate(themes):
        counts = [share.documents for share in theme.comparison]
        total = totals[at] if totals else sum(counts)
        if theme.documents:
            tests += _tests(at, counts, sizes, compared.periods, total, everyone or sum(sizes))
    if not tests:
        return ()
    exact = _fisher(*np.array([test[-4:] for test in tests]).T)
    corrected, names = holm(exact), _names(themes)
    marked = [at for at in np.argsort(exact, kind="stable") if corrected[at] < FALSE_ALARMS]
    told = {tests[at].theme for at in marked if not tests[at].pooled}
    found = []
    for at in marked:
        test = tests[at]
        # One shift shows at every boundary near it; the clearest is enough.
        if test.pooled and test.theme in told:
            continue
        told.add(test.theme)
        share, baseline = test.inside / test.size, test.outside / test.others
        against = None if test.against is None else values[test.against]
        against = f"before {values[test.value]}" if test.pooled else against
        text = f"{names[test.theme]} {_told(test, share, baseline, compared)}."
        place = themes[test.theme].id, values[test.value], against
        found.append(Change(text, *place, share, baseline, float(corrected[at]), test.pooled))
    return tuple(sorted(found, key=lambda change: -abs(change.share - change.baseline)))


def holm(chances: Floats) -> Floats:
    """Holm's correction, which holds however the tests depend on each other."""
    order = np.argsort(chances, kind="stable")
    raised = np.maximum.accumulate(chances[order] * np.arange(len(order), 0, -1))
    return np.asarray(raised.clip(max=1)[np.argsort(order)])


def _tests(
    theme: int, counts: list[int], sizes: list[int], periods: bool, total: int, everyone: int
) -> Iterator[_Test]:
    if periods:
        earlier = earlier_size = 0
        for at in range(1, len(sizes)):
            before = counts[at - 1], sizes[at - 1]
            yield _Test(theme, at, at - 1, False, counts[at], sizes[at], *before)
            # Short periods are each too small to show a slow or a modest shift.
            earlier, earlier_size = earlier + before[0], earlier_size + before[1]
            if len(sizes) > 2:
                later = total - earlier, everyone - earlier_size
                yield _Test(theme, at, at - 1, True, *later, earlier, earlier_size)
    elif len(sizes) == 2 and everyone == sum(sizes):
        at = int(counts[1] * sizes[0] > counts[0] * sizes[1])
        yield _Test(theme, at, 1 - at, False, counts[at], sizes[at], counts[1 - at], sizes[1 - at])
    else:
        for at, (count, size) in enumerate(zip(counts, sizes, strict=True)):
            if size < everyone:
                yield _Test(theme, at, None, False, count, size, total - count, everyone - size)


def _fisher(inside: Integers, size: Integers, outside: Integers, others: Integers) -> Floats:
    """Fisher's exact test, as twice the smaller tail."""
    from scipy.stats import hypergeom

    everyone, total = size + others, inside + outside
    tails = [
        hypergeom.sf(n - 1, everyone, total, of) for n, of in ((inside, size), (outside, others))
    ]
    return np.asarray((2 * np.minimum(*tails)).clip(0, 1))


def _names(themes: Sequence[SummarySentence]) -> list[str]:
    """Their labels, told apart by side or else by id where two are the same."""
    labels = Counter(theme.label for theme in themes)
    sided = Counter((theme.label, theme.sentiment) for theme in themes)
    names = []
    for theme in themes:
        name = theme.label[:1].upper() + theme.label[1:]
        if labels[theme.label] > 1 or theme.label == "overall":
            side = sided[theme.label, theme.sentiment] == 1 and _SIDES.get(theme.sentiment)
            name += f" ({side or f'theme {theme.id}'})"
        names.append(name)
    return names


def _told(test: _Test, share: float, baseline: float, compared: Comparison) -> str:
    def named(at: int) -> str:
        value = compared.values[at].value
        is_bare = not (compared.periods or any(map(str.isalpha, value)))
        return f"{compared.column} {value}" if is_bare else value

    digits = 0 if abs(share - baseline) >= 0.02 else 1 if abs(share - baseline) >= 0.002 else 2
    now, then, value = f"{share:.{digits}%}", f"{baseline:.{digits}%}", named(test.value)
    against = "the rest" if test.against is None else named(test.against)
    if not compared.periods:
        side = "higher" if share > baseline else "lower"
        return f"is {side} for {value}, at {now} against {then} for {against}"
    verb = "rose" if share > baseline else "fell"
    if test.pooled:
        return f"{verb} from {then} before {value} to {now} from then on"
    if len(compared.values) > 2:
        return f"{verb} from {then} in {against} to {now} in {value}"
    return f"{verb} from {then} to {now}"
