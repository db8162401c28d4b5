"""Pinned model files, through the real client and a stand-in for the hub on this machine."""

import hashlib
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

CONTENT = b"weights" * 1000
SHA256 = hashlib.sha256(CONTENT).hexdigest()
PINNED, LATER = "a" * 40, "b" * 40
FETCH = f"""
import os, resource, sys
from centrosum.encoders.hub import model_file
from centrosum.errors import CentrosumError
if limit := os.environ.get("LARGEST_FILE"):
    resource.setrlimit(resource.RLIMIT_FSIZE, (int(limit), int(limit)))
try:
    print(model_file("maker/model", "{PINNED}", "model.onnx", "{SHA256}"))
except CentrosumError as error:
    print(error)
    sys.exit(1)
"""


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests += 1
        revision = self.path.partition("/resolve/")[2].partition("/")[0]
        commit, content = self.server.revisions.get(revision, (None, b""))
        start = int(self.headers.get("Range", "bytes=0-").removeprefix("bytes=").rstrip("-"))
        self.send_response((206 if start else 200) if commit else 404)
        if commit:
            self.send_header("X-Repo-Commit", commit)
            self.send_header("ETag", f'"{hashlib.sha256(content).hexdigest()}"')
        self.send_header("Content-Length", str(len(content) - start))
        self.end_headers()
        return content[start:]

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


@pytest.fixture
def hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.requests = 0
        server.revisions = {PINNED: (PINNED, CONTENT), "main": (LATER, b"other weights")}
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def fetch(hub, tmp_path):
    """The client reads its variables once, so each fetch is a process."""

    def fetch(status=0, **variables):
        environment = {k: v for k, v in os.environ.items() if not k.startswith(("HF_", "HUGGING"))}
        environment |= {
            "HF_HOME": str(tmp_path / "home"),
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
            "no_proxy": "127.0.0.1",
        }
        command = [sys.executable, "-B", "-c", FETCH]
        result = subprocess.run(
            command, env=environment | variables, capture_output=True, text=True
        )
        assert result.returncode == status, result.stdout + result.stderr
        (line,) = result.stdout.splitlines()
        return line if status else Path(line)

    return fetch


@pytest.mark.parametrize("variable", ["HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE"])
def test_the_pinned_revision_is_fetched_once_into_the_user_s_cache(fetch, hub, tmp_path, variable):
    cache = {variable: str(tmp_path / "mine")}
    path = fetch(**cache)
    assert path.read_bytes() == CONTENT and path.is_relative_to(tmp_path / "mine")
    hub.requests = 0
    assert fetch(**cache) == path and hub.requests == 0


def test_no_other_file_is_taken_for_the_pinned_one(fetch, hub):
    del hub.revisions[PINNED]
    assert "cannot download maker/model" in fetch(status=1)
    hub.revisions[PINNED] = (PINNED, b"other weights")
    assert f"does not have the SHA-256 {SHA256}" in fetch(status=1)
    hub.revisions[PINNED] = (PINNED, CONTENT)
    assert fetch().read_bytes() == CONTENT


@pytest.mark.parametrize("link_deleted", [False, True])
def test_a_damaged_file_is_fetched_again(fetch, link_deleted):
    path = fetch()
    path.resolve().write_bytes(bytes(len(CONTENT)))
    if link_deleted:
        path.unlink()
    assert fetch().read_bytes() == CONTENT


def test_offline_a_damaged_file_is_named_by_where_its_bytes_are(fetch):
    blob = fetch().resolve()
    blob.write_bytes(CONTENT[:-1])
    assert fetch(status=1, HF_HUB_OFFLINE="1").startswith(f"{blob} is damaged")


def test_a_cache_without_room_is_named_with_the_remedy(fetch, tmp_path):
    (tmp_path / "file").touch()
    for variables in ({"LARGEST_FILE": "1000"}, {"HF_HUB_CACHE": str(tmp_path / "file" / "hub")}):
        message = fetch(status=1, **variables)
        assert str(tmp_path) in message and "set HF_HUB_CACHE" in message
    assert fetch().read_bytes() == CONTENT
