"""Train the shipped recipe on part of the written themes, to see whether more of them will pay.

python benchmarks/data_curve.py train FOLDER [PRETRAINED]  # a checkpoint for each share
python benchmarks/blind_reading.py sheets SHEETS validation FOLDER/* checkpoints/default
python benchmarks/data_curve.py plot SHEETS                # once they are labelled
"""

import json
import sys
import zlib
from dataclasses import replace
from pathlib import Path

from centrosum.corpora.written import read_themes
from centrosum.system.files import cache_folder, shipped, write_text
from centrosum.training.config import load_config
from centrosum.training.run import train as run

SHARES = (0.03, 0.1, 0.33)
EVERYTHING = shipped("data", "statements")


def train(folder, pretrained=None):
    """Whole domains are left out, and as large a share of the stated clusters."""
    config = load_config("shipped", **({"init": pretrained} if pretrained else {}))
    for share in SHARES:
        themes = [
            theme
            for theme in read_themes(EVERYTHING)
            if theme.is_held_out(config.held_out)
            or zlib.crc32(theme.domain[::-1].encode()) / 2**32 < share
        ]
        count = sum(not theme.is_held_out(config.held_out) for theme in themes)
        file = cache_folder("curve") / f"{count}.txt"
        lines = (f"# {t.domain}\n{' | '.join((t.statement, *t.comments))}\n" for t in themes)
        write_text(file, "".join(lines))
        stated = shipped("data", "clusters.txt").read_text("utf-8").splitlines()
        write_text(file.with_suffix(".clusters"), "\n".join(stated[:: round(1 / share)]))
        names = (file, file.with_suffix(".clusters"))
        parts = [replace(c, name=str(n)) for c, n in zip(config.corpora, names, strict=False)]
        corpora = (*parts, *config.corpora[len(parts) :])
        steps = round(config.max_steps * share**0.7)
        output = str(folder / str(count))
        run(replace(config, corpora=corpora, max_steps=steps, validate_every=steps, output=output))


def plot(sheets):
    from blind_reading import readings
    from matplotlib.figure import Figure

    held_out = load_config("default").held_out
    everything = sum(not theme.is_held_out(held_out) for theme in read_themes(EVERYTHING))
    found = readings(sheets)
    sizes = {name: int(name) for name in found if name.isdigit()} | {"default": everything}
    names = sorted(sizes, key=sizes.get)
    figure = Figure(figsize=(6, 4), layout="constrained")
    axes = figure.subplots()
    for key, label in (("usable", "usable"), ("decoded", "written by the decoder")):
        axes.plot([sizes[n] for n in names], [found[n][key] for n in names], "o-", label=label)
    if "quotes" in found:
        axes.axhline(found["quotes"]["usable"], color="grey", ls=":", label="usable, quotes only")
    axes.set(xscale="log", xlabel="Synthetic themes trained on", ylim=(0, 100))
    axes.set(ylabel="% of themes", title="Validation inputs, model-labelled")
    axes.legend()
    figure.savefig(shipped("results", "data-curve.png"), dpi=110)
    print(json.dumps({sizes[name]: found[name] for name in names}, indent=1))


if __name__ == "__main__":
    {"train": train, "plot": plot}[sys.argv[1]](*map(Path, sys.argv[2:]))
