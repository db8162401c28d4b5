import io
import shutil
import textwrap

import needs
import pytest

from centrosum.errors import InputError
from centrosum.readers import limits, read_documents
from centrosum.system.files import shipped
from centrosum.text.splitting import split_sentences

FIRST = "The café by the harbour reopened in May after a long refit."
SECOND = "Its owners say that trade has doubled since the ferry’s timetable changed."
THIRD = "A terrace with forty seats will follow next spring."
PROSE = [FIRST, SECOND, THIRD]
SOURCE = "Harbour Office. Annual report on trade and traffic. 2020."

MARKDOWN = f"""---
title: Not this. Nor this.
---
Harbour news
============
[Home](/) | [Archive](/archive)

![A photograph of the café.](cafe.png)

## Trade
The **café** by the [harbour](https://example.org) reopened in May after a
long `refit`.[^1] {SECOND}

```python
print("This is code. It is not prose.")
```

    Indented code is not prose either.

| Year | Note |
|---|---|
| 2020 | Trade was poor that year. |

<!-- A comment is hidden. -->
**What comes next**
- {THIRD}

## References
1. {SOURCE}

[^1]: A footnote is left out.
"""

PAGE = f"""<!doctype html><html><head><meta charset="windows-1252"><title>Harbour news.</title>
<style>p {{ color: black }}</style></head><body>
<header><p>The best paper on the coast since the beginning.</p></header>
<nav><a href="/">Go to the front page.</a></nav>
<div class="cookie-banner"><p>We use cookies to improve your visit.</p></div>
<article><h1>The harbour is busy again.</h1>
<p>The <b>café</b> by the <a href="/h">harbour</a> reopened in May
after a long refit.<sup><a href="#1">[1]</a></sup> {SECOND}</p>
<script>document.write("Scripts are not prose.")</script>
<pre>Code is not prose. Never.</pre><p hidden>Hidden text is not prose.</p>
<table><tr><th>Year</th><td>Trade was poor that year.</td></tr></table>
<ul><li>{THIRD}</li></ul><h2>References</h2><ol><li>{SOURCE}</li></ol></article>
<aside><p>Read our other stories about the coast.</p></aside>
<footer><p>All rights are reserved.</p></footer></body></html>"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252", "mac_roman"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("name", "text"),
    [("a.txt", "\n".join(PROSE)), ("a.md", MARKDOWN), ("README", MARKDOWN)],
    ids=["text", "markdown", "no suffix"],
)
def test_text_however_it_was_saved(sentences, name, text, encoding, ending):
    assert sentences(name, text.replace("\n", ending).encode(encoding)) == PROSE


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["a.html", "saved.txt"])
def test_a_page_gives_its_main_content(sentences, name, encoding):
    needs.module("trafilatura")
    assert sentences(name, PAGE.encode(encoding)) == PROSE


def test_markdown_typed_with_no_break_spaces(sentences):
    assert sentences("a.md", f"#\xa0Harbour news\n\n-\xa0{THIRD}") == [THIRD]


def test_links_do_not_break_a_wrapped_paragraph(sentences):
    text = "See the [notes](https://example.org/a/long/address/that/fills/the/line)\nJune gave us."
    assert sentences("a.md", text) == ["See the notes June gave us."]


def test_a_page_of_reviews_loses_none(sentences):
    needs.module("trafilatura")
    reviews = [f"Review number {n} says that the kettle is quick." for n in range(30)] + ["Bad."]
    cards = "".join(f'<div class="comment"><p>{review}</p></div>' for review in reviews)
    assert sentences("a.html", f"<html><body><h1>Kettle</h1>{cards}</body></html>") == reviews


def test_files_joined_from_two_encodings(sentences):
    data = f"{FIRST}\n".encode() + f"{SECOND}\n".encode("cp1252") + THIRD.encode("utf-8-sig")
    assert sentences("a.txt", data) == PROSE


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1251", "Номер был чистый и тихий, но завтрак оказался слишком дорогим для нас."),
        ("shift_jis", "部屋はとても広くて、朝食もおいしかったです。また泊まりたいと思います。"),
        ("gb18030", "这家酒店的房间非常干净，而且离地铁站很近，我们每天出门都很方便。"),
    ],
)
def test_other_code_pages_are_guessed_aloud(read, caplog, encoding, text):
    text = f"{text}\n" * 3
    assert read("a.txt", text.encode(encoding))[0].text == text
    assert "guess" in caplog.text


def test_many_accents_in_cp1252_are_called_a_guess(read, caplog):
    text = "Le café était très cher. " * 5
    assert read("a.txt", text.encode("cp1252"))[0].text == text
    assert "cp1252, which is a guess" in caplog.text


def test_word_documents(sentences):
    document = needs.module("docx").Document()
    document.sections[0].header.paragraphs[0].text = "This is a page header."
    document.add_heading("The harbour is busy again.", 1)
    paragraph = document.add_paragraph(FIRST[:20])
    paragraph.add_run(f"{FIRST[20:]} {SECOND}").italic = True
    document.add_table(1, 1).cell(0, 0).text = "Trade was poor that year."
    document.add_paragraph("The terrace as drawn.", "Caption")
    document.add_paragraph().add_run("total = seats * 2;").font.name = "Courier New"
    document.add_paragraph().add_run("What comes next").bold = True
    document.add_paragraph(THIRD, "List Bullet")
    document.add_heading("References", 1)
    document.add_paragraph(SOURCE)
    document.save(stream := io.BytesIO())
    assert sentences("a.docx", stream.getvalue()) == PROSE
    with pytest.raises(InputError, match=r"a\.docx: damaged DOCX"):
        sentences("a.docx", stream.getvalue()[:2000])


def as_docx(build):
    build(document := needs.module("docx").Document())
    document.save(stream := io.BytesIO())
    return stream.getvalue()


def test_a_word_table_that_holds_the_text(sentences):
    def build(document):
        document.add_paragraph("We asked everyone.")
        rows = [("Flat", "What did you make of it?"), *(("Top floor", each) for each in PROSE)]
        table = document.add_table(0, 2)
        for row in [*rows, ("Cellar", "Too cold")]:
            for cell, text in zip(table.add_row().cells, row, strict=True):
                cell.text = text

    assert sentences("a.docx", as_docx(build)) == ["We asked everyone.", *PROSE, "Too cold"]


@pytest.mark.parametrize("mark", ["hidden", "strike", "double_strike"])
def test_word_runs_that_a_reader_does_not_see(sentences, mark):
    def build(document):
        setattr(document.styles.add_style("Gone", 2).font, mark, True)
        document.styles.add_style("Also Gone", 2).base_style = document.styles["Gone"]
        paragraph = document.add_paragraph("It is ", document.styles.add_style("Barcode Source", 1))
        setattr(paragraph.add_run("not ").font, mark, True)
        paragraph.add_run("never ", "Also Gone")
        setattr(paragraph.add_run("safe.", "Gone").font, mark, False)
        document.add_paragraph("This is code.", document.styles.add_style("Source Code", 1))

    assert sentences("a.docx", as_docx(build)) == ["It is safe."]


def as_pdf(*pages, password=None, columns=1, matrix="1 0 0 1"):
    """Each page is a list of (font, size, text), set row by row."""
    pypdf = needs.module("pypdf")
    needs.module("pdfminer")
    name, dictionary = pypdf.generic.NameObject, pypdf.generic.DictionaryObject
    writer = pypdf.PdfWriter()
    for lines in pages:
        page, fonts, content = writer.add_blank_page(600, 800), dictionary(), b""
        for number, (font, size, text) in enumerate(lines):
            entries = {"Subtype": "Type1", "BaseFont": font, "Encoding": "WinAnsiEncoding"}
            fonts[name(f"/{font}")] = dictionary(
                {name(f"/{key}"): name(f"/{value}") for key, value in entries.items()}
            )
            x, y = 50 + 180 * (number % columns), 750 - 14 * (number // columns)
            place = f"q {matrix} 0 0 cm BT /{font} {size} Tf {x} {y} Td ({text}) Tj ET Q\n"
            content += place.encode("cp1252")
        page[name("/Resources")] = dictionary({name("/Font"): fonts})
        stream = pypdf.generic.ContentStream(None, writer)
        stream.set_data(content)
        page.replace_contents(stream)
    if password:
        writer.encrypt(password)
    writer.write(saved := io.BytesIO())
    return saved.getvalue()


def test_pdf_pages_are_joined_without_their_furniture(sentences, read):
    def page(number, *lines):
        body = [line if isinstance(line, tuple) else ("Helvetica", 11, line) for line in lines]
        return [
            ("Helvetica", 11, "Harbour news, for members only."),
            *body,
            ("Helvetica", 11, number),
        ]

    data = as_pdf(
        page(
            "1",
            ("Helvetica", 18, "The harbour is busy again."),
            "The café by the harbour reopened in May after a long re-",
            "fit. Its owners say that trade has doubled since the",
        ),
        page(
            "2",
            "ferry’s timetable changed.",
            ("Courier", 11, "This is code."),
            ("Helvetica-Bold", 11, "What comes next"),
            THIRD,
            "References",
            SOURCE,
        ),
    )
    assert sentences("a.pdf", data) == PROSE
    [document] = read("a.pdf", data)
    assert [document.page_at(each.start) for each in split_sentences(document)] == [1, 1, 2]
    assert document.page_at(document.text.index("ferry")) == 2
    assert document.page_at(document.text.index("ferry") - 2) == 1


def test_blank_pdf_pages_are_counted(read):
    [document] = read(
        "a.pdf", as_pdf([], [("Helvetica", 11, FIRST)], [], [("Helvetica", 11, THIRD)])
    )
    assert [document.page_at(each.start) for each in split_sentences(document)] == [2, 4]


@pytest.mark.parametrize("matrix", ["1 0 0 1", "0 1 -1 0", "0 -1 1 0"])
@pytest.mark.parametrize("columns", [1, 2, 3])
def test_pdf_columns_drawn_row_by_row(sentences, columns, matrix):
    lines = textwrap.wrap(" ".join(PROSE), 36)
    assert len(lines) == 6
    rows = 6 // columns
    drawn = [("Helvetica", 9, line) for row in range(rows) for line in lines[row::rows]]
    assert sentences("a.pdf", as_pdf(drawn, columns=columns, matrix=matrix)) == PROSE


def test_a_pdf_that_unpacks_too_far(read, monkeypatch):
    writer = needs.module("pypdf").PdfWriter(io.BytesIO(as_pdf([("Helvetica", 11, "a " * 9999)])))
    writer.pages[0].compress_content_streams()
    writer.encrypt("", "owner", algorithm="AES-256")
    writer.write(stream := io.BytesIO())
    monkeypatch.setattr(limits, "MAX_MARKUP_BYTES", 10_000)
    with pytest.raises(InputError, match="decompresses to more than the limit"):
        read("a.pdf", stream.getvalue())


@pytest.mark.parametrize("style", ["columns: 2", "columns: 3; text-align: justify"])
def test_a_pdf_printed_by_a_browser(sentences, style):
    needs.module("pdfminer")
    playwright = needs.module("playwright.sync_api")
    program = shutil.which("chromium") or needs.unavailable("chromium is not on the PATH")
    reviews = [document.text for document in read_documents([shipped("examples", "reviews.csv")])]
    paragraphs = [review for review in reviews if review.endswith(".") and "-" not in review]
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=program).new_page()
        body = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
        page.set_content(f'<title>News</title><h1>Busy again</h1><div style="{style}">{body}</div>')
        data = page.pdf(display_header_footer=True, margin={"top": "2cm", "bottom": "2cm"})
    assert sentences("a.pdf", data) == sentences("a.txt", "\n\n".join(paragraphs))


def test_pdfs_that_cannot_be_read_say_why(read):
    lines = [("Helvetica", 11, THIRD)]
    for data, cause in [
        (as_pdf([]), "has no text layer"),
        (as_pdf(lines, password="secret"), "protected by a password"),
        (as_pdf(lines)[:200], "damaged PDF"),
        (b"Only text.", "damaged PDF"),
    ]:
        with pytest.raises(InputError, match=rf"a\.pdf: {cause}"):
            read("a.pdf", data)
