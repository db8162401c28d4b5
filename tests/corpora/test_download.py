"""Downloads, against a server on this machine."""

import hashlib
import io
import tarfile
import threading
import zipfile
from contextlib import suppress
from dataclasses import replace
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from centrosum import corpora
from centrosum.corpora import MissingCorpus, load_benchmark, load_sentences, nltk_data
from centrosum.corpora.download import DownloadError, download


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        replies = self.server.replies
        reply = replies.pop(0) if len(replies) > 1 else replies[0]
        self.send_response(reply if isinstance(reply, int) else 200)
        self.send_header("Content-Length", str(len(reply) if isinstance(reply, bytes) else 1000))
        self.end_headers()
        with suppress(OSError):
            if isinstance(reply, bytes):
                self.wfile.write(reply)
            elif reply == "cut short":
                self.wfile.write(b"half")
            elif reply == "silent":
                self.server.closing.wait()
            while reply == "trickle" and not self.server.closing.wait(0.02):
                self.wfile.write(b".")

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.closing = 0, threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("CENTROSUM_DATA", str(tmp_path / "data"))
        monkeypatch.setenv("CENTROSUM_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr("centrosum.corpora.download.download", partial(download, pause=0))
        yield server
        server.closing.set()
        server.shutdown()


@pytest.fixture
def publish(server, monkeypatch):
    """Point one benchmark at the local server, and only then allow downloads."""

    def publish(name, *replies, sha256=None):
        source, read = corpora.BENCHMARKS[name]
        urls = {f"{server.url}/{url.rpartition('/')[2]}": sha256 for url in source.urls}
        monkeypatch.setitem(corpora.BENCHMARKS, name, (replace(source, urls=urls), read))
        monkeypatch.setenv("CENTROSUM_OFFLINE", "0")
        server.replies = list(replies)

    return publish


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return buffer.getvalue()


OPINOSIS = zipped(
    {
        "topics/lid_kettle.txt.data": b" The lid\x92s loose .\r\n\r\nIt leaks .\r\n",
        "summaries-gold/lid_kettle/lid_kettle.1.gold": b"Loose lid.\r\n",
        "../../outside.txt": b"not wanted",
    }
)
OPINOSIS_SHA256 = hashlib.sha256(OPINOSIS).hexdigest()


def test_a_corpus_survives_passing_faults_and_is_downloaded_once(server, publish, tmp_path):
    publish("opinosis", 503, "cut short", OPINOSIS, sha256=OPINOSIS_SHA256)
    (topic,) = load_benchmark("opinosis")
    assert topic.documents == ("The lid’s loose .\nIt leaks .",)
    assert load_benchmark("opinosis") == [topic]
    assert server.requests == 3
    assert not list(tmp_path.rglob("outside.txt"))


@pytest.mark.parametrize(
    ("reply", "sha256", "cause", "requests"),
    [
        (404, None, "404", 1),
        (500, None, "500", 3),
        ("cut short", None, "996 bytes early", 3),
        (OPINOSIS + b"x", OPINOSIS_SHA256, "SHA-256", 3),
        (b"<html>Please sign in</html>", None, "not what its publisher released", 1),
    ],
)
def test_a_failed_download_is_named_and_leaves_nothing(
    server, publish, tmp_path, reply, sha256, cause, requests
):
    publish("opinosis", reply, sha256=sha256)
    with pytest.raises(MissingCorpus, match=cause):
        load_benchmark("opinosis")
    assert server.requests == requests
    assert [path for path in (tmp_path / "cache/data").iterdir() if path.suffix != ".lock"] == []


@pytest.mark.parametrize("reply", ["trickle", "silent"])
def test_the_time_limit_ends_a_download_that_would_never_finish(server, tmp_path, reply):
    server.replies = [reply]
    with pytest.raises(DownloadError, match="timed out"):
        download(server.url, tmp_path / "file", seconds=0.3)
    assert not (tmp_path / "file").exists()


def test_offline_the_message_says_what_to_get_and_where_to_put_it(
    server, publish, monkeypatch, tmp_path
):
    publish("opinosis", OPINOSIS, sha256=OPINOSIS_SHA256)
    monkeypatch.setenv("CENTROSUM_OFFLINE", "1")
    with pytest.raises(MissingCorpus) as caught:
        load_sentences("opinosis")
    for part in ("opinosis", f"{server.url}/OpinosisDataset1.0_0.zip", str(tmp_path / "data")):
        assert part in str(caught.value)

    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "OpinosisDataset1.0_0.zip").write_bytes(OPINOSIS[:-1])
    with pytest.raises(MissingCorpus, match="damaged"):
        load_sentences("opinosis")
    (tmp_path / "data" / "OpinosisDataset1.0_0.zip").write_bytes(OPINOSIS)
    assert list(load_sentences("opinosis")) == ["The lid’s loose .", "It leaks ."]
    assert server.requests == 0


def test_cmplg80_is_made_from_markup_that_is_not_well_formed(publish):
    paper = (
        "<PAPER><SURNAME>Nobody</SURNAME><A-S ID='A-0'> We parse . </A-S>"
        "<S ID='S-0' TYPE='ITEM' TYPE='ITEM'> See <REF>caf\xe9\n1994</REF> , <CREF/> too . </S>"
        "<EX-S> An example . </EX-S><S> A &amp; B . </S></PAPER>"
    )
    publish("cmplg80", zipped({f"RAZ-1/input/{n}.annot": paper.encode("latin-1") for n in "54321"}))
    (topic,) = load_benchmark("cmplg80", "validation")
    assert (topic.id, topic.lines) == ("5", True)
    assert topic.documents == ("See café 1994 , too .\nA & B .",)
    assert topic.references == ("We parse .",)


def test_amazon_takes_both_files(publish):
    columns = ["prod_id", *(f"rev{n}" for n in range(1, 9)), "summ1", "summ2", "summ3"]
    header = "\t".join(columns)
    publish("amazon", *("\n".join([header, "\t".join([name] * 12)]).encode() for name in "ab"))
    topics = load_benchmark("amazon")
    assert [(topic.id, topic.split) for topic in topics] == [("a", "validation"), ("b", "test")]


def test_tipster_is_unpacked(publish):
    paper = (
        b"<DOC><ABSTRACT><P>We parse.</P></ABSTRACT><BODY><DIV><P>It works.</P></DIV></BODY></DOC>"
    )
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        member = tarfile.TarInfo("cmplg-xml/9404003.xml")
        member.size = len(paper)
        archive.addfile(member, io.BytesIO(paper))
    publish("tipster", buffer.getvalue())
    assert list(load_sentences("tipster")) == ["It works."]


BROWN = zipped({"brown/ca01": "\n\tIs/bez 1/2/cd enough/ap ?/. ?/.\n"})
BROWN_MD5, BROWN_SHA256 = hashlib.md5(BROWN).hexdigest(), hashlib.sha256(BROWN).hexdigest()


@pytest.fixture
def publish_brown(server, monkeypatch):
    """Serve an index in NLTK's format, and then the package."""
    monkeypatch.setattr(nltk_data, "_PUBLISHER", server.url)
    monkeypatch.setattr(nltk_data, "nltk_folders", list)
    monkeypatch.setenv("CENTROSUM_OFFLINE", "0")

    def publish_brown(attributes, package):
        entries = f'<package id="abc" checksum="0"/><package id="brown" {attributes}/>'
        index = f"<nltk_data><packages>{entries}</packages></nltk_data>"
        server.replies = [index.encode(), package]

    return publish_brown


@pytest.mark.parametrize("sums", [f'checksum="{BROWN_MD5}"', f'sha256_checksum="{BROWN_SHA256}"'])
def test_an_nltk_corpus_is_downloaded_and_read_inside_its_zip(server, publish_brown, sums):
    publish_brown(sums, BROWN)
    assert list(load_sentences("brown")) == list(load_sentences("brown")) == ["Is 1/2 enough ?"]
    assert server.requests == 2


@pytest.mark.parametrize(
    ("sums", "cause"),
    [
        (f'checksum="{BROWN_MD5}"', "its MD5"),
        (f'checksum="{BROWN_MD5}" sha256_checksum="{BROWN_SHA256}"', "its SHA-256"),
        ("", "no checksum"),
        ("<", "no checksum"),
    ],
)
def test_a_sound_zip_that_nltk_s_index_does_not_vouch_for_is_refused(publish_brown, sums, cause):
    publish_brown(sums, zipped({"brown/ca01": "Other/ap text/nn"}))
    with pytest.raises(MissingCorpus, match=cause):
        load_sentences("brown")
