"""`objective: points` on a user's own labels. All text here is synthetic."""

import json
import logging
import shlex
import shutil
import signal

import numpy as np
import pytest
from training import toys
from training.ranks import launch

from centrosum.cli.main import main
from centrosum.encoders import load_encoder
from centrosum.encoders.point_folder import HEADINGS, PointFolder
from centrosum.errors import InputError
from centrosum.model.folder import open_models
from centrosum.system.files import shipped
from centrosum.training.config import load_config
from centrosum.training.points.examples import gather_examples
from centrosum.training.resumable import Perplexity
from centrosum.training.supervisor import Interrupted

# A firm's own jargon, which no encoder could know.
JARGON = {
    "the blue screen is back": "-|tills|The tills stop working.",
    "another amber day": "-|staffing|There are too few staff.",
    "got a gold star": "+|bonuses|Bonuses are generous.",
}
WHEN = ("", " today", " again", " on Monday", " this week", " at our shop")
SAID = [f"{text}{when}" for text in JARGON for when in WHEN]
LINES = [
    *(f"{text}{when}\t{label}" for text, label in JARGON.items() for when in WHEN),
    "nice team but amber days\t+|team|The team is nice. ;; [but] -|staffing|Staff are few.",
    "Thanks!\t=|filler",
    "Awful.\t-|verdict",
]
STATEMENTS = [label.split("|")[2] for label in JARGON.values() for _ in WHEN]
QUICK = {"accelerator": "cpu", "precision": "fp32", "batch_size": 8, "length_buckets": 1}
QUICK |= {"max_steps": 8, "learning_rate": 0.0002}


def settings(folder, lines=LINES, **changes):
    (folder / "mine.tsv").write_text("\n".join(lines))
    paths = {"corpus": str(folder / "mine.tsv"), "output": str(folder / "run")}
    return {"objective": "points"} | paths | QUICK | changes


def run(keys, *callbacks, **options):
    return toys.run(keys, *callbacks, encoder=None, **options)


@pytest.fixture(scope="module")
def tuned(tmp_path_factory, minilm):
    folder = tmp_path_factory.mktemp("tuned")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CENTROSUM_CACHE", str(folder / "cache"))
        return run(settings(folder))


def nearness(name, minilm):
    """Of each sentence to where its statement should lie."""
    reader = open_models(str(name), None, writes=False, english=True).reader
    points = reader.meanings(reader.read(SAID, whole=True)).points
    return (points * minilm.encode(STATEMENTS)).sum(axis=1).mean()


def test_it_learns_the_labels_and_keeps_what_it_knew(tuned, minilm):
    assert nearness(tuned, minilm) > nearness("points", minilm) + 0.1

    before, after = load_encoder("points"), load_encoder(str(tuned))
    others = toys.sentences(20)
    assert (before.encode(others) * after.encode(others)).sum(axis=1).mean() > 0.85
    old, new = ({*each.folder.read(HEADINGS).decode().splitlines()} for each in (before, after))
    assert new == old | {"tills", "staffing", "bonuses"} != old
    assert len(after.folder.weights["headings"]) == len(new)


def test_the_command_prints_one_that_summarizes_with_the_folder(tuned, capsys):
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in QUICK.items()]
    paths = [f"--corpus={tuned.parent / 'mine.tsv'}", f"--output={tuned}"]
    assert main(["train", "--config=tune-points", *paths, *flags]) == 0
    shown = capsys.readouterr()
    assert "already finished" in shown.err

    command = shlex.split(shown.out)
    command[command.index("FILE")] = str(shipped("examples", "reviews.csv"))
    assert command[-2:] == ["--encoder", str(tuned)]
    assert main([*command[1:], "--sentences=3", "--format=jsonl"]) == 0
    themes = json.loads(capsys.readouterr().out)["sentences"]
    assert len(themes) == 3 and all(theme["documents"] > 1 for theme in themes)


def test_a_stopped_run_resumes_to_the_same_files(tuned, tmp_path, caplog):
    keys = settings(tmp_path)
    with pytest.raises(Interrupted, match="step 5 is saved"):
        run(keys, toys.Signal(4, signal.SIGTERM))
    with caplog.at_level(logging.INFO, "centrosum"):
        resumed = run(keys)
    assert "resuming from step 5" in caplog.text
    assert PointFolder.open(resumed).checksums == PointFolder.open(tuned).checksums


def test_two_ranks_learn_what_one_does(tuned, tmp_path, minilm):
    """Not to the last bit: each rank draws its own dropout, and has its own rivals."""
    assert launch(settings(tmp_path), ranks=2) == [0, 0]
    assert PointFolder.open(tmp_path / "run").training["steps"] == 8
    assert nearness(tmp_path / "run", minilm) == pytest.approx(nearness(tuned, minilm), abs=0.03)


def test_a_folder_that_is_trained_again_is_read_again(tuned, tmp_path):
    load_encoder("points").save_state(tmp_path)
    load_encoder(str(tmp_path)).encode(SAID[:2])
    shutil.copytree(tuned, tmp_path, dirs_exist_ok=True)
    again, wanted = (load_encoder(str(folder)).encode(SAID[:2]) for folder in (tmp_path, tuned))
    assert np.array_equal(again, wanted)


def test_another_encoder_gets_heads_which_can_be_tuned_in_turn(tmp_path, minilm):
    keys = settings(tmp_path, encoder="minilm-int8", max_steps=20)
    heads = PointFolder.open(run(keys))
    assert heads.base == "minilm-int8" and list(heads.checksums) == ["points.safetensors"]
    untrained = (minilm.encode(SAID) * minilm.encode(STATEMENTS)).sum(axis=1).mean()
    assert nearness(heads.path, minilm) > untrained + 0.3

    idle = {"encoder": heads.path, "learning_rate": 0, "max_steps": 1, "output": tmp_path / "next"}
    unmoved = PointFolder.open(run(keys | idle)).weights
    assert all(np.array_equal(unmoved[name], value) for name, value in heads.weights.items())


def test_a_decoder_of_minilm_goes_on_to_point_vectors_and_back(tuned, tmp_path, minilm):
    keys = toys.settings(tmp_path, max_steps=2)
    folder = toys.run(keys, encoder=minilm)
    keys = {name: value for name, value in keys.items() if not name.endswith("_size")}
    for turn, name in enumerate([str(tuned), "minilm"]):
        folder = run(keys | {"init": folder, "encoder": name, "output": tmp_path / str(turn)})
        assert open_models(None, folder, writes=True, english=True).decoder.encoder.name == name


def test_whole_sources_are_held_out_and_nothing_is_made_from_them(tmp_path):
    source = "# {0}\nCold {0}\t-|heat|The {0} is cold.\nKind {0}\t+|staff|The {0} is kind."
    lines = [source.format(f"shop{number}") for number in range(10)]
    own, *made = gather_examples(load_config(**settings(tmp_path, lines, held_out=0.2)))
    unseen = {each.source for each in own.held_out}
    assert (len(unseen), len(own.held_out), len(own.training)) == (2, 4, 16)
    assert [each.name for each in made] == ["statements", "joined"]
    trained = [each.text.lower() for some in (own, *made) for each in some.training]
    assert not any(source in text for source in unseen for text in trained)
    for each in made[1].training:
        for unit, text in zip(each.units, each.unit_texts, strict=True):
            opening = {"heat": "Cold", "staff": "Kind"}[unit.subject]
            assert text.rstrip(",").endswith(f"{opening} {each.source}")


def test_validation_needs_a_statement_and_a_batch_does_not(tmp_path, minilm):
    stories = [f"I came on day {day}.\t=|story" for day in range(40)]
    keys = settings(tmp_path, [*stories, *LINES[::6]], encoder="minilm-int8", held_out=0.01)
    (unseen,) = gather_examples(load_config(**keys))[0].held_out
    assert unseen.units[0].kind == "story"
    assert PointFolder.open(run(keys)).training["held_out_perplexity"] > 1

    nothing = Perplexity()
    nothing.update(nothing.loss, 0)
    assert nothing.take() == (1, 0)


@pytest.mark.parametrize(
    ("lines", "changes", "message"),
    [
        ([], {}, "mine.tsv: no restated sentence"),
        (["text,code", "It leaks.,leaks"], {}, "mine.tsv, line 1: expected a sentence, a tab"),
        (LINES[-2:], {}, r"mine.tsv: no SIDE\|subject\|Statement"),
        (LINES, {"corpus": "nowhere"}, "nowhere: cannot be read as restated sentences"),
        (LINES, {"corpora": ["examples"]}, "needs a corpus with 'restated: true'"),
    ],
)
def test_unusable_labels_are_named(tmp_path, lines, changes, message):
    with pytest.raises(InputError, match=message):
        run(settings(tmp_path, lines, **changes))


def test_an_encoder_is_never_tuned_in_its_own_folder(tuned, tmp_path):
    with pytest.raises(InputError, match="another folder than --encoder"):
        run(settings(tmp_path, encoder=tuned, output=tuned), overwrite=True)
    assert PointFolder.open(tuned).training["steps"] == 8
