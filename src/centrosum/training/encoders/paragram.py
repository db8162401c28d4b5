"""Paragram: released vectors as they are, or word vectors tuned on paraphrases."""

from centrosum.encoders import load_encoder
from centrosum.encoders.store import Stored
from centrosum.training.encoders.paraphrases import mine_pairs, read_pairs
from centrosum.training.encoders.passages import read_passages
from centrosum.training.encoders.recipe import Recipe
from centrosum.training.encoders.vector_files import read_word_vectors

STAND_IN_CORPORA = ("brown", "product_reviews", "pros_cons")


def build(recipe: Recipe) -> Stored:
    vectors = read_word_vectors(recipe)
    if recipe.only_converts:
        return vectors
    from centrosum.training.encoders.margin_loss import EPOCHS, tune

    if recipe.pairs:
        pairs = read_pairs(recipe.pairs)
    else:
        sentences = [
            text for passage in read_passages(recipe, *STAND_IN_CORPORA) for text in passage
        ]
        pairs = mine_pairs(sentences, load_encoder("minilm"))
    return tune(vectors, pairs, recipe.epochs or EPOCHS)
