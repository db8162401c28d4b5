"""One system's scores, laid out for reading."""

from typing import Any

from centrosum.output.inert import inert

_SHARES = {
    "repeats": "repeat a content word",
    "unknown": "hold an unknown-word token",
    "new": "are decoded and equal no input sentence",
    "not_a_span": "are decoded and are no span of an input sentence",
    "entailed": "are entailed by one of their three closest inputs",
}


def as_text(record: dict[str, Any], per_topic: bool) -> str:
    """Lay out `Result.to_json` for reading, with ROUGE times 100."""
    topics, judges = record["topics"], record["judges"]
    lines = []
    for topic in topics if per_topic else ():
        scores = (f"{name.upper()} F {100 * s['f']:.2f}" for name, s in topic["scores"].items())
        lines.append(f"{inert(topic['id'])}  {'  '.join(scores)}")
        lines += [f"  [{inert(s['kind'])}] {inert(s['text'])}" for s in topic["sentences"]]
    sentences = sum(len(topic["sentences"]) for topic in topics)
    lines += [
        *([""] if per_topic else []),
        f"{inert(record['corpus'])}, {record['split']} split: {len(topics)} topics, "
        f"{record['words']:.1f} words a summary, {sentences} sentences in all",
        "",
        f"{'':8}{'Precision':>10}{'Recall':>8}{'F':>8}  95% interval of F",
    ]
    for name, score in record["scores"].items():
        low, high = score["intervals"]["f"]
        lines.append(
            f"{name.upper():8}{100 * score['precision']:10.2f}{100 * score['recall']:8.2f}"
            f"{100 * score['f']:8.2f}  {100 * low:.2f} to {100 * high:.2f}"
        )
    lines.append("")
    lines += [f"{judges[name]:7.1%} {says}" for name, says in _SHARES.items() if name in judges]
    if "gpt2_loss" in judges:
        lines.append(f"{judges['gpt2_loss']:7.3f} GPT-2 loss per token")
    return "\n".join([*lines, "", record["signature"], ""])
