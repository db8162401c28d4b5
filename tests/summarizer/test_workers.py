"""Neither other groups, nor other processes, nor the cache change a summary."""

import csv
import os
import pickle
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import needs
import pytest

from centrosum import Summarizer
from centrosum.cli.main import main
from centrosum.encoders import POINTS, load_encoder
from centrosum.encoders.points import PointEncoder
from centrosum.model import settings
from centrosum.system.files import shipped

DIES_ONCE = """
import os, pathlib, signal, centrosum

class Summarizer(centrosum.Summarizer):
    def summarize(self, table, **options):
        with open("log", "a") as log:
            print(os.getpid(), options["group"], file=log)
        if len(pathlib.Path("log").read_text().splitlines()) > 5 and not os.path.exists("died"):
            open("died", "x").close()
            os.kill(os.getpid(), signal.SIGKILL)
        return super().summarize(table, **options)
"""


@pytest.fixture(scope="module")
def rows(reviews):
    """Thirty-two products of four reviews, interleaved."""
    texts = [text for some in reviews.values() for text in some][:128]
    rows = [{"product": f"p{at // 4}", "review": text} for at, text in enumerate(texts)]
    return [row for turn in range(4) for row in rows[turn::4]]


@pytest.fixture
def table(rows, tmp_path):
    with (tmp_path / "rows.csv").open("w", encoding="utf-8", newline="") as stream:
        writer = csv.DictWriter(stream, ["product", "review"])
        writer.writeheader()
        writer.writerows(rows)
    return tmp_path / "rows.csv"


@pytest.fixture
def encoded(monkeypatch, tmp_path):
    """The batches that reach the model, with an empty cache."""
    monkeypatch.setenv("CENTROSUM_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("CENTROSUM_NO_CACHE", raising=False)
    calls, real = [], PointEncoder.cut
    monkeypatch.setattr(
        PointEncoder, "cut", lambda me, texts: calls.append(texts) or real(me, texts)
    )
    return calls


def test_a_warm_run_with_another_filter_encodes_no_row_and_equals_a_cold_one(rows, encoded):
    summarizer, request = Summarizer("extractive"), {"where": "product!=p3", "with_map": True}
    summarizer.summarize(rows[:40])
    encoded.clear()
    warm = summarizer.summarize(rows[:40], **request)
    # Only a subject's label may be new.
    assert all(len(text.split()) <= 3 for batch in encoded for text in batch)
    assert warm == Summarizer("extractive", cache=False).summarize(rows[:40], **request)
    assert sum(map(len, encoded)) > 40


def test_the_flag_keeps_the_cache_empty(table, encoded, tmp_path):
    assert main(["summarize", str(table), "--where", "product=p1", "--no-cache"]) == 0
    assert encoded and not (tmp_path / "cache").exists()


def test_groups_are_summarized_as_if_alone(rows):
    summarizer, rows = Summarizer(cache=False), [row for row in rows if len(row["product"]) == 2]
    together = list(summarizer.summarize_groups(rows, group_by="product", with_map=True))
    assert len(together) == 10
    for summary in together:
        where = f"product={summary.group}"
        alone = summarizer.summarize(rows, where=where, with_map=True)
        assert (alone.sentences, alone.points) == (summary.sentences, summary.points)


def test_a_summarizer_travels_as_its_settings(reviews, tmp_path, monkeypatch):
    shutil.copytree(shipped("checkpoints", "default"), tmp_path / "mine")
    monkeypatch.chdir(tmp_path)
    summarizer = Summarizer(checkpoint="mine", beam=2, progress=lambda *_: None)
    packed, opened, real = pickle.dumps(summarizer), [], settings.open_models
    monkeypatch.setattr(settings, "open_models", lambda *given: opened.append(1) or real(*given))
    monkeypatch.chdir(tmp_path.parent)
    copies = [pickle.loads(packed) for _ in range(2)]
    assert len(packed) < 5000 and not opened
    expected = summarizer.summarize(reviews["tent"][:15])
    assert [copy.summarize(reviews["tent"][:15]) for copy in copies] == [expected] * 2
    assert len(opened) == 1
    assert len(pickle.dumps(Summarizer(encoder=load_encoder(POINTS)))) < 5000


def children(process):
    lists = Path(f"/proc/{process.pid}/task").glob("*/children")
    return [pid for path in lists for pid in path.read_text().split()]


@pytest.mark.skipif(sys.platform != "linux", reason="looks for the workers in /proc")
def test_workers_end_with_a_killed_job_and_write_what_one_process_does(table, tmp_path):
    def start(cores, name):
        job = ["summarize", table, "--group-by", "product", "--no-cache", "--format", "jsonl"]
        command = [sys.executable, "-m", "centrosum", *job, "--coded", tmp_path / name]
        environment = os.environ | {"OMP_NUM_THREADS": str(cores)}
        return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE)

    with start(2, "killed.csv") as killed:
        while len(children(killed)) < 3 and killed.poll() is None:
            time.sleep(0.01)
        killed.kill()
        killed.communicate(timeout=60)  # The pipe stays open for as long as any worker lives.
    assert killed.returncode == -signal.SIGKILL
    one, two = (start(cores, f"{cores}.csv").communicate()[0] for cores in (1, 2))
    assert one == two and len(one.splitlines()) == 32
    assert (tmp_path / "1.csv").read_bytes() == (tmp_path / "2.csv").read_bytes()


@pytest.mark.skipif(sys.platform != "linux", reason="looks for the workers in /proc")
def test_ctrl_c_while_workers_start_gives_one_line(table):
    def has_workers_and_listens(process):
        count, status = len(children(process)), Path(f"/proc/{process.pid}/status").read_text()
        ignored = int(re.search(r"SigIgn:\s*(\w+)", status)[1], 16)
        return count >= 4 and not ignored & 1 << (signal.SIGINT - 1)

    with subprocess.Popen(
        [sys.executable, "-m", "centrosum", "summarize", table, "--group-by", "product"],
        env=os.environ | {"OMP_NUM_THREADS": "2"},
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as job:
        while job.poll() is None and not has_workers_and_listens(job):
            time.sleep(0.01)
        time.sleep(0.15)  # The workers' interpreters are up, and importing.
        os.killpg(job.pid, signal.SIGINT)
        _, said = job.communicate(timeout=60)
    assert (job.returncode, said) == (130, b"centrosum: error: interrupted\n")


def test_the_dask_recipe_survives_a_killed_worker(rows, tmp_path):
    needs.module("distributed")
    pandas = needs.module("pandas")
    frame = pandas.DataFrame(rows)
    (tmp_path / "reviews.parquet").mkdir()
    for part in range(8):
        frame[16 * part : 16 * part + 16].to_parquet(tmp_path / f"reviews.parquet/{part}.parquet")
    manual = (Path(__file__).parents[2] / "docs" / "scale.md").read_text("utf-8")
    (recipe,) = re.findall(r"```python\n(.*?)```", manual, re.S)
    (tmp_path / "job.py").write_text(recipe.replace("from centrosum import Summarizer", DIES_ONCE))
    subprocess.run([sys.executable, "job.py"], cwd=tmp_path, check=True, timeout=300)

    assert (tmp_path / "died").exists()
    assert len({line.split()[0] for line in (tmp_path / "log").read_text().splitlines()}) > 1
    expected = [
        (summary.group, theme.id, theme.label, theme.text, theme.sentiment, theme.documents)
        for summary in Summarizer(cache=False).summarize_groups(frame, group_by="product")
        for theme in summary.sentences
    ]
    found = pandas.read_parquet(tmp_path / "themes.parquet").itertuples(index=False, name=None)
    assert sorted(found) == sorted(expected)
