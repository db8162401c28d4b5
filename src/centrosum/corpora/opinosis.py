"""Opinosis: review sentences on 51 topics (Ganesan, Zhai and Han 2010)."""

import zipfile
from pathlib import Path, PurePosixPath

from centrosum.corpora.locate import Source
from centrosum.corpora.topic import Topic, clean_lines, decode, split_at
from centrosum.errors import InputError

_SUFFIX = ".txt.data"


def _install(downloads: list[Path], target: Path) -> None:
    with zipfile.ZipFile(downloads[0]) as archive:
        for member in archive.namelist():
            name = PurePosixPath(member).name
            if name.startswith("."):
                continue
            if name.endswith(_SUFFIX):
                path = target / "topics" / name
            elif name.endswith(".gold"):
                path = target / "summaries-gold" / name.split(".")[0] / name
            else:
                continue
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(archive.read(member))


SOURCE = Source(
    "opinosis",
    "opinosis",
    {
        "https://github.com/kavgan/opinosis-summarization/raw/master/OpinosisDataset1.0_0.zip": (
            "ed0be6c80fe32e9071ddd7fbb7a272fea7efa39b6b3fa77aa1460c7b81026547"
        )
    },
    _install,
)


def read(folder: Path) -> list[Topic]:
    names = sorted(path.name.removesuffix(_SUFFIX) for path in folder.glob(f"topics/*{_SUFFIX}"))
    if not names:
        raise InputError(f"{folder}: expected Opinosis's topics/*{_SUFFIX} files")
    topics = []
    for index, name in enumerate(names):
        gold = sorted((folder / "summaries-gold" / name).glob("*.gold"))
        if not gold:
            raise InputError(f"{folder}: summaries-gold/{name} holds no .gold file")
        text = _text(folder / "topics" / f"{name}{_SUFFIX}")
        topics.append(Topic(name, split_at(index), (text,), tuple(map(_text, gold)), lines=True))
    return topics


def _text(path: Path) -> str:
    return clean_lines(decode(path.read_bytes()))
