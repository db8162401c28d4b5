"""Ratings given in words: "FOUR", or "Very satisfied" and the rest of its scale."""

import re
from collections.abc import Sequence

_NUMBERS = "zero one two three four five six seven eight nine ten".split()
_COUNTED = re.compile(rf"(?:\w+ ){{0,2}}({'|'.join(_NUMBERS)})(?: stars?)?")
# Words for the same step, by the name that the scales below give it.
_STEPS = {
    "very": "very|strongly|highly|definitely|sehr|très|muy|molto|muito|zeer",
    "extremely": "extremely|completely|totally|entirely",
    "somewhat": "somewhat|fairly|quite|rather|mostly|tend to|probably|eher|plutôt|algo",
    "slightly": "slightly|a little|not very|not so",
    "neutral": r"(?:neither|weder|ni|né|nem) .*|neutral|neutr[eo]|undecided|indifferent",
    "fair": "fair|average|okay|ok|acceptable|satisfactory",
    "terrible": "terrible|awful",
    "sometimes": "sometimes|occasionally",
    "rarely": "rarely|seldom",
    "often": "often|usually|frequently",
}
_QUALITY = (
    "satisfied|agree|likely|happy|pleased|easy|helpful|useful|important|comfortable|confident"
    "|clear|friendly|effective|interested|positive|like|zufrieden|satisfaite?|satisfech[oa]"
    "|soddisfatt[oa]|satisfeit[oa]|tevreden"
)
_SPELLINGS = {words: step for step, words in _STEPS.items()} | {
    rf"(?:dis|un|in|on)(?:{_QUALITY})|difficult|hard|negative": "-",
    _QUALITY: "+",
    "bad": "poor",
}
# From 1 upwards. A column has the first scale that holds all its answers.
_SCALES = [
    scale.split("|")
    for scale in (
        "very -|-|neutral|+|very +",
        "very -|somewhat -|neutral|somewhat +|very +",
        "extremely -|somewhat -|neutral|somewhat +|extremely +",
        "extremely -|-|neutral|+|extremely +",
        "-|somewhat -|neutral|somewhat +|+",
        "very -|-|somewhat -|neutral|somewhat +|+|very +",
        "very -|-|slightly -|neutral|slightly +|+|very +",
        "extremely -|very -|somewhat -|neutral|somewhat +|very +|extremely +",
        "extremely -|very -|-|neutral|+|very +|extremely +",
        "extremely -|moderately -|slightly -|neutral|slightly +|moderately +|extremely +",
        "not at all +|slightly +|moderately +|very +|extremely +",
        "not at all +|slightly +|somewhat +|very +|extremely +",
        "not at all|slightly|moderately|very|extremely",
        "very poor|poor|fair|good|very good",
        "very poor|poor|neutral|good|very good",
        "poor|fair|good|very good|excellent",
        "very poor|poor|fair|good|excellent",
        "terrible|poor|fair|good|excellent",
        "terrible|poor|fair|very good|excellent",
        "never|rarely|sometimes|often|always",
    )
]
NO_ANSWER = re.compile(
    r"\b(?:do(?:n.?t| not) know|not (?:applicable|sure|answered|rated)|unsure|unspecified|n/a"
    r"|prefer not|no (?:opinion|answer|response)|refus(?:ed|al)|skipped|missing|does not apply)",
    re.IGNORECASE,
)


def counted_words(texts: Sequence[str]) -> dict[str, int]:
    """Those such as "FOUR_STARS"."""
    found = {text: _COUNTED.fullmatch(_words(text)) for text in texts}
    return {text: _NUMBERS.index(match[1]) for text, match in found.items() if match}


def worded_scale(texts: Sequence[str]) -> dict[str, int]:
    """Each answer's number, or nothing where no one scale holds them all."""
    steps = {text: _step(text) for text in texts}
    scale = next((scale for scale in _SCALES if set(steps.values()) <= set(scale)), None)
    return {text: scale.index(step) + 1 for text, step in steps.items()} if scale else {}


def _step(text: str) -> str:
    step = _words(text)
    for words, name in _SPELLINGS.items():
        step = re.sub(rf"\b(?:{words})\b", name, step)
    # "Agree strongly" is "strongly agree".
    return re.sub(r"^([+-]) (.*)", r"\2 \1", step).replace("not +", "-")


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text[:80].casefold()))
