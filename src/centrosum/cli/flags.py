"""Argument parsing that fails in one line."""

import argparse
from typing import NoReturn

from centrosum.errors import InputError


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")
