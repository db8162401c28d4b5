"""One self-contained page: for each group its findings, the text behind them, and a map."""

import math
from collections.abc import Iterable
from typing import NamedTuple, TextIO

from centrosum.output import scatter, templates, wording
from centrosum.summary import Evidence, Summary, SummarySentence

# The groups share these allowances, so that a page of 500 groups still opens at once.
_DOTS_IN_PAGE, _FEWEST_DOTS = 10_000, 20
_MEMBERS_IN_PAGE, _FEWEST_MEMBERS = 20_000, 5
_TRENDS = 6


class _Trend(NamedTuple):
    """`points` run from 0 to 100, rightwards and downwards."""

    theme: SummarySentence
    points: list[tuple[float, float]]


def write(summaries: Iterable[Summary], stream: TextIO, title: str = "") -> None:
    groups = list(summaries)
    themes = [theme for group in groups for theme in (*group.sentences, *group.new_themes)]
    dots = max(_FEWEST_DOTS, _DOTS_IN_PAGE // max(len(groups), 1))
    environment = templates.environment()
    environment.filters |= {"arrow": wording.arrow, "place": _place}
    environment.globals |= {
        "Findings": wording.Findings,
        "Compared": wording.Compared,
        "trends": _trends,
        "scatter": lambda points: scatter.scatter(points, dots),
        "view": f"0 0 {scatter.WIDTH} {scatter.HEIGHT}",
        "most_members": max(_FEWEST_MEMBERS, _MEMBERS_IN_PAGE // max(len(themes), 1)),
        "one_source": len({each.source for theme in themes for each in _members(theme)}) < 2,
        "members": _members,
        "title": wording.without_folders(title),
    }
    style, script = templates.asset("base.css", "page.css"), templates.asset("page.js")
    page = environment.get_template("page.html").generate(
        groups=groups,
        kinds={theme.kind for theme in themes},
        style=style,
        script=script,
        policy=templates.policy(style, script),
    )
    stream.writelines(page)
    stream.write("\n")


def _members(theme: SummarySentence) -> tuple[Evidence, ...]:
    return theme.members or theme.evidence


def _place(evidence: Evidence, with_source: bool) -> str:
    within = [
        evidence.speaker,
        f"row {evidence.row}" if evidence.row else None,
        f"page {evidence.page}" if evidence.page else None,
    ]
    found = [part for part in within if part] or [f"character {evidence.start:,}"]
    return ", ".join([evidence.source, *found] if with_source and evidence.source else found)


def _trends(summary: Summary) -> tuple[list[_Trend], float]:
    """The themes that changed, then the largest, and the share at the top of their one scale."""
    changed = [change.id for change in summary.comparison.changes] if summary.comparison else []
    themes = sorted(summary.sentences, key=lambda t: ([*changed, t.id].index(t.id), -t.documents))[
        :_TRENDS
    ]
    highest = max((part.share for theme in themes for part in theme.comparison), default=0)
    top = max(math.ceil(highest * 10), 1) / 10
    trends = []
    for theme in themes:
        step = 100 / max(len(theme.comparison) - 1, 1)
        heights = (100 - 100 * part.share / top for part in theme.comparison)
        trends.append(
            _Trend(theme, [(round(n * step, 2), round(y, 2)) for n, y in enumerate(heights)])
        )
    return trends, top
