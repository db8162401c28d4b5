import pytest

from centrosum.readers import read_documents
from centrosum.text.splitting import split_sentences


@pytest.fixture
def read(tmp_path):
    """Save text or bytes under a name, and read the file."""

    def read(name, content, **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_documents([path], **options))

    return read


@pytest.fixture
def sentences(read):
    def sentences(name, content):
        documents = read(name, content)
        return [s.cleaned for each in documents for s in split_sentences(each)]

    return sentences
