"""The Tipster and DUC readers, on invented text in the published layouts."""

import shutil
import tarfile

import pytest

from centrosum.corpora import duc, load_benchmark, tipster
from centrosum.errors import InputError

PAPER = """<?xml version='1.0'?>
<!DOCTYPE MINIMAL-DOC SYSTEM "mini.dtd">
<MINIMAL-DOC><TITLE>Parsing Kettles</TITLE>
<ABSTRACT><P>We parse
kettles. It works.</P></ABSTRACT>
<BODY><DIV ID="1" DEPTH="1" R-NO="1"><HEADER> Introduction </HEADER>
<P>As <REF/> shows, a café has <EQN/> kettles &amp; cups <CREF/>.
<DIV ID="1.1" DEPTH="2"><HEADER>References to kettles</HEADER><P>They are common.</P></DIV>
So we go on.</P></DIV>
<DIV ID="2" DEPTH="1"><HEADER>5. Acknowledgements</HEADER><P>Thanks.</P>
<DIV ID="2.1"><HEADER>Funding</HEADER><P>A grant.</P></DIV></DIV>
<DIV ID="3" ID="3"><HEADER>Appendix</HEADER><P>If a < b, stop.</P></DIV>
<DIV ID="4"><HEADER>Bibliography</HEADER><P>A book. 1990.</P></DIV>
<DIV ID="5"><HEADER>Footnotes</HEADER><P>A note.</P></DIV></BODY></MINIMAL-DOC>"""
DOCS_2004 = "DUC2004_Summarization_Documents/duc2004_testdata"
DATA_2001 = "DUC2001_Summarization_Documents/data"


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="latin-1")


def article(text, lead=""):
    return f"<DOC>\n<DOCNO> X1 </DOCNO>\n<HL>Headline</HL>{lead}\n<TEXT>\n{text}\n</TEXT>\n</DOC>"


def test_tipster_keeps_the_body_and_drops_the_back_matter(tmp_path, caplog):
    files = {f"cmplg-xml/940400{number}.xml": PAPER for number in range(5)}
    write(tmp_path, files | {"cmplg-xml/9604012.xml": "<MINIMAL-DOC><TITLE>Cut o"})
    topics = tipster.read(tmp_path)
    assert [topic.split for topic in topics] == ["test"] * 4 + ["validation"]
    assert topics[0].id == "9404000" and topics[0].references == ("We parse kettles.\nIt works.",)
    assert topics[0].documents[0].split("\n\n") == [
        "As shows, a café has kettles & cups.",
        "They are common.",
        "So we go on.",
        "If a < b, stop.",
    ]
    assert "9604012.xml" in caplog.text


@pytest.fixture
def duc_2004(tmp_path):
    docs = f"{DOCS_2004}/tasks1and2/duc2004_tasks1and2_docs/docs"
    write(
        tmp_path,
        {
            f"{docs}/d30001t/APW19981016.0240": article("The dam\nopened. It held."),
            f"{docs}/d30001t/NYT19981017.0001": article("Water rose."),
            f"{docs}/d30002t/APW19981018.0002": article("A storm came."),
            f"{DOCS_2004}/tasks3and4/docs/d30003t/AFA1": article("Another task."),
            "eval/models/2/D30001.M.100.T.A": "A dam opened.\nIt held.\n",
            "eval/models/2/D30001.M.100.T.B": "Water rose.\n",
            "eval/models/2/D30002.M.100.T.A": "A storm.\n",
            "eval/models/4/D30001.M.100.T.C": "Another task.\n",
            "eval/models/1/D30001.P.10.T.A.APW19981016.0240": "A headline.\n",
        },
    )
    return tmp_path


@pytest.mark.parametrize("archived", [False, True])
def test_duc_2004(duc_2004, archived):
    if archived:
        (folder := duc_2004 / "duc2004_results/ROUGE").mkdir(parents=True)
        with tarfile.open(folder / "duc2004.task2.ROUGE.models.tar.gz", "w:gz") as archive:
            archive.add(duc_2004 / "eval/models/2", "eval/models/2")
        shutil.rmtree(duc_2004 / "eval")
    first, second = load_benchmark(duc_2004)
    assert (first.id, first.split, second.split) == ("d30001t", "test", "validation")
    assert first.documents == ("The dam opened. It held.", "Water rose.")
    assert first.references == ("A dam opened.\nIt held.", "Water rose.")


def test_duc_2001(tmp_path):
    summary = '<SUM\nTYPE="MULTI"\nSIZE="100">\nA dam\nopened. It held.\n</SUM>'
    write(
        tmp_path / DATA_2001,
        {
            "training/d01a/docs/WSJ1": article("It held.", "<LP>A dam opened.</LP>"),
            "training/d01a/docs/FBIS-41815~": "an editor's backup",
            "training/d01a/d01aa/100": summary,
            "training/d01a/d01aa/200": "<SUM>Too long.</SUM>",
            "test/docs/d04a/LA1": article("<P>\nRain &amp; wind.\n</P>\n<P>Then sun.</P>"),
            "test/docs/d04a/SJMN1": article("Later.", "<LEADPARA>First.</LEADPARA>"),
            "test/original.summaries/d04aa/100": summary,
            "test/duplicate.summaries/d04ab/100": "<SUM>Rain.</SUM>",
        },
    )
    test, training = duc.read(tmp_path)
    assert (training.split, training.documents) == ("validation", ("A dam opened.\n\nIt held.",))
    assert training.references == ("A dam opened.\nIt held.",)
    assert (test.id, test.split) == ("d04a", "test")
    assert test.documents == ("Rain & wind.\n\nThen sun.", "First.\n\nLater.")
    assert test.references == ("Rain.", "A dam opened.\nIt held.")


def test_incomplete_folders_are_refused(duc_2004):
    with pytest.raises(InputError, match="expected cmp-lg"):
        tipster.read(duc_2004)
    with pytest.raises(InputError, match="no DUC clusters"):
        duc.read(duc_2004 / "eval")
    with pytest.raises(InputError, match="no summaries for cluster d30001t"):
        duc.read(duc_2004 / DOCS_2004)
    write(duc_2004, {"duc2004.task2.ROUGE.models.tar.gz": "not an archive"})
    with pytest.raises(InputError, match="damaged archive"):
        duc.read(duc_2004)
