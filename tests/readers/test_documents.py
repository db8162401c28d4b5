import io
import shutil

import needs
import pytest

from centrosum.errors import InputError
from centrosum.files import shipped
from centrosum.readers import read_documents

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


def as_pdf(*pages, password=None):
    """Each page is a list of (font, size, text), set one below the other."""
    pypdf = needs.module("pypdf")
    name, dictionary = pypdf.generic.NameObject, pypdf.generic.DictionaryObject
    writer = pypdf.PdfWriter()
    for lines in pages:
        page, fonts, content = writer.add_blank_page(600, 800), dictionary(), b""
        for number, (font, size, text) in enumerate(lines):
            entries = {"Subtype": "Type1", "BaseFont": font, "Encoding": "WinAnsiEncoding"}
            fonts[name(f"/{font}")] = dictionary(
                {name(f"/{key}"): name(f"/{value}") for key, value in entries.items()}
            )
            place = f"BT /{font} {size} Tf 50 {750 - 14 * number} Td ({text}) Tj ET\n"
            content += place.encode("cp1252")
        page[name("/Resources")] = dictionary({name("/Font"): fonts})
        stream = pypdf.generic.ContentStream(None, writer)
        stream.set_data(content)
        page.replace_contents(stream)
    if password:
        writer.encrypt(password)
    writer.write(saved := io.BytesIO())
    return saved.getvalue()


def test_pdf_pages_are_joined_without_their_furniture(sentences):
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


def test_a_pdf_printed_by_a_browser(sentences):
    needs.module("pypdf")
    playwright = needs.module("playwright.sync_api")
    program = shutil.which("chromium") or needs.unavailable("chromium is not on the PATH")
    reviews = [document.text for document in read_documents([shipped("examples", "reviews.csv")])]
    paragraphs = [review for review in reviews if review.endswith(".") and "-" not in review]
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=program).new_page()
        body = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
        page.set_content(
            f'<title>News</title><h1>Busy again</h1><div style="columns: 2">{body}</div>'
        )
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
