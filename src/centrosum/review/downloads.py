"""The files that the page offers. They are written as `centrosum summarize` writes them."""

from collections.abc import Callable
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from flask import Blueprint, Response, abort, send_file

from centrosum.output.inert import inert
from centrosum.output.saving import save, save_coded, save_themes
from centrosum.review.studies import served
from centrosum.summary import Summary


class File(NamedTuple):
    title: str
    purpose: str
    write: Callable[[list[Summary], Path], None]


def _titled(summaries: list[Summary], path: Path) -> None:
    save(summaries, path, served().path.stem)


FILES = {
    "report.html": File("Report", "One page to send on: findings, charts and quotes.", _titled),
    "workbook.xlsx": File("Workbook", "For Excel: the themes, their figures and all rows.", _titled),
    "coded.csv": File("Coded rows", "Your own rows and columns, each with its themes.", save_coded),
    "codebook.csv": File(
        "Codebook",
        "The themes and all that you taught. With --themes, it codes your next export the same way.",
        save_themes,
    ),
}
routes = Blueprint("downloads", __name__)


@routes.get("/files/<name>")
def file(name: str) -> Response:
    """Of every group in the study's file."""
    if name not in FILES:
        abort(404)
    studies = served().all()
    if name == "report.html":
        studies = [replace(study, with_map=True) for study in studies]
    with TemporaryDirectory() as folder:
        FILES[name].write([study.summary for study in studies], path := Path(folder, name))
        content = BytesIO(path.read_bytes())
    called = f"{inert(served().path.stem)}-{name}"
    return send_file(content, as_attachment=True, download_name=called)
