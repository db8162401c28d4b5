import csv
from pathlib import Path

import pytest

from centrosum import Summarizer
from centrosum.cli.main import main

EXAMPLE = Path(__file__).parents[2] / "examples" / "app-reviews.csv"


@pytest.fixture(scope="session")
def extractor():
    return Summarizer("extractive")


@pytest.fixture(scope="session")
def table(tmp_path_factory):
    """The start of the synthetic example, with a column of weights and some repeated rows."""
    with EXAMPLE.open(encoding="utf-8", newline="") as file:
        header, *rows = list(csv.reader(file))[:201]
    rows += rows[:5]
    path = tmp_path_factory.mktemp("study") / "reviews.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        weighted = ([*row, 1 + 3 * (at % 2)] for at, row in enumerate(rows))
        csv.writer(file).writerows([[*header, "weight"], *weighted])
    return path


@pytest.fixture(scope="session")
def study(extractor, table):
    """Its themes have the ids 1 to 8."""
    return extractor.study(table, sentences=8, rating_column="stars", compare_by="date:month")


@pytest.fixture
def saved(study, tmp_path):
    study.save(path := tmp_path / "reviews.study")
    return path


@pytest.fixture
def summarize(capsys):
    def summarize(*arguments, status=0):
        returned = main(["summarize", *map(str, arguments)])
        printed = capsys.readouterr()
        assert returned == status, printed.err
        return printed

    return summarize
