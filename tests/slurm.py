"""SLURM's variables, as version 22.05 set them on one machine."""


def step(task, tasks, **changes):
    """What a task of `srun -n TASKS` sees."""
    variables = {
        "JOB_ID": 7,
        "JOB_NAME": "centrosum",
        "JOB_NODELIST": "localhost",
        "NNODES": 1,
        "NODEID": 0,
        "NTASKS": tasks,
        "PROCID": task,
        "LOCALID": task,
        "STEP_ID": 0,
        "STEP_NODELIST": "localhost",
        "STEP_NUM_TASKS": tasks,
        "STEP_TASKS_PER_NODE": tasks,
    }
    return {f"SLURM_{name}": str(value) for name, value in (variables | changes).items()}


def enter(monkeypatch, variables):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)


def terminal(tasks, **changes):
    """What a command typed into `srun -n TASKS --pty bash` sees."""
    return step(0, tasks, JOB_NAME="bash", PTY_PORT=33601, **changes)
