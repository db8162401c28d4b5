"""How a test says that something it needs is missing."""

import importlib
import os

import pytest


def unavailable(reason):
    """Skip, except in CI, which must provide everything but a GPU and the corpora."""
    if os.environ.get("CENTROSUM_REQUIRE_ALL"):
        pytest.fail(f"CI must provide this: {reason}", pytrace=False)
    pytest.skip(reason)


def module(name):
    try:
        return importlib.import_module(name)
    except ImportError:
        unavailable(f"{name} is not installed")
