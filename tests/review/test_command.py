import csv
import signal
import subprocess
import sys

import pytest

from centrosum import Study
from centrosum.cli.main import main
from centrosum.review.server import listen


def stopped(server):
    server.process.send_signal(signal.SIGINT)
    told = server.process.stderr.read()
    assert server.process.wait() == 0
    return told


def test_an_input_gets_a_new_study_and_an_earlier_one_is_left_alone(review, path, export):
    before = path.read_bytes()
    flags = ["--mode", "extractive", "--where", "stars<=2", "--rating-column", "stars"]
    told = stopped(review(export, *flags))
    assert "centrosum review bus-2.study" in told and "centrosum review bus.study" in told
    assert path.read_bytes() == before
    assert path.with_name("bus-2.study").stat().st_mode & 0o777 == 0o600
    assert Study.open(path.with_name("bus-2.study")).summary.rating <= 2


def test_each_group_is_edited_apart_and_downloaded_with_the_rest(minilm, review, tab, tmp_path):
    rows = ["Kettle,The lid broke.,1", "Tent,It leaks.,2", "Lamp,,3", "Tent,Easy to pitch.,4"]
    (tmp_path / "shop.csv").write_text("\n".join(["product,review,id", *rows]))
    server = review("shop.csv", "--group-by", "product", "--mode", "extractive", "--indicators")
    page = tab(server)
    with page.expect_navigation():
        page.select_option(".groups select", label="Tent")
    assert page.locator(".record > p").all_inner_texts() == ["It leaks.", "Easy to pitch."]
    assert server.post("1/add", text="It is heavy.").status == 200
    edits = [Study.open(tmp_path / "shop.study", name).edits for name in ("Kettle", "Tent")]
    assert list(map(len, edits)) == [0, 1]
    header, *coded = csv.reader(server.get("files/coded.csv").body.decode().splitlines())
    assert "theme_1" in header and [row[2] for row in coded] == ["1", "2", "3", "4"]


@pytest.mark.parametrize(
    "arguments, cause",
    [
        (["missing.csv"], "missing.csv"),
        (["damaged.study"], "damaged"),
        (["bus.study", "--text-column", "review"], "was settled"),
        (["bus.study", "--compare-by", "colour"], "no column is named 'colour'"),
        (["bus.study", "--port", "70000"], "from 0 to 65535"),
        (["bus.study", "--port", "TAKEN"], "already in use"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_the_folder_as_it_was(
    path, monkeypatch, capsys, arguments, cause
):
    monkeypatch.chdir(path.parent)
    path.with_name("damaged.study").write_bytes(path.read_bytes()[:3000])
    before = {each: each.read_bytes() for each in path.parent.iterdir()}
    with listen(0) as taken:
        given = [each.replace("TAKEN", str(taken.getsockname()[1])) for each in arguments]
        assert main(["review", *given, "--no-browser"]) == 2
    out, err = capsys.readouterr()
    assert not out and err.count("\n") == 1 and cause in err
    assert {each: each.read_bytes() for each in path.parent.iterdir()} == before


def test_summarizing_loads_no_web_framework():
    loaded = "import sys, centrosum.cli.summarize, centrosum.summarizer; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", loaded], text=True).split()
    assert not {"flask", "waitress", "werkzeug"} & set(modules)
