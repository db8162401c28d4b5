"""Each reader on a few invented lines in its corpus's format, inside a zip file."""

import zipfile

import pytest

from centrosum.corpora.open_text import READERS

GLOSS = '0001 29 v 01 nod | be sleepy; "The cat nodded off"; "a nodding head"; "Is he up?"'
CASES = {
    "comparative_sentences": (
        {"labeledSentences.txt": "****\n<cs-1>\nit is n't as loud .\n</cs-1>\n1_it 2_that (as)"},
        ["it isn't as loud."],
    ),
    "framenet_v17": (
        {f"lu/lu{n}.xml": "<text>Tom &amp; I paid $ 1 , 000 . </text>" for n in (1, 2)},
        ["Tom & I paid $1,000."],
    ),
    "masc_tagged": (
        {
            "categories.txt": "written/a b.txt blog\nwritten/c.txt spam",
            "written/a b.txt": "We_PRP 're_VBP here_RB ._. \n\n",
            "written/c.txt": "Buy_VB ._.",
        },
        ["We're here."],
    ),
    "movie_reviews": ({"neg/1.txt": "dull . \n", "pos/1.txt": "fun ! \n"}, ["dull.", "fun!"]),
    "sentence_polarity": (
        {"rt-polarity.neg": "a cliché . ".encode("cp1252"), "rt-polarity.pos": ""},
        ["a cliché."],
    ),
    "state_union": (
        {"README": "Notes.", "1950.txt": "We met. We talked."},
        ["We met.", "We talked."],
    ),
    "subjectivity": (
        {"plot.tok.gt9.5000": "he flees . ", "quote.tok.gt9.5000": "it drags . "},
        ["he flees.", "it drags."],
    ),
    "wordnet": (
        {"data.verb": GLOSS, "data.adj": '1 | old; "Roman walls"', "data.adv": "", "data.noun": ""},
        ["The cat nodded off.", "Is he up?"],
    ),
}


@pytest.mark.parametrize("name", READERS)
def test_reader(tmp_path, name):
    files, expected = CASES[name]
    with zipfile.ZipFile(tmp_path / "package.zip", "w") as archive:
        for path, content in files.items():
            archive.writestr(f"{name}/{path}", content)
    assert list(READERS[name](zipfile.Path(tmp_path / "package.zip", f"{name}/"))) == expected
