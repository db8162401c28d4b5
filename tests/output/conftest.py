import io
from typing import NamedTuple

import pytest

from centrosum import output
from centrosum.cli.main import main


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def summarize(minilm, capsys, monkeypatch):
    """Run `centrosum summarize` in this process, with the real encoder loaded only once."""
    monkeypatch.setattr("centrosum.encoders.minilm.MiniLm", lambda **_: minilm)

    def summarize(*arguments):
        status = main(["summarize", *map(str, arguments)])
        return Result(status, *capsys.readouterr())

    return summarize


@pytest.fixture
def shops(tmp_path):
    """A table of six small groups."""
    things = ["kettle", "tent", "lamp", "radio", "chair", "clock"]
    remarks = ["The {} arrived quickly.", "My {} broke within a week.", "This {} is good value."]
    rows = [f"{thing},{remark.format(thing)}" for remark in remarks for thing in things]
    path = tmp_path / "shops.csv"
    path.write_text("\n".join(["product,review", *rows]))
    return path


class Screen(io.TextIOWrapper):
    def isatty(self):
        return True


@pytest.fixture(scope="session")
def at_terminal():
    """What a terminal shows of these summaries, without colours."""

    def at_terminal(summaries, width=110, encoding="utf-8"):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("COLUMNS", str(width))
            patch.setenv("LINES", "50")
            patch.setenv("TERM", "dumb")
            output.write(summaries, "text", screen := Screen(io.BytesIO(), encoding))
        screen.seek(0)
        return "\n".join(line.rstrip() for line in screen)

    return at_terminal


@pytest.fixture
def visit(browser):
    """Open a page, and fail if it logs an error or asks for anything but itself."""
    complaints, requests, pages = [], [], []

    def visit(path, **options):
        pages.append((page := browser.new_page(offline=True, **options), path.as_uri()))
        page.set_default_timeout(120_000)  # A busy machine is no failure.
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", complaints.append)
        page.on("request", lambda request: requests.append(request.url))
        page.goto(path.as_uri())
        return page

    yield visit
    for page, _ in pages:
        page.close()
    assert (complaints, requests) == ([], [address for _, address in pages])


@pytest.fixture
def show(visit, tmp_path):
    """Open the report of these summaries."""

    def show(summaries, title="/home/me/reviews.csv", **options):
        with (path := tmp_path / "page.html").open("w", encoding="utf-8") as stream:
            output.write(summaries, "html", stream, title=title)
        return visit(path, **options)

    return show
