"""What summarizing does outside Python's sight: strace sees native libraries' sockets too."""

import os
import shutil
import subprocess
import sys

import needs

from centrosum.system.files import shipped

# With no route out, so that a failure of this test sends nothing anywhere.
ISOLATED = ["unshare", "--map-root-user", "--net"]


def traced(folder, *arguments):
    """A Python process's calls on internet sockets, and the files that it leaves in its home."""
    if not (shutil.which("strace") and shutil.which("unshare")):
        needs.unavailable("strace or unshare is not on the PATH")
    if subprocess.run([*ISOLATED, "true"]).returncode:
        needs.unavailable("network namespaces are not allowed here")
    home, trace = folder / "home", folder / "trace"
    home.mkdir()
    # Little is passed on: onnxruntime also keeps quiet where it sees a variable such as CI.
    kept = {name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ}
    strace = ["strace", "--follow-forks", "--seccomp-bpf", "--trace=%network", "--output", trace]
    subprocess.run(
        [*ISOLATED, *strace, sys.executable, *arguments],
        env=kept | {"HOME": str(home)},
        check=True,
    )
    calls = [line for line in trace.read_text().splitlines() if "AF_INET" in line]
    return calls, [path for path in home.rglob("*") if path.is_file()]


def test_summarizing_opens_no_socket_and_leaves_no_identifier(tmp_path):
    job = ["summarize", shipped("examples", "reviews.csv"), "--output", tmp_path / "report.html"]
    calls, left = traced(tmp_path, "-m", "centrosum", *job)
    assert not calls and [path.name for path in left] == ["vectors.sqlite"]
    assert (tmp_path / "report.html").is_file()


def test_a_native_socket_would_be_seen(tmp_path):
    calls, _ = traced(tmp_path, "-c", "import ctypes; ctypes.CDLL(None).socket(2, 1, 0)")
    assert len(calls) == 1
