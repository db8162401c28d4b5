"""`centrosum train`."""

import argparse
import os
import shlex
from typing import Any, Literal, get_args, get_origin, get_type_hints

from centrosum.cli.flags import Parser
from centrosum.training.config import TrainingConfig, load_config

_COMMON = "objective vocab data corpus encoder output init max_steps max_minutes devices nodes seed"


def run(argv: list[str]) -> int:
    flags = vars(_parser().parse_args(argv))
    overwrite = flags.pop("overwrite", False) and not _is_restart()
    config = load_config(flags.pop("config", None), **flags)

    from centrosum.training.run import train

    folder = train(config, overwrite=overwrite)
    if _is_first_process():
        flag = "--encoder" if config.objective == "points" else "--checkpoint"
        print(f"centrosum summarize FILE {flag} {shlex.quote(str(folder))}")
    return 0


def _is_restart() -> bool:
    """A scheduler repeats the command as typed, when --overwrite would discard its work."""
    counts = ("SLURM_RESTART_COUNT", "TORCHELASTIC_RESTART_COUNT")
    return any(os.environ.get(name, "0") != "0" for name in counts)


def _is_first_process() -> bool:
    ranks = ("RANK", "LOCAL_RANK", "NODE_RANK", "SLURM_PROCID")
    return all(os.environ.get(name, "0") == "0" for name in ranks)


def _parser() -> Parser:
    """Not jsonargparse, where a --config that comes last would override the flags before it."""
    parser = Parser(
        prog="centrosum train",
        description="Train a decoder, or tune the point encoder. "
        "The same command again resumes an unfinished run.",
        argument_default=argparse.SUPPRESS,
        allow_abbrev=False,
    )
    parser.add_argument(
        "--config",
        metavar="FILE",
        help="a YAML file, or the name of one in configs/, such as smoke; flags override it",
    )
    parser.add_argument(
        "--overwrite", action="store_true", help="replace the run in the output folder"
    )
    others = parser.add_argument_group("other config keys (values: configs/default.yaml)")
    keys = TrainingConfig.__pydantic_fields__  # type: ignore[attr-defined]
    for name, kind in get_type_hints(TrainingConfig).items():
        if get_origin(kind) is not tuple:
            group = parser if name in _COMMON.split() else others
            flag = f"--{name.replace('_', '-')}"
            group.add_argument(flag, help=keys[name].description, **_reading(kind))
    return parser


def _reading(kind: Any) -> dict[str, Any]:
    if get_origin(kind) is Literal:
        return {"choices": get_args(kind)}
    if kind is bool:
        return {"action": argparse.BooleanOptionalAction}
    plain = (*get_args(kind), kind)[0]
    return {"type": plain, "metavar": {int: "N", float: "X", str: "NAME"}[plain]}
