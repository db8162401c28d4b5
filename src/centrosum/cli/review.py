"""`centrosum review`: flags, and a study for an input that has none."""

import argparse
import logging
import os
import shlex
from contextlib import suppress
from dataclasses import fields
from itertools import count
from pathlib import Path

from centrosum.cli import saved_study, summarize
from centrosum.cli.flags import Parser

logger = logging.getLogger("centrosum")


def run(argv: list[str]) -> int:
    flags = (parser := _parser()).parse_intermixed_args(argv)
    from centrosum.figures.table import Asked
    from centrosum.review.server import listen, serve
    from centrosum.review.studies import Studies

    is_study = saved_study.check(flags, parser)
    # A new study is made with the table flags. Given with an old one, they shape its downloads.
    names = [field.name for field in fields(Asked)] if is_study else ["indicators"]
    asked = {name: getattr(flags, name) for name in names if getattr(flags, name)}
    with listen(flags.port) as listener:
        path = Path(flags.inputs[0]) if is_study else _new_study(flags)
        studies = Studies(path, flags.encoder if is_study else None, asked)
        logger.info("every edit is saved in %s; Ctrl-C stops the page, which is at", path)
        serve(studies, listener, flags.browser)
    logger.info("to go on, run: %s", _command(path))
    return 0


def _new_study(flags: argparse.Namespace) -> Path:
    name = Path(flags.inputs[0]).absolute().name.removesuffix(".gz")
    stem = Path(name).stem.lstrip("-.") or "review"
    path = _reserved(stem)
    quietly = {"save_study": path, "output": Path(os.devnull), "format": "jsonl"}
    try:
        summarize.run_with(argparse.Namespace(**vars(flags) | quietly | {"indicators": False}))
    finally:
        if not path.stat().st_size:
            path.unlink()
    if path.stem != stem:
        earlier = Path(stem + saved_study.SUFFIX)
        logger.warning(
            "%s is left as it was; to go on with it, run: %s", earlier, _command(earlier)
        )
    return path


def _reserved(stem: str) -> Path:
    """The first free name in this folder. An empty file holds it against other processes."""
    for number in count(1):
        path = Path(stem + f"-{number}" * (number > 1) + saved_study.SUFFIX)
        with suppress(FileExistsError):
            path.touch(0o600, exist_ok=False)
            break
    return path


def _command(path: Path) -> str:
    return f"centrosum review {shlex.quote(str(path))}"


def _port(value: str) -> int:
    if not value.isdecimal() or int(value) > 65535:
        raise argparse.ArgumentTypeError(f"must be a number from 0 to 65535, not '{value}'")
    return int(value)


def _parser() -> Parser:
    parser = Parser(
        prog="centrosum review",
        usage="%(prog)s INPUT...|FILE.study [options]",
        description="Read, correct and audit the themes on a page that only this computer can "
        "reach. An input gets a new study in this folder, in which every edit is saved.",
        epilog="example: centrosum review reviews.csv --rating-column stars",
    )
    add = parser.add_argument_group("page").add_argument
    add("--port", type=_port, default=0, metavar="N", help="by default, any that is free")
    add("--no-browser", dest="browser", action="store_false", help="only print its address")
    summarize.add_study_making_flags(parser)
    parser.set_defaults(
        **dict.fromkeys(("output", "coded", "save_themes", "save_study", "corrections"))
    )
    return parser
