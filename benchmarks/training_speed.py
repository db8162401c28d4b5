"""Training speed on Opinosis with generic data, beside a plain PyTorch loop and a matrix product.

    python benchmarks/training_speed.py [--seconds 30]

The objective is `sentences`, since the plain loop has no pointer.
Every run gets the same time, model, sentences and vectors, and the same learning-rate schedule.
The plain loop has random padded batches in memory, a full softmax over every position, and fp32.
"""

import argparse
import csv
import tempfile
import time
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional

from centrosum.decoder.checkpoint import load_checkpoint
from centrosum.training.batches import make_batch
from centrosum.training.config import load_config
from centrosum.training.data import SelfEncodedData
from centrosum.training.hardware import has_bf16
from centrosum.training.run import train
from centrosum.training.shards import gather_text, within_reach
from centrosum.training.space import build_decoder
from centrosum.training.state import Progress

PADDING = -100


def product_rate(dtype):
    """The best floating-point operations a second of a large `torch.mm`."""
    matrix, best = torch.randn(2048, 2048, dtype=dtype), 0.0
    for _ in range(8):
        start = time.perf_counter()
        matrix @ matrix
        best = max(best, 2 * 2048**3 / (time.perf_counter() - start))
    return best


def operations_per_token(shape):
    """Forward and backward matrix products of a real token: padding and the rest earn nothing."""
    inputs = 2 * shape.embedding_size + (2 * shape.layers - 1) * shape.hidden_size
    output = shape.embedding_size * (shape.hidden_size + shape.vocabulary_size)
    return 6 * (4 * shape.hidden_size * inputs + output)


def centrosum_run(keys):
    with tempfile.TemporaryDirectory() as folder:
        checkpoint = load_checkpoint(train(load_config(output=folder, **keys)))
        with Path(folder, "logs/version_0/metrics.csv").open() as file:
            rows = [row for row in csv.DictReader(file) if row["tokens_per_second"]]
    seconds = np.diff([0, *(float(row["seconds"]) for row in rows)])
    speed = np.average([float(row["tokens_per_second"]) for row in rows], weights=seconds)
    return speed, checkpoint.training["held_out_perplexity"], checkpoint.shape


def plain_run(keys):
    config = load_config(**keys)
    texts = gather_text(config)
    space, decoder = build_decoder(config, texts)
    texts = within_reach(texts, config.sentences_needed)
    data = SelfEncodedData(config, texts, space, Progress())
    data.prepare()
    counts = data.token_counts + 1
    decoder.tokens.bias.data = torch.tensor(np.log(counts / counts.mean()), dtype=torch.float32)

    def padded(rows):
        batch = make_batch(data.table, space.vocabulary, rows)
        targets = torch.full((batch.inputs.numel(),), PADDING)
        targets[batch.positions] = batch.targets
        return batch.vectors, batch.inputs, targets

    def summed_loss(vectors, inputs, targets):
        logits = decoder.logits(decoder(vectors, inputs)).flatten(0, 1)
        return functional.cross_entropy(logits, targets, ignore_index=PADDING, reduction="sum")

    epoch = np.concatenate([data.order.rows(step) for step in range(data.order.steps_per_epoch)])
    shuffled = np.random.default_rng(0).permutation(epoch)
    batches = [padded(rows) for rows in np.array_split(shuffled, data.order.steps_per_epoch)]
    optimizer = torch.optim.AdamW(decoder.parameters(), betas=(0.9, 0.98), weight_decay=0.05)
    tokens, start, seconds = 0, time.perf_counter(), config.max_minutes * 60
    for batch in batches:
        if (used := (time.perf_counter() - start) / seconds) >= 1:
            break
        optimizer.param_groups[0]["lr"] = config.learning_rate * min(1, 10 * used, 1.5 * (1 - used))
        count = int((batch[2] != PADDING).sum())
        optimizer.zero_grad()
        (summed_loss(*batch) / count).backward()
        torch.nn.utils.clip_grad_norm_(decoder.parameters(), config.gradient_clip)
        optimizer.step()
        tokens += count
    speed = tokens / (time.perf_counter() - start)

    decoder.eval()
    with torch.no_grad():
        loss = sum(summed_loss(*padded(rows)) for rows in np.array_split(data.held_out, 8))
    return speed, float((loss / (data.table.lengths[data.held_out] + 1).sum()).exp())


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seconds", type=float, default=30, help="of training in each run")
    seconds = parser.parse_args().seconds
    precisions = {"fp32": torch.float32} | ({"bf16": torch.bfloat16} if has_bf16(False) else {})
    keys = {"accelerator": "cpu", "max_minutes": seconds / 60, "validate_every": 10**6}
    keys |= {"objective": "sentences", "vector_noise": 0, "vector_mixing": 0, "vector_dropout": 0}

    generic = keys | {"vocab": "generic"}
    plain_speed, perplexity = plain_run(generic)
    print(f"generic vocabulary, {seconds:g} s each, {torch.get_num_threads()} threads")
    print(f"  plain loop      {plain_speed:8,.0f} tokens/s        perplexity {perplexity:.1f}")
    for precision in precisions:
        speed, perplexity, shape = centrosum_run(generic | {"precision": precision})
        print(
            f"  centrosum {precision}  {speed:8,.0f} tokens/s {speed / plain_speed:5.1f}x "
            f"perplexity {perplexity:.1f}  ({shape.vocabulary_size:,} words)"
        )

    print("restricted vocabulary")
    for precision, dtype in precisions.items():
        speed, _, shape = centrosum_run(
            keys | {"precision": precision, "max_minutes": seconds / 180}
        )
        rate, peak = speed * operations_per_token(shape), product_rate(dtype)
        print(
            f"  centrosum {precision}  {speed:8,.0f} tokens/s, {rate / 1e9:.0f} GFLOP/s: "
            f"{rate / peak:.0%} of torch.mm's {peak / 1e9:.0f} in {precision}"
        )


if __name__ == "__main__":
    main()
