"""Opinosis (Ganesan, Zhai and Han 2010): the best-trodden well-formed paths of a word graph."""

import logging
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from centrosum.errors import InputError
from centrosum.research.selectors.baselines.brown_tables import Tagger
from centrosum.research.selectors.baselines.word_graph import Node, Place, WordGraph
from centrosum.selection.problem import Budget
from centrosum.text.tokens import detokenize, tokenize

GAP = 4
LEAST_REDUNDANCY = 2
MAX_SENTENCES = 20_000
MAX_STEPS_PER_START = 2_000
"""Two copies of one long sentence already hold billions of gapped paths."""

_MAX_NODES = 18
_LATEST_MEAN_START = 15
_SAME_TAIL, _SAME_SENTENCE = 0.5, 0.35

_START_TAG = re.compile(r"JJ.*|RB.*|NN.*|DT|PRP\$|VBG")
_START_WORDS = frozenset("its the when a an this they it i we our if for".split())
_END_TAGS = frozenset(".,")
_DANGLING_TAGS = frozenset("TO VBZ IN CC WDT PRP DT ,".split())
_CONTENT_TAG = re.compile(r"NN.*|JJ.*|VB[DGNP]")
_HUB_TAG = re.compile(r"VB[A-Z]|IN")
_WELL_FORMED = re.compile(
    r"/NN.*/VB.*/JJ|^(?!.*/DT).*/JJ.*/NN|/(PRP|DT).*/VB.*/(RB|JJ).*/NN|/JJ.*/TO.*/VB|/RB.*/IN.*/NN"
)
_AND, _COMMA = Node("and", "CC"), Node(",", ",")


class _Path(NamedTuple):
    nodes: tuple[Node, ...]
    places: list[Place]
    total: float


class Candidate(NamedTuple):
    nodes: tuple[Node, ...]
    score: float


def compose(texts: Sequence[str], budget: Budget) -> list[str]:
    """The best sentences that fit. Text without repetition may yield few, or none."""
    copies = Counter(texts)
    if len(copies) > MAX_SENTENCES:
        raise InputError(
            f"opinosis takes at most {MAX_SENTENCES:,} distinct sentences, but got "
            f"{len(copies):,}: use smaller groups"
        )
    tagger = Tagger()
    sentences: Counter[tuple[Node, ...]] = Counter()
    for text, count in copies.items():
        tokens = tokenize(text)
        sentences[tuple(map(Node, tokens, tagger.tag(tokens)))] += count

    summary: dict[Candidate, str] = {}
    words = 0
    if not (found := candidates(WordGraph(sentences))):
        logging.getLogger("centrosum").warning(
            "opinosis found no well-formed phrase that the input repeats"
        )
    for candidate in found:
        text = detokenize([*(node.word for node in candidate.nodes), "."])
        fits = budget.allows(words + len(text.split()), len(summary) + 1)
        if fits and _is_new(candidate, summary, _SAME_SENTENCE):
            summary[candidate] = text
            words += len(text.split())
    return list(summary.values())


def candidates(graph: WordGraph, gap: int = GAP) -> list[Candidate]:
    """Valid paths, best first."""
    return _best_first(
        candidate
        for node, places in graph.places.items()
        if _can_start(graph, node)
        for candidate in _Search(graph, gap).explore(_Path((node,), places, 0.0), may_collapse=True)
    )


def _can_start(graph: WordGraph, node: Node) -> bool:
    return (
        (node.word in _START_WORDS or _START_TAG.fullmatch(node.tag) is not None)
        and graph.redundancy(graph.places[node]) >= LEAST_REDUNDANCY
        and graph.mean_position(node) <= _LATEST_MEAN_START
    )


class _Search:
    """Depth first from one start node, the most redundant branches first."""

    def __init__(self, graph: WordGraph, gap: int) -> None:
        self._graph, self._gap = graph, gap
        self._steps_left = MAX_STEPS_PER_START

    def explore(self, path: _Path, may_collapse: bool) -> Iterator[Candidate]:
        last = path.nodes[-1]
        if last.tag in _END_TAGS or not self._graph.successors[last]:
            nodes = path.nodes[:-1] if last.tag in _END_TAGS else path.nodes
            if _is_valid(nodes):
                yield Candidate(nodes, path.total / len(nodes))
                return
        if len(path.nodes) + 1 >= _MAX_NODES or self._steps_left <= 0:
            return
        self._steps_left -= 1
        branches = self._branches(path)
        is_hub = len(path.nodes) >= 2 and len(branches) > 1 and _HUB_TAG.fullmatch(last.tag)
        if may_collapse and is_hub and (collapsed := self._collapse(path.nodes, branches)):
            yield collapsed
            return
        for branch in branches:
            yield from self.explore(branch, may_collapse)

    def _branches(self, path: _Path) -> list[_Path]:
        branches = []
        for node, places in self._graph.advance(path.nodes[-1], path.places, self._gap).items():
            redundancy = self._graph.redundancy(places)
            if redundancy >= LEAST_REDUNDANCY or node.tag in _END_TAGS:
                gain = redundancy * math.log2(len(path.nodes) + 1)
                branches.append(_Path((*path.nodes, node), places, path.total + gain))
        return sorted(branches, key=lambda branch: -branch.total)

    def _collapse(self, anchor: tuple[Node, ...], branches: list[_Path]) -> Candidate | None:
        """Stitch "anchor a, b and c", if several different tails complete the anchor."""
        tails = [
            Candidate(whole.nodes[len(anchor) :], whole.score)
            for branch in branches
            for whole in self.explore(branch, may_collapse=False)
            if len(whole.nodes) > len(anchor)
        ]
        distinct: list[Candidate] = []
        for tail in _best_first(tails):
            if _is_new(tail, distinct, _SAME_TAIL):
                distinct.append(tail)
        if len(distinct) < 2:
            return None
        nodes = [*anchor, *distinct[0].nodes]
        for tail in distinct[1:]:
            nodes += [_AND if tail is distinct[-1] else _COMMA, *tail.nodes]
        return Candidate(tuple(nodes), sum(tail.score for tail in distinct) / len(tails))


def _is_valid(nodes: tuple[Node, ...]) -> bool:
    tags = "".join(f"/{node.tag}" for node in nodes)
    return _WELL_FORMED.search(tags) is not None and nodes[-1].tag not in _DANGLING_TAGS


def _is_new(candidate: Candidate, kept: Iterable[Candidate], threshold: float) -> bool:
    """Candidates come best first. The original lets a duplicate replace one that scores lower and
    is no longer, which in this order never happens; its own order is arbitrary."""
    content = _content(candidate)
    return all(_jaccard(content, _content(other)) <= threshold for other in kept)


def _best_first(found: Iterable[Candidate]) -> list[Candidate]:
    return sorted(found, key=lambda candidate: -candidate.score)


def _content(candidate: Candidate) -> frozenset[Node]:
    return frozenset(node for node in candidate.nodes if _CONTENT_TAG.fullmatch(node.tag))


def _jaccard(first: frozenset[Node], second: frozenset[Node]) -> float:
    shared = len(first & second)
    return shared / (len(first) + len(second) - shared) if first or second else 1.0
