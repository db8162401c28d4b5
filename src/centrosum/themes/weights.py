"""The thresholds and gains that `benchmarks/tune.py` can tune on validation data.

Sizes and limits that were set by reading stand beside the code that uses them.
"""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Weights:
    # Which units may make a theme
    least_point: float = 0.3
    """The probability that a unit makes a point."""
    verdict: float = 1.0
    """How many times likelier than a point a bare verdict must be."""
    set_phrase_share: float = 0.04
    """The share of records from which a run of words is a set phrase."""
    set_phrase_cover: float = 0.6
    """The share of a unit that such runs must cover."""
    set_phrase_clarity: float = 0.5
    """The clarity from which a repeated unit is an opinion all the same."""
    own_name_share: float = 0.04
    """The share of records from which a name runs through the group."""

    # Themes' vectors are point vectors, plus these shares of the other two
    theme_subject: float = 0.48
    theme_wording: float = 0.31
    centring: float = 0.6
    """The share of the group's mean vector that is subtracted."""
    few: float = 25.0
    """In a group of so many units, only half as much is."""
    opposition: float = 0.46
    """What plain praise and plain complaint lose in likeness."""
    linkage: float = 0.45
    """The mean likeness down to which clusters merge."""
    membership: float = 0.55
    """The likeness to a centroid from which a unit is a member."""
    plain_encoder: float = 0.7
    """What likenesses are multiplied by, for an encoder that was not tuned for points."""
    fitted_heads: float = 1.05
    """The same for heads on a frozen encoder, whose points all lie closer together."""

    # The same for subjects
    subject_point: float = 0.43
    subject_wording: float = 0.18
    subject_centring: float = 0.6
    subject_linkage: float = 0.27
    subject_membership: float = 0.4
    same_subject: float = 0.57

    # Choosing themes
    least_share: float = 0.01
    """Of the records, for a theme where no length is given."""
    least_pointed: float = 0.85
    """Its members' mean probability of being points, below which a cluster is mostly stories."""
    subject_gain: float = 0.22
    """The share of its subject's records that a subject's largest cluster is ranked with."""
    same_statement: float = 0.82
    """The cosine from which two statements repeat each other."""
    counterpart: float = 0.6
    """The cosine from which a praise and a complaint on one subject answer each other."""

    # Rules fitted to members
    ridge: float = 4.2
    side_scale: float = 0.4
    """The size of a unit's side among its features, beside its vector's 1."""
    theme_strays: float = 0.65
    """How much worse it is to take in a stray than to leave out a member."""
    subject_strays: float = 0.37

    # Rules made from words, as for a line that a user wrote, and queries
    plain_membership: float = 0.45
    """The cosine from which a unit belongs to a theme that has only a statement."""
    example_membership: float = 0.6
    """The same, for one that has examples."""
    plain_opposition: float = 0.21
    plain_story: float = 0.1
    """What a unit that makes no point loses."""
    query_membership: float = 0.6

    # Statements. `benchmarks/fit_check.py` fits the quotes' weights.
    quote_base: float = -23.18
    quote: tuple[float, ...] = (15.05, 2.04, 2.04, -1.07, -0.21, 7.74)
    """One for each of `quotes.QuoteMeasures`."""
    unclear_quote: float = 1.5
    """Taken off the log-odds of a quote that could not stand on a slide."""
    most_surprise: float = 1.2
    """The decoder's own, per token. The check was fitted to no draft that had more."""
    decoded_lead: float = 0.05
    """Added to a draft's chance of being specific, against a quote's."""

    # How much more, or less, a sentence counts in a summary of so many words
    personal: float = 0.43
    opinion: float = 0.24
    brevity: float = 0.6
    centrality: float = 1.56
    announcing: float = 4.8
    opening: float = 7.0
    closing: float = 5.0

    # Gains and costs in such a summary, in expected matches with a good one's words and pairs
    word_cost: float = 0.196
    central_word_gain: float = 0.1
    well_placed_word_gain: float = 0.08
    reach_gain: float = 0.19
    common_ground: float = 0.43
    """Taken off the cosine between two points, since those of one group all lie near."""
    unclear: float = 0.24
    flaw_cost: float = 0.18
    prose_flaw_cost: float = 0.35
    personal_word_cost: float = 0.45
    written_gain: float = 0.28
    echo_cost: float = 0.09
    """For each content word that is used again."""
    most_echo: float = 0.5
    """The greatest share of such words in one sentence."""
    most_news_echo: float = 0.45
    """The same, for several documents on one story. No benchmark has such: set by reading."""
    same_meaning: float = 0.6
    """The cosine from which two sentences on one side make one point."""
    same_prose_meaning: float = 0.76
    same_words: float = 0.75
