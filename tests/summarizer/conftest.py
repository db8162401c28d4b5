import csv
from collections import defaultdict

import pytest

from centrosum import Summarizer
from centrosum.files import shipped


@pytest.fixture(scope="session")
def reviews():
    by_product = defaultdict(list)
    with shipped("examples", "reviews.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            by_product[row["product"]].append(row["review"])
    return by_product


@pytest.fixture(scope="session")
def summarizers(minilm):
    return {mode: Summarizer(mode, encoder=minilm) for mode in ("abstractive", "extractive")}


@pytest.fixture(params=["abstractive", "extractive"])
def summarizer(request, summarizers):
    return summarizers[request.param]
