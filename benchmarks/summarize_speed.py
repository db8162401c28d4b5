"""Time, peak memory and quality of whole processes, beside two peers. Needs the `peers` extra.

python benchmarks/summarize_speed.py [small] [medium] [encoder] [large]
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from summarize_inputs import grown, joined_references, pooled, real_sentences

from centrosum.encoders import load_encoder
from centrosum.evaluation.rouge import rouge_n

OURS = [sys.executable, "-m", "centrosum", "summarize", "--lines", "--format", "jsonl"]
PEER = [sys.executable, str(Path(__file__).with_name("summarize_peer.py"))]
SYSTEMS = {
    "extractive": [*OURS, "--sentences", "5", "--mode", "extractive"],
    "abstractive": [*OURS, "--sentences", "5"],
    "default": OURS,
    "recipe": [*PEER, "recipe"],
    "sumy LexRank": [*PEER, "lexrank"],
}
# A child starts out with its parent's peak memory, so a fresh, small interpreter launches it.
LAUNCHER = """import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stderr=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def run(system, path):
    """Seconds, peak megabytes and the summary."""
    command = [sys.executable, "-c", LAUNCHER, *SYSTEMS[system], path]
    *output, cost = subprocess.check_output(command, text=True).splitlines()
    seconds, kilobytes = map(float, cost.split())
    ours = SYSTEMS[system][:2] == OURS[:2]
    return seconds, kilobytes / 1024, json.loads(output[0])["summary"] if ours else " ".join(output)


def compare(lines, repeats, references=None):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "input.txt")
        path.write_text("\n".join(lines), encoding="utf-8")
        for system, times in repeats.items():
            seconds, memory, summaries = zip(
                *(run(system, path) for _ in range(times)), strict=True
            )
            score = f"{100 * rouge_n(summaries[0], references, 1).f:.1f}" if references else ""
            row = (
                f"{len(lines):,} | {system} | {statistics.median(seconds):.2f} | {max(memory):.0f}"
            )
            print(f"| {row} | {score} |", flush=True)


def small():
    lines, topics = pooled("test", 100, seed=0)
    systems = {"extractive": 5, "abstractive": 5, "recipe": 3, "sumy LexRank": 3}
    compare(lines[:100], systems, joined_references(topics))


def medium():
    lines, topics = pooled("test", 2000, seed=0)
    systems = {"extractive": 3, "abstractive": 3, "recipe": 1, "sumy LexRank": 1}
    compare(lines[:2000], systems, joined_references(topics))


def large():
    for size in (100_000, 1_000_000):
        compare(grown(real_sentences(), size), {"default": 1})


def encoder():
    from sentence_transformers import SentenceTransformer

    lines = pooled("test", 1000, seed=0)[0][:1000]
    peer = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", local_files_only=True)
    encoders = {name: load_encoder(name) for name in ("minilm", "minilm-int8")}
    reference = peer.encode(lines)
    for name, model in {"sentence-transformers": peer, **encoders}.items():
        model.encode(lines[:32])
        rates = []
        for _ in range(3):
            start = time.perf_counter()
            vectors = model.encode(lines)
            rates.append(len(lines) / (time.perf_counter() - start))
        cosine = (vectors * reference).sum(axis=1).mean()
        print(f"{name}: {statistics.median(rates):.0f} sentences/s, mean cosine {cosine:.4f}")


if __name__ == "__main__":
    print(f"{len(os.sched_getaffinity(0))} cores")
    print("| Sentences | System | Seconds | Peak MB | ROUGE-1 F |\n|---|---|---|---|---|")
    parts = {part.__name__: part for part in (small, medium, large, encoder)}
    for name in sys.argv[1:] or parts:
        parts[name]()
