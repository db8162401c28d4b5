"""The Tipster SUMMAC cmp-lg papers: the body is the document, and the abstract its reference."""

import logging
import re
import tarfile
from html.parser import HTMLParser
from pathlib import Path, PurePosixPath

from centrosum.corpora.locate import Source
from centrosum.corpora.topic import Topic, decode, split_at
from centrosum.errors import InputError
from centrosum.text.document import Document
from centrosum.text.splitting import split_sentences
from centrosum.text.tokens import tidy

_BACK_MATTER = re.compile(
    r"[\W\d]*(references|bibliography|footnotes?|acknowledge?ments?)\W*", re.IGNORECASE
)
_BLOCKS = ("abstract", "body", "div", "header", "p", "item")


def _install(downloads: list[Path], target: Path) -> None:
    target.mkdir()
    with tarfile.open(downloads[0]) as archive:
        for member in archive:
            name = PurePosixPath(member.name)
            if (
                member.isfile()
                and name.match("[0-9]*.xml")
                and (file := archive.extractfile(member))
            ):
                (target / name.name).write_bytes(file.read())
    if not any(target.iterdir()):
        raise tarfile.TarError("it holds no papers")


SOURCE = Source(
    "tipster",
    "cmplg-xml",
    {"https://www-nlpir.nist.gov/related_projects/tipster_summac/cmplg-xml.tar.gz": None},
    _install,
)


def read(folder: Path) -> list[Topic]:
    """Papers without an abstract or a body are left out, with a warning."""
    files = sorted(folder.rglob("[!.]*.xml"), key=lambda path: path.name)
    topics, unusable = [], []
    for index, path in enumerate(files):
        paper = _Paper(decode(path.read_bytes()))
        if not (paper.abstract and paper.body):
            unusable.append(path.name)
            continue
        abstract = split_sentences(Document("\n\n".join(paper.abstract)))
        reference = "\n".join(sentence.text for sentence in abstract)
        body = "\n\n".join(paper.body)
        topics.append(Topic(path.stem, split_at(index), (body,), (reference,), lines=False))
    if not topics:
        raise InputError(f"{folder}: expected cmp-lg .xml files, each with an ABSTRACT and a BODY")
    if unusable:
        logging.getLogger("centrosum").warning(
            f"{folder}: left out for lack of an abstract or a body: {', '.join(unusable)}"
        )
    return topics


class _Paper(HTMLParser):
    """Some files are not well-formed, which an HTML parser forgives and an XML parser does not."""

    def __init__(self, markup: str) -> None:
        super().__init__()
        self.abstract: list[str] = []
        self.body: list[str] = []
        self._paragraphs: list[str] | None = None
        self._text: list[str] = []
        self._in_header = False
        self._dropped = [False]  # for the body, then for each open DIV
        self.feed(markup)
        self._end_block()

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag not in _BLOCKS:
            return
        self._end_block()
        self._in_header = tag == "header"
        if tag == "div":
            self._dropped.append(False)
        elif tag in ("abstract", "body"):
            self._paragraphs = self.abstract if tag == "abstract" else self.body

    def handle_endtag(self, tag: str) -> None:
        if tag not in _BLOCKS:
            return
        self._end_block()
        self._in_header = False
        if tag == "div" and len(self._dropped) > 1:
            self._dropped.pop()
        elif tag in ("abstract", "body"):
            self._paragraphs = None

    def handle_data(self, data: str) -> None:
        self._text.append(data)

    def _end_block(self) -> None:
        text = tidy("".join(self._text))
        self._text.clear()
        if self._in_header:
            self._dropped[-1] = _BACK_MATTER.fullmatch(text) is not None
        elif text and self._paragraphs is not None and not any(self._dropped):
            self._paragraphs.append(text)
