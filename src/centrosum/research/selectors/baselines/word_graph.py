"""The Opinosis graph: a node per word and tag, which knows everywhere that it occurs."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple


class Node(NamedTuple):
    word: str
    tag: str


Place = tuple[int, int]
"""A distinct sentence's number, and a position in it."""


class WordGraph:
    def __init__(self, sentences: Mapping[tuple[Node, ...], int]) -> None:
        """`sentences` gives the number of copies of each."""
        self._sentences = list(sentences)
        self._copies = list(sentences.values())
        self.places: dict[Node, list[Place]] = defaultdict(list)
        self.successors: dict[Node, set[Node]] = defaultdict(set)
        for number, sentence in enumerate(self._sentences):
            for position, node in enumerate(sentence):
                self.places[node].append((number, position))
            for node, following in pairwise(sentence):
                if node != following and node.tag != ".":
                    self.successors[node].add(following)

    def redundancy(self, places: list[Place]) -> int:
        return sum(self._copies[number] for number, _ in places)

    def mean_position(self, node: Node) -> float:
        places = self.places[node]
        total = sum(self._copies[number] * position for number, position in places)
        return total / self.redundancy(places)

    def advance(self, node: Node, places: list[Place], gap: int) -> dict[Node, list[Place]]:
        """Move each place to every successor's first unused occurrence, at most `gap` words on."""
        successors = self.successors[node]
        reached: dict[Node, list[Place]] = defaultdict(list)
        used: set[Place] = set()
        for number, position in places:
            ahead = self._sentences[number][position + 1 : position + 1 + gap]
            moved_to: set[Node] = set()
            for later, following in enumerate(ahead, start=position + 1):
                place = (number, later)
                if following in successors and following not in moved_to and place not in used:
                    reached[following].append(place)
                    moved_to.add(following)
                    used.add(place)
        return reached
