import gzip
import io
import os
import random
import sys
import zipfile
from pathlib import Path

import needs
import pytest

from centrosum.cli.main import main
from centrosum.errors import InputError
from centrosum.readers import as_documents, limits, read_documents
from centrosum.study.given_codebook import GivenCodebook


def zipped(**entries):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return stream.getvalue()


def test_a_folder_skips_what_it_cannot_read(tmp_path):
    (tmp_path / "inner").mkdir()
    (tmp_path / "inner" / "b.txt").write_text("Second.")
    (tmp_path / "a.md").write_text("First.")
    (tmp_path / ".hidden").write_text("Never.")
    (tmp_path / "half.jsonl").write_text('{"text": "Never."}\n' * 2000 + "{")
    (tmp_path / "photo.png").write_bytes(random.Random(0).randbytes(500))
    (tmp_path / "loop").symlink_to(tmp_path)
    (tmp_path / "nowhere.txt").symlink_to(tmp_path / "gone")
    os.mkfifo(tmp_path / "pipe")
    errors = []
    inputs = [tmp_path, tmp_path / "a.md"]
    documents = list(read_documents(inputs, per_file=True, on_unreadable=errors.append))
    assert [(Path(d.group).name, d.text) for d in documents] == [
        ("a.md", "First."),
        ("b.txt", "Second."),
    ]
    named = [Path(str(error).partition(":")[0]).name for error in errors]
    assert named == ["half.jsonl", "nowhere.txt", "photo.png", "pipe"]
    with pytest.raises(InputError, match=r"half\.jsonl"):
        list(read_documents([tmp_path]))


def test_a_file_without_text_is_named_among_others(tmp_path, caplog):
    (tmp_path / "a.csv").write_text("id,text\n1,Fine.\n")
    (tmp_path / "b.csv").write_text("id,text\n1,\n")
    assert len(list(read_documents([tmp_path]))) == 1
    assert caplog.messages == [f"{tmp_path / 'b.csv'}: holds no text"]


@pytest.mark.parametrize(
    "data",
    [
        b"It is fine, I think.",
        b'id,review\n1,"It is fine, I think."\n',
        b'{"id": 1, "text": "It is fine, I think."}\n',
        gzip.compress(b"# Verdict\nIt is fine, I think.", mtime=0),
    ],
)
def test_standard_input_is_recognised_by_its_content(monkeypatch, data):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    (document,) = read_documents(["-"])
    start, end = document.prose[0] if document.prose else (0, None)
    assert document.text[start:end] == "It is fine, I think."


@pytest.mark.parametrize(
    "text",
    [
        "Well, response, time and price are good.\nSadly, the lid, being thin, broke.\n",
        "[1] The first note.\n",
        "feedback, as ever, was slow\nthe lid, sadly, broke\n",
    ],
)
def test_prose_is_not_mistaken_for_a_table(read, text):
    assert [document.text for document in read("a.txt", text)] == [text]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.txt", bytes(range(256)) * 4, "binary data"),
        ("a.txt", "Cut short".encode("utf-16")[:-1], "damaged UTF-16"),
        ("a.txt.gz", gzip.compress(b"Some text. " * 99, mtime=0)[:-12], "damaged gzip"),
        ("a.xls", b"\xd0\xcf\x11\xe0" + bytes(99), "save it as DOCX or XLSX"),
        ("a.zip", zipped(a="Text."), "unpack"),
        ("a.xlsx", zipped(a="Text."), "damaged XLSX"),
        ("a.json", b"[" * 100_000, "deeper than the limit"),
        ("a.json", b'{"a":' * 150 + b"1" + b"}" * 150, "deeper than the limit"),
        ("a.md", b"> " * 500 + b"Deep.", "deeper than the limit"),
        ("a.txt", b"QUJD" * 50_000, "limit of 100,000 characters"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_file_and_the_cause(read, name, data, cause):
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        read(name, data)


def test_a_page_nested_too_deep(read):
    needs.module("trafilatura")
    with pytest.raises(InputError, match="deeper than the limit"):
        read("a.html", "<div>" * 5000 + "Deep.")


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "a.txt").open("wb") as sparse:
        sparse.truncate(limits.MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="limit of 1 GiB"):
        list(read_documents([tmp_path / "a.txt"]))


def test_bombs_are_refused(read, monkeypatch):
    with pytest.raises(InputError, match="decompresses to more than the limit of 8 MiB"):
        read("a.txt.gz", gzip.compress(b"a " * 2**19) * 20)
    with pytest.raises(InputError, match="limit of 1,048,576 lines"):
        read("a.csv.gz", gzip.compress(b"ab\n" * 2**21))
    monkeypatch.setattr(limits, "MAX_DECOMPRESSED_BYTES", 2**20)
    with pytest.raises(InputError, match="decompresses to more than the limit of 1 MiB"):
        read("a.docx", zipped(**{"word/document.xml": " " * 2**21}))


def test_a_missing_extra_is_named(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "pdfminer", None)
    with pytest.raises(InputError, match=r"a\.pdf: reading PDF needs the 'documents' extra"):
        read("a.pdf", b"%PDF-1.4")


COLUMNS = {"shop": ["north", "south", "north"], "review": ["It is fine.", None, "It is poor."]}


@pytest.mark.parametrize(
    "build",
    [
        lambda: COLUMNS,
        lambda: [
            dict(zip(COLUMNS, row, strict=True)) for row in zip(*COLUMNS.values(), strict=True)
        ],
        lambda: needs.module("pandas").DataFrame(COLUMNS),
        lambda: needs.module("pandas").DataFrame(COLUMNS).convert_dtypes().set_index("shop"),
        lambda: needs.module("pandas").DataFrame(COLUMNS).set_index("shop", drop=False),
        lambda: needs.module("datasets").Dataset.from_dict(COLUMNS),
    ],
    ids=["columns", "records", "frame", "indexed frame", "index kept as a column", "dataset"],
)
def test_python_tables(build):
    documents = list(as_documents(build(), group_by="shop"))
    assert {document.group for document in documents} == {"north"}
    assert [(d.row, d.text) for d in documents] == [(1, "It is fine."), (3, "It is poor.")]


def test_python_sequences(tmp_path):
    texts = COLUMNS["review"]
    for data in (texts, iter(texts), needs.module("pandas").Series(texts)):
        assert [document.row for document in as_documents(data)] == [1, 3]
    (path := tmp_path / "a.txt").write_text("From a file.")
    assert [d.text for d in as_documents([path, str(path)])] == ["From a file.", str(path)]


@pytest.mark.parametrize("data", [None, 7, b"bytes", [["nested"]], [3]])
def test_other_values_are_refused(data):
    with pytest.raises(InputError, match="cannot summarize a value of type"):
        list(as_documents(data))


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("1,It leaks.\n1,It leaks.\n", "two themes have the id 1"),
        ("1,It leaks.\n1,It drips.\n2,It hums.\n3,It sticks.\n4,It broke.\n", "have the id 1"),
        ("1,It leaks.\n2,\n", "row 2 has no text"),
    ],
)
def test_a_fault_in_a_codebook_is_told_in_one_line(tmp_path, capsys, rows, cause):
    (themes := tmp_path / "themes.csv").write_text(f"id,text\n{rows}")
    (reviews := tmp_path / "a.txt").write_text("The lid leaks.")
    assert main(["summarize", str(reviews), "--themes", str(themes)]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert "themes.csv" in line and cause in line


def test_a_codebook_s_subject_is_one_however_it_is_typed(tmp_path):
    names = ["café bar", "Cafe\u0301  bar", "ｃａｆé bar.", "C++", "C#"]
    rows = "".join(f"{number},It leaks.,{name}\n" for number, name in enumerate(names))
    (path := tmp_path / "themes.csv").write_text(f"id,text,subject\n{rows}", "utf-8")
    themes = GivenCodebook.of(path).for_group(None).themes
    assert [theme.subject for theme in themes] == [1, 1, 1, 2, 3]
