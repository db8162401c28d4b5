"""Batches in which no text is padded, since padding would change a vector's last bits."""

from collections.abc import Sequence


def equal_lengths(pieces: Sequence[Sequence[int]], most: int) -> list[list[int]]:
    """Rows of `pieces`, with about `most` pieces in a batch. The largest batches come first."""
    by_length: dict[int, list[int]] = {}
    for row, ids in enumerate(pieces):
        by_length.setdefault(len(ids), []).append(row)
    batches = []
    for length, rows in by_length.items():
        size = max(1, most // length)
        batches += [rows[start : start + size] for start in range(0, len(rows), size)]
    return sorted(batches, key=lambda batch: -len(batch) * len(pieces[batch[0]]))
