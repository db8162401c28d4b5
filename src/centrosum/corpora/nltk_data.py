"""Corpora that NLTK distributes, read in place whether zipped or not."""

import html
import re
import shutil
import zipfile
from collections.abc import Iterator
from functools import partial
from importlib.resources.abc import Traversable
from pathlib import Path

from centrosum.corpora.locate import Source, data_folders, nltk_folders, obtain
from centrosum.corpora.topic import decode
from centrosum.errors import InputError
from centrosum.system.files import atomic_path, cache_path

_PUBLISHER = "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages"

TaggedSentence = list[tuple[str, str]]


def locate_nltk(name: str, kind: str = "corpora") -> Traversable:
    """The top folder of an NLTK package, on disk or inside its zip."""
    for folder in nltk_folders():
        if (folder / kind / name).is_dir():
            return folder / kind / name
        if (folder / kind / f"{name}.zip").is_file():
            return _inside(folder / kind / f"{name}.zip", name)
    path = f"{kind}/{name}.zip"
    urls = {f"{_PUBLISHER}/packages/{path}": None}
    source = Source(name, f"nltk_data/{path}", urls, _install_zip, partial(_checksum, name))
    return _inside(obtain(source), name)


def _checksum(name: str, scratch: Path) -> str:
    """NLTK packs its corpora anew from time to time, so only today's index has today's sums."""
    from xml.etree import ElementTree

    from centrosum.corpora.download import DownloadError, download

    download(f"{_PUBLISHER}/index.xml", scratch / "index.xml")
    try:
        packages = ElementTree.parse(scratch / "index.xml").iter("package")
        entry = {package.get("id"): package.attrib for package in packages}[name]
        return entry.get("sha256_checksum") or entry["checksum"]
    except (ElementTree.ParseError, KeyError) as error:
        raise DownloadError("NLTK's index gives no checksum for it") from error


def _install_zip(downloads: list[Path], target: Path) -> None:
    with zipfile.ZipFile(downloads[0]) as archive:
        if damaged := archive.testzip():
            raise zipfile.BadZipFile(f"{damaged} fails its CRC")
    shutil.copyfile(downloads[0], target)


def _inside(archive: Path, name: str) -> Traversable:
    try:
        top = zipfile.Path(archive, f"{name}/")
    except zipfile.BadZipFile as error:
        raise InputError(f"{archive}: damaged zip file; delete it or replace it") from error
    if not top.exists():
        raise InputError(f"{archive}: holds no folder named {name}")
    return top


def read_files(folder: Traversable, pattern: str) -> Iterator[str]:
    """The text of each file in the folder whose whole name matches, in order of name."""
    for file in sorted(folder.iterdir(), key=lambda entry: entry.name):
        if file.is_file() and re.fullmatch(pattern, file.name):
            yield decode(file.read_bytes())


def brown_tagged() -> Iterator[list[TaggedSentence]]:
    """Brown's 500 texts, each as its sentences in running order, with Brown's own tags."""
    for text in read_files(locate_nltk("brown"), r"c[a-r]\d\d"):
        yield [
            [(word, tag) for word, _, tag in (token.rpartition("/") for token in line.split())]
            for line in text.splitlines()
            if line.strip()
        ]


def brown_texts() -> Iterator[list[str]]:
    """Brown's 500 texts, each as its sentences in running order; tokens are space-separated."""
    for text in brown_tagged():
        yield [_untag(sentence) for sentence in text]


def _untag(sentence: TaggedSentence) -> str:
    text = " ".join('"' if word in ("``", "''") else word for word, _ in sentence)
    # Brown writes these marks twice where they end a sentence.
    return re.sub(r"([;:?!]) \1", r"\1", text)


def brown_sentences() -> Iterator[str]:
    for text in brown_texts():
        yield from text


def product_review_sentences() -> Iterator[str]:
    for package in ("product_reviews_1", "product_reviews_2"):
        for text in read_files(locate_nltk(package), r"(?i)(?!readme).*\.txt"):
            for line in text.splitlines():
                # Labels come before the ##. Titles have none, and run-together lines have two.
                sentence = html.unescape(line.partition("##")[2]).strip()
                if sentence and "##" not in sentence:
                    yield sentence


def pros_cons_sentences() -> Iterator[str]:
    for text in read_files(locate_nltk("pros_cons"), r"Integrated.*\.txt"):
        for escaped in re.findall(r"<(?:Pros|Cons)>(.*?)</(?:Pros|Cons)>", text):
            # The release is escaped twice: &amp;quot;
            if sentence := html.unescape(html.unescape(escaped)).strip():
                yield sentence


def word2vec_sample() -> Path:
    """A file of 43,981 Google News vectors in word2vec's text format, gzipped or not."""
    for folder in data_folders():
        if (path := folder / "word2vec-sample.txt.gz").is_file():
            return path
    unpacked = cache_path("data", "word2vec-sample.txt")
    if unpacked.is_file():
        return unpacked
    vectors = locate_nltk("word2vec_sample", "models") / "pruned.word2vec.txt"
    if isinstance(vectors, Path):
        return vectors
    with atomic_path(unpacked) as draft, vectors.open("rb") as packed, draft.open("wb") as out:
        shutil.copyfileobj(packed, out)
    return unpacked
