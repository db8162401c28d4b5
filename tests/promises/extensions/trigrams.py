from sklearn.feature_extraction.text import HashingVectorizer

from centrosum.arrays import unit
from centrosum.encoders.base import Encoder


class Trigrams(Encoder):
    name = "trigrams"
    dimension = 512

    def encode(self, texts):
        hasher = HashingVectorizer(analyzer="char_wb", ngram_range=(3, 3), n_features=512)
        return unit(hasher.transform(texts).toarray())
