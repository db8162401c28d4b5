"""The pointer and the search for statements, against torch and counts made by hand."""

import json
from pathlib import Path

import numpy as np
import pytest
import torch

from centrosum.arrays import unit
from centrosum.decoder.checkpoint import load_checkpoint
from centrosum.decoder.members import Forms, Members
from centrosum.decoder.model import LstmDecoder
from centrosum.decoder.runtime import Runtime
from centrosum.decoder.shape import Shape
from centrosum.decoder.statements import StatementWriter
from centrosum.decoder.vocabulary import PieceVocabulary, WordVocabulary
from centrosum.text.tokens import STOP_WORDS, stem, words

VOCABULARY = WordVocabulary("the lid lids leak leaks badly often .".split())
TEXTS = ["The lid leaks.", "Lids leak badly.", "The lid leaks often.", "It leaks."]
CENTROIDS = unit(np.random.default_rng(0).normal(size=(2, 8)))


def untrained(vocabulary, table=None):
    torch.manual_seed(0)
    width = 0 if table is None else table.shape[1]
    model = LstmDecoder(Shape(8, len(vocabulary), 6, 10, table_size=width, pointer_size=5), table)
    torch.nn.init.normal_(model.pointer.query.weight)
    return model.eval()


def writer(model, vocabulary, common, table=None):
    return StatementWriter(Runtime(model.shape, model.weights(), table), vocabulary, common)


def members(texts):
    sentences = [VOCABULARY.encode(text) for text in texts]
    return Members(sentences, Forms(VOCABULARY.tokens), VOCABULARY.start)


def test_the_pointer_sees_how_the_members_use_each_word():
    found = members(TEXTS)
    after_the_lid = found.features(np.array([VOCABULARY.start, *VOCABULARY.encode("the lid")]))[-1]
    usage = dict(zip((VOCABULARY.tokens[i] for i in found.ids), after_the_lid, strict=True))
    in_this_form, in_any_form, comes_next, written = 0, 1, 4, 8
    assert (usage["leaks"][in_this_form], usage["leak"][in_this_form]) == (3 / 4, 1 / 4)
    assert (usage["leaks"][in_any_form], usage["lids"][in_any_form]) == (1, 3 / 4)
    assert {word for word in usage if usage[word][comes_next]} == {"leak", "leaks"}
    assert {word for word in usage if usage[word][written]} == {"the", "lid", "lids"}


@torch.no_grad()
def surprises_in_torch(model, centroid, texts, statement):
    """A token's chance is that of writing it plus that of copying it."""
    targets, offer = VOCABULARY.encode(statement), members(texts)
    inputs, offered = np.array([[VOCABULARY.start, *targets[:-1]]]), torch.tensor(offer.ids)
    features = model(torch.tensor(centroid[None]), torch.tensor(inputs))
    rows, bias = model.tokens.output_rows(offered)
    copied = model.pointer(features, rows[None], bias[None], torch.tensor(offer.features(inputs)))
    chances = torch.cat([model.logits(features), copied], dim=-1)[0].softmax(-1)
    is_target = (
        torch.cat([torch.arange(len(VOCABULARY)), offered]) == torch.tensor(targets)[:, None]
    )
    return -(chances * is_target).sum(-1).log().numpy()


def test_drafts_are_scored_and_ranked_as_torch_does():
    model, clusters = untrained(VOCABULARY), [TEXTS, TEXTS[1:3]]
    # The search leaves these out of its softmax.
    model.tokens.bias.data[[VOCABULARY.end, VOCABULARY.unknown]] = -50
    found = writer(model, VOCABULARY, VOCABULARY.words[:-1]).write(CENTROIDS, clusters, 100)
    for centroid, texts, drafts in zip(CENTROIDS, clusters, found, strict=True):
        expected = [
            surprises_in_torch(model, centroid, texts, " ".join(draft.words) + ".")
            for draft in drafts
        ]
        assert len(drafts) >= 5
        for draft, surprises in zip(drafts, expected, strict=True):
            assert draft.surprises == pytest.approx(surprises, abs=1e-4)
        assert (np.diff([surprises.mean() for surprises in expected]) > -1e-4).all()


@pytest.mark.parametrize(("size", "rare"), [(6, set()), (2, {"zorbulent"})])
def test_only_whole_words_that_members_share_are_written(minilm, size, rare):
    """An untrained decoder has no taste, so it writes whatever it is allowed to."""
    tokenizer, table = minilm.word_pieces()
    vocabulary = PieceVocabulary(tokenizer)
    assert len(vocabulary.encode("quokka")) > 1
    texts = ["Zorbulent quokka leaks.", *["Quokka leaks."] * (size - 1)]
    untaught = writer(untrained(vocabulary, table[:, :4]), vocabulary, ["too"], table[:, :4])
    (drafts,) = untaught.write(CENTROIDS[:1], [texts], 400)

    written = {word for draft in drafts for word in draft.words}
    assert {"quokka", "leaks", "too"} <= written
    assert written <= {"quokka", "too", "leak", "leaks", "leaked", "leaking", *rare}
    assert all(len({*map(stem, draft.words)}) == len(draft.words) >= 2 for draft in drafts)


def test_a_checkpoint_of_format_1_writes_without_a_pointer():
    folder = Path(__file__).parents[1] / "promises" / "stored" / "restricted"
    assert json.loads((folder / "config.json").read_text())["format_version"] == 1
    old = load_checkpoint(folder)
    assert (old.shape.pointer_size, old.common_words) == (0, ())

    runtime, texts = Runtime(old.shape, old.weights, None), ["The kettle is loud."] * 2
    centroid = unit(np.ones((1, old.shape.vector_size)))
    (drafts,) = StatementWriter(runtime, WordVocabulary(old.words), ()).write(centroid, [texts], 20)
    assert drafts
    assert {word for draft in drafts for word in draft.words} <= {*words(texts[0]), *STOP_WORDS}
