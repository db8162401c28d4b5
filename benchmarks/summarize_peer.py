"""A peer as its users would write it: five sentences from a file of one sentence a line.

python benchmarks/summarize_peer.py recipe|lexrank FILE
"""

import re
import sys
from pathlib import Path

SENTENCES = 5


def recipe(lines):
    from sentence_transformers import SentenceTransformer
    from sklearn.cluster import KMeans

    model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", local_files_only=True)
    distances = KMeans(SENTENCES, random_state=0).fit_transform(model.encode(lines))
    return [lines[row] for row in sorted(distances.argmin(axis=0))]


class _Words:
    """Stands where sumy wants a tokenizer, so that it needs no Punkt download."""

    to_words = staticmethod(re.compile(r"\w+").findall)


def lexrank(lines):
    from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence
    from sumy.nlp.stemmers import Stemmer
    from sumy.summarizers.lex_rank import LexRankSummarizer
    from sumy.utils import get_stop_words

    summarizer = LexRankSummarizer(Stemmer("english"))
    summarizer.stop_words = get_stop_words("english")
    document = ObjectDocumentModel([Paragraph([Sentence(line, _Words) for line in lines])])
    return map(str, summarizer(document, SENTENCES))


if __name__ == "__main__":
    method = {"recipe": recipe, "lexrank": lexrank}[sys.argv[1]]
    print(*method(Path(sys.argv[2]).read_text(encoding="utf-8").splitlines()), sep="\n")
