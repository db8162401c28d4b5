"""Synthetic exports of forums, forms, chats and data tools, in which text was lost or doubled."""

import csv
import io
import json
import re
import zipfile
from datetime import datetime

import needs
import pytest

from centrosum.cli.main import main
from centrosum.errors import InputError
from centrosum.readers import as_documents, limits, read_documents

SAID = ["The lift is broken.", "The bins are full.", "The garden looks lovely."]


def texts(documents):
    return [document.text for document in documents if document.text]


def listing(*children):
    return {"kind": "Listing", "data": {"children": [{"kind": "t1", "data": c} for c in children]}}


A, B, C = ({"by": f"u{n}", "body": text} for n, text in enumerate(SAID))


@pytest.mark.parametrize(
    "value",
    [
        [A | {"replies": [B]}, C],
        A | {"children": [B | {"children": [C]}]},
        [{"body": SAID[0], "kids": [{"body": SAID[1], "kids": []}]}, {"body": SAID[2]}],
        listing(A | {"replies": listing(B | {"replies": ""})}, C | {"replies": ""}),
        [{"title": "Flats", "comments": [A | {"replies": [B, C]}]}],
    ],
)
def test_replies_are_records(read, value):
    assert texts(read("a.json", json.dumps(value))) == SAID


def test_a_reply_has_its_thread_s_group_and_an_owner_s_is_left_out(read, caplog):
    thread = [A | {"flat": "north", "at": 1, "replies": [B | {"at": 2}]}]
    assert [d.group for d in read("a.json", json.dumps(thread), group_by="flat")] == ["north"] * 2
    assert texts(read("a.json", json.dumps([A | {"rating": 1, "replies": [B]}]))) == SAID[:1]
    assert "left out the lists in 'replies'" in caplog.text


WORDS = [{"type": "text", "text": "The lift "}, {"type": "text", "text": "is broken."}]


@pytest.mark.parametrize(
    "fields",
    [
        {"text": ["The ", {"type": "bold", "text": "lift"}, " is broken."]},
        {"text": WORDS},
        {"content": WORDS},
        {"content": {"runs": [{"text": "The lift "}, {"text": "is broken.", "bold": True}]}},
        {"body": {"type": "doc", "content": [{"type": "paragraph", "content": WORDS}]}},
    ],
)
def test_text_in_pieces_is_one_text(read, fields):
    records = [{"n": n} | fields for n in range(2)]
    assert (
        texts(read("a.json", json.dumps(records))) == texts(as_documents(records)) == SAID[:1] * 2
    )


@pytest.mark.parametrize("paged", [False, True])
@pytest.mark.parametrize(
    "answer",
    [
        lambda name, value: {"question": name, "answer": value},
        lambda name, value: {"key": "k", "label": name, "type": "INPUT", "value": value},
        lambda name, value: {"question": {"title": name}, "answers": [{"text": value}]},
        lambda name, value: {"field": {"ref": name}, "type": "choice", "choice": {"label": value}},
    ],
)
def test_answers_in_a_list_are_columns(read, answer, paged):
    items = [{"fields": [answer("stars", n), answer("why", s)]} for n, s in enumerate(SAID)]
    value = [{"items": items[:2]}, {"items": items[2:]}] if paged else {"items": items}
    for column in ("why", None):
        found = read("a.json", json.dumps(value), text_column=column, group_by="stars")
        assert [(d.group, d.text) for d in found] == list(zip("012", SAID, strict=True))


def test_a_list_s_own_fields_can_still_be_named(read):
    items = [{"answers": [{"question": "why", "answer": text}]} for text in SAID]
    found = read("a.json", json.dumps(items), text_column="answer", group_by="question")
    assert [(d.group, d.text) for d in found] == [("why", text) for text in SAID]


@pytest.mark.parametrize("column", [None, "comment"])
def test_columns_of_one_name_are_all_read(read, column):
    table = f"Key,Comment,Comment\nA,{SAID[0]},{SAID[1]}\nB,,{SAID[2]}\n"
    frame = needs.module("pandas").DataFrame([SAID[:2], [SAID[2], None]], columns=["Comment"] * 2)
    expected = ["\n\n".join(SAID[:2]), SAID[2]]
    assert texts(read("a.csv", table, text_column=column)) == expected
    assert texts(as_documents(frame, text_column=column)) == expected


@pytest.mark.parametrize("keep", [False, True])
def test_a_record_counts_once_under_its_own_id(read, caplog, keep):
    table = "{},text\n1,Fine.\n2,Fine.\n1,Fine.\n"
    found = read("a.csv", table.format("Review ID"), keep_records=keep)
    assert [d.row for d in found if d.text] == [1, 2] and len(found) == 2 + keep
    assert "1 of 3 records repeat an id" in caplog.text
    assert len(texts(read("a.csv", table.format("product_id")))) == 3
    assert len(texts(read("a.csv", "id,text\n1,Fine.\n1,Poor.\n1,Fine.\n"))) == 3


@pytest.mark.parametrize(("name", "count"), [("gp-7f3a-001", 1), ("1", 2)])
def test_only_long_ids_are_matched_across_files(tmp_path, name, count):
    for page in "ab":
        (tmp_path / f"{page}.csv").write_text(f"id,text\n{name},Fine.\n")
    assert len(list(read_documents([tmp_path]))) == count


@pytest.mark.parametrize("form", ["{0}\t{1}\n", "{1}\t{0}\n", "{0}|{1}|{0}\n"])
def test_stray_quotes_swallow_no_rows(read, form):
    cells = ['"Bright is not the word', "The cable is short", 'I have room for the 24"']
    table = form.format("n", "text") + "".join(form.format(*row) for row in enumerate(cells))
    assert texts(read("a.tsv", table)) == cells


def test_a_nearly_empty_column_is_not_taken_for_its_name(read):
    rows = [f"{text},{'Thanks for asking me.' * (at == 0)}" for at, text in enumerate(SAID)]
    with pytest.raises(InputError, match="--text-column"):
        read("a.csv", "\n".join(["What do you think?,Comments", *rows]))


@pytest.mark.parametrize(
    "stamp",
    [
        "13/04/2026, 08:01 - ",
        "4/13/26, 8:01\u202fAM - ",
        "[13.04.26, 08:01:02] ",
        "[08:01, 13/04/2026] ",
    ],
)
def test_a_chat_keeps_only_what_people_wrote(read, stamp):
    lines = ["Ann added Bo", f"Ann: {SAID[0]}\n{SAID[1]}", "Bo: <Medien ausgeschlossen>"]
    lines += ["Bo: \u200eimage omitted", f"+44 7700 900123: {SAID[2]} <This message was edited>"]
    chat = "".join(f"{stamp}{line}\n" for line in [*lines, "Ann: You deleted this message"])
    expected = [("Ann", "\n".join(SAID[:2])), ("+44 7700 900123", SAID[2])]
    for found in (read("a.txt", chat), as_documents(chat)):
        assert [(each.speaker_at(0), each.text) for each in found] == expected


@pytest.mark.parametrize(
    ("cell", "said"),
    [
        ("Verified Purchase\nIt leaks. Show more", "It leaks."),
        ("It leaksREAD MORE", "It leaks"),
        ("It leaks. 12 people found this helpful", "It leaks."),
        ("2026-04-13 09:15;ann;It leaks; badly.", "It leaks; badly."),
        ("<@U01AAA111> Ask <@U02BBB222> in <#C04DDD444|help> :+1:", "Ask someone in help"),
        ("The <https://example.com|guide> is old <:sad:123>", "The guide is old"),
        *[
            (cell, cell)
            for cell in ("I wanted to read more", "Not verified: I gave up.", "It is 10:30:15 now.")
        ],
        ("From: a@example.com\nSubject: Lid\n\nThe lid says: hot", "The lid says: hot"),
        ("It says:\nFrom: a@example.com\nImportance: High\nSubject: Lid\n\nThanks.", "It says:"),
    ],
)
def test_a_platform_s_marks_go_and_the_writer_s_words_stay(sentences, cell, said):
    assert sentences("a.json", json.dumps([{"text": cell}])) == [said]


def test_a_cell_of_megabytes_without_a_stop_is_refused_by_its_row(sentences):
    with pytest.raises(InputError, match=r"a\.csv, row 2: .* limit of 1,000,000"):
        sentences("a.csv", "id,text\n1,Fine.\n2," + "on and " * 150_000)


def test_each_named_question_is_summarized_and_coded(tmp_path, capsys):
    (path := tmp_path / "a.csv").write_text(f"good,bad\n{SAID[2]},{SAID[0]}\n")
    flags = ["--text-column", "good", "--text-column", "bad", "--mode", "extractive"]
    flags += ["--format", "jsonl", "--coded", str(tmp_path / "coded.csv")]
    assert main(["summarize", str(path), *flags]) == 0
    lines = map(json.loads, capsys.readouterr().out.splitlines())
    expected = [("good", SAID[2]), ("bad", SAID[0])]
    assert [(line["question"], line["summary"]) for line in lines] == expected
    rows = csv.DictReader((tmp_path / "coded.csv").read_text("utf-8-sig").splitlines())
    assert [(row["coded_question"], row["theme_text"]) for row in rows] == expected


def test_blank_lines_in_a_cue(sentences):
    cues = f"1\n00:00:01,000 --> 00:00:02,000\n\n{SAID[0]}\n\n{SAID[1]}\n\n"
    assert sentences("a.srt", f"{cues}2\n00:00:02,000 --> 00:00:03,000\n{SAID[2]}\n") == SAID


@pytest.mark.parametrize(
    ("name", "form"),
    [("a.vtt", "00:0{0}.000 --> 00:0{0}.900\n{1}: {2}\n\n"), ("a.txt", "{1}: {2}\n")],
)
def test_speakers_name_themselves_freely(sentences, name, form):
    turns = zip(["front desk", "iPad (2)", "李 | nights"] * 2, SAID * 2, strict=True)
    assert sentences(name, "".join(form.format(n, *t) for n, t in enumerate(turns))) == SAID * 2


@pytest.mark.parametrize("encoding", [None, "UTF8"])
@pytest.mark.parametrize(
    ("flaw", "shown"), [(b"\x92", "’"), (b"\xc3", "\ufffd"), (b"\xe2\x80", "\ufffd")]
)
def test_a_bad_byte_spoils_nothing_else(read, caplog, encoding, flaw, shown):
    data = "Crème brûlée.\nIt".encode() + flaw + b"s cold."
    assert texts(read("a.txt", data, encoding=encoding)) == [f"Crème brûlée.\nIt{shown}s cold."]
    assert "at byte 19, on line 2" in caplog.text


def test_partition_folders_are_columns(tmp_path):
    shops = ["St. Mary/East", None, "north"]
    frame = needs.module("pandas").DataFrame({"year": 2026, "shop": shops, "text": SAID})
    frame.to_parquet(tmp_path / "all", partition_cols=["year", "shop"])
    (tmp_path / "all" / "_SUCCESS").touch()
    found = list(read_documents([tmp_path / "all"], group_by="shop", keep_records=True))
    assert {d.text: d.group for d in found} == dict(
        zip(SAID, [shops[0], "(blank)", "north"], strict=True)
    )
    assert {d.record.cell("year") for d in found} == {"2026"}


def test_other_libraries_frames():
    frame = needs.module("pandas").DataFrame({"n": [1, 2, 3], "text": SAID})
    assert texts(as_documents(needs.module("pyarrow").table(frame))) == SAID
    assert texts(as_documents(needs.module("dask.dataframe").from_pandas(frame, 2))) == SAID


def test_a_group_with_no_words_stops_no_other(summarizers):
    data = {"shop": ["a", "b", "c"], "text": [SAID[0], "👍", SAID[1]]}
    found = list(summarizers["extractive"].summarize_groups(data, group_by="shop"))
    assert [(each.group, each.text) for each in found] == [
        ("a", SAID[0]),
        ("b", ""),
        ("c", SAID[1]),
    ]
    assert found[1].notes and found[1].coded_frame()["theme_ids"].tolist() == [""]


def rewritten(document, pattern, new):
    document.save(saved := io.BytesIO())
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(stream := io.BytesIO(), "w") as changed:
        for name in old.namelist():
            changed.writestr(name, re.sub(pattern, new, old.read(name)))
    assert new[:6] in stream.getvalue()
    return stream.getvalue()


STRICT = (
    rb"http://schemas.openxmlformats.org/(officeDocument|\w+ml)/2006/",
    rb"http://purl.oclc.org/ooxml/\1/",
)


@pytest.mark.parametrize(
    "change",
    [STRICT, (rb"<fill>.*?</fill>", b"<fill/>"), (rb'<color theme="1" ?/>', b'<color rgb="red"/>')],
)
def test_workbooks_that_only_excel_opens(read, change):
    book = needs.module("openpyxl").Workbook()
    rows = [("day", "text"), (datetime(2026, 3, 9), SAID[0])]
    for row in rows:
        book.active.append(row)
    (document,) = read("a.xlsx", rewritten(book, *change), keep_records=True)
    assert document.record.cells == rows[1]


def test_a_strict_word_file_and_one_of_too_many_parts(read, monkeypatch):
    document = needs.module("docx").Document()
    document.add_paragraph(SAID[0])
    data = rewritten(document, *STRICT)
    assert texts(read("a.docx", data)) == SAID[:1]
    monkeypatch.setattr(limits, "MAX_WORD_PARTS", 1)
    with pytest.raises(InputError, match="limit of 1 paragraphs"):
        read("a.docx", data)
