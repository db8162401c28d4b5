"""Choose the sentences that cover most of what the input keeps saying."""

from collections import Counter
from itertools import pairwise

from centrosum.selection.problem import Problem
from centrosum.text.tokens import stem, words


def select(problem: Problem) -> list[int]:
    stems = [[stem(word) for word in words(text)] for text in problem.texts]
    grams = [Counter([*sentence, *pairwise(sentence)]) for sentence in stems]
    total: Counter[object] = Counter()
    for sentence in grams:
        total.update(sentence)
    target = problem.budget.words or 20 * (problem.budget.sentences or 1)
    scale = target / max(1, sum(map(len, stems)))
    left = {gram: count * scale for gram, count in total.items()}
    centrality = (problem.vectors @ problem.document_vector).clip(0.01)
    chosen: list[int] = []
    while True:
        used = int(problem.lengths[chosen].sum())
        gains = {
            row: sum(min(count, left[gram]) for gram, count in sentence.items())
            * centrality[row]
            / problem.lengths[row] ** 0.6
            for row, sentence in enumerate(grams)
            if row not in chosen
            and problem.budget.allows(used + problem.lengths[row], len(chosen) + 1)
        }
        if not gains:
            return chosen
        chosen.append(max(gains, key=gains.__getitem__))
        for gram, count in grams[chosen[-1]].items():
            left[gram] = max(0, left[gram] - count)
