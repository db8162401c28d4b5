"""Paragram: released vectors as they are, or word vectors tuned on paraphrases."""

from centrosum.encoders import load_encoder
from centrosum.encoders.store import Stored
from centrosum.training.encoders.paraphrases import mine_pairs, read_pairs
from centrosum.training.encoders.recipe import Recipe

STAND_IN_CORPORA = ("brown", "product_reviews", "pros_cons")


def build(recipe: Recipe) -> Stored:
    vectors = recipe.word_vectors()
    if recipe.only_converts:
        return vectors
    from centrosum.training.encoders.margin_loss import EPOCHS, tune

    if recipe.pairs:
        pairs = read_pairs(recipe.pairs)
    else:
        sentences = [text for passage in recipe.passages(*STAND_IN_CORPORA) for text in passage]
        pairs = mine_pairs(sentences, load_encoder("minilm"))
    return tune(vectors, pairs, recipe.epochs or EPOCHS)
