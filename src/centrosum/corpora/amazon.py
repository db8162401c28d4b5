"""Amazon: eight reviews and three summaries of 60 products (Bražinskas, Lapata and Titov 2020)."""

import csv
import io
import shutil
from pathlib import Path

from centrosum.corpora.locate import Source
from centrosum.corpora.topic import Topic, decode
from centrosum.errors import InputError

_FILES = {"dev.csv": "validation", "test.csv": "test"}
_REVIEWS = [f"rev{number}" for number in range(1, 9)]
_SUMMARIES = [f"summ{number}" for number in range(1, 4)]
_PUBLISHER = (
    "https://raw.githubusercontent.com/abrazinskas/Copycat-abstractive-opinion-summarizer"
    "/master/gold_summs"
)


def _install(downloads: list[Path], target: Path) -> None:
    target.mkdir()
    for download, name in zip(downloads, _FILES, strict=True):
        shutil.copyfile(download, target / name)
    read(target)


SOURCE = Source("amazon", "amazon", {f"{_PUBLISHER}/{name}": None for name in _FILES}, _install)


def read(folder: Path) -> list[Topic]:
    return [topic for name, split in _FILES.items() for topic in _read_file(folder / name, split)]


def _read_file(path: Path, split: str) -> list[Topic]:
    rows = list(csv.DictReader(io.StringIO(decode(path.read_bytes())), delimiter="\t"))
    columns = ["prod_id", *_REVIEWS, *_SUMMARIES]
    if not rows or not all(row.get(column) for row in rows for column in columns):
        raise InputError(f"{path}: expected tab-separated prod_id, rev1 to rev8, summ1 to summ3")
    return [
        Topic(
            row["prod_id"],
            split,
            tuple(row[column] for column in _REVIEWS),
            tuple(row[column] for column in _SUMMARIES),
            lines=False,
        )
        for row in rows
    ]
