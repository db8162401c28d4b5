"""Argument parsing that fails in one line."""

import argparse
from collections.abc import Mapping
from typing import NoReturn

from centrosum.errors import InputError


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def spelled_out(argv: list[str], abbreviations: Mapping[str, str]) -> list[str]:
    """What follows `--` is no flag."""
    end = argv.index("--") if "--" in argv else len(argv)
    parts = (argument.partition("=") for argument in argv[:end])
    return [abbreviations.get(flag, flag) + sign + value for flag, sign, value in parts] + argv[
        end:
    ]
