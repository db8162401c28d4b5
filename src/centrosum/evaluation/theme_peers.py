"""Other ways to find themes. Each gives every whole document one cluster, or -1 for none."""

import json
import logging
from collections.abc import Callable, Sequence
from importlib.metadata import version

import numpy as np

from centrosum.arrays import Integers, Vectors, best_first
from centrosum.cache import cached
from centrosum.errors import first_line, import_extra
from centrosum.evaluation.models import minilm
from centrosum.evaluation.theme_scores import Themes

_CLUSTERS = 12


def _kmeans(texts: list[str], vectors: Vectors, seed: int) -> Integers:
    from sklearn.cluster import KMeans

    clusters = min(_CLUSTERS, len(np.unique(vectors, axis=0)))
    return np.asarray(KMeans(clusters, n_init=10, random_state=seed).fit_predict(vectors))


def _bertopic(texts: list[str], vectors: Vectors, seed: int) -> Integers:
    """Its defaults, among which is MiniLM."""
    model = import_extra("bertopic", "peers", "BERTopic").BERTopic()
    model.umap_model.set_params(random_state=seed, n_jobs=1)
    try:
        return np.asarray(model.fit_transform(texts, vectors)[0])
    except (TypeError, ValueError) as error:  # UMAP and HDBSCAN refuse a handful of documents.
        message = "BERTopic failed on %d documents, and scores 0 there (%s)"
        logging.getLogger("centrosum").warning(message, len(texts), first_line(error, 80))
        return np.full(len(texts), -1)


THEME_PEERS: dict[str, tuple[str, Callable[[list[str], Vectors, int], Integers]]] = {
    "kmeans": ("scikit-learn", _kmeans),
    "bertopic": ("bertopic", _bertopic),
}
"""The package that each comes from, and how it is called."""


def peer_title(name: str) -> str:
    package = THEME_PEERS[name][0]
    method = f"k-means, {_CLUSTERS} clusters" if name == "kmeans" else "BERTopic, defaults"
    return f"{method} ({package} {version(package)})"


def peer_themes(name: str, seed: int, documents: Sequence[str]) -> Themes:
    """The largest first. They are cached, since BERTopic takes long even to start."""
    rows = np.flatnonzero([bool(text.strip()) for text in documents])
    texts = [documents[row] for row in rows.tolist()]
    cluster = THEME_PEERS[name][1]
    (labels,) = cached(
        f"{peer_title(name)} {seed} {minilm().key}",
        [json.dumps(texts)],
        lambda _: cluster(texts, minilm().encode(texts), seed % 2**32)[None].astype(np.float32),
    )
    found, sizes = np.unique(labels[labels >= 0], return_counts=True)
    return [set(rows[labels == label].tolist()) for label in found[best_first(sizes)]]
