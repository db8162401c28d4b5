"""Paragram: released vectors as they are, or word vectors tuned on paraphrases."""

from centrosum.encoders import load_encoder
from centrosum.research.encoders.store import Stored
from centrosum.research.stand_ins.paraphrases import mine_pairs, read_pairs
from centrosum.research.stand_ins.passages import read_passages
from centrosum.research.stand_ins.recipe import Recipe
from centrosum.research.stand_ins.vector_files import read_word_vectors

STAND_IN_CORPORA = ("brown", "product_reviews", "pros_cons")


def build(recipe: Recipe) -> Stored:
    vectors = read_word_vectors(recipe)
    if recipe.only_converts:
        return vectors
    from centrosum.research.stand_ins.margin_loss import EPOCHS, tune

    if recipe.pairs:
        pairs = read_pairs(recipe.pairs)
    else:
        sentences = [
            text for passage in read_passages(recipe, *STAND_IN_CORPORA) for text in passage
        ]
        pairs = mine_pairs(sentences, load_encoder("minilm"))
    return tune(vectors, pairs, recipe.epochs or EPOCHS)
