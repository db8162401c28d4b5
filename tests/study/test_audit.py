"""Corrected shares."""

import json
import re

import numpy as np
import pytest
from scipy.stats import binomtest

from centrosum import save
from centrosum.figures.audit import audit, bands
from centrosum.output.jsonl import from_record


def audits(study):
    return {theme.id: theme.audit for theme in study.summary.sentences}


def as_coded(study, rows):
    return {row: study.record(row).themes for row in rows}


@pytest.mark.parametrize("share", [0.005, 0.03, 0.3])
@pytest.mark.parametrize("is_weighted", [False, True])
def test_intervals_cover_the_share_of_a_synthetic_population(share, is_weighted):
    random, size = np.random.default_rng(0), 4000
    truth = random.random(size) < share
    scores = 2.5 * truth + random.normal(size=size)
    weights = (1 + truth + 2 * random.random(size)) if is_weighted else np.ones(size)
    banded = bands(scores > np.quantile(scores, 1 - 0.7 * share), scores)
    true, covered, widths = weights[truth].sum() / weights.sum(), [], []
    for _ in range(300):
        is_sampled = random.permutation(size) < 100
        found = audit(banded, weights, truth & is_sampled, is_sampled, np.zeros(size, bool))
        exact = binomtest(int(truth[is_sampled].sum()), 100).proportion_ci(0.95, "wilson")
        covered.append(found.low <= true <= found.high)
        widths.append(found.high - found.low - (exact.high - exact.low))
    assert np.mean(covered) >= 0.92
    assert is_weighted or np.mean(widths) < 0


def test_checking_every_row_gives_the_weighted_truth(extractor, table):
    study = extractor.study(table, sentences=8, weight_column="weight")
    rows, coded = study.draw(10_000), set(study.rows_in(1))
    true = {*sorted(coded)[1:], *study.rows_in(None)[:4]}
    found = audits(study.audit({row: [1] * (row in true) for row in rows}))[1]

    def weight(some):
        return sum(int(dict(study.record(row).cells)["weight"]) for row in some)

    assert [found.low, found.share, found.high] == pytest.approx([weight(true) / weight(rows)] * 3)
    assert found.precision == pytest.approx(weight(true & coded) / weight(coded))
    assert found.recall == pytest.approx(weight(true & coded) / weight(true))
    assert found.checked == study.summary.input_documents


def test_a_draw_repeats_and_goes_on_past_answered_rows(study):
    rows = study.draw(30, seed=1)
    assert rows == study.draw(30, seed=1) != study.draw(30, seed=2)
    assert study.correct(as_coded(study, rows[:10])).draw(20, seed=1) == rows[10:]


def test_nothing_is_learned_from_the_sample_however_it_is_mended(study):
    wrong = {row: [1] for row in study.draw(40)}
    audited = study.audit(wrong)
    for other in (audited.correct(wrong), study.correct(wrong).audit(wrong)):
        assert audits(other) == audits(audited)
        assert (other.automatic.themes == study.coding.themes).all()
    assert audits(audited)[1].recall < 0.5


def test_chosen_rows_are_no_part_of_the_sample(saved, study):
    study = study.open(saved)
    chosen = as_coded(study, study.rows_in(1)[:5])
    study = study.correct(chosen)
    drawn = as_coded(study, study.draw(30))
    both = study.audit(chosen | drawn)
    assert audits(both) == audits(study.audit(drawn))
    assert audits(both)[1].checked == 30
    assert "leaves out 5 checked rows" in both.summary.notes[-1]


def test_offered_rows_are_no_sample_and_others_that_were_not_drawn_are_told_of(saved, study):
    study, drawn = study.open(saved), study.draw(30)
    offered = study.audit(as_coded(study, study.offer(10)))
    assert not any(audits(offered).values())
    assert "leaves out 10 checked rows" in offered.summary.notes[-1]
    own = study.audit(as_coded(study, study.rows_in(None)[:1] + study.rows_in(1)[:4]))
    assert "that `draw` did not give" in own.summary.notes[-1]
    study = study.open(saved)
    assert study.audit(as_coded(study, drawn)).summary.notes == study.summary.notes


def test_a_theme_made_after_the_check_has_no_audit(study):
    audited = study.audit(as_coded(study, study.draw(30))).merge([1, 2]).split(1).add("It is slow.")
    assert {name for name, found in audits(audited).items() if found is None} == {1, 9, 10}
    assert audits(audited.audit(as_coded(audited, audited.draw(10))))[10].checked == 10


def test_every_output_has_it(study, tmp_path):
    openpyxl = pytest.importorskip("openpyxl")
    summary = study.audit(as_coded(study, study.draw(50))).summary
    found = summary.sentences[0].audit
    assert found.low < found.share == pytest.approx(summary.sentences[0].share)
    for name in ("a.jsonl", "a.xlsx", "a.txt", "a.html"):
        save(summary, tmp_path / name)
    for name in ("a.txt", "a.html"):
        assert re.search(r"50 checked. precision 100%. recall 100%", (tmp_path / name).read_text())
    record = json.loads((tmp_path / "a.jsonl").read_text())
    assert record["sentences"][0]["audit"]["checked"] == 50
    assert from_record(record).sentences[0].audit == found
    assert summary.to_frame()["audit_high"].iloc[0] == found.high
    header, first, *_ = openpyxl.load_workbook(tmp_path / "a.xlsx")["Themes"].values
    assert dict(zip(header, first, strict=True))["Audited high"] == pytest.approx(found.high)
