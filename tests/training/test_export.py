"""The int8 graph and the NumPy heads, against the torch network. All text here is synthetic."""

import numpy as np
import onnxruntime
import pytest
import torch
from training import toys

from centrosum.arrays import same_space, unit
from centrosum.encoders import load_encoder
from centrosum.encoders.heads import Heads
from centrosum.training.points import export, network
from centrosum.training.points.task import stored_network

UNSEEN = ["Nobody answered my e-mails for 3 weeks!", "Please fix the potholes on Mill Road", "ok"]


@pytest.fixture(scope="module")
def points():
    return load_encoder("points")


@pytest.fixture(scope="module")
def transformer(points):
    return stored_network(points.folder, dropout=0.1).transformer.eval()


def pieces(points, text):
    ids = torch.tensor([points.word_pieces().tokenizer.encode(text).ids])
    return ids, torch.ones_like(ids, dtype=torch.bool)


@torch.no_grad()
def test_the_graph_gives_the_network_s_states_and_its_weights_back(points, transformer):
    texts = [*toys.sentences(20), "Why?", "I waited 2 hours, and no one came..."]
    ranges = export.calibrate(transformer, [pieces(points, text) for text in texts])
    graph = export.to_onnx(transformer, ranges)
    session = onnxruntime.InferenceSession(graph, providers=["CPUExecutionProvider"])
    for ids, mask in (pieces(points, text) for text in UNSEEN):
        embedded = transformer.table[ids] + transformer.positions[: ids.shape[1]]
        (states,) = session.run(None, {"embedded": embedded.numpy()})
        assert (unit(states) * unit(transformer(ids, mask))).sum(axis=2).min() > 0.98

    weights, back = transformer.state_dict(), export.from_onnx(graph)
    assert set(weights) - set(back) == {"marks.weight", "marks.bias"}
    assert all((back[n] - weights[n]).norm() < 0.05 * weights[n].norm() for n in back)


@torch.no_grad()
def test_training_starts_from_the_vectors_that_the_shipped_encoder_gives(points):
    whole = stored_network(points.folder, dropout=0.1).eval()
    states = torch.cat([whole.transformer(*pieces(points, text)).mean(dim=1) for text in UNSEEN])
    assert same_space(whole.heads(states).points.numpy(), points.encode(UNSEEN))


@torch.no_grad()
def test_padding_changes_no_state(points, transformer):
    ids, mask = pieces(points, UNSEEN[0])
    padded = transformer(*(torch.nn.functional.pad(each, (0, 5)) for each in (ids, mask)))
    np.testing.assert_allclose(padded[:, :-5], transformer(ids, mask), atol=1e-4)


@torch.no_grad()
def test_the_heads_match_torch():
    torch.manual_seed(0)
    heads, states = network.Heads(8), torch.randn(5, 8).half()
    for weight in heads.parameters():
        torch.nn.init.normal_(weight, std=0.5)
    ours = Heads({f"heads.{n}": w.numpy() for n, w in heads.state_dict().items()})
    *vectors, classes = heads(states.float())
    sides, kinds, clarity = classes.split([4, 5, 1], dim=1)
    expected = [*vectors, sides.softmax(1), kinds.softmax(1), clarity.sigmoid()[:, 0]]
    for found, wanted in zip(vars(ours.read(states.numpy())).values(), expected, strict=True):
        np.testing.assert_allclose(found, wanted, atol=1e-5)
