"""JSON Lines: one object for each group."""

import dataclasses
import json
from collections.abc import Iterable
from typing import Any, TextIO

from centrosum.output.inert import ACTIVE
from centrosum.summary import (
    Audit,
    Change,
    ComparedValue,
    Comparison,
    Evidence,
    MapPoint,
    RatingChange,
    Share,
    Summary,
    SummarySentence,
    SummarySubject,
)

FORMAT_VERSION = 1


def write(summaries: Iterable[Summary], stream: TextIO) -> None:
    for summary in summaries:
        line = json.dumps(to_record(summary), ensure_ascii=False)
        stream.write(ACTIVE.sub(lambda match: f"\\u{ord(match.group()):04x}", line) + "\n")
        stream.flush()


def to_record(summary: Summary, whole: bool = False) -> dict[str, Any]:
    """Only a `whole` record keeps what a codebook or a report needs."""
    record: dict[str, Any] = {"group": summary.group, "summary": summary.text} | dataclasses.asdict(
        summary
    )
    for theme in () if whole else (*record["sentences"], *record["new_themes"]):
        del theme["examples"], theme["members"], theme["rules"], theme["cells"]
    for subject in () if whole else record["subjects"]:
        del subject["rules"]
    if not summary.points:
        del record["points"]
    return record | {"format_version": FORMAT_VERSION}


def from_record(record: dict[str, Any]) -> Summary:
    """Keys that an older release did not write take their defaults."""
    fields = {f.name: record[f.name] for f in dataclasses.fields(Summary) if f.name in record}
    for name in ("sentences", "new_themes"):
        fields[name] = tuple(map(_theme, record.get(name, ())))
    if compared := record.get("comparison"):
        parts = _parts(compared, values=ComparedValue, changes=Change)
        parts |= _parts(compared, subject_changes=Change, rating_changes=RatingChange)
        fields["comparison"] = Comparison(**compared | parts)
    fields["subjects"] = tuple(map(_subject, record.get("subjects", ())))
    fields["notes"] = tuple(record["notes"])
    return Summary(**fields | _parts(record, points=MapPoint))


def _theme(record: dict[str, Any]) -> SummarySentence:
    parts = _parts(record, evidence=Evidence, members=Evidence, comparison=Share)
    parts |= {name: tuple(record.get(name, ())) for name in ("examples", "rules")}
    parts["cells"] = tuple(map(tuple, record.get("cells", ())))
    parts["audit"] = record.get("audit") and Audit(**record["audit"])
    return SummarySentence(**record | parts)


def _subject(record: dict[str, Any]) -> SummarySubject:
    parts: dict[str, Any] = _parts(record, comparison=Share)
    parts |= {"rules": tuple(record.get("rules", ()))}
    return SummarySubject(**record | parts)


def _parts(record: dict[str, Any], **types: type) -> dict[str, Any]:
    return {
        name: tuple(kind(**part) for part in record.get(name, ())) for name, kind in types.items()
    }
