import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from centrosum.decoder.model import LstmDecoder
from centrosum.decoder.shape import Shape
from centrosum.training.softmax import Sampler, summed_loss

COUNTS = 5000 / np.arange(1, 301)


@given(st.lists(st.integers(0, 10**9), min_size=3, max_size=60), st.integers(0, 99))
def test_a_sample_is_distinct_tokens_and_locates_the_targets(counts, seed):
    size, targets = len(counts) * 2 // 3, np.arange(len(counts))
    sample = Sampler(np.array(counts, float), size).draw(np.random.default_rng(seed), targets)
    ids, columns = sample.ids.numpy(), sample.columns.numpy()
    assert len(set(ids[1:])) == size == np.count_nonzero(columns)
    assert (ids[columns] == targets)[columns > 0].all()


@pytest.mark.parametrize("table", [None, np.random.default_rng(0).normal(size=(300, 6))])
@pytest.mark.parametrize("size", [None, 100])
def test_loss_and_gradient_are_those_of_torchs_full_softmax(table, size):
    """Exactly without sampling, and on average with it."""
    torch.manual_seed(0)
    shape = Shape(4, 300, 8, 8, table_size=0 if table is None else 6)
    decoder = LstmDecoder(shape, None if table is None else table.astype(np.float32))
    features, targets = torch.randn(50, 8, requires_grad=True), torch.randint(300, (50,))
    inputs = [features, *decoder.tokens.parameters()]

    def with_gradient(loss):
        return loss.item(), torch.cat([g.ravel() for g in torch.autograd.grad(loss, inputs)])

    full = torch.nn.functional.cross_entropy(decoder.logits(features), targets, reduction="sum")
    expected, direction = with_gradient(full)
    random = np.random.default_rng(0)
    samples = [None]
    if size:
        samples = [Sampler(COUNTS, size).draw(random, targets.numpy()) for _ in range(100)]
    losses = [summed_loss(decoder, features, targets, sample) for sample in samples]
    loss, gradient = with_gradient(torch.stack(losses).mean())
    assert loss == pytest.approx(expected, rel=0.01 if size else 1e-5)
    assert (gradient - direction).norm() / direction.norm() < (0.05 if size else 1e-5)
