"""The shipped point encoder, and its folder. All text here is synthetic."""

import json
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from centrosum.cli.main import main
from centrosum.encoders import load_encoder
from centrosum.encoders.heads import KINDS, SIDES
from centrosum.encoders.point_folder import CONFIG, GRAPH, HEADINGS, TOKENIZER, WEIGHTS
from centrosum.encoders.points import whole_states
from centrosum.system.files import shipped

# Each is one word piece, so that texts of one length share a batch.
WORDS = "the food staff app was is not very good rude slow but and , ; !".split()
WORDED = st.lists(st.sampled_from(WORDS), min_size=5, max_size=7).map(" ".join)


@pytest.fixture(scope="module")
def points():
    return load_encoder("points")


def read(points, texts):
    return points.heads.read(whole_states(points.cut(texts)))


@given(st.lists(WORDED | st.text(max_size=30), min_size=2, max_size=12))
def test_a_unit_is_the_same_to_the_last_bit_alone_and_in_any_batch(points, texts):
    together = points.cut(texts)
    alone = [points.cut([text])[0] for text in texts]
    assert [*map(bytes, together)] == [*map(bytes, alone)]

    states = np.concatenate(together)["state"]
    meanings = points.heads.read(states)
    for row in range(len(states)):
        one = points.heads.read(states[row : row + 1])
        np.testing.assert_equal(vars(one), vars(meanings.take(slice(row, row + 1))))


def test_full_batches_threads_and_copies_change_no_vector(points, monkeypatch):
    texts = [" ".join(row) for row in np.random.default_rng(0).choice(WORDS, (130, 6))]
    alone = np.concatenate([points.encode([text]) for text in texts])
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    assert np.array_equal(points.encode(texts), alone)
    assert np.array_equal(pickle.loads(pickle.dumps(points)).encode(texts[::-1]), alone[::-1])


def test_any_text_has_a_unit_vector(points):
    vectors = points.encode(["", "...", "日本語", "[SEP]", "good food but rude staff; " * 2_000])
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    assert points.encode([]).shape == (0, points.dimension)


@pytest.mark.parametrize(
    ("text", "side", "kind"),
    [
        ("The staff were friendly and helpful.", "+", "point"),
        ("The battery lasts for days.", "+", "point"),
        ("The staff were not helpful.", "-", "point"),
        ("It crashes whenever I open a photo.", "-", "point"),
        ("Please add a dark mode.", ">", "point"),
        ("The council should build more cycle lanes.", ">", "point"),
        ("Absolutely love it!", "+", "verdict"),
        ("Terrible, just awful.", "-", "verdict"),
        ("I bought it for my sister last March.", "=", "story"),
        ("Thanks for reading.", "=", "filler"),
        ("Nothing.", "=", "nothing"),
    ],
)
def test_sides_and_kinds_of_plain_sentences(points, text, side, kind):
    found = read(points, [text])
    assert (SIDES[found.sides.argmax()], KINDS[found.kinds.argmax()]) == (side, kind)


IMPLIED = "We sat there an hour before anyone took our order"
RESTATED = {
    "Won't accept my password no matter what I type": "Logging in does not work.",
    "Forty quid a month for this is robbery": "The price is too high.",
    "Cheaper than anywhere else in town": "The price is low.",
    "Our plates were on the table within five minutes": "Service is fast.",
    IMPLIED: "Service is slow.",
}
MISSED = pytest.mark.xfail(reason="it lies nearer to the opposite, and only its side is right")


@pytest.mark.parametrize(
    "text", [pytest.param(text, marks=[MISSED] * (text == IMPLIED)) for text in RESTATED]
)
def test_a_sentence_lies_nearest_to_its_own_restatement(points, text):
    statements = [*RESTATED.values()]
    cosines = points.encode(statements) @ points.encode([text])[0]
    assert statements[cosines.argmax()] == RESTATED[text]


def edit(folder, **changes):
    config = json.loads((folder / CONFIG).read_text()) | changes
    (folder / CONFIG).write_text(json.dumps(config))


def cut_short(path):
    path.write_bytes(path.read_bytes()[:-9])


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: cut_short(folder / GRAPH), f"{GRAPH} is missing or has changed"),
        (lambda folder: cut_short(folder / WEIGHTS), f"{WEIGHTS} is missing or has changed"),
        (lambda folder: cut_short(folder / HEADINGS), f"{HEADINGS} is missing or has changed"),
        (lambda folder: (folder / TOKENIZER).unlink(), f"{TOKENIZER} is missing or has changed"),
        (lambda folder: cut_short(folder / CONFIG), "damaged point encoder"),
        (lambda folder: (folder / CONFIG).write_text("{}"), "lacks 'format_version'"),
        (lambda folder: edit(folder, crc32=7), "damaged point encoder"),
        (lambda folder: edit(folder, format_version=99), "needs a newer centrosum"),
    ],
)
def test_a_damaged_or_newer_folder_gets_one_line(points, tmp_path, capsys, damage, message):
    points.save_state(tmp_path)
    damage(tmp_path)
    reviews = str(shipped("examples", "reviews.csv"))
    assert main(["summarize", reviews, "--mode=extractive", f"--encoder={tmp_path}"]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert str(tmp_path) in line and message in line
