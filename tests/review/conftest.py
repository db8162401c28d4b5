import csv
import http.client
import json
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

import pytest

from centrosum import Summarizer
from centrosum.system.files import shipped

HOSTILE = "<img src=x onerror=\"document.title='ran'\"> </p><script>document.title='ran'</script>"


class Reply(NamedTuple):
    status: int
    headers: object
    body: bytes

    @property
    def message(self):
        return json.loads(self.body)["message"]


@dataclass
class Server:
    """`centrosum review` in a process of its own, and a client that is not a browser."""

    process: subprocess.Popen
    address: str

    @property
    def port(self):
        return urlsplit(self.address).port

    @property
    def token(self):
        return urlsplit(self.address).path.strip("/")

    def send(self, method, path, headers=(), form=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        headers = {"Content-Type": "application/x-www-form-urlencoded", **dict(headers)}
        try:
            connection.request(method, path, form and urlencode(form, doseq=True), headers)
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read())
        finally:
            connection.close()

    def get(self, path):
        return self.send("GET", f"/{self.token}/{path}")

    def post(self, path, **form):
        origin = {"Origin": f"http://127.0.0.1:{self.port}"}
        return self.send("POST", f"/{self.token}/{path}", origin, form)

    def correct(self, row, themes):
        seen = re.search(rb'name="seen" value="(\w+)"', self.get(f"0/record/{row}").body)[1]
        return self.post(f"0/correct/{row}", seen=seen, themes=themes)


@pytest.fixture(scope="session")
def hostile():
    return HOSTILE


@pytest.fixture(scope="session")
def export(tmp_path_factory):
    """Some of the synthetic app reviews, and a last one that would like to be run."""
    with shipped("examples", "app-reviews.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file))[:121]
    path = tmp_path_factory.mktemp("export") / "bus.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([*rows, ["2026-03-01", HOSTILE, "1", f"Zebra {HOSTILE}"]])
    return path


@pytest.fixture(scope="session")
def unedited(minilm, export):
    path = export.with_suffix(".study")
    Summarizer("extractive").study(export, rating_column="stars", sentences=10).save(path)
    return path


@pytest.fixture
def path(unedited, tmp_path):
    return tmp_path / shutil.copy(unedited, tmp_path)


@pytest.fixture
def review(tmp_path):
    started = []

    def review(*arguments):
        command = [sys.executable, "-m", "centrosum", "review", *arguments, "--no-browser"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        started.append(process := subprocess.Popen(command, cwd=tmp_path, text=True, **pipes))
        address = process.stdout.readline().strip()
        assert address, process.stderr.read()
        return Server(process, address)

    yield review
    for process in started:
        process.kill()
        process.communicate()


@pytest.fixture
def server(review, path):
    return review(path)


@pytest.fixture
def tab(browser):
    """Opens tabs. None may meet a script error, or ask for anything but its own server."""
    context, faults = browser.new_context(), []
    context.set_default_timeout(60_000)

    def tab(server, path=""):
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda said: "Security Policy" in said.text and faults.append(said))
        page.on("request", lambda it: it.url.startswith(server.address) or faults.append(it))
        page.goto(server.address + path)
        return page

    yield tab
    context.close()
    assert not faults
