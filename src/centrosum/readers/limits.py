"""How much centrosum reads. Each limit is far above real use, and docs/inputs.md states it."""

MAX_FILE_BYTES = 2**30
MAX_DECOMPRESSED_BYTES = 2**30
MAX_NESTING = 100


def size(count: int) -> str:
    return f"{count / 2**30:.3g} GiB" if count >= 2**30 else f"{count / 2**20:.3g} MiB"
