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

from centrosum.flow import Flow
from centrosum.models import Models
from centrosum.settings import ModelSettings
from summarize_inputs import write_table

from centrosum.cli.main import main
from centrosum.encoders.minilm import MiniLm

SECONDS, STACKS = Counter(), defaultdict(list)


def time_as(stage, owner, name):
    """A stage's time leaves out that of the stages within it."""
    function = getattr(owner, name)

    def timed(*arguments):
        stack, start = STACKS[threading.get_ident()], time.thread_time()
        stack.append("Encoding statements" if name == "encode" and "Checking" in stack else stage)
        try:
            return function(*arguments)
        finally:
            SECONDS[stack.pop()] += (spent := time.thread_time() - start)
            SECONDS.subtract(dict.fromkeys(stack[-1:], spent))

    setattr(owner, name, timed)


if __name__ == "__main__":
    imports = time.process_time()
    time_as("Starting", ModelSettings, "open")
    time_as("Encoding the input", MiniLm, "encode")
    time_as("Clustering and assigning", Flow, "cluster")
    time_as("Clustering and assigning", Flow, "assign")
    time_as("Decoding", Models, "decode")
    time_as("Checking", Models, "write")
    with tempfile.TemporaryDirectory() as folder:
        table = write_table(Path(folder, "table.csv"), int(sys.argv[1]))
        job = [table, "--text-column", "review", "--no-cache", "--output", Path(folder, "out.txt")]
        start = time.process_time()
        if status := main(["summarize", *map(str, job), *sys.argv[2:]]):
            sys.exit(status)
        total = imports + time.process_time() - start
    SECONDS["Starting"] += imports
    SECONDS["Reading, labelling and writing"] = total - SECONDS.total()
    for stage, seconds in SECONDS.most_common():
        print(f"{stage:<32}{seconds:7.2f} s {seconds / total:4.0%}")
