"""Other ways to find themes. Each gives every whole document a theme and a subject, or -1."""

import json
import logging
from collections.abc import Callable, Sequence
from importlib.metadata import version

import numpy as np

from centrosum.arrays import Integers, Vectors, best_first
from centrosum.errors import first_line, import_extra
from centrosum.research.evaluation.models import minilm
from centrosum.research.evaluation.theme_scores import Themes
from centrosum.system.cache import cached_vectors

_THEMES, _SUBJECTS = 20, 10


def _kmeans(texts: list[str], vectors: Vectors, seed: int) -> Integers:
    """Its subjects are Ward's merger of its clusters' centres."""
    from scipy.cluster import hierarchy
    from sklearn.cluster import KMeans

    clusters = min(_THEMES, len(np.unique(vectors, axis=0)))
    model = KMeans(clusters, n_init=10, random_state=seed).fit(vectors)
    above = np.arange(clusters)
    if clusters > _SUBJECTS:
        above = hierarchy.fcluster(hierarchy.ward(model.cluster_centers_), _SUBJECTS, "maxclust")
    return np.array([model.labels_, above[model.labels_]])


def _bertopic(texts: list[str], vectors: Vectors, seed: int) -> Integers:
    """Its defaults, among which is MiniLM. Its subjects are its own reduction of its topics."""
    model = import_extra("bertopic", "peers", "BERTopic").BERTopic()
    model.umap_model.set_params(random_state=seed, n_jobs=1)
    try:
        topics = list(model.fit_transform(texts, vectors)[0])
    except (TypeError, ValueError) as error:  # UMAP and HDBSCAN refuse a handful of documents.
        message = "BERTopic failed on %d documents, and scores 0 there (%s)"
        logging.getLogger("centrosum").warning(message, len(texts), first_line(error, 80))
        return np.full((2, len(texts)), -1)
    return np.array([topics, model.reduce_topics(texts, _SUBJECTS + (-1 in topics)).topics_])


THEME_PEERS: dict[str, tuple[str, Callable[[list[str], Vectors, int], Integers]]] = {
    "kmeans": ("scikit-learn", _kmeans),
    "bertopic": ("bertopic", _bertopic),
}
"""The package that each comes from, and how it is called."""


def peer_title(name: str) -> str:
    package = THEME_PEERS[name][0]
    method = f"k-means, {_THEMES} under {_SUBJECTS}" if name == "kmeans" else "BERTopic, defaults"
    return f"{method} ({package} {version(package)})"


def peer_themes(name: str, seed: int, documents: Sequence[str]) -> tuple[Themes, Themes]:
    """Themes and subjects, the largest first. Cached, since BERTopic is slow even to start."""
    rows = np.flatnonzero([bool(text.strip()) for text in documents])
    texts = [documents[row] for row in rows.tolist()]
    cluster = THEME_PEERS[name][1]
    levels = cached_vectors(
        f"{peer_title(name)} {seed} {minilm().key} two levels",
        [json.dumps(texts)],
        lambda _: (
            cluster(texts, minilm().encode(texts), seed % 2**32).reshape(1, -1).astype(np.float32)
        ),
    )
    themes, subjects = (_largest_first(rows, labels) for labels in levels.reshape(2, -1))
    return themes, subjects


def _largest_first(rows: Integers, labels: Vectors) -> Themes:
    found, sizes = np.unique(labels[labels >= 0], return_counts=True)
    return [set(rows[labels == label].tolist()) for label in found[best_first(sizes)]]
