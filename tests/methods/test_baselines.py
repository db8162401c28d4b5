import math
from collections import Counter

import numpy as np
import pytest

from centrosum.corpora import load_benchmark, sentences_of
from centrosum.errors import InputError
from centrosum.research.evaluation.rouge import RougeSettings, rouge_n
from centrosum.research.selectors.baselines import mead, opinosis
from centrosum.research.selectors.baselines.brown_tables import Tagger, penn_tag
from centrosum.research.selectors.baselines.word_graph import Node, WordGraph
from centrosum.selection.problem import Budget, Problem


def text_problem(texts, budget, documents=None, positions=None):
    rows = len(texts)
    return Problem(
        texts=texts,
        vectors=np.ones((rows, 1), np.float32),
        lengths=np.array([len(text.split()) for text in texts]),
        counts=np.ones(rows, np.int64),
        documents=np.array(documents or [0] * rows),
        positions=np.array(positions or range(rows)),
        document_vector=np.ones(1, np.float32),
        budget=budget,
    )


def paths(*tagged, gap=4):
    sentences = [tuple(Node(*token.split("/")) for token in text.split()) for text in tagged]
    found = opinosis.candidates(WordGraph(Counter(sentences)), gap)
    return {" ".join(node.word for node in path.nodes): path.score for path in found}


def test_mead_scores_match_a_worked_example():
    texts = ["fox fox hen a a a a a a", "hen a a a a a a a owl", "fox hen"]
    problem = text_problem(texts, Budget(words=9), documents=[0, 0, 1], positions=[0, 1, 0])
    # Count per document times IDF: fox 3/2 x 4, hen 3/2 x 2, a 0, and the unknown owl 1/2 x 0.1.
    expected = [15 / 15 + 1, 3.05 / 15 + 1 / math.sqrt(2), 0]
    assert mead.sentence_scores(problem, {"fox": 4, "hen": 2, "a": 0}) == pytest.approx(expected)


def test_mead_keeps_eight_centroid_words_a_document():
    texts = ["a b c d e f g h h", "i i i i i i i i j"]
    idf = dict.fromkeys("abcdefgh", 1.0) | {"i": 0.01}
    scores = mead.sentence_scores(text_problem(texts, Budget(words=9)), idf)
    assert scores[1] == pytest.approx(1 / math.sqrt(2))


def test_mead_skips_short_and_redundant_sentences_unless_a_count_is_asked_for(toy):
    texts = [
        "The room was very clean but our bed was cosy.",
        "The bed was very clean but our room was cosy.",
        "Clean room.",
        "The soup was very tasty but our bread was salty.",
    ]
    assert mead.select(text_problem(texts, Budget(words=100))) == [0, 3]
    assert mead.select(text_problem(texts, Budget(sentences=4))) == [0, 3, 1, 2]
    assert mead.select(text_problem(texts, Budget(words=5))) == [2]


def test_opinosis_scores_a_path_by_redundancy_and_log_length():
    found = paths(*["screen/NN is/VBZ bright/JJ ./."] * 3)
    assert found == {"screen is bright": pytest.approx(3 * math.log2(2 * 3 * 4) / 3)}


def test_opinosis_bridges_gaps_up_to_the_limit():
    texts = ["screen/NN is/VBZ bright/JJ ./.", "screen/NN is/VBZ so/RB very/RB bright/JJ ./."]
    assert "screen is bright" in paths(*texts, gap=3)
    assert not paths(*texts, gap=2)


def test_opinosis_collapses_tails_at_a_verb():
    texts = [
        f"screen/NN is/VBZ {word}/JJ ./."
        for word, copies in (("bright", 4), ("big", 3), ("sharp", 2))
        for _ in range(copies)
    ]
    assert list(paths(*texts)) == ["screen is bright , big and sharp"]


@pytest.mark.parametrize(
    "text", ["screen/NN of/IN glass/NN ./.", "bright/JJ screen/NN with/IN ./.", "the/DT ./."]
)
def test_opinosis_rejects_ill_formed_paths(text):
    assert not any(path.endswith(("glass", "with", "the")) for path in paths(text, text))


def test_opinosis_bounds_its_work(toy):
    long = "The " + " ".join(f"{word} was very clean but" for word in "abcdefghij") + " tidy."
    assert sum(map(len, map(str.split, opinosis.compose([long] * 500, Budget(words=20))))) <= 20
    with pytest.raises(InputError, match="at most 20,000"):
        opinosis.compose([str(number) for number in range(20_001)], Budget(words=20))


@pytest.mark.parametrize(
    ("word", "brown", "penn"),
    [("it's", "pps+bez", "PRP"), ("isn't", "bez*", "VBZ"), ("not", "*", "RB"), ("to", "in", "TO"),
     ("city", "nn-tl", "NN"), ("our", "pp$", "PRP$"), (";", ".", ":"), ("very", "ql", "RB")],
)  # fmt: skip
def test_browns_tags_become_penn_tags(word, brown, penn):
    assert penn_tag(word, brown) == penn


def test_the_tagger_uses_context_and_endings(data_folder):
    tokens = "the work was glorpingly easy to use , and they work .".split()
    assert Tagger().tag(tokens) == "DT NN VBD RB JJ TO VB , CC PRP VB .".split()


def test_opinosis_comes_near_the_original_program(data_folder):
    scores = [
        rouge_n(
            "\n".join(opinosis.compose(sentences_of(topic), Budget(sentences=2))),
            topic.references,
            1,
            RougeSettings(jackknife=True),
        ).f
        for topic in load_benchmark("opinosis", "all")
    ]
    assert len(scores) == 51 and np.mean(scores) == pytest.approx(0.3046, abs=0.02)
