"""The LightningModule around the plain decoder."""

from itertools import islice

import numpy as np
import torch
from torch import Tensor

from centrosum.arrays import unit
from centrosum.decoder.model import LstmDecoder, WordTokens
from centrosum.decoder.runtime import Runtime
from centrosum.decoder.search import greedy
from centrosum.decoder.statements import StatementWriter
from centrosum.text.tokens import detokenize
from centrosum.training.batches import Batch
from centrosum.training.data import SelfEncodedData
from centrosum.training.resumable import ResumableModule
from centrosum.training.softmax import NEVER, Copies, copying_loss, summed_loss

_CENTROIDS = 3


class DecoderModule(ResumableModule):
    network: LstmDecoder
    data: SelfEncodedData

    @property
    def decoder(self) -> LstmDecoder:
        return self.network

    def setup(self, stage: str) -> None:
        # Every token weighs the same, whatever the length of its batch or the number of ranks.
        self._loss_scale = self.config.parts / self.data.order.tokens_per_step
        is_new = self.config.init is None and self.progress.step == 0
        if is_new and isinstance(self.decoder.tokens, WordTokens):
            counts = self.data.token_counts + 1
            self.decoder.tokens.bias.data.copy_(torch.from_numpy(np.log(counts / counts.mean())))

    def _features(self, batch: Batch) -> tuple[Tensor, Copies | None]:
        features: Tensor = self.decoder(batch.vectors, batch.inputs)
        flat = features.flatten(0, 1).index_select(0, batch.positions)
        if batch.offer is None or self.decoder.pointer is None:
            return flat, None
        ids, usage = batch.offer
        distinct, places = ids.clamp(min=0).unique(return_inverse=True)
        rows, bias = self.decoder.tokens.output_rows(distinct)
        # Indexing would sum its gradients in no fixed order, and runs would not repeat.
        rows = rows.index_select(0, places.flatten()).unflatten(0, places.shape)
        bias = bias.index_select(0, places.flatten()).view_as(places)
        logits = self.decoder.pointer(features, rows, bias, usage)
        logits = logits.flatten(0, 1).index_select(0, batch.positions)
        offered = ids[batch.positions // features.shape[1]]
        return flat, Copies(
            logits.masked_fill(offered < 0, NEVER), offered == batch.targets[:, None]
        )

    def training_step(self, batch: Batch, batch_idx: int) -> Tensor:
        features, copies = self._features(batch)
        loss = summed_loss(self.decoder, features, batch.targets, batch.sample, copies)
        self.training_perplexity.update(loss, len(batch.targets))
        return loss * self._loss_scale

    def on_validation_epoch_start(self) -> None:
        self._output_rows = self.decoder.tokens.output_rows()

    def validation_step(self, batch: Batch, batch_idx: int) -> None:
        loss = torch.zeros((), device=self.device)
        if len(batch.targets):
            features, copies = self._features(batch)
            logits = torch.nn.functional.linear(features, *self._output_rows)
            if copies is None:
                loss = torch.nn.functional.cross_entropy(logits, batch.targets, reduction="sum")
            else:
                loss = copying_loss(logits, batch.targets, copies)
        self.held_out_perplexity.update(loss, len(batch.targets))

    def describe(self) -> str:
        weights = sum(each.numel() for each in self.decoder.parameters())
        texts = ", ".join(f"{text.name} ({text.rows:,} sentences)" for text in self.data.texts)
        return f"{weights:,} weights for {len(self.data.space.vocabulary):,} tokens on {texts}"

    def samples(self) -> list[str]:
        """Each is the centre of a held-out sentence and its nearest neighbours."""
        decoder, data = self.decoder, self.data
        rows = np.random.default_rng(0).permutation(data.held_out)
        runtime = Runtime(decoder.shape, decoder.weights(), data.space.table)
        if (pairs := data.pairs) is not None:
            vocabulary, table = data.space.vocabulary, data.table
            drawn = (pairs.cluster(row, np.random.default_rng(row)) for row in rows.tolist())
            if not (clusters := list(islice(filter(len, drawn), _CENTROIDS))):
                return []
            members = [
                [vocabulary.decode(table.tokens(r).tolist()) for r in c[:, None]] for c in clusters
            ]
            centroids = unit([table.vectors(cluster).sum(axis=0) for cluster in clusters])
            drafts = StatementWriter(runtime, vocabulary, pairs.common_words).write(
                centroids, members
            )
            return [detokenize((*some[0].words, ".")) for some in drafts if some]
        rows = rows[:_CENTROIDS]
        centroids = unit(data.table.vectors(rows) + data.table.neighbours(rows).sum(axis=1))
        return greedy(runtime, data.space.vocabulary, centroids)
