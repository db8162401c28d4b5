import needs
import pytest

from centrosum.errors import CentrosumError
from centrosum.research.evaluation import judges
from centrosum.research.evaluation.judges import judge, shares
from centrosum.research.evaluation.models import load_model

INPUTS = ["The room was clean , and it wasn 't noisy .", "Staff were friendly.", "We paid $90."]


@pytest.fixture
def empty_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("CENTROSUM_CACHE", str(tmp_path))


@pytest.mark.parametrize(
    ("text", "kind", "expected"),
    [
        ("The room was clean, and it wasn't noisy!", "decoded", set()),
        ("STAFF were friendly", "decoded", set()),
        ("The room was clean.", "decoded", {"new"}),
        ("Room was clea.", "decoded", {"new", "not_a_span"}),
        ("Noisy staff.", "decoded", {"new", "not_a_span"}),
        ("Noisy staff.", "extracted", set()),
        ("The ride is smooth, smooth and quiet.", "extracted", {"repeats"}),
        ("The room and the rooms.", "extracted", {"repeats"}),
        ("It was the best and it was the last.", "extracted", set()),
        ("The <unk> was <unk>.", "extracted", {"unknown"}),
        ("A [UNK] in the trunk.", "extracted", {"unknown"}),
        ("Junk in the trunk.", "extracted", set()),
    ],
)
def test_surface_verdicts(text, kind, expected):
    (verdict,) = judge([(text, kind)], INPUTS)
    assert {name for name, value in verdict._asdict().items() if value} == expected


def test_shares_count_every_sentence_whatever_its_kind():
    verdicts = judge([("The room was clean.", "decoded"), ("We paid $90.", "extracted")], INPUTS)
    assert shares(verdicts) == {"repeats": 0, "unknown": 0, "new": 0.5, "not_a_span": 0}


def test_the_models_judge_and_are_asked_only_once(minilm, empty_cache, monkeypatch):
    needs.module("transformers")
    sentences = [("The staff were friendly .", "decoded"), ("The room was dirty.", "decoded")]
    try:
        verdicts = judge(sentences, INPUTS, models=True)
    except CentrosumError as error:
        needs.unavailable(str(error))
    assert [verdict.entailed for verdict in verdicts] == [True, False]

    tokenizer, model = load_model("openai-community/gpt2", "AutoModelForCausalLM")
    ids = tokenizer("<|endoftext|>The staff were friendly.", return_tensors="pt").input_ids
    ids = ids.to(model.device)
    own_loss = model(ids, labels=ids).loss.item()
    assert shares(verdicts[:1])["gpt2_loss"] == pytest.approx(own_loss, abs=1e-3)

    load_model.cache_clear()
    monkeypatch.setattr(judges, "load_model", None)
    assert judge(sentences, INPUTS, models=True) == verdicts
