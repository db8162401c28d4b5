"""The decoders that a grid trains: one for each corpus, encoder, vocabulary and training set."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from centrosum.corpora import load_benchmark
from centrosum.decoder.checkpoint import WEIGHTS
from centrosum.encoders.cached import CachedEncoder
from centrosum.research.evaluation.markdown import file_name
from centrosum.research.evaluation.store import digest
from centrosum.training.config import load_config


@dataclass(frozen=True)
class Recipe:
    """`variant` is VOCAB-DATA. `settings` are training keys, the same for a whole grid."""

    corpus: str
    encoder: CachedEncoder
    variant: str
    settings: dict[str, Any]

    def folder(self, root: Path) -> Path:
        documents = [topic.documents for topic in load_benchmark(self.corpus)]
        name = file_name(f"{Path(self.corpus).stem}-{self.encoder.name}-{self.variant}")
        return root / "decoders" / f"{name}-{digest([documents, self.encoder.key, self.settings])}"

    def train(self, folder: Path) -> None:
        """Does nothing where training has finished, and resumes it where it has not."""
        if (folder / WEIGHTS).exists():
            return
        from centrosum.training.run import train

        vocab, data = self.variant.split("-")
        chosen = {"corpus": self.corpus, "encoder": self.encoder.name, "vocab": vocab, "data": data}
        # Grids reproduce the papers, whose decoders write each sentence from its own vector.
        settings = {"objective": "sentences"} | self.settings
        train(load_config(**settings | chosen | {"output": str(folder)}))
