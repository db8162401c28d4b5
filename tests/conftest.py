"""Shared fixtures. What needs data, a model or a program skips without it, but fails in CI."""

import os
from pathlib import Path

import pytest
from hypothesis import settings
from needs import unavailable

# No test fetches a corpus from its publisher.
os.environ["CENTROSUM_OFFLINE"] = "1"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data_folder():
    folder = os.environ.get("CENTROSUM_DATA")
    if not folder or not Path(folder, "opinosis").is_dir():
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
