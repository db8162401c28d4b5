import csv
import gzip
import io
import json

import needs
import pytest
from hypothesis import given
from hypothesis import strategies as st

from centrosum.errors import InputError
from centrosum.readers import delimited
from centrosum.readers.request import Request

HEADER = ["product", "stars", "review"]
ROWS = [
    ["kettle", 5, "Boils fast, and it’s quiet; worth £30."],
    ["kettle", 2, ""],
    ["lamp", 1, 'The "soft" switch sticks.\nIt hums too.'],
    ["lamp", 4, "Lovely in our café"],
]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
EXPECTED = [(row[0], number, row[2]) for number, row in enumerate(ROWS, 1) if row[2]]


def as_csv(rows, delimiter=",", **options):
    stream = io.StringIO()
    csv.writer(stream, delimiter=delimiter, lineterminator="\n", **options).writerows(rows)
    return stream.getvalue()


def as_xlsx(**sheets):
    workbook = needs.module("openpyxl").Workbook()
    for title, rows in sheets.items():
        sheet = workbook.create_sheet(title)
        for row in rows:
            sheet.append(row)
    workbook.save(stream := io.BytesIO())
    return stream.getvalue()


def cells(documents):
    return [(document.group, document.row, document.text) for document in documents]


LAYOUTS = {
    "clean": [HEADER, *ROWS],
    "title": [["Reviews"], ["Exported, with notes", "2024-05-01"], [], HEADER, *ROWS],
    "padded title": [["Reviews", "", ""], ["", "", ""], HEADER, *ROWS],
    "empty rows": [HEADER, ROWS[0], [], ["", "", ""], *ROWS[1:], []],
    "other case": [[" Product", "STARS", "Review "], *ROWS],
    "other names": [["product", "stars", "What did you think of it?"], *ROWS],
    "index column": [["", *HEADER], *([n, *row] for n, row in enumerate(ROWS))],
    "repeated header": [HEADER, *ROWS[:2], HEADER, *ROWS[2:]],
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
def test_separators_and_layouts(read, layout, delimiter, name):
    assert cells(read(name, as_csv(LAYOUTS[layout], delimiter), group_by="product")) == EXPECTED


@pytest.mark.parametrize("layout", LAYOUTS)
def test_workbook_layouts(read, layout):
    assert cells(read("a.xlsx", as_xlsx(data=LAYOUTS[layout]), group_by="product")) == EXPECTED


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("ending", ["\r\n", "\r"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", as_csv([HEADER, *ROWS], quoting=csv.QUOTE_ALL)),
        ("a.tsv", as_csv([HEADER, *ROWS], "\t")),
        ("a.json", json.dumps(RECORDS, ensure_ascii=False, indent=1)),
        ("a.jsonl", "\n\n".join(json.dumps(record, ensure_ascii=False) for record in RECORDS)),
    ],
    ids=["csv", "tsv", "json", "jsonl"],
)
def test_encodings_and_line_endings(read, name, text, encoding, ending):
    data = text.replace("\n", ending).encode(encoding)
    assert cells(read(name, data, group_by="PRODUCT")) == EXPECTED
    assert cells(read(f"{name}.gz", gzip.compress(data), group_by="product")) == EXPECTED


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "review\nGood, but loud\nCheap, light, small\n",
            ["Good, but loud", "Cheap, light, small"],
        ),
        ("Good, but loud.\nCheap, but weak.\n", ["Good, but loud.", "Cheap, but weak."]),
        ("Reviews\n\nreview\nIt is loud.\n", ["It is loud."]),
        (
            "fan,5,It is very quiet.\nfan,1,It is far too weak.\n",
            ["It is very quiet.", "It is far too weak."],
        ),
        ("id,review\n1,Good, but loud\n2,Fine\n", ["Good, but loud", "Fine"]),
        ('id, review\n1, "Good, but loud"\n', ["Good, but loud"]),
        ('id,review\n1,"A "real" bargain, this"\n2,Fine\n', ['A "real" bargain, this', "Fine"]),
        ('id,review\n1,"A \\"real\\" bargain"\n', ['A "real" bargain']),
        ('id,review\n1,"The 12" one is good"\n2,Fine\n', ['The 12" one is good', "Fine"]),
        ('id\treview\n1\t"Best ever\n2\tFine\n', ['"Best ever', "Fine"]),
        (f"review,reply\nIt is fine.,{'Thank you. ' * 20}\n", ["It is fine."]),
        ("sep=;\nid;review\n1;Good, but loud\n", ["Good, but loud"]),
        ("id,review\n1,NaN\n2,N/A\n3,null\n4\n5,Fine\n", ["Fine"]),
        (
            "id,title,review\n1,Not bad at all,It is a fine little fan\n",
            ["It is a fine little fan"],
        ),
        ("id,url,notes\n1,https://example.org/a/b/c/d/e,It is a fine fan\n", ["It is a fine fan"]),
    ],
)
def test_tables_written_by_hand(read, text, expected):
    assert [document.text for document in read("a.csv", text)] == expected


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("pros,cons\nIt is very light,It is too loud\n", {}, "--text-column.*'pros', 'cons'"),
        ("item,review\nA long name for a small blue fan,Nice\n", {}, "--text-column"),
        ("id,stars\n1,5\n", {}, "--text-column.*'id', 'stars'"),
        ("id,review\n1,Fine\n", {"text_column": "body"}, "named 'body'.*'id', 'review'"),
        ("id,review\n1,Fine\n", {"group_by": "shop"}, "named 'shop'"),
        ("id,review\n1,Fine\n", {"text_column": "id"}, "'id' holds no words"),
        ("n,n,text\n1,2,Poor\n", {"group_by": "n"}, "2 columns"),
        ('id,review\n1,"Never closed\n2,Fine\n3,"Poor"\n', {}, "quote opened on line 2"),
        ("review,stars\nGood, but loud,4\nFine,5\nPoor,1\n", {}, "row 1 has 3 cells"),
    ],
)
def test_doubt_is_refused_by_name(read, text, options, message):
    with pytest.raises(InputError, match=rf"a\.csv: .*{message}"):
        read("a.csv", text, **options)


@pytest.mark.parametrize(
    "value",
    [
        {"count": 4, "data": {"reviews": RECORDS}},
        {name: [record[name] for record in RECORDS] for name in HEADER},
        {name: {str(n): record[name] for n, record in enumerate(RECORDS)} for name in HEADER},
        {"columns": HEADER, "index": [0, 1, 2, 3], "data": ROWS},
        {f"id{n}": record for n, record in enumerate(RECORDS)},
        [{"product": row[0], "review": {"text": row[2] or None}} for row in ROWS],
        [*RECORDS[:2], *({name.title(): v for name, v in r.items()} for r in RECORDS[2:])],
        [
            {"product": "kettle", "reviews": [{"text": row[2]} for row in ROWS[:2]]},
            {"product": "lamp", "reviews": [{"text": row[2]} for row in ROWS[2:]]},
        ],
        [HEADER, *ROWS],
    ],
)
def test_json_layouts(read, value):
    assert cells(read("a.json", json.dumps(value), group_by="product")) == EXPECTED


def test_json_strings_and_broken_surrogates(read):
    documents = read("a.json", '["Fine.", null, "Cut \\ud83d"]')
    assert cells(documents) == [(None, 1, "Fine."), (None, 3, "Cut \ufffd")]


def test_bad_json_names_its_line(read):
    with pytest.raises(InputError, match=r"a\.jsonl: not valid JSON at line 2"):
        read("a.jsonl", '{"text": "Fine."}\n{"text": oops}\n')


def test_groups_are_named_alike_in_every_format(read):
    rows = [["stars", "review"], [5.0, "Fine."], [None, "Poor."]]
    assert [d.group for d in read("a.xlsx", as_xlsx(a=rows), group_by="stars")] == ["5", "(blank)"]


def test_every_sheet_of_reviews_is_read_and_the_others_named(read, caplog):
    table = [HEADER, *ROWS]
    documents = read("a.xlsx", as_xlsx(About=[["This is our export."]], May=table, June=table))
    assert [d.source.rpartition(" ")[2] for d in documents] == ["[May]"] * 3 + ["[June]"] * 3
    assert "About" in caplog.text


@given(
    st.lists(st.text('ab ,;\t|"\n', max_size=12).map(lambda text: f"x{text}"), min_size=1),
    st.sampled_from(",;\t|"),
)
def test_whatever_a_csv_writer_wrote_comes_back(texts, delimiter):
    text = as_csv([["id", "review"], *enumerate(texts)], delimiter)
    assert [document.text for document in delimited.read(text, Request("a.csv"))] == texts
