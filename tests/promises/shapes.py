"""Comparing today's JSON with a release's, which it may only add to."""

import json
import re
from pathlib import Path


def read_json(name):
    return json.loads(Path(name).read_bytes())


def read_lines(name):
    return [json.loads(line) for line in Path(name).read_text("utf-8").splitlines()]


def assert_extends(new, old, place="the top"):
    """Every old key is there, with a value of the old type."""
    assert type(new) is type(old), f"{place} was {old!r}, and is {new!r}"
    if isinstance(old, dict):
        for key, value in old.items():
            assert key in new, f"{place} has lost '{key}'"
            assert_extends(new[key], value, key)
    elif isinstance(old, list) and old:
        assert new, f"{place} is empty"
        for item in new:
            assert_extends(item, old[0], place)


def first_words(text):
    """So small a decoder may never stop, and where it is cut off is no promise."""
    return re.findall(r"\w+", text.lower())[:5]
