"""A study's file."""

import sqlite3
import stat
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from decimal import Decimal

import pandas as pd
import pytest

from centrosum import CentrosumError, InputError, Study, Summarizer, save_coded
from centrosum.encoders.points import PointEncoder
from centrosum.study.store import Store


def edited(study):
    study = study.rename(3, "Three.").merge([1, 2]).split(1).ignore(5).add("It is slow.")
    study = study.move(4, "Mine").correct({12: [3], 40: []})
    return study.audit({row: [3] for row in study.draw(20)})


def execute(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(statement)


def test_it_opens_whole_without_encoding_its_records(study, tmp_path, monkeypatch):
    (study := edited(study)).save(path := tmp_path / "a b?#.study")
    cut, encoded = PointEncoder.cut, []
    monkeypatch.setattr(
        PointEncoder, "cut", lambda s, texts: encoded.extend(texts) or cut(s, texts)
    )
    opened = Study.open(path)
    assert opened.summary == study.summary
    assert opened.summary.coded_frame().equals(study.summary.coded_frame())
    assert len({*encoded} & {*study.units.sentences.texts}) < 10  # Statements and labels.
    assert opened.undo().undo().summary == study.undo().undo().summary
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert list(tmp_path.iterdir()) == [path]


def test_a_frame_s_cells_keep_their_values(extractor, tmp_path):
    cells = {
        "text": ["The lid sticks \ud83d.", None, "=1+1 is loud."],
        "when": pd.to_datetime(["2026-01-02", None, "2026-03-04"]),
        "count": pd.array([1, None, 2**60], "Int64"),
        "odd": [Decimal("1.50"), {"date": [1]}, b"x"],
    }
    study = extractor.study(pd.DataFrame(cells, dtype=object), text_column="text")
    study.save(tmp_path / "a.study")
    save_coded(study.summary, tmp_path / "before.csv")
    save_coded(Study.open(tmp_path / "a.study").summary, tmp_path / "after.csv")
    assert (tmp_path / "after.csv").read_bytes() == (tmp_path / "before.csv").read_bytes()


@pytest.mark.parametrize(
    ("options", "asked"),
    [
        ({"encoder": "minilm", "selector": "kmeans"}, {"sentences": 3}),
        ({"mode": "extractive"}, {"query": "tickets"}),
        ({"mode": "extractive"}, {"query": "zymurgy"}),
        ({"mode": "extractive"}, {"genre": "prose", "where": "stars<=2"}),
    ],
)
def test_every_kind_of_study_opens_as_it_was(minilm, table, tmp_path, options, asked):
    rows = pd.read_csv(table).head(40)
    study = Summarizer(**options).study(rows, **asked)
    ids = [each.id for each in study.codebook.themes[:1]]
    for each in (study, study.correct(dict.fromkeys(study.draw(3), ids))):
        each.save(tmp_path / "a.study")
        assert Study.open(tmp_path / "a.study").summary == each.summary


def test_another_model_opens_it_with_the_same_codes(minilm, study, saved):
    edited(study).save(saved)
    before = Study.open(saved)
    store = Store(saved, encoder="minilm")
    for after in (store.current(), store.edit(lambda s: s.rename(3, "Three.")), Study.open(saved)):
        assert after.units.reader.key != before.units.reader.key
        for column in ("theme_ids", "subject_ids"):
            old, new = (s.summary.coded_frame()[column].str.split(";") for s in (before, after))
            assert [*map(set, old)] == [*map(set, new)]
    for count in (0, 4):
        old, new = (replace(s.after(count), kept=None).rows_in(1) for s in (before, after))
        assert len({*old} & {*new}) >= 0.7 * len({*old} | {*new})


DAMAGE = {
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:30_000]),
    "text": lambda path: path.write_text("stars,review\n5,Good.\n" * 50),
    "another database": lambda path: execute(path, "PRAGMA application_id = 0"),
    "no table": lambda path: execute(path, "DROP TABLE parts"),
    "changed": lambda path: execute(path, "UPDATE parts SET data = x'00' WHERE name = 'state'"),
    "newer": lambda path: execute(path, "PRAGMA user_version = 2"),
}


@pytest.mark.parametrize("kind", DAMAGE)
def test_a_damaged_or_newer_file_is_refused_and_untouched(study, saved, summarize, kind):
    DAMAGE[kind](saved)
    content, cause = saved.read_bytes(), "newer centrosum" if kind == "newer" else "damaged study"
    with pytest.raises(InputError, match=cause):
        study.save(saved)
    (line,) = summarize(saved, status=2).err.splitlines()
    assert cause in line
    assert saved.read_bytes() == content


def test_a_full_disk_leaves_the_file_and_the_store_as_they_were(study, saved, full_disk):
    store = Store(saved)
    with full_disk(2_000):
        with pytest.raises(CentrosumError, match=r"reviews\.study"):
            store.edit(lambda s: s.ignore(1))
        with pytest.raises(CentrosumError, match=r"^\S*other\.study"):
            study.save(saved.with_name("other.study"))
    assert store.current().summary == Study.open(saved).summary == study.summary
    assert list(saved.parent.iterdir()) == [saved]


def test_saving_never_drops_edits_that_it_has_not_seen(saved, extractor):
    one, other = Study.open(saved), Study.open(saved)
    one.ignore(1).save(saved)
    for stale in (other.ignore(2), extractor.study(["Something else."])):
        with pytest.raises(InputError, match="holds edits that would be lost"):
            stale.save(saved)
    one.save(saved)
    assert not Study.open(saved).edits


APPEND = """
import sys
from centrosum.study.store import Store
store = Store(sys.argv[1])
print(flush=True)
for row in sys.argv[2:]:
    store.edit(lambda study: study.correct({int(row): [1]}))
"""


def test_two_processes_keep_each_other_s_edits(study, saved):
    rows, store = study.rows.numbers[:12], Store(saved)
    command = [sys.executable, "-c", APPEND, saved, *map(str, rows[6:])]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as other:
        other.stdout.readline()
        for row in rows[:6]:
            store.edit(lambda study, row=row: study.correct({row: [2]}))
    found = {row: answer.themes for row, answer in store.current().answers.items()}
    assert found == dict.fromkeys(rows[:6], (2,)) | dict.fromkeys(rows[6:], (1,))
