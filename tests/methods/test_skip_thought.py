import numpy as np
import pytest
import torch

from centrosum.encoders import load_encoder
from centrosum.errors import InputError
from centrosum.research.encoders.skip_thought import SkipThought
from centrosum.research.encoders.store import Stored
from centrosum.research.stand_ins import ensure_built
from centrosum.research.stand_ins.skip_thought_training import Settings, expand_vocabulary, train

WORDS = ["<eos>", "UNK", "line\x85break", "The", "the", "room", "was", "n't", "clean", "."]


def write_release(folder, width, hidden):
    """Random arrays in the released layout; returns them as the equations need them."""
    random = np.random.default_rng(0)

    def draw(*shape):
        return random.standard_normal(shape, dtype=np.float32) / np.float32(shape[0] ** 0.5)

    def gru(prefix, size):
        shapes = {"W": (width, 2 * size), "U": (size, 2 * size), "b": (2 * size,)}
        shapes |= {"Wx": (width, size), "Ux": (size, size), "bx": (size,)}
        return {f"{prefix}_{name}": draw(*shape) for name, shape in shapes.items()}

    folder.mkdir()
    (folder / "dictionary.txt").write_bytes("".join(f"{word}\n" for word in WORDS).encode())
    arrays = {"uni": gru("encoder", hidden)}
    arrays["bi"] = gru("encoder", hidden // 2) | gru("encoder_r", hidden // 2)
    tables = {}
    for half in arrays:
        np.savez(folder / f"{half}_skip.npz", Wemb=draw(3, width), **arrays[half])
        tables[half] = draw(len(WORDS), width)
        rows = np.empty(len(WORDS), dtype=object)
        for index, row in enumerate(tables[half]):
            rows[index] = row[None] if index % 2 else row
        np.save(folder / f"{half[0]}table.npy", rows)
    return arrays, tables


def final_state(arrays, prefix, inputs):
    w, u, b, wx, ux, bx = (arrays[f"{prefix}_{name}"] for name in "W U b Wx Ux bx".split())
    state = np.zeros(len(ux), dtype=np.float32)
    for x in inputs:
        reset, update = np.split(1 / (1 + np.exp(-(x @ w + state @ u + b))), 2)
        state = update * state + (1 - update) * np.tanh(x @ wx + bx + reset * (state @ ux))
    return state


def test_the_released_layout_matches_the_equations(toy, tmp_path, command):
    arrays, tables = write_release(tmp_path / "models", width=620, hidden=2400)
    name = f"skip-thought:{tmp_path / 'models'}"
    with pytest.raises(InputError, match=r"utable\.npy is a pickle"):
        ensure_built(name)
    assert "4800 dimensions" in command("prepare", "--allow-pickle", name)[1]

    cases = {
        "the room": "the room",
        "The room wasn't Clean. The end.": "The room was n't UNK . The UNK .",
    }
    for vector, tokens in zip(load_encoder(name).encode(list(cases)), cases.values(), strict=True):
        rows = [WORDS.index(token) for token in tokens.split()]
        uni = final_state(arrays["uni"], "encoder", tables["uni"][rows])
        forward = final_state(arrays["bi"], "encoder", tables["bi"][rows])
        backward = final_state(arrays["bi"], "encoder_r", tables["bi"][rows[::-1]])
        halves = [half / np.linalg.norm(half) for half in (uni, np.hstack([forward, backward]))]
        np.testing.assert_allclose(vector, np.hstack(halves) / 2**0.5, atol=1e-6)


@pytest.mark.parametrize("name", ["dictionary.txt", "btable.npy", "uni_skip.npz"])
@pytest.mark.parametrize("damage", ["cut", "missing"])
def test_a_damaged_release_gives_one_line(toy, tmp_path, command, name, damage):
    write_release(folder := tmp_path / "models", width=4, hidden=6)
    content = (folder / name).read_bytes()
    (folder / name).unlink()
    if damage == "cut":
        (folder / name).write_bytes(content[: len(content) // 2])
    status, _, error = command("prepare", "--allow-pickle", f"skip-thought:{folder}")
    assert status == 2 and ("truncated or the wrong size" if damage == "cut" else name) in error


def test_vocabulary_expansion_recovers_an_affine_map():
    random = np.random.default_rng(0)
    words = [f"w{number}" for number in range(20)]
    table = random.normal(size=(22, 4)).astype(np.float32)
    mapped = table @ random.normal(size=(4, 3)) + [1, 2, 3]
    vectors = Stored("paragram", [*words, "New", "a_phrase"], table)
    wider, embedding = expand_vocabulary(words, mapped[:20], vectors)
    assert wider == [*words, "new"]
    np.testing.assert_allclose(embedding, mapped[:21], atol=1e-4)


def test_training_brings_neighbouring_sentences_together(toy):
    vectors = Stored("paragram", list(toy.vectors), np.float32(list(toy.vectors.values())))
    settings = Settings(embedding=16, hidden=16, learning_rate=0.02, epochs=5)
    random_state = torch.get_rng_state()
    stored = train(vectors, toy.short_passages(), settings)
    assert torch.equal(random_state, torch.get_rng_state())
    assert stored.report["held_out"]["trained"] > 1.2 * stored.report["held_out"]["untrained"]
    expanded, unknown = SkipThought("skip-thought", stored).encode(["unseen", "zzz"])
    assert expanded @ unknown < 0.99
