"""What a run shows and logs."""

import logging
import time
from contextlib import ExitStack

import numpy as np
from pytorch_lightning.loggers import TensorBoardLogger

from centrosum.arrays import unit
from centrosum.decoder.runtime import Runtime
from centrosum.decoder.search import greedy
from centrosum.decoder.statements import StatementWriter
from centrosum.text.tokens import detokenize
from centrosum.training.module import DecoderModule
from centrosum.training.progress import progress_bar

logger = logging.getLogger("centrosum")

_CENTROIDS = 3


class Report:
    """Every rank may call it. Only the first says anything."""

    def __init__(self, module: DecoderModule) -> None:
        self._module, self._speaks = module, module.trainer.is_global_zero
        self._since, self._speed, self._note = time.perf_counter(), 0.0, ""
        self._open = ExitStack()
        step, data = module.progress.step, module.data
        self._advance = self._open.enter_context(
            progress_bar("Training", module.config.max_steps, self._speaks, step)
        )
        if self._speaks and step:
            logger.info("resuming from step %d", step)
        elif self._speaks:
            logger.info(
                "training %s weights for %s tokens on %s",
                f"{sum(p.numel() for p in module.decoder.parameters()):,}",
                f"{len(data.space.vocabulary):,}",
                ", ".join(f"{text.name} ({text.rows:,} sentences)" for text in data.texts),
            )

    def close(self) -> None:
        self._open.close()

    def step(self) -> None:
        self._advance(1, self._note)

    def restart_clock(self) -> None:
        self._since = time.perf_counter()

    def training(self, perplexity: float, tokens: int) -> None:
        self._speed = tokens / (time.perf_counter() - self._since)
        self._note = f"perplexity {perplexity:.1f}, {self._speed:,.0f} tokens/s"
        self._log(
            training_perplexity=perplexity,
            tokens_per_second=self._speed,
            learning_rate=self._module.trainer.optimizers[0].param_groups[0]["lr"],
        )
        self.restart_clock()

    def validation(self, perplexity: float) -> None:
        if not self._speaks:
            return
        step, centroids = self._module.progress.step, self._decoded_centroids()
        self._log(held_out_perplexity=perplexity)
        speed = f"{self._speed:,.0f}"
        logger.info("step %d: held-out perplexity %.2f, %s tokens/s", step, perplexity, speed)
        for sentence in centroids:
            logger.info("    %s", sentence)
        for writer in self._module.trainer.loggers:
            if isinstance(writer, TensorBoardLogger):
                # Indented, so that TensorBoard's Markdown shows the text as it is.
                writer.experiment.add_text("centroids", "    " + "\n    ".join(centroids), step)
            writer.save()

    def _log(self, **metrics: float) -> None:
        progress = self._module.progress
        epoch = progress.step / self._module.data.order.steps_per_epoch
        for writer in self._module.trainer.loggers:
            writer.log_metrics(
                {**metrics, "epoch": epoch, "seconds": progress.seconds}, progress.step
            )

    def _decoded_centroids(self) -> list[str]:
        """Each is the centre of a held-out sentence and its nearest neighbours."""
        decoder, data = self._module.decoder, self._module.data
        rows = np.random.default_rng(0).permutation(data.held_out)[:_CENTROIDS]
        runtime = Runtime(decoder.shape, decoder.weights(), data.space.table)
        if (pairs := data.pairs) is not None:
            vocabulary, table = data.space.vocabulary, data.table
            clusters = [pairs.cluster(row, np.random.default_rng(row)) for row in rows.tolist()]
            members = [
                [vocabulary.decode(table.tokens(r).tolist()) for r in c[:, None]] for c in clusters
            ]
            centroids = unit([table.vectors(cluster).sum(axis=0) for cluster in clusters])
            drafts = StatementWriter(runtime, vocabulary, pairs.common_words).write(
                centroids, members
            )
            return [detokenize((*some[0].words, ".")) for some in drafts if some]
        centroids = unit(data.table.vectors(rows) + data.table.neighbours(rows).sum(axis=1))
        return greedy(runtime, data.space.vocabulary, centroids)
