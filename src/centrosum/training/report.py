"""What a run shows and logs."""

import logging
import time
from contextlib import ExitStack

from pytorch_lightning.loggers import TensorBoardLogger

from centrosum.training.progress import progress_bar
from centrosum.training.resumable import ResumableModule

logger = logging.getLogger("centrosum")


class Report:
    """Every rank may call it. Only the first says anything."""

    def __init__(self, module: ResumableModule) -> None:
        self._module, self._speaks = module, module.trainer.is_global_zero
        self._since, self._speed, self._note = time.perf_counter(), 0.0, ""
        self._open = ExitStack()
        step = module.progress.step
        self._advance = self._open.enter_context(
            progress_bar("Training", module.config.max_steps, self._speaks, step)
        )
        if self._speaks and step:
            logger.info("resuming from step %d", step)
        elif self._speaks:
            logger.info("training %s", module.describe())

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
        step, samples = self._module.progress.step, self._module.samples()
        self._log(held_out_perplexity=perplexity)
        speed = f"{self._speed:,.0f}"
        logger.info("step %d: held-out perplexity %.2f, %s tokens/s", step, perplexity, speed)
        for sentence in samples:
            logger.info("    %s", sentence)
        for writer in self._module.trainer.loggers:
            if isinstance(writer, TensorBoardLogger):
                # Indented, so that TensorBoard's Markdown shows the text as it is.
                writer.experiment.add_text("centroids", "    " + "\n    ".join(samples), step)
            writer.save()

    def _log(self, **metrics: float) -> None:
        progress = self._module.progress
        epoch = progress.step / self._module.data.order.steps_per_epoch
        for writer in self._module.trainer.loggers:
            writer.log_metrics(
                {**metrics, "epoch": epoch, "seconds": progress.seconds}, progress.step
            )
