"""From texts to units and their vectors, with whichever encoders were asked for."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import TypeVar

import numpy as np

from centrosum.arrays import Integers, Vectors, unit
from centrosum.encoders.base import Encoder
from centrosum.encoders.fingerprint import Fingerprint, fingerprint
from centrosum.encoders.heads import FROZEN_SCALE, POINT, VERDICT, Heads, Meanings, States
from centrosum.encoders.pieces import PieceMean
from centrosum.encoders.point_folder import HEADINGS, PointFolder
from centrosum.encoders.points import CUT, Cuts, PointEncoder
from centrosum.system.cache import cached
from centrosum.text.clauses import comma_cuts, plain_cuts, says_something, trimmed

_PER_REPORT = 1024
_NAMED_FROM = -2.5
"""The logit from which a unit's likeliest words are taken to name its subject."""
_JUDGES = 0.8
"""The probability of being a point or a verdict, from which a clause stands as a unit."""

Progress = Callable[[int, int], None]
Row = TypeVar("Row")


@dataclass(frozen=True)
class Reading:
    """An entry for each unit, in the order of the texts."""

    owners: Integers
    """The text that it is in."""
    spans: Integers
    names: Integers
    """The span of the words that name its subject, which may be empty."""
    pieces: Integers
    states: States
    vectors: Vectors | None = None
    """Another encoder's, where that one is to find the themes."""

    def take(self, rows: Integers) -> "Reading":
        arrays = (self.owners, self.spans, self.names, self.pieces)
        owners, spans, names, pieces = (each[rows] for each in arrays)
        vectors = None if self.vectors is None else self.vectors[rows]
        return Reading(owners, spans, names, pieces, self.states[rows], vectors)


@dataclass(frozen=True)
class Reader:
    """In English, `points` cuts sentences and tells sides and kinds, whatever finds the themes.

    `other` is an encoder that finds them in its place. With `fitted` heads, it tells those too.
    """

    points: PointEncoder | None
    other: Encoder | None = None
    fitted: PointFolder | None = None
    cache: bool = False

    @property
    def encoder(self) -> Encoder:
        """The one that finds the themes."""
        encoder = self.other or self.points
        assert encoder is not None
        return encoder

    @property
    def has_point_vectors(self) -> bool:
        return self.other is None or self.fitted is not None

    @cached_property
    def space(self) -> Fingerprint:
        return fingerprint(self.encoder)

    @cached_property
    def key(self) -> str:
        """Names the vectors that themes are recognised by, alike on every machine."""
        folder = self.fitted or (self.points.folder if self.points and not self.other else None)
        return folder.key if folder else self.space.key[:8]

    @cached_property
    def _heads(self) -> Heads | None:
        if self.fitted:
            return Heads(self.fitted.weights)
        return self.points.heads if self.points else None

    @cached_property
    def headings(self) -> tuple[list[str], Vectors]:
        """English names for subjects, with their subject vectors."""
        if self.points is None:
            return [], np.zeros((0, self.encoder.dimension), np.float32)
        folder = self.points.folder
        return folder.read(HEADINGS).decode().splitlines(), unit(folder.weights["headings"])

    def read(
        self, texts: Sequence[str], whole: bool = False, report: Progress | None = None
    ) -> Reading:
        """With `whole`, each text is one unit."""
        cuts = self._in_parts(self._cut, texts, None if self.other else report)
        owners = np.repeat(np.arange(len(texts)), [len(each) for each in cuts])
        found = np.frombuffer(b"".join(map(bytes, cuts)), CUT)
        starts = found["start"].tolist()
        spans = [
            trimmed(texts[owner], start, end or len(texts[owner]))
            for owner, (start, end) in zip(owners.tolist(), pairwise([*starts, 0]), strict=True)
        ]
        names = found["name"] * (found["naming"] >= _NAMED_FROM)[:, None]
        reading = Reading(
            owners,
            np.array(spans, np.int64).reshape(-1, 2),
            names.astype(np.int64),
            found["pieces"].astype(np.int64),
            found["state"],
        )
        return self._with_other(joined(reading, texts) if whole else reading, texts, report)

    def uncut(self, reading: Reading, texts: Sequence[str]) -> Reading:
        """`read(texts, whole=True)`, from the texts' units."""
        return self._with_other(joined(reading, texts), texts, None, reading)

    def meanings(self, reading: Reading) -> Meanings:
        if self._heads is None:
            assert reading.vectors is not None
            return Meanings.unknown(reading.vectors)
        return self._heads.read(reading.states)

    def cheap(self, sample: Sequence[str]) -> Callable[[Sequence[str]], Vectors]:
        """Rougher vectors, for a large input. Encoders without word pieces are cheap already."""
        pieces = self.encoder.word_pieces()
        return (self.encoder if pieces is None else PieceMean(pieces, sample)).encode

    def _cut(self, texts: Sequence[str]) -> list[Cuts]:
        if (points := self.points) is None:
            return [*map(_plainly_cut, texts, self._between_points(texts))]
        if not self.cache:
            return points.cut(texts)
        rows = cached(self._cache_key, texts, lambda new: map(bytes, points.cut(new)))
        return [np.frombuffer(row, CUT) for row in rows]

    def _between_points(self, texts: Sequence[str]) -> list[list[int]]:
        """In each text, the commas at which the clauses on both sides judge something."""
        commas = [comma_cuts(text) if self.fitted else [] for text in texts]
        clauses = [
            [text[slice(*trimmed(text, *span))] for span in pairwise([0, *cuts, len(text)])]
            for text, cuts in zip(texts, commas, strict=True)
        ]
        said = [clause for some in clauses if len(some) > 1 for clause in some]
        if not (said and self.other and self._heads):
            return commas
        kinds = self._heads.read(_as_states(self.other.encode(said))).kinds
        judges = dict(zip(said, kinds[:, [POINT, VERDICT]].sum(axis=1) > _JUDGES, strict=True))
        return [
            [cut for cut, (a, b) in zip(cuts, pairwise(some), strict=True) if judges[a] & judges[b]]
            for cuts, some in zip(commas, clauses, strict=True)
        ]

    @cached_property
    def _cache_key(self) -> str:
        """Another processor or library version may round differently, and then shares no rows."""
        assert self.points is not None
        probe = self.points.cut(["The room was clean, but the staff were rude."])[0]
        return hashlib.sha256(self.points.folder.key.encode() + bytes(probe)).hexdigest()

    def _with_other(
        self,
        reading: Reading,
        texts: Sequence[str],
        report: Progress | None,
        known: Reading | None = None,
    ) -> Reading:
        if self.other is None:
            return reading
        vectors = {}
        if known is not None and known.vectors is not None:
            vectors = dict(zip(unit_texts(known, texts), known.vectors, strict=True))
        said = unit_texts(reading, texts)
        new = [text for text in dict.fromkeys(said) if text not in vectors]
        vectors.update(zip(new, self._in_parts(self.other.encode, new, report), strict=True))
        found = np.array([vectors[text] for text in said], np.float32).reshape(
            -1, self.other.dimension
        )
        if self.fitted:
            return replace(reading, states=_as_states(found))
        return replace(reading, vectors=found)

    @staticmethod
    def _in_parts(
        work: Callable[[Sequence[str]], Iterable[Row]],
        texts: Sequence[str],
        report: Progress | None,
    ) -> list[Row]:
        """Texts of like length together, which makes fuller batches."""
        order = sorted({*texts}, key=lambda text: (len(text), text))
        found: dict[str, Row] = {}
        for start in range(0, len(order), _PER_REPORT):
            part = order[start : start + _PER_REPORT]
            found.update(zip(part, work(part), strict=True))
            if report:
                report(len(found), len(order))
        return [found[text] for text in texts]


def unit_texts(reading: Reading, texts: Sequence[str]) -> list[str]:
    places = zip(reading.owners.tolist(), reading.spans.tolist(), strict=True)
    return [texts[owner][start:end] for owner, (start, end) in places]


def joined(reading: Reading, texts: Sequence[str]) -> Reading:
    """Each text's units as one."""
    first = np.flatnonzero(np.diff(reading.owners, prepend=-1))
    owners = reading.owners[first]
    spans = np.array([(0, len(texts[owner])) for owner in owners.tolist()], np.int64).reshape(-1, 2)
    if len(first) == len(reading.owners):
        return replace(reading, spans=spans, vectors=None)
    pieces = np.add.reduceat(reading.pieces, first)
    sums = np.add.reduceat(reading.states * reading.pieces[:, None].astype(np.float32), first)
    return Reading(
        owners, spans, reading.names[first], pieces, (sums / pieces[:, None]).astype(np.float16)
    )


def _as_states(vectors: Vectors) -> States:
    return (vectors * FROZEN_SCALE).astype(np.float16)


def _plainly_cut(text: str, commas: Sequence[int]) -> Cuts:
    starts = [0]
    for start in sorted({*plain_cuts(text), *commas}):
        if says_something(text[starts[-1] : start]) and says_something(text[start:]):
            starts.append(start)
    cuts = np.zeros(len(starts), CUT)
    cuts["start"], cuts["pieces"] = starts, 1
    return cuts
