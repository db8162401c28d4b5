"""A way to summarize a topic: centrosum with some options, or a peer."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from centrosum.corpora import Topic
from centrosum.errors import InputError
from centrosum.output.progress import ProgressBar
from centrosum.research.stand_ins import ensure_built
from centrosum.selection import selector_names
from centrosum.summary import Summary
from centrosum.text.document import Document

if TYPE_CHECKING:
    from centrosum.encoders.base import Encoder

Written = list[tuple[str, str]]
"""A summary's sentences, each with its kind."""

_NOT_FOR_THE_CONSTRUCTOR = ("words", "sentences", "query", "peer")
_Item = TypeVar("_Item")


def tracked(stage: str, items: Sequence[_Item]) -> Iterator[_Item]:
    """The items, under a progress bar."""
    bar = ProgressBar()
    try:
        for done, item in enumerate(items):
            bar.stage(stage, done, len(items))
            yield item
    finally:
        bar.clear()


@dataclass(frozen=True)
class System:
    """`Summarizer`'s options and a length. None leaves an option at its default."""

    words: int | None = None
    sentences: int | None = None
    peer: str | None = None
    mode: str | None = None
    encoder: str | None = None
    selector: str | None = None
    clusters: int | None = None
    bandwidth: float | None = None
    checkpoint: str | None = None
    decoding: str | None = None
    beam: int | None = None
    document_vector: str | None = None
    summary_vector: str | None = None
    language: str | None = None
    query: str | None = None
    seed: int | None = None

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            allowed: Any = int | float | None if field.name == "bandwidth" else field.type
            if isinstance(value, bool) or not isinstance(value, allowed):
                raise InputError(f"{field.name} cannot be {value!r}")
            if field.name in ("words", "sentences") and value is not None and value < 1:
                raise InputError(f"{field.name} must be at least 1, not {value}")
        if self.words and self.sentences:
            raise InputError("give a length in words or in sentences, not both")
        if self.selector not in (None, *selector_names()):
            known = ", ".join(selector_names())
            raise InputError(f"unknown selector '{self.selector}': choose from {known}")
        if self.peer is not None:
            self._check_peer()

    def _check_peer(self) -> None:
        from centrosum.research.evaluation.peers import PEERS

        if self.peer not in PEERS:
            raise InputError(f"unknown peer '{self.peer}': choose from {', '.join(PEERS)}")
        if not (self.words or self.sentences):
            raise InputError(f"the peer '{self.peer}' needs a length, in words or in sentences")
        if others := sorted(set(self.options) - {"peer", "words", "sentences"}):
            raise InputError(f"{others[0]} does not apply to the peer '{self.peer}'")

    @property
    def options(self) -> dict[str, Any]:
        """Only those that are set, so that a later release's new option renames no result."""
        return {name: value for name, value in vars(self).items() if value is not None}

    @property
    def finds_themes(self) -> bool:
        """Whether it is one of the default modes, and none of the papers' methods or a peer."""
        papers = self.clusters or self.bandwidth or self.decoding == "plain"
        return not (self.peer or papers) and self.selector in (None, "consensus")

    def summarizer(
        self, encoder: "Encoder | None" = None, cache: bool = True
    ) -> Callable[..., Summary]:
        """`encoder` is the one that the options name, where the caller has loaded it already."""
        from centrosum.summarizer import Summarizer

        options = {k: v for k, v in self.options.items() if k not in _NOT_FOR_THE_CONSTRUCTOR}
        if encoder is not None:
            options["encoder"] = encoder
        elif self.encoder is not None and self.checkpoint is None:
            ensure_built(self.encoder)
        summarize = Summarizer(**options, cache=cache).summarize
        return partial(summarize, words=self.words, sentences=self.sentences, query=self.query)

    def load(
        self, encoder: "Encoder | None" = None, cache: bool = True
    ) -> Callable[[Topic], Written]:
        if self.peer is not None:
            return self._load_peer(self.peer)
        summarize = self.summarizer(encoder, cache)

        def written(topic: Topic) -> Written:
            documents = [Document(text, source=topic.id) for text in topic.documents]
            return [(s.text, s.kind) for s in summarize(documents, lines=topic.lines).sentences]

        return written

    def _load_peer(self, name: str) -> Callable[[Topic], Written]:
        from centrosum.research.evaluation.peers import PEERS
        from centrosum.selection.problem import Budget

        budget = Budget(self.words, self.sentences)
        kind = "decoded" if name == "bart" else "extracted"
        return lambda topic: [(text, kind) for text in PEERS[name](topic, budget)]


OPTIONS = tuple(field.name for field in fields(System))
