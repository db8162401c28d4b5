"""What the page shows. Each view reads the file anew, and so has the edits of other processes."""

import math
from functools import partial
from typing import Any

from flask import Blueprint, abort, g, request

from centrosum.review import downloads, history, nearness, records
from centrosum.review.rendering import render
from centrosum.review.studies import requested, served
from centrosum.study.study import Study

_PER_PAGE = 50
_AUDIT_STEP = 100
routes = Blueprint("pages", __name__)


@routes.get("/")
def overview() -> str:
    study = requested().current()
    return _listing("overview.html", study, study.rows.numbers)


@routes.get("/records")
def everything() -> str:
    study = requested().current()
    return _listing("everything.html", study, study.rows.numbers)


@routes.get("/uncoded")
def uncoded() -> str:
    study = requested().current()
    return _listing("uncoded.html", study, study.rows_in(None))


@routes.get("/theme")
def theme() -> str:
    study = requested().current()
    found = next((t for t in study.summary.sentences if str(t.id) == request.args["id"]), None)
    if found is None:
        abort(404, "That theme is no longer in the codebook.")
    nearest = nearness.for_merge(study, found.id)
    return _listing("theme.html", study, study.rows_in(found.id), theme=found, nearest=nearest)


@routes.get("/subject")
def subject() -> str:
    study = requested().current()
    found = next((s for s in study.summary.subjects if str(s.id) == request.args["id"]), None)
    if found is None:
        abort(404, "That subject is no longer in the codebook.")
    return _listing("subject.html", study, records.rows_on(study, str(found.id)), subject=found)


@routes.get("/record/<int:row>")
def record(row: int) -> str:
    """The form that corrects it, for the script to put in a dialog."""
    return _page("correct.html", requested().current(), row=row)


@routes.get("/teach")
def teach() -> str:
    study, skipped = requested().current(), request.args.getlist("skip", int)
    rows = (row for row in study.offer(len(skipped) + 1) if row not in skipped)
    return _page("teach.html", study, row=next(rows, None), skipped=skipped)


@routes.get("/audit")
def audit() -> str:
    """One fixed random order, with no skipping, which would bias the sample."""
    study = requested().current()
    checked = sum(answer.is_sampled for answer in study.answers.values())
    left = len(study.records) - len(study.answers)
    goal = min(max(math.ceil(checked / _AUDIT_STEP), 1) * _AUDIT_STEP, checked + left)
    return _page("audit.html", study, row=next(iter(study.draw(1)), None), goal=goal)


@routes.get("/edits")
def edits() -> str:
    return _page("edits.html", requested().current())


@routes.get("/download")
def download() -> str:
    study = requested().current()
    goal = min(_AUDIT_STEP, len(study.records))
    return _page("download.html", study, files=downloads.FILES, goal=goal)


def _listing(template: str, study: Study, rows: list[int], **values: Any) -> str:
    query = request.args.get("q", "").strip()
    found = records.matching(study, rows, query)
    last = max(math.ceil(len(found) / _PER_PAGE), 1)
    number = min(max(request.args.get("page", 1, int), 1), last)
    shown = found[(number - 1) * _PER_PAGE : number * _PER_PAGE]
    listing = {"rows": shown, "found": len(found), "query": query, "page": number, "last": last}
    return _page(template, study, listing=listing, **values)


def _page(template: str, study: Study, **values: Any) -> str:
    checked = sum(answer.is_sampled for answer in study.answers.values())
    return render(
        template,
        studies=served(),
        group=g.group,
        study=study,
        summary=study.summary,
        themes={each.id: each for each in study.summary.sentences},
        told=history.told(study),
        taught=len(study.answers) - checked,
        checked=checked,
        place=partial(records.place, study),
        own_cells=partial(records.own_cells, study),
        likeliest=partial(nearness.for_record, study),
        **values,
    )
