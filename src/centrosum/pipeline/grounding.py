"""Grounded decoding: from clusters to checked, ranked sentences."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from centrosum.arrays import best_first
from centrosum.decoder.checks import fault
from centrosum.decoder.grounded import Search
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
_CLOSEST_INPUTS = 3
# Gains per word, each counted from a typical value; chosen on the validation splits.
_PROMPTING_GAIN, _TYPICAL_PROMPTING = 0.05, 0.5
_CLOSENESS_GAIN, _TYPICAL_CLOSENESS = 0.05, 0.7
_FLUENCY_GAIN = 0.14
_GUESS_COST = 1.0
_RECAST_NOVELTY = 0.4


class _Path(NamedTuple):
    reading: Reading
    ids: tuple[int, ...]


class _Draft(NamedTuple):
    cluster: int
    reading: Reading
    prompting: float
    """How much likelier the centroid makes it than no vector does, per token."""
    fluency: float
    """How much likelier it is, without a vector, than the median draft."""


def written_candidates(
    writer: Writer, survey: Survey, clusters: Sequence[Cluster], beam: int | None
) -> list[list[Candidate]]:
    """What the decoder writes from each centroid."""
    problem = survey.problem
    candidates: list[list[Candidate]] = [[] for _ in clusters]
    drafts = _drafts(writer, clusters, _allowed_paths(writer, survey, clusters), beam or _BEAM)
    if not drafts:
        return candidates
    spellings = {word.strip(".,;:!?") for text in problem.texts for word in text.split()}
    texts = [draft.reading.text(survey.parsed[draft.reading.source], spellings) for draft in drafts]
    for draft, parsed, vector in zip(
        drafts, parse(texts), writer.encoder.encode(texts), strict=True
    ):
        source = draft.reading.source
        # A sentence that has drifted nearer to other inputs no longer says what its source did.
        if source not in best_first(problem.vectors @ vector)[:_CLOSEST_INPUTS]:
            continue
        closeness = float(problem.closeness(vector, clusters[draft.cluster].centroid))
        bonus = len(parsed.tokens) * (
            _PROMPTING_GAIN * (draft.prompting - _TYPICAL_PROMPTING)
            + _CLOSENESS_GAIN * (closeness - _TYPICAL_CLOSENESS)
            + _FLUENCY_GAIN * draft.fluency
        )
        bonus -= _GUESS_COST * draft.reading.names_a_pronoun
        said, original = (" ".join(words(text)) for text in (parsed.text, problem.texts[source]))
        novelty = (said != original) + _RECAST_NOVELTY * (said not in original)
        candidates[draft.cluster].append(Candidate(parsed, vector, source, bonus, novelty))
    return candidates


def _drafts(
    writer: Writer, clusters: Sequence[Cluster], allowed: list[list[_Path]], beam: int
) -> list[_Draft]:
    ids = [[path.ids for path in paths] for paths in allowed]
    tokens = {token for paths in ids for path in paths for token in path}
    search = Search(writer.runtime, writer.vocabulary, tokens)
    found = search.write(np.stack([cluster.centroid for cluster in clusters]), ids, beam)
    kept = [
        (index, allowed[index][written.path], written.likelihood)
        for index, finished in enumerate(found)
        for written in finished[:_KEPT_PER_CLUSTER]
    ]
    distinct = sorted({path.ids for _, path, _ in kept})
    unprompted = dict(zip(distinct, search.unprompted(distinct), strict=True))
    median = float(np.median(list(unprompted.values()) or [0]))
    return [
        _Draft(
            index, path.reading, likelihood - unprompted[path.ids], unprompted[path.ids] - median
        )
        for index, path, likelihood in kept
    ]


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
