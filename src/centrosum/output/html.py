"""One self-contained page: for each group its findings, and the records behind them."""

from collections.abc import Iterable
from functools import partial
from typing import TextIO

from centrosum.output import templates, wording
from centrosum.output.report import charts, records, scatter
from centrosum.output.report.sheet import sheets
from centrosum.summary import Summary

# The groups share these dots, so that a page of 500 groups still opens at once.
_DOTS_IN_PAGE, _FEWEST_DOTS = 10_000, 20


def write(summaries: Iterable[Summary], stream: TextIO, title: str = "") -> None:
    groups = sheets(summaries)
    parts = sorted((part for sheet in groups for part in sheet.parts), key=lambda part: part.index)
    sources = records.source_names(parts)
    environment = templates.environment()
    environment.filters |= {
        "signed": lambda impact: f"{impact:+z.2f}".replace("-", "−"),
        "place": partial(records.place, sources=sources),
        "as_json": partial(records.as_json, sources=sources),
    }
    environment.globals |= {
        "charts": charts,
        "Compared": wording.Compared,
        "scatter": scatter,
        "most_dots": max(_FEWEST_DOTS, _DOTS_IN_PAGE // max(len(parts), 1)),
    }
    style = templates.asset("base.css", "page.css", "charts.css")
    script = templates.asset("search.js", "records.js", "page.js")
    page = environment.get_template("page.html").generate(
        title=wording.without_folders(title),
        sheets=groups,
        parts=parts,
        style=style,
        script=script,
        policy=templates.policy(style, script),
    )
    stream.writelines(page)
    stream.write("\n")
