"""DUC 2001 and DUC 2004 (task 2) in NIST's layout: clusters of news, with 100-word summaries."""

import html
import re
import tarfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from centrosum.corpora.topic import Topic, clean_lines, decode
from centrosum.errors import InputError, first_line
from centrosum.text.document import Document
from centrosum.text.splitting import split_sentences

_CLUSTER_2001 = re.compile(r"d\d\d[a-z]")
_CLUSTER_2004 = re.compile(r"d\d{5}t")
_MODEL_2004 = re.compile(r"(D\d{5})\.M\.100\.T\.[A-Z]")
_MODELS_ARCHIVE = "duc2004.task2.ROUGE.models.tar.gz"
# Tasks 3 to 5 name their clusters and summaries as task 2 does.
_OTHER_TASK = re.compile(r"tasks?[345]|^[345]$")
# The Wall Street Journal and the San Jose Mercury keep their first paragraphs outside TEXT.
_BODY = re.compile(r"<(TEXT|LP|LEADPARA)\b[^>]*>(.*?)(?:</\1>|\Z)", re.DOTALL)
_SUMMARY = re.compile(r"<SUM\b[^>]*>(.*?)(?:</SUM>|\Z)", re.DOTALL)
_PARAGRAPH_BREAK = re.compile(r"</?P>|\n\s*\n")
_TAG = re.compile(r"</?[A-Za-z][^>]*>")


def read(folder: Path) -> list[Topic]:
    """`folder` is any folder above one year's documents and summaries."""
    paths = sorted(
        path
        for path in folder.rglob("*")
        if not any(_OTHER_TASK.search(part) for part in path.relative_to(folder).parts)
    )
    years = [list(_read_2001(paths)), list(_read_2004(paths))]
    if all(years):
        raise InputError(f"{folder}: holds both DUC 2001 and DUC 2004; name one year's folder")
    if not any(years):
        raise InputError(
            f"{folder}: no DUC clusters, such as 2004's docs/d30001t or 2001's "
            "training/d01a/docs; unpack NIST's archives there"
        )
    return years[0] or years[1]


def _read_2001(paths: list[Path]) -> Iterator[Topic]:
    """NIST's training clusters are the validation split."""
    summaries: dict[str, list[Path]] = defaultdict(list)
    for path in paths:
        if path.name == "100" and path.is_file():
            # The folder is the cluster's name, plus a letter for the summary's author.
            summaries[path.parent.name[:4]].append(path)
    for path in paths:
        if not _CLUSTER_2001.fullmatch(path.name):
            continue
        if (path / "docs").is_dir():
            split, documents = "validation", path / "docs"
        elif path.is_dir() and path.parent.name == "docs":
            split, documents = "test", path
        else:
            continue
        references = [_summary_2001(file) for file in summaries[path.name]]
        yield _topic(path.name, split, documents, references, "a file named 100")


def _summary_2001(path: Path) -> str:
    found = _SUMMARY.search(decode(path.read_bytes()))
    if found is None or not (text := _plain(found[1])):
        raise InputError(f"{path}: holds no <SUM> text")
    return "\n".join(sentence.text for sentence in split_sentences(Document(text)))


def _read_2004(paths: list[Path]) -> Iterator[Topic]:
    """Clusters go by turns to the test and the validation split."""
    clusters = {p.name: p for p in paths if _CLUSTER_2004.fullmatch(p.name) and p.is_dir()}
    models = _models_2004(paths) if clusters else {}
    for index, name in enumerate(sorted(clusters)):
        prefix = name[:-1].upper()
        references = [models[file] for file in sorted(models) if file.startswith(prefix)]
        expected = f"{prefix}.M.100.T.*, loose or in {_MODELS_ARCHIVE}"
        yield _topic(name, ("test", "validation")[index % 2], clusters[name], references, expected)


def _models_2004(paths: list[Path]) -> dict[str, str]:
    archive = next((path for path in paths if path.name == _MODELS_ARCHIVE), None)
    if archive is None:
        files = {p.name: p.read_bytes() for p in paths if _MODEL_2004.fullmatch(p.name)}
    else:
        files = dict(_archived_models(archive))
    return {name: clean_lines(decode(content)) for name, content in files.items()}


def _archived_models(path: Path) -> Iterator[tuple[str, bytes]]:
    try:
        with tarfile.open(path) as archive:
            for member in archive:
                name = PurePosixPath(member.name).name
                if _MODEL_2004.fullmatch(name) and (file := archive.extractfile(member)):
                    yield name, file.read()
    except (tarfile.TarError, EOFError, zlib.error) as error:
        raise InputError(f"{path}: damaged archive, {first_line(error)}") from error


def _topic(name: str, split: str, folder: Path, references: list[str], expected: str) -> Topic:
    # One cluster holds an editor's backup, FBIS-41815~.
    files = sorted(path for path in folder.glob("[!.]*[!~]") if path.is_file())
    if not files:
        raise InputError(f"{folder}: a DUC cluster with no documents")
    if not references:
        raise InputError(f"{folder}: no summaries for cluster {name} (expected {expected})")
    return Topic(name, split, tuple(map(_article, files)), tuple(references), lines=False)


def _article(path: Path) -> str:
    parts = [_plain(body) for _, body in _BODY.findall(decode(path.read_bytes()))]
    if not any(parts):
        raise InputError(f"{path}: holds no <TEXT>")
    return "\n\n".join(part for part in parts if part)


def _plain(markup: str) -> str:
    paragraphs = (_TAG.sub(" ", part) for part in _PARAGRAPH_BREAK.split(markup))
    texts = (" ".join(html.unescape(paragraph).split()) for paragraph in paragraphs)
    return "\n\n".join(text for text in texts if text)
