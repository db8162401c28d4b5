"""Where the command's CPU time goes, on one core and with no cache.

python benchmarks/summarize_profile.py SENTENCES [flags of centrosum summarize]
"""

import os
import sys
import tempfile
import threading
import time
from collections import Counter, defaultdict
from pathlib import Path

os.environ["OMP_NUM_THREADS"] = "1"

from summarize_inputs import write_table

from centrosum import summarizer
from centrosum.cli.main import main
from centrosum.encoders.points import PointEncoder
from centrosum.model.settings import ModelSettings
from centrosum.themes import statements
from centrosum.themes.units import Units

INPUT = "Encoding the input"
SECONDS, STACKS = Counter(), defaultdict(list)


def time_as(stage, owner, name):
    """A stage's time leaves out that of the stages within it."""
    function = getattr(owner, name)

    def timed(*arguments, **named):
        stack, start = STACKS[threading.get_ident()], time.thread_time()
        stack.append(
            "Encoding statements and labels" if name == "cut" and stack[-1:] != [INPUT] else stage
        )
        try:
            return function(*arguments, **named)
        finally:
            SECONDS[stack.pop()] += (spent := time.thread_time() - start)
            SECONDS.subtract(dict.fromkeys(stack[-1:], spent))

    setattr(owner, name, timed)


if __name__ == "__main__":
    imports = time.process_time()
    time_as("Starting", ModelSettings, "open")
    time_as(INPUT, Units, "read")
    time_as(INPUT, PointEncoder, "cut")
    time_as("Clustering", summarizer, "find_clusters")
    time_as("Decoding", statements, "decode")
    time_as("Checking and quoting", summarizer, "state")
    with tempfile.TemporaryDirectory() as folder:
        table = write_table(Path(folder, "table.csv"), int(sys.argv[1]))
        job = [table, "--text-column", "review", "--no-cache", "--output", Path(folder, "out.txt")]
        start = time.process_time()
        if status := main(["summarize", *map(str, job), *sys.argv[2:]]):
            sys.exit(status)
        total = imports + time.process_time() - start
    SECONDS["Starting"] += imports
    SECONDS["Reading, coding and writing"] = total - SECONDS.total()
    for stage, seconds in SECONDS.most_common():
        print(f"{stage:<32}{seconds:7.2f} s {seconds / total:4.0%}")
