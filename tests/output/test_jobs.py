"""`--output`: streaming, resuming, and sharing the groups among ranks."""

import os
import signal
import subprocess
import sys

import pytest
import slurm

from centrosum.errors import InputError
from centrosum.jobs.journal import Journal
from centrosum.summarizer import Summarizer
from centrosum.system.ranks import Rank, find_rank

FLAGS = ["--group-by", "product", "--mode", "extractive", "--sentences", "2"]
KILLED_AT_LAMP = """
import os, signal, sys
from centrosum.cli.main import main
from centrosum.summarizer import Summarizer
real = Summarizer.summarize
def summarize(self, documents, **options):
    if options["group"] == "lamp":
        os.kill(os.getpid(), signal.SIGKILL)
    return real(self, documents, **options)
Summarizer.summarize = summarize
main(sys.argv[1:])
"""


@pytest.fixture
def worked_on(monkeypatch):
    """The groups that were really summarized. Setting `stop_at` interrupts the job there."""

    class Groups(list):
        stop_at = None

    groups, real = Groups(), Summarizer.summarize

    def summarize(self, documents, **options):
        if options["group"] == groups.stop_at:
            groups.stop_at = None
            groups.clear()
            raise KeyboardInterrupt
        groups.append(options["group"])
        return real(self, documents, **options)

    monkeypatch.setattr(Summarizer, "summarize", summarize)
    return groups


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def test_a_killed_job_has_streamed_and_resumes(summarize, shops, tmp_path, worked_on):
    target = tmp_path / "out.jsonl"
    target.write_text("an earlier result")
    command = [sys.executable, "-c", KILLED_AT_LAMP, "summarize", shops, *FLAGS, "--output", target]
    assert subprocess.run(command).returncode == -signal.SIGKILL
    assert target.read_text() == "an earlier result"
    assert len((tmp_path / "out.jsonl.partial").read_text().splitlines()) == 2
    (journal,) = (tmp_path / "out.jsonl.resume").glob("*.jsonl")
    journal.write_bytes(journal.read_bytes()[:-20])

    assert summarize(shops, *FLAGS, "--output", target).status == 0
    assert worked_on == ["tent", "lamp", "radio", "chair", "clock"]
    assert target.read_text() == summarize(shops, *FLAGS, "--format", "jsonl").out
    assert names_in(tmp_path) == ["out.jsonl", "shops.csv"]


@pytest.mark.parametrize("form", ["text", "html"])
def test_every_format_resumes(summarize, shops, tmp_path, worked_on, form):
    flags, target = [shops, *FLAGS, "--format", form], tmp_path / "out"
    worked_on.stop_at = "chair"
    assert summarize(*flags, "--output", target).status == 130
    assert "4 of 6" in summarize(*flags, "--output", target).err
    assert worked_on == ["chair", "clock"]
    assert target.read_text("utf-8") == summarize(*flags).out


@pytest.mark.parametrize("change", ["input", "setting"])
def test_a_changed_job_starts_afresh(summarize, shops, tmp_path, worked_on, change):
    flags = [shops, *FLAGS, "--output", tmp_path / "out.txt"]
    worked_on.stop_at = "chair"
    summarize(*flags)
    if change == "input":
        shops.write_text(shops.read_text().replace("week", "year"))
    assert "afresh" in summarize(*flags, *["--seed", "1"] * (change == "setting")).err
    assert len(worked_on) == 6
    assert names_in(tmp_path) == ["out.txt", "shops.csv"]


def test_a_job_that_fails_at_once_leaves_nothing(summarize, shops, tmp_path):
    assert summarize(shops, "--selector", "best", "--output", tmp_path / "out.txt").status == 2
    assert names_in(tmp_path) == ["shops.csv"]


def test_two_jobs_cannot_write_one_file(summarize, shops, tmp_path):
    with Journal(tmp_path / "out.txt", "another", Rank()).opened():
        status, _, err = summarize(shops, *FLAGS, "--output", tmp_path / "out.txt")
    assert status == 2
    assert "another process" in err


def test_no_input_is_overwritten(summarize, shops, tmp_path):
    before = shops.read_text()
    (tmp_path / "link").symlink_to(shops)
    (tmp_path / "twin.partial").hardlink_to(shops)
    for given, target in [(shops, shops), (tmp_path, shops), (shops, "link"), (shops, "twin")]:
        status, _, err = summarize(given, "--output", tmp_path / target)
        assert status == 2
        assert "overwrite an input" in err
    assert shops.read_text() == before


def test_ranks_write_what_one_process_does(summarize, shops, tmp_path):
    command = [sys.executable, "-m", "centrosum", "summarize", shops, *FLAGS]
    ranks = [
        subprocess.Popen(
            [*command, "--output", tmp_path / "out.jsonl"],
            env=os.environ | {"RANK": str(rank), "WORLD_SIZE": "3"},
        )
        for rank in range(3)
    ]
    assert [rank.wait(120) for rank in ranks] == [0, 0, 0]
    assert (tmp_path / "out.jsonl").read_text() == summarize(shops, *FLAGS, "--format", "jsonl").out
    assert names_in(tmp_path) == ["out.jsonl", "shops.csv"]


@pytest.mark.parametrize("tasks", [2, 8])
def test_slurm_tasks_do_each_group_once(summarize, shops, tmp_path, worked_on, monkeypatch, tasks):
    expected, target = summarize(shops, *FLAGS).out, tmp_path / "out.txt"
    worked_on.clear()
    monkeypatch.setenv("SLURM_NTASKS", str(tasks))
    for task in reversed(range(tasks)):
        assert not target.exists()
        monkeypatch.setenv("SLURM_PROCID", str(task))
        assert summarize(shops, *FLAGS, "--output", target).status == 0
    assert len(worked_on) == len(set(worked_on)) == 6
    assert target.read_text() == expected


def test_a_batch_script_is_not_a_rank(monkeypatch):
    for name, value in {"PROCID": "0", "NTASKS": "4", "JOB_NODELIST": "node1"}.items():
        monkeypatch.setenv(f"SLURM_{name}", value)
    assert find_rank() == Rank(0, 1)
    monkeypatch.setenv("SLURM_STEP_NUM_TASKS", "2")
    assert find_rank() == Rank(0, 2)
    monkeypatch.setenv("SLURM_PROCID", "2")
    with pytest.raises(InputError, match="SLURM_PROCID=2"):
        find_rank()


def test_a_command_typed_into_an_interactive_job_does_it_all(summarize, shops, monkeypatch):
    expected, target = summarize(shops, *FLAGS).out, shops.with_name("out.txt")
    slurm.enter(monkeypatch, slurm.terminal(4))
    assert summarize(shops, *FLAGS, "--output", target).status == 0
    assert target.read_text() == expected


@pytest.mark.skipif(sys.platform != "linux", reason="looks at the task in /proc")
@pytest.mark.parametrize(("fed_by", "ranks"), [("terminal", 1), ("nothing", 1), ("pipe", 4)])
def test_what_an_interactive_job_s_variables_mean_depends_on_the_task(monkeypatch, fed_by, ranks):
    """The shell itself, a batch script submitted from it, and a step started from it."""
    ends = os.openpty()
    stdin = {"terminal": ends[1], "nothing": subprocess.DEVNULL, "pipe": subprocess.PIPE}[fed_by]
    with subprocess.Popen(["sleep", "60"], stdin=stdin) as task:
        slurm.enter(monkeypatch, slurm.terminal(4, TASK_PID=task.pid))
        found = find_rank()
        task.kill()
    for end in ends:
        os.close(end)
    assert found == Rank(0, ranks)
    slurm.enter(monkeypatch, slurm.terminal(4, TASK_PID=os.getpid()))
    assert find_rank() == Rank(0, 4)


@pytest.mark.parametrize(
    "damage",
    [
        lambda line: line.replace(b"tent", b"tint"),
        lambda line: line.replace(b"[1,", b"[5,", 1),
        lambda line: bytes(len(line)),
        lambda line: b"5",
        lambda line: b"[1, {}]",
        lambda line: b"[1, null]",
        lambda line: b"{}",
    ],
)
def test_a_damaged_entry_is_named_and_done_again(summarize, shops, tmp_path, worked_on, damage):
    flags = [shops, *FLAGS, "--output", tmp_path / "out.txt"]
    worked_on.stop_at = "chair"
    summarize(*flags)
    (journal,) = (tmp_path / "out.txt.resume").glob("*.jsonl")
    lines = journal.read_bytes().split(b"\n")
    journal.write_bytes(b"\n".join([*lines[:2], damage(lines[2]), *lines[3:]]))
    status, _, err = summarize(*flags)
    assert status == 0 and f"{journal} is cut short or damaged" in err
    assert worked_on == ["tent", "chair", "clock"]
    assert (tmp_path / "out.txt").read_text() == summarize(shops, *FLAGS).out


@pytest.mark.parametrize("form", ["text", "html"])
def test_a_full_disk_is_named_and_loses_nothing(summarize, shops, tmp_path, full_disk, form):
    """The journal outgrows plain text, and a page outgrows the journal."""
    flags, target = [shops, *FLAGS, "--format", form], tmp_path / "out"
    with full_disk(2000 if form == "text" else 8000):
        status, _, err = summarize(*flags, "--output", target)
    (message,) = err.splitlines()
    assert status == 1 and str(target) in message and "make room" in message
    assert "resuming" in summarize(*flags, "--output", target).err
    assert target.read_text("utf-8") == summarize(*flags).out
