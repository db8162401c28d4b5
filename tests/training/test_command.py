"""train.py as users start it."""

import csv
import json
import os
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from training.ranks import free_port

from centrosum.cli.main import main
from centrosum.decoder.checkpoint import load_checkpoint
from centrosum.system.files import shipped

TRAIN = [str(Path(__file__).parents[2] / "train.py"), "--config=smoke", "--accelerator=cpu"]


def test_smoke_run_logs_and_prints_a_working_command(tmp_path, minilm, capsys):
    output = tmp_path / "a folder"
    assert main(["train", "--config=smoke", "--max-steps=60", f"--output={output}"]) == 0
    shown = capsys.readouterr()
    assert "step 50: held-out perplexity" in shown.err
    assert load_checkpoint(output).training["corpora"][0]["name"] == "examples"
    with (output / "logs/version_0/metrics.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert [row["step"] for row in rows if row["held_out_perplexity"]] == ["50", "60"]
    assert float(rows[0]["tokens_per_second"]) > 0
    assert list(output.glob("logs/version_0/events.out.tfevents.*"))

    command = shlex.split(shown.out)
    command[command.index("FILE")] = str(shipped("examples", "reviews.csv"))
    assert main([*command[1:], "--sentences=2", "--format=jsonl"]) == 0
    assert len(json.loads(capsys.readouterr().out)["sentences"]) == 2


def test_help_loads_no_heavy_library():
    code = "import sys; from centrosum.cli import train; train._parser().format_help();"
    code += "print(*{'torch', 'datasets', 'sklearn', 'nltk'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


class Nodes:
    """Two torchrun agents on loopback, each standing for a machine."""

    def __init__(self, output):
        launcher = [sys.executable, "-m", "torch.distributed.run", "--nnodes=2"]
        launcher += ["--master-addr=127.0.0.1", f"--master-port={free_port()}"]
        flags = ["--nodes=2", "--max-steps=80", "--save-every=5", f"--output={output}"]
        self.agents = [
            subprocess.Popen(
                [*launcher, f"--node-rank={node}", *TRAIN, *flags, "--hidden-size=16"],
                env=os.environ | {"GLOO_SOCKET_IFNAME": "lo", "OMP_NUM_THREADS": "1"},
                stderr=subprocess.PIPE,
                text=True,
            )
            for node in range(2)
        ]

    def lose(self, node):
        agent = self.agents[node]
        if agent.poll() is None:
            workers = Path(f"/proc/{agent.pid}/task/{agent.pid}/children").read_text().split()
            for process in (agent.pid, *map(int, workers)):
                os.kill(process, signal.SIGKILL)

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        for node, agent in enumerate(self.agents):
            self.lose(node)
            agent.communicate()


@pytest.mark.skipif(sys.platform != "linux", reason="finds a node's processes in /proc")
def test_two_nodes_lose_one_and_resume(tmp_path, minilm):
    with Nodes(tmp_path / "run") as job:
        while not list(tmp_path.glob("run/unfinished/step-*")):
            assert job.agents[0].poll() is None, job.agents[0].stderr.read()
            time.sleep(0.01)
        job.lose(1)
        assert "lost contact with another rank" in job.agents[0].communicate(timeout=600)[1]
        assert job.agents[0].returncode != 0

    with Nodes(tmp_path / "run") as job:
        assert "resuming from step" in job.agents[0].communicate(timeout=600)[1]
        assert [agent.wait(600) for agent in job.agents] == [0, 0]
    assert load_checkpoint(tmp_path / "run").training["steps"] == 80
