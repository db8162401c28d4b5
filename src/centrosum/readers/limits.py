"""How much centrosum reads. Each limit is far above real use, and docs/inputs.md states it."""

MAX_FILE_BYTES = 2**30
MAX_DECOMPRESSED_BYTES = 2**30
# Pages and documents are parsed into a tree many times their size.
MAX_MARKUP_BYTES = 2**27
# A workbook's empty cells, and a Parquet file's repeated ones, take no room until they are read.
MAX_CELLS = 10**8
# Each paragraph, run and cell of a Word file costs the same, however little it holds.
MAX_WORD_PARTS = 300_000
MAX_NESTING = 100
MAX_UNBROKEN_CHARACTERS = 100_000

# Real text compresses about 4 to 1, a sheet 15 to 1, and repeated rows seldom beyond 40 to 1.
_MAX_RATIO = 40
_ANY_RATIO_UP_TO = 2**23


def expansion_limit(compressed: int) -> int:
    """The most that so many bytes may decompress to, so that a bomb is refused early."""
    return min(MAX_DECOMPRESSED_BYTES, max(_ANY_RATIO_UP_TO, compressed * _MAX_RATIO))


def line_limit(compressed: int) -> int:
    """A line takes time however short it is, and a real one compresses to a byte at the least."""
    return max(2**20, compressed)


def size(count: int) -> str:
    return f"{count / 2**30:.3g} GiB" if count >= 2**30 else f"{count / 2**20:.4g} MiB"
