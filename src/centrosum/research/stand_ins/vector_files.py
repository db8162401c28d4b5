"""Word vectors as Paragram, word2vec and GloVe release them, read without filling memory.

gensim is only an extra, holds the whole table in memory, and stops at Paragram's broken lines.
"""

import gzip
import logging
import re
import tempfile
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import IO, cast

import numpy as np

from centrosum.arrays import Vectors
from centrosum.corpora import word2vec_sample
from centrosum.errors import InputError, first_line
from centrosum.research.encoders.store import Stored, is_stored, read_stored
from centrosum.research.stand_ins.pickles import is_pickle, load_gensim
from centrosum.research.stand_ins.recipe import Recipe
from centrosum.system.files import cache_folder

# Paragram-SL999 holds a few broken lines, which its usual loaders pass over.
_LINES_PER_BROKEN_LINE = 1_000
_HEADER = re.compile(rb"(\d{1,10}) (\d{1,5})\s*")
_LONGEST_WORD = 1_000

Rows = Iterator[tuple[bytes, Vectors]]


def read_word_vectors(recipe: Recipe) -> Stored:
    """A text or binary vector file, gzipped or zipped or not; gensim's; or a paragram folder."""
    path = recipe.name.path or word2vec_sample()
    if is_stored(path):
        stored = read_stored(path, "paragram")
        return Stored("paragram", stored.words, stored.table)
    if path.is_dir():
        raise InputError(f"{path}: a folder, where a file of word vectors was expected")
    try:
        if is_pickle(path):
            recipe.require_pickle(path)
            return _from_gensim(path)
        if recipe.name.path:
            logging.getLogger("centrosum").info(f"converting {path}, once")
        with _open(path) as file:
            return _collect(_rows(file, path), path)
    except (OSError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{path}: cannot be read, {first_line(error)}") from error


def _from_gensim(path: Path) -> Stored:
    model = load_gensim(path)
    vectors = getattr(model, "wv", model)
    if not hasattr(vectors, "index_to_key"):
        raise InputError(f"{path}: holds no gensim 4 word vectors")
    return Stored("paragram", [str(word) for word in vectors.index_to_key], vectors.vectors)


@contextmanager
def _open(path: Path) -> Iterator[IO[bytes]]:
    if path.suffix == ".zip":
        with zipfile.ZipFile(path) as archive:
            names = [n for n in archive.namelist() if not n.endswith("/") and "__MACOSX" not in n]
            if len(names) != 1:
                raise InputError(f"{path}: holds {len(names)} files; unpack the one that you want")
            with archive.open(names[0]) as file:
                yield file
    else:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as plain:
            yield cast(IO[bytes], plain)


def _rows(file: IO[bytes], path: Path) -> Rows:
    first = file.readline().removeprefix(b"\xef\xbb\xbf")
    header = _HEADER.fullmatch(first)
    if header is None:
        yield from _text_rows(chain([first], file), path, None, None)
    elif ".bin" in path.suffixes:
        yield from _binary_rows(file, path, int(header[1]), int(header[2]))
    else:
        yield from _text_rows(file, path, int(header[1]), int(header[2]))


def _text_rows(lines: Iterator[bytes], path: Path, count: int | None, size: int | None) -> Rows:
    # Only a space or a tab separates fields: words may hold other white space.
    numbered = (
        (number, line.rstrip().replace(b"\t", b" ").split(b" "))
        for number, line in enumerate(lines, start=1 if count is None else 2)
        if line.strip()
    )
    opening = list(islice(numbered, 20))
    if size is None and opening:
        size = Counter(len(fields) - 1 for _, fields in opening).most_common(1)[0][0]
    if not size:
        return
    broken, total, number = [], 0, 0
    for number, fields in chain(opening, numbered):
        total += 1
        if (vector := _vector(fields, size)) is None:
            broken.append(number)
        else:
            yield b" ".join(fields[:-size]), vector

    expected = f"a word and {size} finite numbers"
    if len(broken) == total:
        raise InputError(f"{path}: not a file of word vectors, no line is {expected}")
    if len(broken) > total // _LINES_PER_BROKEN_LINE and broken[0] != number:
        raise InputError(f"{path}: line {broken[0]} is not {expected}")
    if broken and broken[-1] == number:
        raise InputError(f"{path}: truncated, its last line ({number}) is not {expected}")
    if count is not None and total != count:
        verdict = "truncated" if total < count else "wrong size"
        raise InputError(f"{path}: {verdict}, the header promises {count} words but {total} follow")
    if broken:
        logging.getLogger("centrosum").warning(
            f"{path}: skipped {len(broken)} broken line(s), the first being line {broken[0]}"
        )


def _vector(fields: list[bytes], size: int) -> Vectors | None:
    """GloVe has a few words with spaces in them, but a number there means too long a vector."""
    if len(fields) <= size or (
        len(fields) > size + 1 and _numbers([fields[-size - 1]]) is not None
    ):
        return None
    return _numbers(fields[-size:])


def _numbers(fields: list[bytes]) -> Vectors | None:
    try:
        with np.errstate(over="ignore"):
            values = np.array([float(field) for field in fields], dtype=np.float32)
    except ValueError:
        return None
    return values if np.isfinite(values).all() else None


def _binary_rows(file: IO[bytes], path: Path, count: int, size: int) -> Rows:
    for index in range(count):
        word = bytearray()
        while (byte := file.read(1)) not in (b" ", b"") and len(word) < _LONGEST_WORD:
            word += byte
        packed = file.read(4 * size)
        if len(packed) < 4 * size:
            raise InputError(f"{path}: truncated after {index} of its {count} words")
        vector = np.frombuffer(packed, "<f4")
        if byte != b" " or not np.isfinite(vector).all():
            raise InputError(f"{path}: entry {index + 1} is not a word and {size} finite numbers")
        yield bytes(word.lstrip(b"\n")), vector
    if file.read(16).strip():
        raise InputError(f"{path}: wrong size, it holds more than {count} vectors of {size}")


def _collect(rows: Rows, path: Path) -> Stored:
    words = []
    # The system's temporary folder may be memory.
    with tempfile.TemporaryFile(dir=cache_folder("encoders")) as spill:
        for word, vector in rows:
            words.append(word.decode(errors="replace"))
            spill.write(vector.tobytes())
        if not spill.tell():
            raise InputError(f"{path}: holds no word vectors")
        spill.flush()
        table = np.memmap(spill, np.float32, mode="r")
    return Stored("paragram", words, np.asarray(table).reshape(len(words), -1))
