import shutil

from centrosum.corpora.locate import Source
from centrosum.corpora.topic import Topic, split_at

SOURCE = Source(
    name="headlines",
    path="headlines.tsv",  # under a data folder
    urls={"https://example.org/headlines.tsv": None},  # or its SHA-256
    install=lambda downloads, target: shutil.copyfile(downloads[0], target),
)


def read(path):
    rows = (line.split("\t") for line in path.read_text("utf-8").splitlines())
    return [
        Topic(str(index), split_at(index), (article,), (headline,), lines=False)
        for index, (article, headline) in enumerate(rows)
    ]
