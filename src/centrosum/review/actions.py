"""The edits. Each answers only when it is on disk, with a message and the page to go to."""

from collections.abc import Callable
from functools import partial

from flask import Blueprint, abort, request, url_for

from centrosum.errors import InputError
from centrosum.output.wording import count
from centrosum.review import history, stamps
from centrosum.review.studies import requested
from centrosum.study.study import Study
from centrosum.summary import ThemeId

Reply = dict[str, str]
Change = Callable[[Study], Study]
routes = Blueprint("actions", __name__)


@routes.post("/rename")
def rename() -> Reply:
    return _reply(_edit_theme(partial(Study.rename, text=request.form["text"])))


@routes.post("/merge")
def merge() -> Reply:
    if not (others := request.form.getlist("others")):
        raise InputError("tick the themes to merge into this one")
    return _reply(_edit_theme(lambda study, theme: study.merge([theme, *others])))


@routes.post("/split")
def split() -> Reply:
    return _reply(_edit_theme(Study.split))


@routes.post("/move")
def move() -> Reply:
    subject = request.form.get("new", "").strip() or request.form.get("subject") or None
    return _reply(_edit_theme(partial(Study.move, subject=subject)))


@routes.post("/ignore")
def ignore() -> Reply:
    return _reply(_edit_theme(Study.ignore)) | {"next": url_for("group.pages.overview")}


@routes.post("/add")
def add() -> Reply:
    study = requested().edit(lambda study: study.add(request.form["text"]))
    return _reply(study) | {"next": url_for("group.pages.theme", id=study.codebook.themes[-1].id)}


@routes.post("/correct/<int:row>")
def correct(row: int) -> Reply:
    before, after = _answer(row, Study.correct)
    others = history.recoded(before, after)
    learned = f"That recoded {count(others, 'other record')}." if others else ""
    return _reply(after) | {"detail": learned}


@routes.post("/audit/<int:row>")
def audit(row: int) -> Reply:
    return _reply(_answer(row, Study.audit)[1])


@routes.post("/undo")
def undo() -> Reply:
    before, _ = _edit(Study.undo, stamps.of_last_edit)
    return {"message": f"Undone: {history.told(before)[-1]}"}


def _answer(
    row: int, give: Callable[[Study, dict[int, list[ThemeId]]], Study]
) -> tuple[Study, Study]:
    """The ticked themes, and one that may have been typed for this record."""

    def answer(study: Study) -> Study:
        themes: list[ThemeId] = [*request.form.getlist("themes")]
        for text in request.form.getlist("new"):
            study = study.add(text)
            themes.append(study.codebook.themes[-1].id)
        return give(study, {row: themes})

    return _edit(answer, partial(stamps.of_record, row=row))


def _edit_theme(change: Callable[[Study, ThemeId], Study]) -> Study:
    theme = request.form["theme"]
    return _edit(lambda study: change(study, theme), partial(stamps.of_theme, name=theme))[1]


def _edit(change: Change, stamp: Callable[[Study], str]) -> tuple[Study, Study]:
    """The study before and after. The stamp is compared while the file is locked."""
    before = []

    def checked(study: Study) -> Study:
        if stamp(study) != request.form["seen"]:
            abort(
                409, "Not saved: this was edited in another tab or program. Here is how it is now."
            )
        before.append(study)
        return change(study)

    after = requested().edit(checked)
    return before[0], after


def _reply(study: Study) -> Reply:
    return {"message": history.told(study)[-1]}
