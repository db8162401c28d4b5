"""Grounded decoding: from clusters to checked, ranked sentences."""

from collections.abc import Sequence
from functools import cache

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

BEAM = 12
KEPT = 6
MEMBERS = 80
WRITTEN = 0.1
SHORTENED = 0.05
RECAST = 0.05
FLUENCY = 0.03
CLOSENESS = 0.0
TYPICAL = -3.0
FLOOR = -6.0
WITNESS_RANK = 3


def written_candidates(
    writer: Writer, survey: Survey, clusters: Sequence[Cluster], beam: int | None
) -> list[list[Candidate]]:
    """What the decoder writes from each centroid, best first."""
    problem, sources = survey.problem, survey.parsed
    allowed = _allowed_paths(writer, survey, clusters)
    found = grounded.write(
        writer.runtime,
        writer.vocabulary,
        np.stack([cluster.centroid for cluster in clusters]),
        [[ids for _, ids in paths] for paths in allowed],
        beam or BEAM,
    )
    drafts = [
        (index, allowed[index][written.path][0], written.likelihood)
        for index, finished in enumerate(found)
        for written in finished[:KEPT]
        if written.likelihood > FLOOR
    ]
    candidates: list[list[Candidate]] = [[] for _ in clusters]
    if not drafts:
        return candidates
    small = {word for text in problem.texts for word in text.split() if word.islower()}
    small = {word.strip(".,;:!?") for word in small}
    texts = [reading.text(sources[reading.source], small) for _, reading, _ in drafts]
    for (index, reading, likelihood), parsed, vector in zip(
        drafts, parse(texts), writer.encoder.encode(texts), strict=True
    ):
        if reading.source not in best_first(problem.vectors @ vector)[:WITNESS_RANK]:
            continue
        closeness = float(problem.closeness(vector, clusters[index].centroid))
        per_word = FLUENCY * (likelihood - TYPICAL) + CLOSENESS * closeness
        if not survey.prose:
            per_word += WRITTEN
            per_word += SHORTENED * (
                len(reading.kept) < len(words(sources[reading.source].text))
                or len(reading.kept) < len(reading.parts)
            )
            per_word += RECAST * (
                reading.parts != tuple(range(reading.kept[0], reading.kept[-1] + 1))
            )
        bonus = per_word * len(parsed.tokens)
        candidates[index].append(Candidate(parsed, vector, reading.source, bonus))
    return candidates


def _allowed_paths(
    writer: Writer, survey: Survey, clusters: Sequence[Cluster]
) -> list[list[tuple[Reading, tuple[int, ...]]]]:
    """For each cluster, the readings of its sentences that pass every check, with their tokens."""
    problem, sources = survey.problem, survey.parsed
    known = contexts(sources, problem.documents.tolist(), problem.positions.tolist())
    spell = cache(writer.vocabulary.encode)

    @cache
    def paths_of(row: int) -> list[tuple[Reading, tuple[int, ...]]]:
        source, paths = sources[row], []
        for reading in readings(row, source, Context() if survey.prose else known[row]):
            tokens = reading.tokens(source)
            if fault(reading, source) or is_dangling(
                tokens, reading.tags(source), not survey.prose
            ):
                continue
            if not survey.typos.isdisjoint(tokens):
                continue
            ids = tuple(piece for token in (*tokens, ".") for piece in spell(token))
            if writer.vocabulary.unknown not in ids:
                paths.append((reading, ids))
        return paths

    return [
        [path for row in cluster.members[:MEMBERS].tolist() for path in paths_of(row)]
        for cluster in clusters
    ]
