"""Markdown tables, and pages that hold them between marker comments."""

import re
import shutil
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from centrosum.errors import InputError
from centrosum.output.inert import inert
from centrosum.system.files import atomic_path, write_text

_BLOCK = re.compile(r"^(<!-- table: (\S+) -->\n).*?^(<!-- end -->)$", re.DOTALL | re.MULTILINE)


def escape(text: str) -> str:
    """Make any text show as itself in a cell."""
    return re.sub(r"([\\`*_\[\]<>|&~$])", r"\\\1", inert(text))


def table(header: Sequence[str], rows: Iterable[Sequence[str]], left: int = 1) -> str:
    """The first `left` columns hold text, and the others figures."""
    rule = ["---"] * left + ["---:"] * (len(header) - left)
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, rule, *rows])


def file_name(text: str) -> str:
    return re.sub(r"[^\w.]+", "-", text.lower()).strip("-.")[-120:] or "unnamed"


def read_page(page: Path) -> str:
    try:
        text = page.read_text(encoding="utf-8")
    except (OSError, UnicodeDecodeError) as error:
        raise InputError(f"{page}: not a Markdown file that can be read") from error
    blocks = [match[0] for match in _BLOCK.finditer(text)]
    # A block without its end would swallow the prose down to the next block's.
    if not blocks or any(block.count("<!-- table: ") > 1 for block in blocks):
        raise InputError(f"{page}: expected lines <!-- table: NAME -->, each with a <!-- end -->")
    return text


def _update_page(page: Path, tables: Mapping[str, str], plots: Iterable[Path]) -> None:
    """Rewrite the tables that the page marks, and copy the plots that it shows as `plots/NAME`."""

    def refill(block: re.Match[str]) -> str:
        return f"{block[1]}{tables[block[2]]}\n{block[3]}" if block[2] in tables else block[0]

    text = _BLOCK.sub(refill, read_page(page))
    for plot in plots:
        if f"(plots/{plot.name})" in text:
            with atomic_path(page.parent / "plots" / plot.name) as draft:
                shutil.copyfile(plot, draft)
    write_text(page, text)


def publish(path: Path, tables: Mapping[str, str], page: Path | None, plots: Iterable[Path]) -> str:
    """Write the tables to `path`, and into the page if there is one."""
    if page is not None:
        _update_page(page, tables, plots)
    text = "\n".join(f"## {name}\n\n{body}\n" for name, body in tables.items())
    write_text(path, text)
    return text
