"""JSON Lines: one object for each group."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any, TextIO

from centrosum.output.inert import ACTIVE
from centrosum.summary import Evidence, MapPoint, Summary, SummarySentence

FORMAT_VERSION = 1


def write(summaries: Iterable[Summary], stream: TextIO) -> None:
    for summary in summaries:
        line = json.dumps(to_record(summary), ensure_ascii=False)
        stream.write(ACTIVE.sub(lambda match: f"\\u{ord(match.group()):04x}", line) + "\n")
        stream.flush()


def to_record(summary: Summary) -> dict[str, Any]:
    record = {
        "group": summary.group,
        "summary": summary.text,
        "input_sentences": summary.input_sentences,
        "sentences": [asdict(sentence) for sentence in summary.sentences],
        "support_estimated": summary.support_estimated,
        "notes": summary.notes,
        "format_version": FORMAT_VERSION,
    }
    if summary.points:
        record["points"] = [asdict(point) for point in summary.points]
    return record


def from_record(record: dict[str, Any]) -> Summary:
    sentences = (
        SummarySentence(**fields | {"evidence": tuple(Evidence(**e) for e in fields["evidence"])})
        for fields in record["sentences"]
    )
    return Summary(
        sentences=tuple(sentences),
        input_sentences=record["input_sentences"],
        group=record["group"],
        support_estimated=record["support_estimated"],
        notes=tuple(record["notes"]),
        points=tuple(MapPoint(**fields) for fields in record.get("points", ())),
    )
