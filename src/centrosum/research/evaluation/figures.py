"""What all plots share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from centrosum.encoders import STORED_ENCODERS
from centrosum.errors import import_extra
from centrosum.system.files import atomic_path


def encoder_title(name: str) -> str:
    """Without a path, the name of a paper's encoder means a stand-in, and a figure must say so."""
    return f"{name} (stand-in)" if name in STORED_ENCODERS else name


def require_matplotlib() -> None:
    """Call it before long work, so that a missing extra costs nothing."""
    import_extra("matplotlib", "research", "plotting")


@contextmanager
def panels(path: Path, rows: int, columns: int, title: str, **sharing: Any) -> Iterator[Any]:
    """Yield a two-dimensional array of axes, and then save the figure."""
    import matplotlib
    from matplotlib.figure import Figure

    style: Any = {
        "font.size": 9,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "legend.frameon": False,
        "text.parse_math": False,
    }
    with matplotlib.rc_context(style):
        size = (max(2.7 * columns, 5), 2.4 * rows + 0.8)
        figure = Figure(figsize=size, layout="constrained")
        axes = figure.subplots(rows, columns, squeeze=False, **sharing)
        yield axes
        figure.suptitle(title, wrap=True)
        legend: dict[str, Any] = {}
        for axis in axes.flat:
            handles, labels = axis.get_legend_handles_labels()
            legend.update(zip(labels, handles, strict=True))
        if legend:
            figure.legend(legend.values(), legend, loc="outside lower center", ncols=5)
        with atomic_path(path) as draft:
            figure.savefig(draft, dpi=90)
