"""The time to make a study, to open it, and for each edit to be on disk and on the page.

    python benchmarks/study_speed.py [RECORDS]     # 20,000 unless told; use a quiet machine

Making and opening each run in a new process, without the cache of vectors, and end with the
summary. An edit ends with the HTML of the review page that follows it, without a browser. The rows
are one sentence each, real and then synthetic. It reads CENTROSUM_DATA.
"""

import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from summarize_inputs import write_table

from centrosum import Study
from centrosum.review.app import create_app
from centrosum.review.studies import Studies

MOST_SHARE, MOST_SECONDS = 1 / 5, 1


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def summarize(*arguments):
    command = [sys.executable, "-m", "centrosum", "summarize", *map(str, arguments), "--no-cache"]
    return seconds(partial(subprocess.run, command, check=True, capture_output=True))


def answers(study, rows):
    """Every other row is said to be in the first theme as well."""
    first = [study.codebook.themes[0].id]
    return {row: [*study.record(row).themes, *first * (row % 2)] for row in rows}


EDITS = {
    "rename": lambda study: study.rename(3, "Invoices fail to send."),
    "merge": lambda study: study.merge([1, 2]),
    "split": lambda study: study.split(1),
    "ignore": lambda study: study.ignore(4),
    "move": lambda study: study.move(3, "invoices"),
    "add": lambda study: study.add("It drains the battery."),
    "correct 100 rows": lambda study: study.correct(answers(study, study.draw(100, seed=1))),
    "correct an offered row": lambda study: study.correct(answers(study, study.offer(1))),
    "audit 100 rows": lambda study: study.audit(answers(study, study.draw(100))),
    "correct after that": lambda study: study.correct(answers(study, study.draw(1))),
    "undo": Study.undo,
}
QUEUES = {"correct": "teach", "audit": "audit"}


def shown(store, client, name):
    store.edit(EDITS[name])
    page = QUEUES.get(name.split()[0], "theme?id=1")
    assert client.get(f"/0/{page}").status_code == 200


def main(size):
    with tempfile.TemporaryDirectory() as folder:
        table, path = write_table(Path(folder, "rows.csv"), size), Path(folder, "rows.study")
        made, opened = summarize(table, "--save-study", path), summarize(path)
        print(f"{size:,} records, {path.stat().st_size / 2**20:.0f} MiB")
        print(f"made in {made:.1f} s, opened in {opened:.1f} s: {opened / made:.2f} of the time")
        studies, times = Studies(path), []
        client = create_app(studies).test_client()
        assert client.get("/0/").status_code == 200
        for name in EDITS:
            times.append(seconds(partial(shown, studies.store(0), client, name)))
            print(f"{name}: {times[-1]:.2f} s")
    return opened <= MOST_SHARE * made and max(times) < MOST_SECONDS


if __name__ == "__main__":
    holds = main(int(sys.argv[1]) if sys.argv[1:] else 20_000)
    sys.exit(0 if holds else "a target is missed")
