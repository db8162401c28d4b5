"""Vector files, and the encoders that average them."""

import gzip
import re
import zipfile
from collections import Counter

import needs
import numpy as np
import pytest
import torch
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sklearn.decomposition import TruncatedSVD

from centrosum.arrays import unit
from centrosum.encoders import load_encoder
from centrosum.errors import InputError
from centrosum.research.encoders import stored_encoder
from centrosum.research.stand_ins import ensure_built
from centrosum.research.stand_ins.margin_loss import margin_loss

ROWS = b"good 1 0 0\nroom 0 2 0\nParis 0 0 4\n"
BINARY = b"3 3\n" + b"".join(
    word + b" " + np.array(vector, "<f4").tobytes() + b"\n"
    for word, vector in ((b"good", [1, 0, 0]), (b"room", [0, 2, 0]), (b"Paris", [0, 0, 4]))
)


def built(name):
    ensure_built(name)
    return load_encoder(name)


def paragram_from(path, content):
    path.write_bytes(content)
    return built(f"paragram:{path}")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("paragram.txt", ROWS + b"caf\xe9 1 1 1\nno\xc2\xa0break 1 1 1\n"),
        ("word2vec.txt", b"3 3\n" + ROWS.replace(b"\n", b" \r\n")),
        ("glove.txt", b"\xef\xbb\xbf" + ROWS + b". . . 1 1 1\ngood 9 9 9"),
        ("word2vec.bin", BINARY),
        ("word2vec.bin.gz", gzip.compress(BINARY, mtime=0)),
        ("glove.txt.gz", gzip.compress(ROWS, mtime=0)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_paragram_is_the_mean_of_any_format(toy, tmp_path, name, content):
    encoder = paragram_from(tmp_path / name, content)
    assert encoder.encode(["Good good room in paris"])[0] == pytest.approx(unit([2, 2, 4]))
    assert isinstance(encoder.stored.table.base, np.memmap)


def test_paragram_reads_a_zip_and_uses_the_unknown_row(toy, tmp_path):
    with zipfile.ZipFile(tmp_path / "XXL.zip", "w") as archive:
        archive.writestr("XXL.txt", ROWS + b"UUUNKKK 0 0 1\n")
    encoder = built(f"paragram:{tmp_path / 'XXL.zip'}")
    assert encoder.encode(["good zzz"])[0] == pytest.approx(unit([1, 0, 1]))


def test_a_rare_broken_line_is_skipped_with_a_warning(toy, tmp_path, caplog):
    many = b"".join(b"w%d 1 2 3\n" % number for number in range(1500))
    assert len(paragram_from(tmp_path / "sl999.txt", b"0.1 0.2\n" + many).stored.words) == 1500
    assert "skipped 1 broken line" in caplog.text


def test_a_file_is_converted_once_and_again_when_it_changes(toy, tmp_path, caplog):
    caplog.set_level("INFO", "centrosum")
    path = tmp_path / "vectors.txt"
    paragram_from(path, ROWS)
    built(f"paragram:{path}")
    assert caplog.text.count("converting") == 1
    assert paragram_from(path, b"good 1 0\n").dimension == 2


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("cut.txt", ROWS[:-4], "truncated, its last line (3)"),
        ("fewer.txt", b"5 3\n" + ROWS, "promises 5 words but 3 follow"),
        ("narrow.txt", b"3 4\n" + ROWS, "no line is a word and 4 finite numbers"),
        ("wide.txt", b"3 2\n" + ROWS, "no line is a word and 2 finite numbers"),
        ("short.txt", b"bed 1 2\n" + ROWS, "line 1 is not a word and 3"),
        ("long.txt", b"bed 1 2 3 4\n" + ROWS, "line 1 is not a word and 3"),
        ("nan.txt", b"bed 1 nan 3\n" + ROWS, "line 1 is not a word and 3 finite"),
        ("empty.txt", b"", "holds no word vectors"),
        ("prose.txt", b"Not vectors at all.\n", "not a file of word vectors"),
        ("cut.bin", BINARY[:-6], "truncated after 2 of its 3 words"),
        ("wide.bin", b"2" + BINARY[1:], "wrong size"),
        ("cut.txt.gz", gzip.compress(ROWS, mtime=0)[:-12], "cannot be read"),
        ("cut.zip", b"PK\x03\x04", "cannot be read"),
    ],
    ids=lambda value: value if isinstance(value, str) and " " not in value else "",
)
def test_a_bad_file_gives_one_line(toy, tmp_path, command, name, content, cause):
    (tmp_path / name).write_bytes(content)
    status, _, error = command("prepare", f"paragram:{tmp_path / name}")
    assert status == 2 and name in error and cause in error


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from([".txt", ".bin"]), st.integers(0, 60), st.binary(max_size=4), st.booleans())
def test_a_mangled_file_is_read_or_refused(toy, tmp_path_factory, suffix, place, junk, cut):
    whole = BINARY if suffix == ".bin" else ROWS
    path = tmp_path_factory.mktemp("mangled") / f"vectors{suffix}"
    try:
        encoder = paragram_from(path, whole[:place] + junk + (b"" if cut else whole[place:]))
    except InputError as error:
        assert path.name in str(error) and "\n" not in str(error)
    else:
        assert np.isfinite(encoder.encode(["good room"])).all()


def test_gensim_vectors_need_the_pickle_flag_once(toy, tmp_path, command):
    vectors = needs.module("gensim.models").KeyedVectors(2)
    vectors.add_vectors(["good", "room"], np.eye(2))
    vectors.save(str(path := tmp_path / "sl999.model"), separately=["vectors"])
    with pytest.raises(InputError, match="centrosum prepare --allow-pickle paragram:"):
        ensure_built(f"paragram:{path}")
    assert command("prepare", "--allow-pickle", f"paragram:{path}")[0] == 0
    assert built(f"paragram:{path}").encode(["good room"])[0] == pytest.approx(unit([1, 1]))


def test_sif_and_arora_match_the_papers_formulas(toy):
    sentences = [sentence for passage in toy.passages for sentence in passage]
    vectors = {word.lower(): vector for word, vector in toy.vectors.items()}

    def tokens(text):
        return re.findall(r"\w+|\.", text.lower())

    counts = Counter(token for sentence in sentences for token in tokens(sentence))

    def sif(text):
        known = [token for token in tokens(text) if token in vectors]
        weights = [1e-3 / (1e-3 + counts[word] / counts.total()) for word in known]
        return np.dot(weights, [vectors[word] for word in known]) / len(known)

    svd = TruncatedSVD(1, algorithm="arpack").fit([sif(sentence) for sentence in sentences])
    common = svd.components_[0]
    texts = ["The soup was very very salty.", "Our unseen bed in Paris."]
    means = np.array([sif(text) for text in texts])
    assert built("sif").encode(texts) == pytest.approx(unit(means), abs=1e-5)
    removed = means - np.outer(means @ common, common)
    assert built("arora").encode(texts) == pytest.approx(unit(removed), abs=1e-5)
    assert np.abs(unit(removed) - unit(means)).max() > 0.01


def test_a_large_table_stays_out_of_a_checkpoint(toy, tmp_path, monkeypatch):
    monkeypatch.setattr(stored_encoder, "MAX_CARRIED_TABLE_BYTES", 0)
    (path := tmp_path / "glove.txt").write_bytes(ROWS + b"the 1 1 1\n")
    encoder, state = built(f"arora:{path}"), tmp_path / "state"
    encoder.save_state(state)
    assert {file.name for file in state.iterdir()} == {"encoder.json", "fitted.safetensors"}
    assert (load_encoder(encoder.name, state).encode(["good"]) == encoder.encode(["good"])).all()
    path.write_bytes(b"the 1 1 1\nroom 1 2 3\n")
    ensure_built(encoder.name, state)
    with pytest.raises(InputError, match="fitted on other word vectors"):
        load_encoder(encoder.name, state)
    path.unlink()
    with pytest.raises(InputError, match=r"glove\.txt: no such file"):
        load_encoder(encoder.name, state)


def test_margin_loss_matches_wietings_equation():
    firsts, seconds = unit(np.random.default_rng(0).normal(size=(2, 6, 4)))
    costs = []
    for pair, (a, b) in enumerate(zip(firsts, seconds, strict=True)):
        others = np.vstack([np.delete(side, pair, axis=0) for side in (firsts, seconds)])
        costs.append(sum(max(0, 0.4 - a @ b + (others @ phrase).max()) for phrase in (a, b)))
    loss = margin_loss(torch.from_numpy(firsts * 3), torch.from_numpy(seconds))
    assert loss.item() == pytest.approx(np.mean(costs), abs=1e-5)


@pytest.mark.parametrize("line", ["{}\t{}\n", "[X] ||| {} ||| {} ||| 0.9\n"])
def test_paragram_learns_synonyms_from_a_file_of_pairs(toy, tmp_path, command, line):
    random, words = np.random.default_rng(0), list(toy.vectors)[:40]
    with (tmp_path / "pairs.txt").open("w") as file:
        for picks in random.integers(0, 20, (500, 3)):
            file.write(line.format(*(" ".join(words[i + by] for i in picks) for by in (0, 20))))
    output = tmp_path / "mine"
    arguments = ["prepare", "paragram", "--pairs", tmp_path / "pairs.txt", "--output", output]
    assert command(*arguments)[0] == 0
    report = load_encoder(f"paragram:{output}").stored.report
    assert report["held_out"]["trained"] > 0.8 > 0.3 > report["held_out"]["untrained"]
    assert not report["stand_in"]
    status, _, error = command(*arguments)
    assert status == 2 and "already exists" in error
