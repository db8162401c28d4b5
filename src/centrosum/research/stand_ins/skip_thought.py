"""Skip-thought: the released model converted, or a smaller one trained on running text."""

from centrosum.research.encoders.store import Stored
from centrosum.research.stand_ins.passages import read_passages
from centrosum.research.stand_ins.recipe import Recipe
from centrosum.research.stand_ins.vector_files import read_word_vectors


def build(recipe: Recipe) -> Stored:
    if recipe.name.path is not None and recipe.only_converts:
        from centrosum.research.stand_ins.skip_thought_release import convert

        return convert(recipe.name.path, recipe)
    from centrosum.research.stand_ins.skip_thought_training import Settings, train

    settings = Settings(epochs=recipe.epochs) if recipe.epochs else Settings()
    return train(read_word_vectors(recipe), read_passages(recipe, "brown"), settings)
