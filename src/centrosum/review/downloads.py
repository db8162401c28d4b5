"""The files that the page offers. They are written as `centrosum summarize` writes them."""

from dataclasses import replace
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from flask import Blueprint, Response, abort, send_file

from centrosum import output
from centrosum.jobs.output_files import OutputFiles
from centrosum.output.inert import inert
from centrosum.output.saving import save
from centrosum.review.studies import served
from centrosum.study.bundle import Bundle

FILES = {
    "report.html": ("Report", "One page to send on: findings, charts and quotes."),
    "workbook.xlsx": ("Workbook", "For Excel: the themes, their figures and all rows."),
    "coded.csv": ("Coded rows", "Your own rows and columns, each with its themes."),
    "codebook.csv": ("Codebook", "With --themes, it codes your next export as you taught it."),
}
routes = Blueprint("downloads", __name__)


@routes.get("/files/<name>")
def file(name: str) -> Response:
    """Of every group in the study's file."""
    if name not in FILES:
        abort(404)
    title = inert(served().path.stem)
    with TemporaryDirectory() as folder:
        _write(served().bundle(), path := Path(folder, name), title)
        content = BytesIO(path.read_bytes())
    return send_file(content, as_attachment=True, download_name=f"{title}-{name}")


def _write(bundle: Bundle, path: Path, title: str) -> None:
    form = output.format_for(path)
    summaries = [replace(study, with_map=form == "html").summary for study in bundle.studies]
    if form == "html":
        save(summaries, path, title)
        return
    coded, codebook = (path if path.stem == stem else None for stem in ("coded", "codebook"))
    OutputFiles(path, form, coded, codebook, bundle.with_source).write(
        bundle.groups, summaries, title
    )
