import pytest

from centrosum.errors import InputError
from centrosum.text.language import check_language

GERMAN = ["Das Zimmer war sauber und ruhig.", "Leider gab es kein warmes Wasser."]


@pytest.mark.parametrize(
    ("code", "texts"),
    [
        ("de", GERMAN),
        ("fr", ["La chambre était propre et calme.", "Le petit déjeuner est trop cher."]),
        ("es", ["La habitación estaba muy limpia.", "El desayuno es demasiado caro."]),
        ("nl", ["De kamer was schoon en het bed is heerlijk.", "Het ontbijt was te duur."]),
        ("ru", ["Номер был чистый и тихий.", "Завтрак слишком дорогой."]),
        ("zh", ["电池很耐用。", "屏幕太暗了，我不喜欢。"]),
        ("ja", ["部屋はとても広いです。"]),
    ],
)
def test_other_languages_are_named(code, texts):
    with pytest.raises(InputError, match=f"--language {code} "):
        check_language(texts, "en")
    check_language(texts, code)


@pytest.mark.parametrize(
    "texts",
    [
        ["ok"],
        ["5/5", "👍"],
        ["fast delivery", "poor battery", "nice colour", "cheap plastic", "broken hinge"],
        ["Bus fares rise in March.", "Night routes run more often."],
        ["SUPER FAST SHIPPING", "ITEM AS DESCRIBED", "TOP SELLER"],
        ["Crème brûlée, foie gras, café au lait: all superb."],
        ["The room was clean and the staff were kind."] * 8 + GERMAN,
    ],
)
def test_terse_or_mixed_english_passes(texts):
    assert check_language(texts, "en") is None
