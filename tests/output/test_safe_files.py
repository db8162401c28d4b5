"""Files that are private, that belong together, that are in use, or that a killed run left."""

import errno
import os
import signal
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import needs
import numpy as np
import pytest

from centrosum.output.workbook import write_coded
from centrosum.summary import CodedRows
from centrosum.system import cores, drafts
from centrosum.system.files import atomic_path, write_text

FLAGS = ["--mode", "extractive", "--sentences", "2"]
NAMES = {"--output": "out.html", "--coded": "coded.xlsx", "--save-themes": "themes.csv"}
SIGNALLED_WHILE_WRITING = """
import os, sys
from centrosum.cli.main import main
from centrosum.output.sheet import Book
Book._write = lambda *_: os.kill(os.getpid(), int(sys.argv[1]))
sys.exit(main(sys.argv[2:]))
"""


@pytest.fixture
def products(tmp_path):
    """The flags for three files, each of which is there already."""
    for name in NAMES.values():
        (tmp_path / name).write_text("old")
    return [*FLAGS, *(part for flag, name in NAMES.items() for part in (flag, tmp_path / name))]


def hidden(folder):
    return list(folder.glob(".*"))


def are_old(folder):
    return [(folder / name).read_bytes() == b"old" for name in NAMES.values()]


@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_replaced_file_keeps_its_mode(summarize, shops, tmp_path, products, mode):
    for name in NAMES.values():
        (tmp_path / name).chmod(mode)
    assert summarize(shops, *products).status == 0
    assert not any(are_old(tmp_path)) and not hidden(tmp_path)
    assert {(tmp_path / name).stat().st_mode & 0o777 for name in NAMES.values()} == {mode}


def test_the_draft_of_a_private_file_is_private(tmp_path):
    (target := tmp_path / "a.txt").touch(0o600)
    with atomic_path(target) as draft:
        draft.write_text("new")
        assert draft.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("failure", [KeyboardInterrupt(), PermissionError(13, "Access is denied")])
@pytest.mark.parametrize("name", NAMES.values())
def test_files_change_together_or_not_at_all(
    summarize, shops, tmp_path, products, monkeypatch, name, failure
):
    real = Path.replace

    def replace(source, target):
        if Path(target).name == name:
            raise failure
        return real(source, target)

    monkeypatch.setattr(Path, "replace", replace)
    assert summarize(shops, *products).status in (1, 130)
    assert all(are_old(tmp_path)) and not hidden(tmp_path)


@pytest.mark.parametrize(("sent", "status"), [(signal.SIGTERM, 143), (signal.SIGKILL, -9)])
def test_no_draft_outlasts_the_next_run(summarize, shops, tmp_path, products, sent, status):
    program = [sys.executable, "-c", SIGNALLED_WHILE_WRITING, str(int(sent))]
    assert subprocess.run([*program, "summarize", shops, *products]).returncode == status
    assert all(are_old(tmp_path))
    assert bool(hidden(tmp_path)) == (sent == signal.SIGKILL)
    assert summarize(shops, *FLAGS, "--output", tmp_path / "another.txt").status == 0
    assert not hidden(tmp_path)


def test_only_abandoned_drafts_are_cleared(tmp_path):
    running = drafts.draft_path(tmp_path / "b.csv")
    elsewhere, old = (tmp_path / f".{name}.centrosum-00000000-999999999.tmp.csv" for name in "cd")
    released, unrelated = (tmp_path / f".{name}.999999999.tmp.csv" for name in "ae")
    for path in (running, elsewhere, old, released, unrelated):
        path.touch()
    os.utime(old, (0, 0))
    write_text(tmp_path / "a.csv", "new")
    assert set(hidden(tmp_path)) == {running, elsewhere, unrelated}


def test_storage_without_locks(summarize, shops, tmp_path, monkeypatch):
    def flock(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr(needs.module("fcntl"), "flock", flock)
    status, _, err = summarize(shops, *FLAGS, "--output", tmp_path / "out.txt")
    assert status == 0 and "has no locks" in err
    assert len((tmp_path / "out.txt").read_text().splitlines()) == 2


def test_a_file_open_in_excel_is_refused_before_reading(summarize, tmp_path, products, monkeypatch):
    """A stand-in: Windows opens no such file for writing."""
    real = Path.open

    def refusing(path, mode="r", *others, **options):
        if path.name == "coded.xlsx" and "+" in mode:
            raise PermissionError(13, "Permission denied")
        return real(path, mode, *others, **options)

    monkeypatch.setattr(Path, "open", refusing)
    (tmp_path / "~$out.html").touch()
    status, _, err = summarize(tmp_path / "never-read.csv", *products)
    assert status == 2 and "coded.xlsx: cannot be replaced" in err
    assert "out.html seems to be open" in err


@pytest.mark.parametrize(("quota", "count"), [("150000 100000", 2), ("max 100000", 64)])
def test_a_container_s_quota_limits_the_cores(tmp_path, monkeypatch, quota, count):
    """A stand-in for the kernel's files, and for joblib's reading of them."""
    (tmp_path / "cpu.max").write_text(quota)
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    monkeypatch.setattr(cores, "_QUOTAS", [tmp_path / "absent", tmp_path / "cpu.max"])
    monkeypatch.setattr(cores, "_has_quota", cores._has_quota.__wrapped__)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr("joblib.cpu_count", lambda: 2)
    assert cores.core_count() == count


def test_every_kind_of_number_reaches_excel_as_one(tmp_path):
    long = "0.12345678901234567891"
    cells = (np.int64(4), np.float32(0.7), np.True_, Decimal("19.90"), Decimal(long))
    write_coded(tmp_path / "a.xlsx", CodedRows(tuple("abcde"), [cells]))
    sheet = needs.module("openpyxl").load_workbook(tmp_path / "a.xlsx").active
    assert list(sheet.values)[1] == (4, 0.7, True, 19.9, long)
