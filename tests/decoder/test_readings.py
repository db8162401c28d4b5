"""What the decoder may and may not write from a source sentence."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from centrosum.decoder.checks import fault
from centrosum.decoder.reading import Reading
from centrosum.decoder.readings import readings
from centrosum.decoder.referents import Context, contexts
from centrosum.text.parsed import parse

KETTLE = Context("kettle", frozenset(["handle", "battery life"]))


def writable(text, context=KETTLE):
    (source,) = parse([text])
    return {
        reading.text(source, {"handle", "battery"})
        for reading in readings(0, source, context)
        if fault(reading, source) is None
    }


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("The lid is stiff and the handle is loose.", "The handle is loose."),
        ("However, the handle stays cool.", "The handle stays cool."),
        ("I found that the spout is too short.", "The spout is too short."),
        ("The base (made of steel) is really heavy.", "The base is heavy."),
        ("The room was bright, clean and quiet.", "The room was clean and quiet."),
        ("The kettle is light and holds two litres.", "The kettle holds two litres."),
        ("The spout on this kettle is badly designed.", "The spout is badly designed."),
        ("The size is perfect for my small kitchen.", "The size is perfect."),
        ("It boils water quickly.", "The kettle boils water quickly."),
        ("It's easy to clean.", "The kettle is easy to clean."),
        ("Looks good on the counter.", "The kettle looks good on the counter."),
        ("Very easy to use.", "The kettle is easy to use."),
        ("Very comfortable handle.", "The handle is comfortable."),
        ("Battery life is excellent.", "The battery life is excellent."),
        ("THE HANDLE IS LOOSE AND THE LID IS STIFF!", "The lid is stiff."),
        ("the iPod dock costs $19.99 and i like the colour", "The iPod dock costs $19.99."),
    ],
)
def test_may_write(source, expected):
    assert expected in writable(source)


@pytest.mark.parametrize(
    ("source", "false"),
    [
        ("I don't think the lid is tight and the handle is safe.", "The handle is safe."),
        ("The lid is not very tight.", "The lid is not tight."),
        ("The room was not clean and quiet.", "The room was not clean."),
        ("If the lid is open, the kettle boils dry.", "The kettle boils dry."),
        ("The handle stays cool, unless the kettle is full.", "The handle stays cool."),
        ("The seller claims the lid is tight and the base is steel.", "The base is steel."),
        ("The dam is safe, the minister said.", "The dam is safe."),
        ("The lid looks great, but it broke on the first day.", "The lid looks great."),
        ("The app was working but not any more.", "The app was working."),
        ("The battery in my old phone was terrible.", "The battery was terrible."),
        ("With the radio on, the battery lasts two hours.", "The battery lasts two hours."),
        ("The lid is cheap and the handle is great and feels solid.", "The lid feels solid."),
        ("It is hard to open the lid.", "The kettle is hard to open the lid."),
        ("It hits 40 degrees in the summer.", "The kettle hits 40 degrees in the summer."),
        ("They arrived quickly.", "The kettle arrived quickly."),
        ("Very happy and satisfied.", "The kettle is happy."),
        ("The kettle has a big, bright display.", "The kettle has a big."),
        ("The room was bright, clean and quiet.", "The room was bright, clean."),
        (
            "The choice is between the red kettle and the blue one.",
            "The choice is between the red kettle.",
        ),
        ("The kettle is a really old model.", "The kettle is a old model."),
        (
            "The box has many parts, but sadly enough, I lost them.",
            "The box has many parts, but sadly enough.",
        ),
        ("The handle stays cool and it pours neatly.", "The handle pours neatly."),
        (
            "I spent two months at the beach and this hat was great.",
            "I spent two months at the beach.",
        ),
        ("It work very nicely.", "The kettle work very nicely."),
        (
            "The mayor says despite some concern, the work will go on.",
            "The mayor says despite some concern.",
        ),
        (
            "Growers say a large crop, cheap imports and low prices are hurting them.",
            "Growers say a large crop.",
        ),
        (
            "We know that few people, like lawyers, doctors and nurses have the time.",
            "Doctors and nurses have the time.",
        ),
        (
            "The shoe takes other powerful (and expensive) flashes.",
            "The shoe takes other powerful.",
        ),
        ("I used a cheap pan for years and loved it.", "I loved this kettle."),
        (
            "We stayed last night and the food and service were superb.",
            "We stayed last night and the food.",
        ),
        (
            "The samples were collected in trays and returned in May.",
            "The samples returned in May.",
        ),
        ("We could avoid this (as we did before) by smoothing.", "We could avoid this."),
        (
            "The bar offers tea and coffee and the service was nice.",
            "Coffee and the service was nice.",
        ),
        ("We had two nights of heavy rain and stayed dry.", "We had two nights of heavy rain."),
        ("It rains a lot here.", "The kettle rains a lot here."),
        (
            "It is nice and it was sent in two days.",
            "The kettle is nice and it was sent in two days.",
        ),
        ("The quality is there and so is the price.", "The quality so is the price."),
        ("My wife charges her phone on it and works out well.", "My wife works out well."),
        ("The fan worked great and suddenly stopped.", "The fan worked great."),
        ("Feels great to get some sleep!", "The kettle feels great to get some sleep."),
        ("Hard to open the lid.", "The kettle is hard to open the lid."),
        ("The lid on these are stiff.", "The lid are stiff."),
        ("So much steam escapes that it burns.", "Much steam escapes that it burns."),
        ("Second floor rooms are noisy.", "Floor rooms are noisy."),
        ("Plus size shirts run small.", "Size shirts run small."),
        ("Still water was free.", "Water was free."),
        ("This is due to the slow element.", "The kettle is due to the slow element."),
        ("It was a problem with the socket.", "The kettle was a problem with the socket."),
        ("The handle is loose?", "The handle is loose."),
    ],
)
def test_may_not_write(source, false):
    assert false not in writable(source)


@pytest.mark.parametrize(
    ("source", "kept", "reason"),
    [
        ("The ride is comfortable and comfortable.", range(6), "stutters"),
        ("The rooms were clean and well kept.", range(6), "is not a whole statement"),
        ("The lid is made of thin plastic.", range(5), "is not a whole statement"),
        ("The lid is not tight.", (0, 1, 2, 4), "flips a negation"),
        ("The lid costs $5 and the kettle costs $40.", (0, 1, 8, 9, 10), "moves a claim"),
        ("The lid is plain and the handle is lovely.", (0, 1, 7, 8), "moves a claim"),
        ("Acme bought Zenith and Apex bought Nadir.", (0, 1, 6), "moves a claim"),
    ],
)
def test_each_check_names_its_fault(source, kept, reason):
    assert fault(Reading(0, tuple(kept)), parse([source])[0]).startswith(reason)


def test_it_means_the_product_only_while_the_writer_stays_on_it():
    reviews = [
        ["I love this kettle.", "It boils fast.", "The lid is another matter.", "It sticks."],
        ["This kettle is fine.", "I dropped the filter.", "It cracked."],
        ["It is the best kettle.", "The kettle looks good."],
    ]
    places = [(index, at) for index, review in enumerate(reviews) for at in range(len(review))]
    texts = [text for review in reviews for text in review]
    found = dict(zip(texts, contexts(parse(texts), *zip(*places, strict=True)), strict=True))
    assert found["It boils fast."].referent == found["It is the best kettle."].referent == "kettle"
    assert found["It sticks."].referent is found["It cracked."].referent is None


@pytest.mark.parametrize(("routers", "referent"), [(1, "camera"), (5, None)])
def test_reviews_of_several_things_name_no_pronoun(routers, referent):
    texts = ["I like this camera."] * 10 + ["I like this router."] * routers + ["It is fast."]
    assert contexts(parse(texts), range(len(texts)), [0] * len(texts))[-1].referent == referent


WORDS = "the lid it it's they I is was not and but very good fits handle , . ( ) ; if 3 $ which"


@given(st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=14))
def test_whatever_is_written_uses_the_source_s_words_and_keeps_its_negation(tokens):
    for text in writable(" ".join(tokens)):
        written = parse([text])[0].tokens
        assert set(written) <= {*map(str.lower, tokens), "the", "this", "kettle", "is", "."}
        assert "not" in written or tokens[:3] != ["it", "is", "not"] or len(tokens) > 5
