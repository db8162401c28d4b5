import os
import pickle
import subprocess
import sys
import types

import needs
import numpy as np
import pytest

from centrosum.arrays import unit
from centrosum.encoders import load_encoder
from centrosum.errors import InputError
from centrosum.research.stand_ins import ensure_built
from centrosum.research.stand_ins.held_out import mean_reciprocal_rank
from centrosum.text.tokens import tokenize


def train_doc2vec(toy, **settings):
    doc2vec = needs.module("gensim.models.doc2vec")
    documents = [
        doc2vec.TaggedDocument(tokenize(" ".join(passage)), [number])
        for number, passage in enumerate(toy.passages)
    ]
    defaults = {"dm": 0, "vector_size": 16, "min_count": 1, "epochs": 50, "workers": 1}
    return doc2vec.Doc2Vec(documents, **(defaults | {"sample": 0.01} | settings))


def assert_infers_as(model, name, toy):
    texts = [" ".join(passage) for passage in toy.passages[:8]]
    expected = unit([model.infer_vector(tokenize(text)) for text in texts])
    cosines = load_encoder(name).encode(texts) @ expected.T
    assert cosines.diagonal().min() > 0.9 and list(cosines.argmax(axis=1)) == list(range(8))


def test_a_gensim_model_is_converted_once_and_infers_as_gensim_does(toy, tmp_path, command):
    model, name = train_doc2vec(toy), f"paragraph-vectors:{tmp_path / 'dbow.model'}"
    model.save(str(tmp_path / "dbow.model"), separately=["syn1neg"])
    with pytest.raises(InputError, match="--allow-pickle"):
        ensure_built(name)
    assert command("prepare", "--allow-pickle", name)[0] == 0
    assert_infers_as(model, name, toy)


def test_the_released_model_loads_without_its_fork_of_gensim(toy, tmp_path, command, monkeypatch):
    model, fork = train_doc2vec(toy), types.ModuleType("gensim.fork")
    for kind in ("Doc2Vec", "DocvecsArray", "Vocab"):
        setattr(fork, kind, type(kind, (), {"__module__": fork.__name__}))
    old = fork.Doc2Vec()
    vars(old).update(sg=1, hs=0, negative=5, sample=0.01, vocab={}, docvecs=fork.DocvecsArray())
    old.random, old.cum_table = np.random.RandomState(0), np.arange(3)
    for word in sorted(model.wv.index_to_key):
        old.vocab[word] = entry = fork.Vocab()
        entry.index, entry.count = model.wv.key_to_index[word], model.wv.get_vecattr(word, "count")
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, fork.__name__, fork)
        (tmp_path / "doc2vec.bin").write_bytes(pickle.dumps(old, protocol=2))
    name = f"paragraph-vectors:{tmp_path}"
    status, _, error = command("prepare", "--allow-pickle", name)
    assert status == 2 and "doc2vec.bin.syn1neg.npy" in error
    np.save(tmp_path / "doc2vec.bin.syn1neg.npy", model.syn1neg)
    assert command("prepare", "--allow-pickle", name)[0] == 0
    assert_infers_as(model, name, toy)


def test_other_models_and_cut_files_are_refused(toy, tmp_path, command):
    train_doc2vec(toy, dm=1, epochs=1).save(str(path := tmp_path / "dm.model"))
    status, _, error = command("prepare", "--allow-pickle", f"paragraph-vectors:{path}")
    assert status == 2 and "not a DBOW model" in error
    path.write_bytes(path.read_bytes()[:500])
    status, _, error = command("prepare", "--allow-pickle", f"paragraph-vectors:{path}")
    assert status == 2 and "damaged pickle" in error


def test_inference_repeats_in_another_process(toy):
    needs.module("gensim")
    ensure_built("paragraph-vectors")
    script = (
        "from centrosum.encoders import load_encoder;"
        "print(load_encoder('paragraph-vectors').encode(['our bed', 'salty soup'])[1].tolist())"
    )
    environment = os.environ | {"PYTHONHASHSEED": "7"}
    printed = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert printed.strip() == str(
        load_encoder("paragraph-vectors").encode(["salty soup"])[0].tolist()
    )


def test_training_on_a_corpus_learns_which_words_go_together(toy, tmp_path, command):
    needs.module("gensim")
    (tmp_path / "corpus").mkdir()
    for number, passage in enumerate(toy.short_passages()):
        (tmp_path / "corpus" / f"{number:03}.txt").write_text(" ".join(passage))
    output = tmp_path / "mine"
    flags = ["--corpus", tmp_path / "corpus", "--epochs", 40, "--output", output]
    assert command("prepare", "paragraph-vectors", *flags)[0] == 0
    ensure_built(f"paragram:{toy.vector_file}")
    # A topic's nouns and adjectives share no word, and their first vectors were random.
    assert mean_reciprocal_rank(load_encoder(f"paragraph-vectors:{output}"), toy.topics) > 0.9
    assert mean_reciprocal_rank(load_encoder(f"paragram:{toy.vector_file}"), toy.topics) < 0.6
