"""Edits, as the coded rows show them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from centrosum import InputError, save_themes


def codes(study):
    """By row, as an analyst reads them."""
    cells = study.summary.coded_frame()["theme_ids"]
    return {row: {*map(int, filter(None, ids.split(";")))} for row, ids in enumerate(cells, 1)}


def members(study, theme):
    return {row for row, ids in codes(study).items() if theme in ids}


def theme(study, number):
    return next(each for each in study.summary.sentences if each.id == number)


def test_renaming_changes_the_words_alone(study, extractor, table):
    for before in (study, extractor.study(table, themes=["The app crashes.", "Tickets fail."])):
        after = before.rename(1, " Something\nelse. ")
        assert theme(after, 1).text == "Something else."
        assert codes(after) == codes(before)


def test_a_merged_theme_has_the_records_of_both(study):
    merged = study.merge([3, "2"])
    assert members(merged, 3) == members(study, 2) | members(study, 3)
    assert (theme(merged, 3).text, len(merged.summary.sentences)) == (theme(study, 3).text, 7)


def test_a_split_parts_two_points(extractor):
    things = ("phone", "tablet", "watch", "laptop", "speaker", "camera")
    battery = [f"The battery of my {thing} runs out in an hour." for thing in things]
    delivery = [f"The courier delivered my {thing} two weeks late." for thing in things]
    both = ["The battery runs out fast.", "Delivery is late."]
    merged = extractor.study(battery + delivery, themes=both).correct({12: [2]}).merge([1, 2])
    split = merged.split(1)
    assert (members(split, 1), members(split, 3)) == ({*range(1, 7)}, {*range(7, 13)})
    assert theme(split, 3).text in delivery
    with pytest.raises(InputError, match="too few different texts"):
        extractor.study(battery[:1], themes=both).split(1)


def test_an_added_theme_takes_its_records_and_a_new_id(extractor):
    rows = ["The lid sticks.", "It drains the battery.", "My battery is drained by it."]
    study = extractor.study(rows, themes=["The lid sticks.", "It is loud."]).ignore(2)
    assert codes(study.add("The battery drains quickly.")) == {1: {1}, 2: {3}, 3: {3}}


def test_a_moved_theme_is_counted_under_its_new_subject(study):
    moved = study.move(1, "Mine").move(2, "mine")
    subject = moved.summary.subject_of(theme(moved, 2))
    assert (subject.label, theme(moved, 1).subject) == ("Mine", subject.id)
    assert subject.documents >= len(members(study, 1) | members(study, 2))
    assert theme(moved.move(1, None), 1).subject is None
    assert codes(moved) == codes(study)


def test_writers_of_one_sentence_can_be_coded_apart(extractor):
    rows = ["The lid sticks."] * 3 + ["It is loud."]
    study = extractor.study(rows, themes=["The lid sticks.", "It is loud."])
    corrected = study.correct({1: [], 2: [2, 1]})
    assert codes(corrected) == {1: set(), 2: {1, 2}, 3: {1}, 4: {2}}
    assert [each.row for each in theme(corrected, 1).evidence] == [2]
    assert (theme(corrected, 1).support, corrected.summary.uncoded_documents) == (2, 1)


def test_a_record_shows_its_cells_and_units(study):
    row = study.rows_in(1)[0]
    record = study.record(row)
    assert dict(record.cells)["review"] == record.text
    assert {unit.theme for unit in record.units} - {None} == {*record.themes} == codes(study)[row]
    assert all(record.text[unit.start : unit.end].strip() for unit in record.units)
    assert {*study.rows_in(1)} == members(study, 1)
    assert len(study.rows_in(None)) == study.summary.uncoded_documents


@settings(max_examples=12)
@given(st.data())
def test_a_corrected_record_keeps_its_codes_and_undo_goes_back(study, data):
    """Against a plain account of what each edit does to an answer."""
    history, expected = [study], {}
    for kind in ["correct", *data.draw(st.lists(st.sampled_from(KINDS), max_size=4))]:
        now = history[-1]
        ids = st.sampled_from([each.id for each in now.codebook.themes])
        one, other = data.draw(st.lists(ids, min_size=2, max_size=2, unique=True))
        if kind in ("correct", "audit"):
            rows = st.sampled_from(now.rows.numbers)
            answers = data.draw(st.dictionaries(rows, st.sets(ids, max_size=3), min_size=1))
            now, expected = getattr(now, kind)(answers), expected | answers
        elif kind == "merge":
            now = now.merge([one, other])
            expected = {r: {one if t == other else t for t in own} for r, own in expected.items()}
        elif kind == "ignore":
            now, expected = now.ignore(one), {row: own - {one} for row, own in expected.items()}
        else:
            now = now.add("It is slow.") if kind == "add" else now.rename(one, "It is slow.")
        found = codes(now)
        assert {row: found[row] for row in expected} == expected
        for each in now.summary.sentences:
            assert each.documents == sum(each.id in own for own in found.values())
            assert all(each.id in found[quote.row] for quote in each.evidence)
        history.append(now)
    assert history[-1].undo().summary == history[-2].summary


KINDS = ("correct", "audit", "merge", "ignore", "add", "rename")


def test_a_correction_recodes_its_like_now_and_next_month(extractor, tmp_path):
    taught = ["It wants my password every single time.", "I have to type my password each day."]
    alike = ["It asks for my password every time."]
    others = ["The map is accurate.", "Tickets are too expensive.", "The bus times are wrong."]
    themes = ["Tickets cost too much.", "The app is a nuisance to its regular users."]
    study = extractor.study(taught + alike + others, themes=themes)
    assert not codes(study)[3]
    learned = study.correct({1: [2], 2: [2]})
    assert codes(learned) == codes(study) | {1: {2}, 2: {2}, 3: {2}}
    save_themes(learned.summary, tmp_path / "themes.csv")
    assert codes(extractor.study(alike, themes=tmp_path / "themes.csv")) == {1: {2}}


def test_the_exported_codebook_codes_the_other_rows_as_the_study_does(
    study, extractor, table, tmp_path
):
    edited = study.merge([1, 2]).split(1).add("It is slow.").rename(3, "Three.").ignore(4)
    edited = edited.correct(answers := {row: [3] for row in edited.offer(6)})
    save_themes(edited.summary, tmp_path / "themes.csv")
    again = extractor.study(table, themes=tmp_path / "themes.csv")
    assert codes(again) | dict.fromkeys(answers) == codes(edited) | dict.fromkeys(answers)


def test_offered_rows_are_new_and_no_two_are_the_same_text(study):
    corrected = study.correct({row: [] for row in study.offer(5)})
    rows = corrected.offer(20)
    assert len({corrected.record(row).text for row in rows}) == 20
    assert not {*rows} & {*corrected.answers}
    assert len(corrected.offer(10_000)) == len(study.records) - 5


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda s: s.rename(99, "A."), "no theme has the id '99'; the ids are 1, 2"),
        (lambda s: s.rename(1, " "), "needs a statement"),
        (lambda s: s.merge([1, 1]), "two different themes"),
        (lambda s: s.move(1, 99), "no subject has the id 99"),
        (lambda s: s.correct({0: [1]}), "row 0 is not in the study"),
        (lambda s: s.correct({1: [99]}), "row 1: no theme has the id"),
        (lambda s: s.correct({min(s.rows.blank): [1]}), "holds no text"),
        (lambda s: s.audit([1, 2]), "give each row with all of its theme ids"),
        (lambda s: s.draw(0), "whole number"),
        (lambda s: s.undo(), "no edit to undo"),
    ],
)
def test_a_bad_edit_names_its_cause(study, edit, message):
    with pytest.raises(InputError, match=message):
        edit(study)


def test_a_study_may_lose_all_of_its_themes(extractor):
    study = extractor.study(["The lid sticks.", "Loud."], themes=["The lid sticks."])
    empty = study.correct({1: [1]}).ignore(1).audit({2: []})
    assert (empty.summary.sentences, empty.offer(), codes(empty)) == ((), [], {1: set(), 2: set()})
