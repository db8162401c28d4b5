import json

import pytest

from centrosum.cli.main import main

THINGS = {
    "kettle": ("lid", "boils water fast", "leaks at the handle"),
    "lamp": ("switch", "gives a warm light", "flickers at night"),
    "chair": ("cushion", "supports my back well", "creaks when I move"),
    "phone": ("screen", "takes sharp photos", "loses charge by noon"),
}


@pytest.fixture
def benchmark(tmp_path):
    """Four small topics, of which the first two are for validation."""
    path = tmp_path / "things.jsonl"
    topics = [
        {
            "id": thing,
            "split": "validation" if index < 2 else "test",
            "documents": [
                f"The {thing} {good}. The {part} feels cheap. It came on a Tuesday.",
                f"This {thing} really {good}. Sadly the {thing} {bad}.",
                f"My {thing} {bad}. I bought it for my sister.",
            ],
            "references": [f"The {thing} {good}.\nMy {thing} {bad}."],
        }
        for index, (thing, (part, good, bad)) in enumerate(THINGS.items())
    ]
    path.write_text("".join(json.dumps(topic) + "\n" for topic in topics))
    return path


@pytest.fixture
def command(capsys, monkeypatch, tmp_path):
    """Run centrosum in an empty folder; give its output, or its one line if it is to fail."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        returned = main([str(argument) for argument in arguments])
        printed = capsys.readouterr()
        run.warned = printed.err
        assert returned == status, printed.err
        if status:
            assert printed.out == ""
            return printed.err.splitlines()[-1]
        return printed.out

    return run
