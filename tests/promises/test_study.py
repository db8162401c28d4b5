"""A study of format 1, made from stored/reviews.csv by encoder weights that were never shipped.

So it opens as any study does after a release with new weights. Beside it are the coded rows that
it gave then, with all of its edits and with none.
"""

import json

import pandas as pd

from centrosum import Study


def codes(rows):
    cells = rows[["product", "review", "theme_ids", "subject_ids"]].itertuples(index=False)
    return [(*row[:2], *({*ids.split(";")} for ids in row[2:])) for row in cells]


def read(name):
    return pd.read_csv(name, dtype=str, keep_default_na=False)


def test_a_study_opens_whole_and_is_left_as_it_was(centrosum, stored):
    content = (stored / "reviews.study").read_bytes()
    found = json.loads(centrosum("summarize reviews.study --format jsonl --coded now.csv").out)
    assert codes(read("now.csv")) == codes(read("reviews-study.csv"))
    then = json.loads((stored / "reviews-study.jsonl").read_bytes())
    for old, new in zip(
        *(sorted(s["sentences"], key=lambda t: t["id"]) for s in (then, found)), strict=False
    ):
        for name in ("id", "text", "documents", "subject", "comparison"):
            assert new[name] == old[name]
        assert (new["audit"] or {}).get("checked") == (old["audit"] or {}).get("checked")
    assert len(found["sentences"]) == len(then["sentences"])
    assert (stored / "reviews.study").read_bytes() == content


def test_its_edits_can_be_undone_and_continued(stored):
    study = Study.open("reviews.study")
    assert len(study.edits) == 8
    first, then = study.after(0).summary.coded_frame(), read("reviews-study-unedited.csv")
    agreeing = [a[2] == b[2] for a, b in zip(codes(first), codes(then), strict=True)]
    assert sum(agreeing) >= 0.8 * len(agreeing)
    study.correct({3: [1]}).save("reviews.study")
    assert Study.open("reviews.study").record(3).themes == (1,)
