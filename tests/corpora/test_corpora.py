import json
import zipfile

import pytest

from centrosum.corpora import brown_tagged, load_benchmark, load_sentences, locate_nltk
from centrosum.errors import InputError

TOPIC = {"id": "a", "documents": ["It boils. It leaks."], "references": ["A leaky kettle."]}


@pytest.mark.parametrize(
    ("name", "validation", "test", "references"),
    [("opinosis", 10, 41, 238), ("amazon", 28, 32, 180), ("cmplg80", 16, 64, 80)],
)
def test_benchmarks_have_their_published_sizes(data_folder, name, validation, test, references):
    assert len(load_benchmark(name, "validation")) == validation
    assert len(load_benchmark(name, "test")) == test
    assert sum(len(topic.references) for topic in load_benchmark(name)) == references


def test_opinosis_is_read_whole_and_split_by_sorted_name(data_folder):
    sentences = list(load_sentences("opinosis"))
    assert len(sentences) == 7086
    assert not any("\r" in text or "\ufffd" in text for text in sentences)
    assert load_benchmark("opinosis", "validation")[0].id == "battery-life_netbook_1005ha"


def test_brown_has_its_published_size(data_folder):
    texts = list(brown_tagged())
    assert (len(texts), sum(map(len, texts))) == (500, 57_340)
    assert texts[0][0][:2] == [("The", "at"), ("Fulton", "np-tl")]


@pytest.mark.parametrize(("name", "markup"), [("product_reviews", "]##"), ("pros_cons", "&quot;")])
def test_review_text_comes_without_its_markup(data_folder, name, markup):
    sentences = list(load_sentences(name))
    assert len(sentences) > 8000
    assert not [text for text in sentences if markup in text]


def test_nltk_packages_are_found_zipped_or_not(tmp_path, monkeypatch):
    monkeypatch.setattr("nltk.data.path", [str(tmp_path)])
    (tmp_path / "corpora" / "loose").mkdir(parents=True)
    (tmp_path / "corpora" / "loose" / "a.txt").write_text("one")
    with zipfile.ZipFile(tmp_path / "corpora" / "packed.zip", "w") as archive:
        archive.writestr("packed/a.txt", "two")
    (tmp_path / "corpora" / "broken.zip").write_text("no zip")
    assert [(locate_nltk(n) / "a.txt").read_text() for n in ("loose", "packed")] == ["one", "two"]
    with pytest.raises(InputError, match=r"broken\.zip: damaged"):
        locate_nltk("broken")


def test_training_sentences_never_include_references(tmp_path):
    path = tmp_path / "own.jsonl"
    other = {**TOPIC, "id": 2, "split": "validation", "documents": "One\u2028line", "lines": True}
    path.write_text(
        f"\ufeff{json.dumps(TOPIC)}\r\n\n{json.dumps(other, ensure_ascii=False)}", "utf-8"
    )
    assert list(load_sentences(path, "test")) == ["It boils.", "It leaks."]
    assert [topic.id for topic in load_benchmark(path, "validation")] == ["2"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{", "line 2: not JSON"),
        ("[]", "line 2: expected a JSON object"),
        (json.dumps(TOPIC), "line 2: the id 'a' is used twice"),
        (json.dumps({**TOPIC, "id": None}), "line 2: 'id'"),
        (json.dumps({**TOPIC, "id": "b", "split": "dev"}), "line 2: 'split'"),
        (json.dumps({**TOPIC, "id": "b", "references": [" "]}), "line 2: 'references' holds no"),
        (json.dumps({**TOPIC, "id": "b", "documents": [1]}), "line 2: 'documents' must"),
        (json.dumps({**TOPIC, "id": "b", "lines": "yes"}), "line 2: 'lines'"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, cause):
    path = tmp_path / "own.jsonl"
    path.write_text(f"{json.dumps(TOPIC)}\n{line}\n")
    with pytest.raises(InputError, match=cause):
        load_benchmark(path)


def test_an_empty_split_and_an_unknown_name_are_refused(tmp_path):
    path = tmp_path / "own.jsonl"
    path.write_text(json.dumps(TOPIC))
    with pytest.raises(InputError, match="no topics in the validation split"):
        load_benchmark(path, "validation")
    with pytest.raises(InputError, match="known: opinosis"):
        load_benchmark("opinosys")
