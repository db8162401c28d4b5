"""The `centrosum` command: subcommands, messages and exit statuses."""

import argparse
import importlib
import logging
import os
import sys
from collections.abc import Sequence

from centrosum.cli.flags import Parser
from centrosum.errors import CentrosumError, Terminated, first_line
from centrosum.system.files import explain

_SUBCOMMANDS = {
    "summarize": "summarize files, with evidence",
    "review": "correct and audit the themes on a local page",
    "train": "train a decoder",
    "evaluate": "score summaries or themes on a benchmark, or run an experiment grid",
    "analyze": "study an encoder's vector space",
    "prepare": "fetch or build an encoder ahead of use",
}


class _OneLine(logging.Handler):
    """Looks up standard error on each record, since progress bars replace it."""

    def emit(self, record: logging.LogRecord) -> None:
        label = "" if record.levelno < logging.WARNING else f"{record.levelname.lower()}: "
        # File names and library messages may hold line breaks or terminal escapes.
        shown = "".join(c if c.isprintable() else " " for c in record.getMessage())
        print(f"centrosum: {label}{shown}", file=sys.stderr)


def main(argv: Sequence[str] | None = None) -> int:
    logger, handler = logging.getLogger("centrosum"), _OneLine()
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    propagated, logger.propagate = logger.propagate, False
    try:
        return _run(list(sys.argv[1:] if argv is None else argv))
    except CentrosumError as error:
        logger.error("%s", error)
        return error.exit_status
    except BrokenPipeError:
        # The reader has left, as `head` does. Python would complain again on its last flush.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except Terminated as error:
        logger.error("terminated")
        return error.exit_status
    except KeyboardInterrupt:
        logger.error("interrupted")
        return 130
    except Exception as error:
        if os.environ.get("CENTROSUM_DEBUG"):
            raise
        if isinstance(error, OSError):
            logger.error("%s", explain(error))
        else:
            kind = type(error).__name__
            logger.error("%s: %s (CENTROSUM_DEBUG=1 shows where)", kind, first_line(error))
        return 1
    finally:
        logger.removeHandler(handler)
        logger.propagate = propagated


def _run(argv: list[str]) -> int:
    parser = Parser(
        prog="centrosum",
        description="Unsupervised summaries with evidence.",
        epilog="\n".join(f"  {name:<11}{purpose}" for name, purpose in _SUBCOMMANDS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("command", choices=_SUBCOMMANDS, help="each has its own --help")
    command = parser.parse_args(argv[:1]).command
    status: int = importlib.import_module(f"centrosum.cli.{command}").run(argv[1:])
    return status
