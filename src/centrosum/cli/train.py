"""`centrosum train`."""

import argparse
import os
import shlex
from dataclasses import fields
from typing import Any, Literal, get_args, get_origin

from centrosum.cli.flags import Parser
from centrosum.training.config import TrainingConfig, load_config

_COMMON = "vocab data corpus encoder output init max_steps max_minutes devices nodes seed".split()


def run(argv: list[str]) -> int:
    flags = vars(_parser().parse_args(argv))
    overwrite = flags.pop("overwrite", False) and not _is_restart()
    config = load_config(flags.pop("config", None), **flags)

    from centrosum.training.run import train

    folder = train(config, overwrite=overwrite)
    if _is_first_process():
        print(f"centrosum summarize FILE --checkpoint {shlex.quote(str(folder))}")
    return 0


def _is_restart() -> bool:
    """A scheduler repeats the command as typed, when --overwrite would discard its work."""
    counts = ("SLURM_RESTART_COUNT", "TORCHELASTIC_RESTART_COUNT")
    return any(os.environ.get(name, "0") != "0" for name in counts)


def _is_first_process() -> bool:
    ranks = ("RANK", "LOCAL_RANK", "NODE_RANK", "SLURM_PROCID")
    return all(os.environ.get(name, "0") == "0" for name in ranks)


def _parser() -> Parser:
    parser = Parser(
        prog="centrosum train",
        description="Train a decoder. The same command again resumes an unfinished run.",
        argument_default=argparse.SUPPRESS,
        allow_abbrev=False,
    )
    parser.add_argument(
        "--config",
        metavar="FILE",
        help="YAML, or smoke, default, paper, cluster or shipped; flags override it",
    )
    parser.add_argument(
        "--overwrite", action="store_true", help="replace the run in the output folder"
    )
    others = parser.add_argument_group("other config keys (values: configs/default.yaml)")
    for key in fields(TrainingConfig):
        if get_origin(key.type) is not tuple:
            group = parser if key.name in _COMMON else others
            flag = f"--{key.name.replace('_', '-')}"
            group.add_argument(flag, help=key.metadata["help"], **_reading(key.type))
    return parser


def _reading(kind: Any) -> dict[str, Any]:
    if get_origin(kind) is Literal:
        return {"choices": get_args(kind)}
    if kind is bool:
        return {"action": argparse.BooleanOptionalAction}
    plain = (*get_args(kind), kind)[0]
    return {"type": plain, "metavar": {int: "N", float: "X", str: "NAME"}[plain]}
