"""Who is let in, and what is kept when processes race or die."""

import socket
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from hypothesis import given
from hypothesis import strategies as st
from markupsafe import Markup

from centrosum import Study
from centrosum.review.app import create_app
from centrosum.review.marks import marked
from centrosum.review.server import listen
from centrosum.review.studies import Studies
from centrosum.study.view import UnitView


def routes(path):
    urls = create_app(Studies(path)).url_map
    values = {"group": 0, "row": 1, "name": "coded.csv"}
    for rule in urls.iter_rules():
        address = urls.bind("").build(rule.endpoint, {k: values[k] for k in rule.arguments})
        yield "POST" if "POST" in rule.methods else "GET", f"{address}?id=1"


def test_every_route_needs_the_token_the_host_and_the_origin(server, path):
    before, token, home = path.read_bytes(), server.token, f"127.0.0.1:{server.port}"
    own, form = {"Origin": f"http://{home}"}, {"text": "A new theme."}
    found = list(routes(path))
    assert ("GET", "/files/coded.csv?id=1") in found and ("POST", "/0/add?id=1") in found
    for method, address in found:
        refused = [
            (address, own),
            (f"/{token[:-1]}{address}", own),
            (f"/%C3%A9{address}", own),
            (f"/{token}{address}", {"Host": "site.invalid", "Origin": "http://site.invalid"}),
            (f"/{token}{address}", own | {"Host": f"localhost.site.invalid:{server.port}"}),
            (f"/{token}{address}", {"Origin": "http://site.invalid"}),
            (f"/{token}{address}", {"Origin": f"http://127.0.0.1:{server.port + 1}"}),
            (f"/{token}{address}", {"Origin": "null"}),
            *[(f"/{token}{address}", {})] * (method == "POST"),
        ]
        for target, headers in refused:
            reply = server.send(method, target, headers, form)
            assert reply.status == 403, (target, headers)
            assert token.encode() not in reply.body and reply.body.count(b"\n") == 1
        if method == "GET":
            reply = server.send(method, f"/{token}{address}")
            assert reply.status in (200, 302), address
            assert reply.headers["Content-Security-Policy"].startswith("default-src 'none'")
            assert reply.headers["X-Frame-Options"] == "DENY" and "Set-Cookie" not in reply.headers
    assert path.read_bytes() == before
    assert server.post("0/add", **form).status == 200


def test_it_listens_on_loopback_only():
    with listen(0) as listener:
        assert (listener.family, listener.getsockname()[0]) == (socket.AF_INET, "127.0.0.1")


def test_a_bad_request_gets_one_line_and_changes_nothing(server, path):
    before = path.read_bytes()
    assert "statement" in server.post("0/add", text="  ").message
    assert "no theme has the id '999'" in server.correct(1, [999]).message
    assert server.post("0/undo").status == 400
    for address in ("0/theme?id=999", "0/subject?id=999", "7/", "files/other.csv"):
        assert server.get(address).status == 404
    for address in ("0/records?page=-4", "0/records?page=x&q=(", "0/teach?skip=x&skip=9999"):
        assert server.get(address).status == 200
    assert path.read_bytes() == before
    path.write_bytes(damaged := before[:3000])
    assert "damaged" in server.post("0/add", text="A new theme.").message
    assert b"damaged" in server.get("0/").body and path.read_bytes() == damaged


def test_two_processes_lose_none_of_each_others_edits(review, path):
    servers, rows = [review(path), review(path)], Study.open(path).rows.numbers[:12]
    assert servers[0].token != servers[1].token

    def work(number):
        return [servers[number].correct(row, [number + 1]).status for row in rows[number::2]]

    with ThreadPoolExecutor() as pool:
        assert list(pool.map(work, (0, 1))) == [[200] * 6] * 2
    answers = {row: answer.themes for row, answer in Study.open(path).answers.items()}
    assert answers == {row: (at % 2 + 1,) for at, row in enumerate(rows)}
    assert all(server.get("0/edits").body.count(b"<span>Coded") == 12 for server in servers)


def test_a_server_killed_mid_edit_loses_nothing_that_was_shown(tab, review, path):
    server = review(path)
    page, shown = tab(server, "0/teach"), []
    for _ in range(3):
        shown.append(int(page.get_attribute(".picker", "data-row")))
        page.keyboard.press("Enter")
        page.wait_for_selector(f"body:not([aria-busy=true]) h2:has-text('{len(shown)} coded')")

    # A reader holds the next commit back, so the kill comes with the journal written.
    journal, deadline = path.with_name(f"{path.name}-journal"), time.monotonic() + 50
    with closing(sqlite3.connect(path, isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT count(*) FROM parts").fetchall()
        page.keyboard.press("Enter")
        while not journal.exists():
            assert time.monotonic() < deadline
            page.wait_for_timeout(20)
        server.process.kill()
        server.process.wait()
    assert "does not answer" in page.inner_text("#notice.failed")
    assert "3 coded" in page.inner_text("main h2")

    again = tab(review(path), "0/teach")
    assert "3 coded" in again.inner_text("main h2") and list(Study.open(path).answers) == shown
    again.keyboard.press("Enter")
    again.wait_for_selector("h2:has-text('4 coded')")


@given(st.text("ab <>&\"'\n", max_size=30), st.lists(st.text("ab<&.", min_size=1)), st.data())
def test_marking_adds_marks_and_nothing_else(text, words, data):
    places = st.integers(0, len(text))
    spans = data.draw(st.lists(st.tuples(places, places).map(sorted), max_size=3))
    html = str(marked(text, [UnitView(*span, None, None) for span in spans], {}, words))
    for tag in ('<mark class="found">', '<mark class="neutral">', "</mark>"):
        html = html.replace(tag, "")
    assert html == Markup.escape(text)
