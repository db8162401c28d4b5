"""One self-contained page: for each group its findings, the text behind them, and a map."""

import base64
import hashlib
import math
from collections.abc import Iterable
from importlib.resources import files
from typing import NamedTuple, TextIO

from jinja2 import Environment, FunctionLoader, StrictUndefined
from markupsafe import Markup

from centrosum.output import scatter, wording
from centrosum.output.inert import inert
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
    environment = Environment(
        loader=FunctionLoader(_asset),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_inert,
    )
    environment.filters |= {
        "count": wording.count,
        "percent": wording.percent,
        "name": wording.name,
        "arrow": wording.arrow,
        "commas": "{:,}".format,
        "place": _place,
        "example": wording.example,
    }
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
    style, script = _asset("page.css"), _asset("page.js")
    page = environment.get_template("page.html").generate(
        groups=groups,
        kinds={theme.kind for theme in themes},
        style=Markup(style),
        script=Markup(script),
        # Even if some text escaped its escaping, the page could run and load nothing else.
        policy=f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}",
    )
    stream.writelines(page)
    stream.write("\n")


def _asset(name: str) -> str:
    return (files("centrosum.output") / "page" / name).read_text("utf-8")


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _inert(shown: object) -> object:
    """Applied to all that a template prints, so that no text can be forgotten."""
    return inert(shown) if isinstance(shown, str) and not isinstance(shown, Markup) else shown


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
