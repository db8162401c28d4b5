"""What is in a cell besides the writer's words. Every message here is synthetic."""

import html
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from centrosum.text.document import Document
from centrosum.text.splitting import split_sentences

FIRST, SECOND = BOTH = ["The lid sticks.", "It leaks too."]
ATTRIBUTION = "On Mon, 3 Mar 2025 at 09:12, Support <help@example.com> wrote:"
HEADER = "From: Support <help@example.com>\nSent: 3 March 2025\nTo: Accounts\nSubject: RE: Lid"
REPLY = "We have your request.\nAn agent will answer soon."
QUOTED = "> We have your request.\n> An agent will answer soon."


def said(text, row=1, language="en", lines=False):
    found = split_sentences(Document(text, row=row), language, lines)
    assert all(sentence.text == text[sentence.start : sentence.end] for sentence in found)
    return [sentence.cleaned for sentence in found]


@pytest.mark.parametrize(
    "cell",
    [
        "<p>The <b>lid</b> sticks.</p><p>It leaks too.</p>",
        '<DIV class="a. B"><span\nstyle="x">The lid sticks.</span></DIV><ul><li>It leaks too.</ul>',
        "<style>p {color: red}</style><!-- No. -->The lid sticks.<o:p></o:p><br/>It leaks too.",
        "&lt;p&gt;The lid sticks.&lt;/p&gt;It&amp;nbsp;leaks too&#46;",
        "**The lid sticks.** It **leaks** too.",
        "The lid sticks.&nbsp;It leaks too.",
        "[h1]The [b]lid[/b] sticks.[/h1]It [url=https://example.org]leaks[/url] too.",
        "The [lid](https://example.org/a) sticks. ![photo](a.png) It leaks too.",
        "The lid sticks. https://example.org/a?b=1&c=2 It leaks too. pic.twitter.com/aB3",
        "RT @shop: @shop_help The lid sticks. It leaks too. @friend via @paper",
        "[This review was collected as part of a promotion.] The lid sticks. It leaks too.",
        "(Translated by Google) The lid sticks. It leaks too.\n\n(Original)\nKlemmt.\n\nTropft.",
        "Der Deckel klemmt.\n\n(Translated by Google)\nThe lid sticks. It leaks too.",
        f"The lid sticks. data:image/png;base64,{'iVBOR/w0+K' * 30_000}== It leaks too.",
        f'The lid sticks.<img src="data:image/png;base64,{"iVBOR/w0+K" * 900}"> It leaks too.',
        "The lid sticks.\n" + f"{'iVBOR/w0+K' * 7}\n" * 9 + "It leaks too.",
        f"The lid sticks. {'a' * 200_000} It leaks t{'o' * 500}.",
        "The liiiid sticks . It leaks toooo .",
        "The l\u200bid \x1b[1msti\xadcks\x1b[0m. It leaks too.",
        "The lid \ufb06icks. It leaks too.",
    ],
    ids=lambda cell: ascii(cell[:40]),
)
def test_noise_is_not_said(cell):
    assert said(cell) == BOTH


@pytest.mark.parametrize("ending", ["\n", "\r\n", "<br>"])
@pytest.mark.parametrize(
    "message",
    [
        f"{FIRST} {SECOND}\n\n{ATTRIBUTION}\n{QUOTED}",
        f"{FIRST} {SECOND}\n\n{ATTRIBUTION}\n\n{REPLY}",
        f"{ATTRIBUTION}\n{QUOTED}\n\n{FIRST} {SECOND}",
        f"> What is wrong?\n{FIRST}\n> Anything else?\n{SECOND}",
        f"{FIRST} {SECOND}\n\n{HEADER}\n\n{REPLY}",
        f"{FIRST} {SECOND}\n-----Original Message-----\n{HEADER}\n\n{REPLY}",
        f"{FIRST} {SECOND}\nAm 03.03.2025 um 09:12 schrieb Support <help@example.com>:\n{QUOTED}",
        f"---------- Forwarded message ---------\n{HEADER}\n\n{FIRST} {SECOND}",
        f"{FIRST} {SECOND} Sent from my iPhone {ATTRIBUTION} > We have your request.",
        f"{FIRST} {SECOND}\n\nGet Outlook for iOS",
        f"{FIRST} {SECOND}\n\nKind regards,\nAccounts Office\nThis mail is confidential.",
        f"{FIRST} {SECOND}\n\n{ATTRIBUTION}\n{QUOTED}\n\n-- \nAccounts Office\nExample Ltd",
        f"{FIRST}\nThanks,\nAccounts\n\n{ATTRIBUTION}\n{QUOTED}".replace(FIRST, " ".join(BOTH)),
    ],
)
def test_a_message_gives_its_writers_words(message, ending):
    assert said(message.replace("\n", ending)) == BOTH


@pytest.mark.parametrize(
    "sentences",
    [
        ["It costs < 5 and weighs > 3 <sigh> which is <a bit> much."],
        ["R&D at AT&T; they meet @ 5, or write to help@example.com today."],
        ["It takes AAA or AAAA cells, in size XXXL, as part viii says."],
        [">40 minutes late.", "Never again."],
        ["Bad trip.", "From: London", "To: Paris", "The train was late."],
        ["On the box they wrote:", "Waterproof.", "It is not."],
        ["It came early.", "Thanks", "The lid sticks, though."],
        ["Great", "Thanks, but the lid sticks."],
        ["Order the xxxl one."],
        ["Sent from my local shop in a torn box"],
        ["The blue (Original) flavour is best [I think]."],
    ],
)
def test_what_only_looks_like_noise_stays(sentences):
    assert said("\n".join(sentences)) == sentences


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("My trip with @Ferries was slow.", "My trip with Ferries was slow."),
        ("The page https://example.org/a is down.", "The page [link] is down."),
        ("I &lt;3 tea &amp;amp; toast.", "I <3 tea & toast."),
        ("Sooooo goooood!!!!!!", "So good!!!"),
        ("Itâ€™s a cafÃ©.", "It’s a café."),
        ("it does n't fit , sadly", "it doesn't fit, sadly"),
    ],
)
def test_a_sentence_still_reads_as_one(text, expected):
    assert said(text) == [expected]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Brilliant! 😍", "It crushes ice.👍🏽👍🏽", "Blends well. ❤️", "Done. 👨‍👩‍👧"],
        ["Love it 😍", "The box was dented. :(", "I ❤️ Paris."],
        ["😍 Love it.", "Buy it!🎉", "Really."],
    ],
)
def test_an_emoji_stays_with_the_sentence_that_it_ends(sentences):
    assert said(" ".join(sentences)) == sentences


def test_evidence_is_the_original_stretch():
    cell = "<p>@shop Tea &amp; <b>toast</b> were &quot;cold&quot;</p>"
    [sentence] = split_sentences(Document(cell, row=1))
    assert sentence.text == "Tea &amp; <b>toast</b> were &quot;cold&quot;"
    assert sentence.cleaned == 'Tea & toast were "cold"'


@pytest.mark.parametrize("item", ["\n> ", "[*]", "<li>"])
def test_a_list_in_a_long_cell_loses_no_item(item):
    prose = "The kettle came in a plain box on a wet day. " * 40
    found = said(f"{prose}\n\nPros:{item}Quiet Lid{item}Long Cord\n\n{prose}")
    assert {"Quiet Lid", "Long Cord"} <= set(found)


def test_a_long_article_has_no_signature_in_its_middle():
    assert said(f"{FIRST}\n--\nPart Two\n\n" + f"{SECOND} " * 200).count(SECOND) == 200


def test_a_file_of_reviews_is_not_one_message():
    assert said(f"{FIRST}\nThanks\nGreat Value\n{SECOND}", row=None)[-1] == SECOND


def test_under_lines_a_line_stays_one_sentence():
    text = f"@shop {FIRST}<br>{SECOND}\nhttps://example.org"
    assert said(text, lines=True) == [" ".join(BOTH)]


WORDS = st.lists(st.sampled_from(["lid", "Kettle", "&", "<", "it's", '"hot"', "é."]), min_size=1)


@given(WORDS, st.sampled_from(["{}", "<b>{}</b>", '<a href="https://example.org">{}</a>']))
def test_markup_changes_nothing_that_is_said(words, markup):
    marked = " ".join(markup.format(html.escape(word)) for word in words)
    assert said(marked) == said(" ".join(words))


NOISE = ["<p>", "<b>", "&amp;", "@a ", "http://a.b ", "\n> ", "\n--\n", "\u200b", "😍", "[b]"]


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*NOISE, "lid ", "Lid", ". ", "\n", ATTRIBUTION])), st.booleans())
def test_what_is_said_lies_within_its_evidence(pieces, lines):
    position, text = 0, "".join(pieces)
    for sentence in split_sentences(Document(text, row=1), lines=lines):
        assert position <= sentence.start < sentence.end <= len(text)
        letters = iter(sentence.text)
        assert all(c in letters for c in re.findall(r"\w", sentence.cleaned.replace("[link]", "")))
        position = sentence.end
