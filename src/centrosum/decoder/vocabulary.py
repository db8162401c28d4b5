"""The tokens that a decoder can write: a fixed list of words, or an encoder's word pieces."""

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Self

from centrosum.errors import InputError
from centrosum.text.tokens import detokenize, tokenize

if TYPE_CHECKING:
    from tokenizers import Tokenizer

UNKNOWN = "<unk>"


class WordVocabulary:
    """Lower-cased words and punctuation, most frequent first."""

    start, end, unknown = 0, 1, 2

    def __init__(self, words: Sequence[str]) -> None:
        self.words = list(words)
        self.tokens = ["<s>", "</s>", UNKNOWN, *words]
        self._ids = {token: index for index, token in enumerate(self.tokens)}

    @classmethod
    def from_counts(cls, counts: Mapping[str, int], min_count: int = 3) -> Self:
        """`counts` are of `tokenize`'s tokens."""
        kept = [word for word, count in counts.items() if count >= min_count]
        return cls(sorted(kept, key=lambda word: (-counts[word], word)))

    def __len__(self) -> int:
        return len(self.tokens)

    def encode(self, text: str) -> list[int]:
        """Ids without the start and end marks."""
        return [self._ids.get(token, self.unknown) for token in tokenize(text)]

    def decode(self, ids: Sequence[int]) -> str:
        return detokenize(self.tokens[index] for index in ids)


class PieceVocabulary:
    """An encoder's word pieces, which can spell any word."""

    def __init__(self, tokenizer: "Tokenizer") -> None:
        self._tokenizer = tokenizer
        marks = tokenizer.encode("").ids
        unknown = [tokenizer.token_to_id(token) for token in ("[UNK]", UNKNOWN)]
        if len(marks) != 2 or unknown == [None, None]:
            raise InputError(
                "an open vocabulary needs a tokenizer with start, end and unknown marks"
            )
        self.start: int = marks[0]
        self.end: int = marks[1]
        self.unknown: int = next(index for index in unknown if index is not None)

    def __len__(self) -> int:
        return int(self._tokenizer.get_vocab_size())

    @property
    def tokens(self) -> list[str]:
        return [self._tokenizer.id_to_token(index) or "" for index in range(len(self))]

    def encode(self, text: str) -> list[int]:
        """Ids without the start and end marks."""
        return list(self._tokenizer.encode(" ".join(tokenize(text)), add_special_tokens=False).ids)

    def decode(self, ids: Sequence[int]) -> str:
        text = self._tokenizer.decode(list(ids), skip_special_tokens=False)
        text = text.replace(" ' ", "'").replace(" - ", "-").replace("[UNK]", UNKNOWN)
        text = re.sub(r"(?<=\d)\. (?=\d)", ".", text)
        return detokenize(text.split())


Vocabulary = WordVocabulary | PieceVocabulary
