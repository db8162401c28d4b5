"""Time reading and splitting, beside sentencex alone on the same text.

python benchmarks/reading.py [SENTENCES]
"""

import csv
import json
import random
import resource
import subprocess
import sys
import tempfile
import textwrap
import time
from collections.abc import Iterator
from pathlib import Path

from centrosum.readers import read_documents
from centrosum.system.files import shipped
from centrosum.text.splitting import iter_sentences, split_sentences


def reviews(sentences: int) -> Iterator[str]:
    """Random triples of the example reviews' sentences."""
    examples = read_documents([shipped("examples", "reviews.csv")])
    pool = [s.text for each in examples for s in split_sentences(each) if s.text.endswith(".")]
    draw = random.Random(0)
    return (" ".join(draw.choices(pool, k=3)) for _ in range(sentences // 3))


def write_inputs(folder: Path, sentences: int) -> None:
    for name, shape in {
        "one-line.txt": lambda review: f"{review} ",
        "review-a-line.txt": lambda review: f"{review}\n",
        "wrapped.txt": lambda review: f"{textwrap.fill(review)}\n\n",
        "reviews.jsonl": lambda review: json.dumps({"stars": 5, "review": review}) + "\n",
    }.items():
        with (folder / name).open("w", encoding="utf-8") as stream:
            stream.writelines(map(shape, reviews(sentences)))
    with (folder / "reviews.csv").open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(["id", "review"])
        writer.writerows(enumerate(reviews(sentences)))


def measure(system: str, path: Path) -> None:
    started = time.perf_counter()
    if system == "centrosum":
        documents = list(read_documents([path]))
        count = sum(1 for each in documents for _ in iter_sentences(each, "en", lines=False))
    else:
        import sentencex

        lines = path.read_text("utf-8").splitlines()
        count = sum(len(sentencex.segment("en", line)) for line in lines)
    seconds = time.perf_counter() - started
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(f"{system:<10}{path.name:<19}{count:>10,} sentences {seconds:5.1f} s {megabytes:5} MB")


def main(sentences: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_inputs(folder, sentences)
        runs = [("centrosum", path) for path in sorted(folder.iterdir())]
        for system, path in [*runs, ("sentencex", folder / "review-a-line.txt")]:
            subprocess.run([sys.executable, __file__, system, path], check=True)


if __name__ == "__main__":
    if len(sys.argv) == 3:
        measure(sys.argv[1], Path(sys.argv[2]))
    else:
        main(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000)
