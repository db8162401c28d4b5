"""An experiment's outcomes on one corpus, as Markdown. ROUGE is shown times 100."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

from centrosum.encoders import STORED_ENCODERS
from centrosum.research.evaluation import markdown
from centrosum.research.evaluation.experiment import JUDGES, Table
from centrosum.research.evaluation.grid import Outcome
from centrosum.research.evaluation.significance import interval, paired_t_test

_ABSENT = "–"
_ALPHA = 0.05
_HEADINGS = {
    "seconds": "Seconds a topic",
    "not_a_span": "Not a span",
    "gpt2_loss": "GPT-2 loss",
    "precision": "P",
    "recall": "R",
}


def render(table: Table, outcomes: Sequence[Outcome], split: str) -> str | None:
    """None where the table has nothing to show of this corpus."""
    shown = [outcome for outcome in outcomes if outcome.entry.matches(table.where)]
    if not shown:
        return None
    if table.topic:
        return _samples(table.topic, shown)
    body = _matrix(table, shown, outcomes) if table.across else _scores(table, shown, outcomes)
    result = shown[0].result
    caption = f"{markdown.escape(shown[0].corpus)}, {split} split, {len(result.topics)} topics"
    used = {outcome.system.encoder for outcome in shown}
    if stand_ins := [name for name in STORED_ENCODERS if name in used]:
        caption += f"; stand-ins: {', '.join(stand_ins)}"
    return f"{body}\n\n{caption}; `{result.settings.signature}`"


def _scores(table: Table, shown: Sequence[Outcome], outcomes: Sequence[Outcome]) -> str:
    rivals = [outcome for outcome in outcomes if outcome.entry.name in table.against]
    header = ["System", *map(_heading, table.columns)]
    header += [f"p against {markdown.escape(rival.entry.name)}" for rival in rivals]
    rows = [
        [
            markdown.escape(outcome.entry.name),
            *(_cell(table, outcome, column) for column in table.columns),
            *(_p_values(outcome, rival, table.measure) for rival in rivals),
        ]
        for outcome in shown
    ]
    return markdown.table(header, rows)


def _heading(column: str) -> str:
    parts = (_HEADINGS.get(part, part.capitalize()) for part in column.split())
    return " ".join(parts).replace("Rouge-l", "R-L").replace("Rouge-", "R-")


def _cell(table: Table, outcome: Outcome, column: str) -> str:
    value: Any
    if column.startswith("rouge"):
        values = outcome.result.values(*column.split())
        text = f"{100 * fmean(values):.1f}"
        if table.intervals:
            low, high = interval(values)
            text += f" ({100 * low:.1f}–{100 * high:.1f})"
        return text
    if column in JUDGES:
        value, form = outcome.result.judges.get(column), ".2f" if column == "gpt2_loss" else ".0%"
    elif column == "words":
        value, form = outcome.result.words, ".0f"
    elif column == "seconds":
        value, form = outcome.seconds, ".2f"
    elif column == "tuned":
        value, form = outcome.entry.tune and outcome.system.options.get(outcome.entry.tune[0]), ""
    else:
        value, form = table.published.get(outcome.corpus, {}).get(outcome.entry.name), ""
    return _ABSENT if value is None else markdown.escape(format(value, form))


def _p_value(ours: Outcome, theirs: Outcome, metric: str, measure: str) -> float:
    return paired_t_test(ours.result.values(metric, measure), theirs.result.values(metric, measure))


def _p_values(outcome: Outcome, rival: Outcome, measure: str) -> str:
    if outcome is rival:
        return _ABSENT
    tests = (_p_value(outcome, rival, metric, measure) for metric in ("rouge-1", "rouge-2"))
    return " / ".join(r"\<0.001" if p < 0.001 else f"{p:.3f}" for p in tests)


def _matrix(table: Table, shown: Sequence[Outcome], outcomes: Sequence[Outcome]) -> str:
    cells = {(o.entry.labels.get(table.down), o.entry.labels.get(table.across)): o for o in shown}
    downs = dict.fromkeys(down for down, _ in cells)
    acrosses = dict.fromkeys(across for _, across in cells)
    rows = [
        [
            markdown.escape(str(down)),
            *(_matrix_cell(table, cells.get((down, across)), outcomes) for across in acrosses),
        ]
        for down in downs
    ]
    header = [table.down.capitalize(), *(markdown.escape(str(across)) for across in acrosses)]
    return markdown.table(header, rows)


def _matrix_cell(table: Table, outcome: Outcome | None, outcomes: Sequence[Outcome]) -> str:
    if outcome is None:
        return _ABSENT
    first, second = (100 * outcome.result.mean(m, table.measure) for m in ("rouge-1", "rouge-2"))
    text = f"{first:.1f} ({second:.1f})"
    if not (table.minus or table.baseline):
        return text
    wanted = outcome.entry.labels | (table.minus or table.baseline)
    other = next((other for other in outcomes if other.entry.labels == wanted), None)
    if other is None:
        return _ABSENT if table.minus else text
    gain = first - 100 * other.result.mean("rouge-1", table.measure)
    significant = _p_value(outcome, other, "rouge-1", table.measure) < _ALPHA
    if table.minus:
        text = f"{gain:+.1f}"
    return f"**{text}**" if significant and (table.minus or gain > 0) else text


def _samples(topic_id: str, shown: Sequence[Outcome]) -> str | None:
    found = {
        outcome.entry.name: (topic, text)
        for outcome in shown
        for result in filter(None, (outcome.tuning, outcome.result))
        for topic, text in zip(result.topics, result.texts, strict=True)
        if topic.id == topic_id
    }
    if not found:
        return None
    rows = [("First reference", next(iter(found.values()))[0].references[0])]
    rows += [(name, text) for name, (_, text) in found.items()]
    header = ["System", f"Summary of {markdown.escape(topic_id)}"]
    return markdown.table(header, ([*map(markdown.escape, row)] for row in rows), left=2)
