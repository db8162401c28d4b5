"""Grounded decoding: from clusters to checked, ranked sentences."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from centrosum.arrays import best_first
from centrosum.decoder import grounded
from centrosum.decoder.checks import fault
from centrosum.decoder.reading import Reading
from centrosum.decoder.readings import readings
from centrosum.decoder.referents import Context, contexts
from centrosum.pipeline.writer import Writer
from centrosum.selection.consensus import Candidate
from centrosum.selection.survey import Survey
from centrosum.selection.themes import Cluster
from centrosum.text.parsed import parse
from centrosum.text.standing import is_dangling
from centrosum.text.tokens import words

_BEAM = 12
_KEPT_PER_CLUSTER = 10
_SOURCES_PER_CLUSTER = 80
_LEAST_LIKELIHOOD = -7.0
_CLOSEST_INPUTS = 3
# Gains per word, each counted from a typical value; chosen on the validation splits.
_LIKELIHOOD_GAIN, _TYPICAL_LIKELIHOOD = 0.04, -3.0
_CLOSENESS_GAIN, _TYPICAL_CLOSENESS = 0.05, 0.7
_FLUENCY_GAIN = 0.11
_RECAST_NOVELTY = 0.4


class _Path(NamedTuple):
    reading: Reading
    ids: tuple[int, ...]


def written_candidates(
    writer: Writer, survey: Survey, clusters: Sequence[Cluster], beam: int | None
) -> list[list[Candidate]]:
    """What the decoder writes from each centroid."""
    problem = survey.problem
    allowed = _allowed_paths(writer, survey, clusters)
    centroids = np.stack([cluster.centroid for cluster in clusters])
    ids = [[path.ids for path in paths] for paths in allowed]
    found = grounded.write(writer.runtime, writer.vocabulary, centroids, ids, beam or _BEAM)
    drafts = [
        (index, allowed[index][written.path], written.likelihood)
        for index, finished in enumerate(found)
        for written in finished[:_KEPT_PER_CLUSTER]
        if written.likelihood > _LEAST_LIKELIHOOD
    ]
    candidates: list[list[Candidate]] = [[] for _ in clusters]
    if not drafts:
        return candidates
    fluency = _fluency(writer, sorted({path.ids for _, path, _ in drafts}))
    spellings = {word.strip(".,;:!?") for text in problem.texts for word in text.split()}
    texts = [
        path.reading.text(survey.parsed[path.reading.source], spellings) for _, path, _ in drafts
    ]
    vectors = writer.encoder.encode(texts)
    for (index, path, likelihood), parsed, vector in zip(
        drafts, parse(texts), vectors, strict=True
    ):
        source = path.reading.source
        # A sentence that has drifted nearer to other inputs no longer says what its source did.
        if source not in best_first(problem.vectors @ vector)[:_CLOSEST_INPUTS]:
            continue
        closeness = float(problem.closeness(vector, centroids[index]))
        bonus = len(parsed.tokens) * (
            _LIKELIHOOD_GAIN * (likelihood - _TYPICAL_LIKELIHOOD)
            + _CLOSENESS_GAIN * (closeness - _TYPICAL_CLOSENESS)
            + _FLUENCY_GAIN * fluency[path.ids]
        )
        said, original = (" ".join(words(text)) for text in (parsed.text, problem.texts[source]))
        novelty = (said != original) + _RECAST_NOVELTY * (said not in original)
        candidates[index].append(Candidate(parsed, vector, source, bonus, novelty))
    return candidates


def _fluency(writer: Writer, paths: list[tuple[int, ...]]) -> dict[tuple[int, ...], float]:
    """Likelihood above the median, from a zero vector: the decoder as a plain language model."""
    blank = np.zeros((1, writer.runtime.shape.vector_size), np.float32)
    (scored,) = grounded.write(writer.runtime, writer.vocabulary, blank, [paths], len(paths))
    median = scored[len(scored) // 2].likelihood
    return {paths[written.path]: written.likelihood - median for written in scored}


def _allowed_paths(
    writer: Writer, survey: Survey, clusters: Sequence[Cluster]
) -> list[list[_Path]]:
    """For each cluster, the readings of its sentences that pass every check."""
    problem = survey.problem
    known = contexts(survey.parsed, problem.documents.tolist(), problem.positions.tolist())
    spell = cache(writer.vocabulary.encode)

    @cache
    def paths_of(row: int) -> list[_Path]:
        source, paths = survey.parsed[row], []
        for reading in readings(row, source, Context() if survey.prose else known[row]):
            tokens = reading.tokens(source)
            if fault(reading, source) or not survey.typos.isdisjoint(tokens):
                continue
            ids = tuple(piece for token in (*tokens, ".") for piece in spell(token))
            stands = not is_dangling(tokens, reading.tags(source), not survey.prose)
            if stands and writer.vocabulary.unknown not in ids:
                paths.append(_Path(reading, ids))
        return paths

    return [
        [path for row in cluster.members[:_SOURCES_PER_CLUSTER].tolist() for path in paths_of(row)]
        for cluster in clusters
    ]
