"""Time and memory of whole processes beside their peers, as the tables in docs/speed.md.

    python benchmarks/summarize_speed.py [ROW...]

It needs Linux, the `peers` extra, Opinosis and an idle machine. Every run starts with an empty
cache of vectors, but for the one that is said to be warm.
"""

import argparse
import os
import resource
import shlex
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from summarize_inputs import GROUP, real, write_table

from centrosum.encoders import load_encoder
from centrosum.system.cores import core_count

OURS = [sys.executable, "-m", "centrosum", "summarize", "--text-column", "review"]
PEER = [sys.executable, str(Path(__file__).resolve().with_name("summarize_peer.py"))]
ABSTRACTIVE, EXTRACTIVE, CODED = "--mode abstractive", "--mode extractive", "--coded coded.csv"
GROUPED = "--group-by product --output themes.jsonl"
SCRATCH = tempfile.TemporaryDirectory()
NOTES = []


class Cost(NamedTuple):
    seconds: float
    cpu: float
    megabytes: float
    """The sum of the peaks of the process and its workers."""


def note_peaks(pid, peaks):
    with suppress(OSError, IndexError):
        status = Path(f"/proc/{pid}/status").read_text()
        peaks[pid] = int(status.split("VmHWM:")[1].split()[0]) / 1024
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            for child in children.read_text().split():
                note_peaks(child, peaks)


def cpu_of_children():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def measured(command, vectors):
    """`vectors` is a copy of a cache to start from."""
    folder, peaks, ended = Path(SCRATCH.name), {}, threading.Event()
    (folder / "vectors.sqlite").unlink(missing_ok=True)
    if vectors:
        shutil.copy(vectors, folder / "vectors.sqlite")
    # pip compiled the peers' modules, and a checkout's are compiled on first use.
    unset = dict.fromkeys(("CENTROSUM_NO_CACHE", "PYTHONDONTWRITEBYTECODE"), "")
    environment = os.environ | unset | {"CENTROSUM_CACHE": str(folder)}
    start, cpu = time.perf_counter(), cpu_of_children()
    process = subprocess.Popen(
        command, cwd=folder, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )

    def watch():
        while not ended.wait(0.05):
            note_peaks(process.pid, peaks)

    threading.Thread(target=watch).start()
    try:
        said = process.communicate()[1].decode()
    finally:
        ended.set()
    if process.returncode:
        sys.exit(f"{shlex.join(command)} failed:\n{said[-2000:]}")
    NOTES.extend(f"{command[-1]}: {line}" for line in said.splitlines() if "estimates" in line)
    return Cost(time.perf_counter() - start, cpu_of_children() - cpu, sum(peaks.values()))


@cache
def table(size):
    return write_table(Path(SCRATCH.name, f"{size}.csv"), size).name


def median(command, runs, vectors=None):
    return sorted(measured(command, vectors) for _ in range(runs))[runs // 2]


@cache
def ours(size, flags="", runs=1):
    return median([*OURS, *shlex.split(flags), table(size)], runs)


@cache
def peer(name, size, runs=1):
    return median([*PEER, name, table(size)], runs)


def show(work, cost, against=None, other=None, needed=None):
    """`needed` is the least ratio of the other's time to ours."""
    cells = [work, f"{cost.seconds:.2f}", f"{cost.cpu:.2f}", f"{cost.megabytes:.0f}"]
    if other:
        ratio = other.seconds / cost.seconds
        cells += [against, f"{other.seconds:.2f}", f"{other.cpu:.2f}", f"{other.megabytes:.0f}"]
        cells += [f"{ratio:.2f}", f"{needed}, {'met' if ratio >= needed else 'MISSED'}"]
    print("|", " | ".join(cells + [""] * (10 - len(cells))), "|", flush=True)


def at_most(what, value, limit):
    NOTES.append(f"{what}: {value:.2f} (at most {limit}, {'met' if value <= limit else 'MISSED'})")


def hundred():
    recipe = "the recipe", peer("recipe", 100, 3)
    show("100 sentences, extractive", ours(100, EXTRACTIVE, 5), *recipe, 6)
    show("100 sentences, default", ours(100, "", 5), *recipe, 2)


def two_thousand():
    """They take turns, since a shared machine's speed drifts by more than this row's margin."""
    commands = [*OURS, *EXTRACTIVE.split()], [*PEER, "recipe"], [*PEER, "sumy"]
    turns = [[measured([*command, table(2000)], None) for command in commands] for _ in range(3)]
    cost, other, sumy = (sorted(costs)[1] for costs in zip(*turns, strict=True))
    show("2,000 sentences, extractive", cost, "the recipe", other, 3)
    show("The same", cost, "sumy's LexRank", sumy, 5)


def coded():
    cold = median([*OURS, *CODED.split(), table(2000)], 3)
    first = Path(SCRATCH.name, "vectors.sqlite").rename(Path(SCRATCH.name, "first.sqlite"))
    warm = median([*OURS, *CODED.split(), "--where", "stars>=2", table(2000)], 3, first)
    # Its first run compiles numba's functions, which the median leaves out.
    other = peer("bertopic", 2000, 3) if find_spec("bertopic") else None
    show("2,000 sentences, `--coded`", cold, "BERTopic", other, 3.5)
    NOTES.extend([] if other else ['BERTopic is not installed: pip install ".[peers]"'])
    show("Again, warm, `--where 'stars>=2'`", warm, "the first run", cold, 2)


def groups():
    size = 200 * GROUP
    recipe = "the recipe", peer("grouped", size)
    show("200 groups, default", ours(size, f"{GROUPED} {ABSTRACTIVE}"), *recipe, 0.5)
    show("200 groups, extractive", ours(size, f"{GROUPED} {EXTRACTIVE}"), *recipe, 1.2)


def more_groups(flags=EXTRACTIVE):
    few, many = (ours(count * GROUP, f"{GROUPED} {flags}") for count in (200, 2000))
    show(f"2,000 groups, `{flags}`", many)
    at_most("2,000 groups against 200, time", many.seconds / few.seconds, 11)
    at_most("2,000 groups against 200, memory", many.megabytes / few.megabytes, 1.3)


def million():
    tenth, whole = (ours(size, CODED) for size in (100_000, 1_000_000))
    show("100,000 sentences, `--coded`", tenth)
    show("1,000,000 sentences, `--coded`", whole)
    at_most("A million sentences against 100,000, time", whole.seconds / tenth.seconds, 12)
    at_most("A million sentences, GB", whole.megabytes * 2**20 / 1e9, 3)


def encoder():
    """On the sentences of the rows for 2,000, with the model loaded."""
    texts = real()[:2000]
    for name in ("points", "minilm"):
        model, start = load_encoder(name), time.perf_counter()
        model.encode(texts)
        NOTES.append(
            f"{name} alone: {len(texts) / (time.perf_counter() - start):.0f} sentences a second"
        )


ROWS = {
    "100": hundred,
    "2000": two_thousand,
    "coded": coded,
    "groups": groups,
    "encoder": encoder,
    "more-groups": more_groups,
    "million": million,
}
SLOW_ROWS = {"more-groups-abstractive": lambda: more_groups(ABSTRACTIVE)}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument(
        "rows", nargs="*", help=f"by default {', '.join(ROWS)}; or {', '.join(SLOW_ROWS)}"
    )
    parser.add_argument("--checkpoint", type=Path, help="in place of the shipped decoder")
    flags = parser.parse_args()
    if unknown := set(flags.rows) - ROWS.keys() - SLOW_ROWS.keys():
        parser.error(f"no such row: {', '.join(unknown)}")
    OURS.extend(["--checkpoint", str(flags.checkpoint.resolve())] if flags.checkpoint else [])
    ours(10)  # Brings the models and the modules into the system's file cache.
    print(f"{core_count()} cores\n")
    print("| Work | Seconds | CPU | MB | Peer | Seconds | CPU | MB | Times as fast | Target |")
    print("|---|--:|--:|--:|---|--:|--:|--:|--:|---|")
    try:
        for row in flags.rows or ROWS:
            (ROWS | SLOW_ROWS)[row]()
    finally:
        print("", *NOTES, sep="\n")


if __name__ == "__main__":
    main()
