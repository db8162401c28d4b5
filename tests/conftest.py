"""Shared fixtures. What needs data, a model or a program skips without it, but fails in CI."""

import csv
import os
import shutil
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path

import pytest
from hypothesis import settings
from needs import module, unavailable

ROOT = Path(__file__).parents[1]
OFFLINE = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
).split()

# No test fetches a corpus from its publisher.
os.environ["CENTROSUM_OFFLINE"] = "1"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data_folder():
    folder = os.environ.get("CENTROSUM_DATA")
    if not folder:
        pytest.skip("CENTROSUM_DATA is not set")  # Even in CI: the corpora are not in git.
    if not Path(folder, "opinosis").is_dir():
        unavailable("CENTROSUM_DATA does not name a folder with the public corpora")
    return Path(folder)


@pytest.fixture(scope="session")
def minilm():
    from centrosum.encoders import load_encoder
    from centrosum.errors import CentrosumError

    try:
        return load_encoder("minilm")
    except CentrosumError as error:
        unavailable(str(error))


@pytest.fixture(scope="session")
def remembering(minilm):
    """The real encoder, which then encodes each text only once."""
    from centrosum.encoders.cached import CachedEncoder

    return CachedEncoder(minilm)


@pytest.fixture(scope="session")
def summarizers():
    from centrosum import Summarizer

    return {mode: Summarizer(mode) for mode in ("abstractive", "extractive")}


@pytest.fixture(scope="session", params=["abstractive", "extractive"])
def summarizer(request, summarizers):
    return summarizers[request.param]


@pytest.fixture(scope="session")
def reviews():
    """The synthetic example, by product."""
    by_product = defaultdict(list)
    with (ROOT / "examples" / "reviews.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            by_product[row["product"]].append(row["review"])
    return by_product


@pytest.fixture(scope="module")
def browser():
    playwright = module("playwright.sync_api")
    program = shutil.which("chromium") or unavailable("chromium is not on the PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=OFFLINE)


@pytest.fixture
def full_disk():
    """Within `with full_disk(size)`, the system refuses to let any file grow past that size."""
    resource = pytest.importorskip("resource")

    @contextmanager
    def full_disk(size):
        limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)

    return full_disk
