"""Made-up summaries, for the tests of how one is shown."""

import random

from centrosum import Evidence, Summary, SummarySentence
from centrosum.summary import Change, ComparedValue, Comparison, MapPoint, Share

QUARTERS = ("2026-Q1", "2026-Q2")


def theme(number, text, label, sentiment, counts, values, size, **fields):
    members = tuple(
        Evidence(f"{text} Said on day {row}.", "reviews.csv", row, 0, 9)
        for row in range(1, min(sum(counts), 200) + 1)
    )
    shares = tuple(Share(v, n, n / size) for v, n in zip(values, counts, strict=True))
    given = {"kind": "extracted", "support": sum(counts), "documents": sum(counts)} | fields
    named = {"id": number, "label": label, "sentiment": sentiment, "comparison": shares}
    return SummarySentence(text, evidence=members[:5], members=members, **named, **given)


def reviews(name=None, text="The lid is loose.", label="lid", values=QUARTERS):
    """100 records for each value. The complaint about the lid rises in the last."""
    flat, last = len(values) - 1, values[-1]
    themes = (
        theme(1, "It is quick.", "speed", "positive", [30] * flat + [30], values, 100, rating=4.8),
        theme(
            2, text, label, "negative", [5] * flat + [35], values, 100, counterpart=4, rating=1.5
        ),
        theme(3, "It is blue.", "colour", "neutral", [6] * flat + [6], values, 100, kind="decoded"),
        theme(
            4, "The lid fits.", "lid fit", "positive", [0] * flat + [6], values, 100, counterpart=2
        ),
    )
    rise = Change(f"{label} rose from 5% to 35%.", 2, last, values[-2], 0.35, 0.05, 1e-6)
    draw = random.Random(0).random
    return Summary(
        themes,
        300 * len(values),
        name,
        notes=(text,),
        points=tuple(MapPoint(draw(), draw(), [0, 1, None][n % 3], text) for n in range(300)),
        input_documents=100 * len(values),
        uncoded_documents=90,
        non_answers=7,
        rating=3.4,
        comparison=Comparison("date", tuple(ComparedValue(v, 100) for v in values), True, (rise,)),
    )


def document():
    """Its second sentence has the most support."""
    lines = {"The council met.": 1, "It voted for the dam.": 4, "Work starts in May.": 2}
    themes = tuple(
        SummarySentence(
            *(text, "extracted", count, (Evidence(text, "minutes.pdf", None, 0, 9, n, "Chair"),)),
            id=n,
            label="council",
            documents=count,
        )
        for n, (text, count) in enumerate(lines.items(), 1)
    )
    return Summary(themes, 40, input_documents=40, uncoded_documents=33)
