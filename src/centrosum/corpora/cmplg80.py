"""cmplg80: 80 cmp-lg papers and their abstracts, from Simone Teufel's AZ corpus."""

import html
import json
import re
import zipfile
from pathlib import Path, PurePosixPath

from centrosum.corpora import jsonl
from centrosum.corpora.locate import Source
from centrosum.corpora.topic import Topic, split_at


def _install(downloads: list[Path], target: Path) -> None:
    with zipfile.ZipFile(downloads[0]) as archive:
        papers = {
            path.name.split(".")[0]: archive.read(str(path)).decode("latin-1")
            for path in map(PurePosixPath, archive.namelist())
            if path.match("input/*.annot")
        }
    if not papers:
        raise zipfile.BadZipFile("it holds no input/*.annot")
    records = (
        {
            "id": name,
            "split": split_at(index),
            "documents": [_sentences(papers[name], "S")],
            "references": [_sentences(papers[name], "A-S")],
        }
        for index, name in enumerate(sorted(papers))
    )
    target.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")


def _sentences(markup: str, element: str) -> str:
    # Over half of the files are not well-formed XML, so no parser is used.
    bodies = re.findall(rf"<{element}(?:\s[^>]*)?>(.*?)</{element}>", markup, flags=re.DOTALL)
    texts = (" ".join(html.unescape(re.sub(r"<[^>]*>", " ", body)).split()) for body in bodies)
    return "\n".join(text for text in texts if text)


SOURCE = Source(
    "cmplg80",
    "cmplg80.jsonl",
    {"https://github.com/WING-NUS/RAZ/archive/151808aa4160c2105cb99b460a86356b725b35fb.zip": None},
    _install,
)


def read(path: Path) -> list[Topic]:
    return jsonl.read(path, lines=True)
