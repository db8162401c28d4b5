"""Other languages, through the multilingual encoder. The remarks are synthetic."""

import pytest
from guests import members
from needs import unavailable

from centrosum import Summarizer
from centrosum.encoders import load_encoder
from centrosum.encoders.transformer import MULTILINGUAL
from centrosum.errors import CentrosumError

KIND = [
    "Das Personal war sehr freundlich.",
    "Sehr nettes und hilfsbereites Personal.",
    "Die Mitarbeiter waren herzlich.",
    "Freundliche Mitarbeiter an der Rezeption.",
    "Das Personal ist höflich und aufmerksam.",
]
RUDE = [
    "Das Personal war unfreundlich.",
    "Sehr unhöfliche Mitarbeiter.",
    "Das Personal war frech und arrogant.",
]
WIFI = [
    "Das WLAN war sehr langsam.",
    "Das Internet hat nicht funktioniert.",
    "Das WLAN bricht ständig ab.",
    "Schlechtes WLAN im Zimmer.",
]
NON_ANSWERS = ["Kein Kommentar", "Keine Angabe", "Nichts", "Danke"]


@pytest.fixture(scope="module")
def multilingual():
    try:
        return load_encoder(MULTILINGUAL)
    except CentrosumError as error:
        unavailable(str(error))


@pytest.fixture(scope="module")
def german(multilingual):
    summarizer = Summarizer(language="de", encoder=multilingual)
    return summarizer.summarize(KIND + RUDE + WIFI + NON_ANSWERS, with_map=True)


def test_themes_have_their_members_and_sides_and_are_quoted(german):
    found = [(members(theme), theme.sentiment) for theme in german.sentences[:3]]
    assert found == [(set(KIND), "positive"), (set(WIFI), "negative"), (set(RUDE), "negative")]
    assert all(t.kind == "extracted" and t.text in members(t) for t in german.sentences)


def test_non_answers_are_counted_apart(german):
    assert german.non_answers == len(NON_ANSWERS)


def test_labels_hold_no_article_or_auxiliary(german):
    labels = {word for theme in german.sentences for word in theme.label.lower().split()}
    assert labels.isdisjoint({"das", "die", "war", "sehr", "und"})
    (wifi,) = (theme for theme in german.sentences if members(theme) == set(WIFI))
    assert wifi.label in ("wlan", "internet")


def test_a_script_without_spaces_gets_none(multilingual):
    rooms = ["房间很干净。", "房间非常干净整洁。", "客房很干净。"]
    breakfast = ["早餐很难吃。", "早餐不好吃。", "早餐很差。"]
    summarizer = Summarizer(language="zh", encoder=multilingual)
    themes = summarizer.summarize(rooms + breakfast, with_map=True).sentences
    assert sorted(map(sorted, map(members, themes))) == sorted([sorted(rooms), sorted(breakfast)])
    assert all(any(theme.label in text for text in members(theme)) for theme in themes)
