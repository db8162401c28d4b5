"""Whether a sentence praises or complains, from its words alone."""

from collections.abc import Sequence

from centrosum.text.english import is_negation

_PRAISE = frozenset(
    """accurate adorable affordable amazing attentive attractive awesome beautiful beautifully best
    bright brilliant clean clear comfortable comfortably comfy convenient courteous cozy crisp cute
    decent delicious delighted delightful dependable durable easy easily effective efficient
    elegant enjoy enjoyable enjoyed excellent exceptional fabulous fantastic fast favorite
    favourite fine flawless flawlessly fresh friendly fun glad good gorgeous great handy happy
    helpful ideal impeccable impressed impressive intuitive love loved lovely loves marvelous nice
    nicely outstanding perfect perfectly pleasant pleased polite quick quickly quiet reasonable
    recommend recommended reliable responsive roomy satisfied sharp smooth smoothly soft solid
    spacious spotless sturdy stylish superb supportive tasty terrific useful welcoming well
    wonderful worth""".split()
)
_COMPLAINT = frozenset(
    """annoyed annoying awful awkward bad badly bland blurry broke broken breaks buggy bulky clumsy
    clunky complain complaint complaints confusing crack cracked cracks cramped crash crashed
    crashes cumbersome damaged dead defective died dies difficult dim dirty disappointed
    disappointing disappointment dislike drains dreadful dull expensive fail failed fails failure
    faulty filthy flaw flimsy freezes frustrated frustrating garbage hate hated hates horrible hurt
    hurts inaccurate inconvenient issue issues junk lacking lacks laggy leak leaked leaking leaks
    loud lousy mediocre mess muffled noisy outrageous overpriced pain painful poor poorly pricey
    problem problems refund regret ridiculous rude shabby slow sluggish smelly stale stopped stuck
    sucks terrible tinny tiny too trouble ugly unacceptable uncomfortable unfortunately unfriendly
    unhappy unhelpful unpleasant unreliable unresponsive unusable useless waste weak worse worst
    worthless wrong""".split()
)
_NEGATION_REACH = 4
_CLAUSE_ENDS = frozenset([",", ";", ".", "!", "but", "and"])


def polarity(tokens: Sequence[str]) -> int:
    """Words of praise less words of complaint. A negation just before a word reverses it."""
    total, negated_until = 0, -1
    for index, token in enumerate(tokens):
        if is_negation(token):
            negated_until = index + _NEGATION_REACH
        elif token in _CLAUSE_ENDS:
            negated_until = -1
        elif token != "well" or (index > 0 and tokens[index - 1] != "as"):
            sign = (token in _PRAISE) - (token in _COMPLAINT)
            total += -sign if index <= negated_until else sign
    return total


def is_opinion(word: str) -> bool:
    return word in _PRAISE or word in _COMPLAINT
