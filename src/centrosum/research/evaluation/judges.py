"""What ROUGE cannot see: stutter, novelty, fluency and truth to the input.

The judge models play no part in summarizing.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from centrosum.arrays import Vectors, best_first
from centrosum.research.evaluation.models import load_model, minilm
from centrosum.system.cache import cached_vectors
from centrosum.text.tokens import content_stems, tidy, words

_UNKNOWN = re.compile(r"(?i:[<\[(⟨] ?unk ?[>\])⟩])|\bUNK\b|\bUUUNKKK\b")
_CLITIC_GAP = re.compile(r" ?['’] ?(?=(?:s|t|m|d|re|ve|ll)\b)", re.IGNORECASE)
_CLOSEST = 3


class Verdict(NamedTuple):
    """One summary sentence, judged. The last three are None unless the models were asked."""

    repeats: bool
    unknown: bool
    new: bool
    """Decoded, and equal to no input sentence."""
    not_a_span: bool
    """Decoded, and not a run of any one input sentence's words."""
    entailed: bool | None = None
    loss: float | None = None
    """GPT-2's negative log-likelihood in nats, summed over `tokens`."""
    tokens: int | None = None


def repeats_content_word(text: str) -> bool:
    stems = content_stems(_UNKNOWN.sub(" ", tidy(text)))
    return len(set(stems)) < len(stems)


def has_unknown_token(text: str) -> bool:
    return bool(_UNKNOWN.search(text))


def judge(
    sentences: Sequence[tuple[str, str]], inputs: Sequence[str], models: bool = False
) -> list[Verdict]:
    """Judge one summary's `(text, kind)` pairs against its input sentences."""
    sources = {_bare(text) for text in inputs}
    verdicts = []
    for text, kind in sentences:
        bare, decoded = _bare(text), kind == "decoded"
        verdict = Verdict(
            repeats=repeats_content_word(text),
            unknown=has_unknown_token(text),
            new=decoded and bare not in sources,
            not_a_span=decoded and not any(bare in source for source in sources),
        )
        if models:
            loss, tokens = gpt2_loss(text)
            verdict = verdict._replace(entailed=is_entailed(text, inputs), loss=loss, tokens=tokens)
        verdicts.append(verdict)
    return verdicts


def shares(verdicts: Sequence[Verdict]) -> dict[str, float]:
    """Pool the verdicts on any number of summaries: shares of sentences, and loss per token."""
    if not verdicts:
        return {}
    names = ["repeats", "unknown", "new", "not_a_span"]
    pooled = {}
    if tokens := sum(verdict.tokens or 0 for verdict in verdicts):
        names.append("entailed")
        pooled["gpt2_loss"] = sum(verdict.loss or 0 for verdict in verdicts) / tokens
    return {name: float(np.mean([getattr(v, name) for v in verdicts])) for name in names} | pooled


def _bare(text: str) -> str:
    """Lower-cased words, with a space at each end so that `in` matches whole words only."""
    joined = _CLITIC_GAP.sub("", tidy(text))
    return f" {' '.join(words(joined))} ".replace("'", "")


def gpt2_loss(text: str) -> tuple[float, int]:
    """The sentence's summed loss and its tokens, after a start token. Spacing is mended first."""
    loss, tokens = cached_vectors("gpt2-loss-1", [tidy(text)], _gpt2_losses)[0]
    return float(loss), int(tokens)


def _gpt2_losses(texts: list[str]) -> Vectors:
    tokenizer, model = load_model("openai-community/gpt2", "AutoModelForCausalLM")
    import torch

    rows = []
    for text in texts:
        ids = [tokenizer.bos_token_id, *tokenizer.encode(text)][: model.config.n_positions]
        tensor = torch.tensor(ids, device=model.device)
        logits = model(tensor[None]).logits[0, :-1]
        loss = torch.nn.functional.cross_entropy(logits, tensor[1:], reduction="sum")
        rows.append((loss.item(), len(ids) - 1))
    return np.array(rows, dtype=np.float32)


def is_entailed(text: str, inputs: Sequence[str]) -> bool:
    """Whether entailment is bart-large-mnli's top label for one of the three closest inputs."""
    hypothesis, premises = tidy(text), list(dict.fromkeys(map(tidy, inputs)))
    vectors = minilm().encode([hypothesis, *premises])
    closest = (premises[index] for index in best_first(vectors[1:] @ vectors[0])[:_CLOSEST])
    # `tidy` leaves no line break, so one can join the pair.
    pairs = (f"{premise}\n{hypothesis}" for premise in closest)
    return any(cached_vectors("bart-mnli-1", [pair], _entailments)[0, 0] for pair in pairs)


def _entailments(pairs: list[str]) -> Vectors:
    tokenizer, model = load_model(
        "facebook/bart-large-mnli", "AutoModelForSequenceClassification", halve=True
    )
    rows = []
    for pair in pairs:
        inputs = tokenizer(
            *pair.split("\n"), truncation=True, split_special_tokens=True, return_tensors="pt"
        )
        top = model(**inputs.to(model.device)).logits[0].argmax().item()
        rows.append([model.config.id2label[top] == "entailment"])
    return np.array(rows, dtype=np.float32)
