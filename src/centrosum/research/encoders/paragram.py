"""Paragram (Wieting et al. 2016): the mean of a sentence's word vectors."""

from centrosum.research.encoders.averaging import AveragingEncoder
from centrosum.text.tokens import tokenize

UNKNOWN = "UUUNKKK"


class Paragram(AveragingEncoder):
    def rows(self, text: str) -> list[int]:
        """Unknown words take the released files' unknown row, or are left out if there is none."""
        unknown = self._rows.get(UNKNOWN.lower())
        if unknown is None:
            return super().rows(text)
        return [self._rows.get(token, unknown) for token in tokenize(text)]
