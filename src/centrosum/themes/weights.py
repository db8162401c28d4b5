"""Every number that shapes the themes. `benchmarks/tune.py` tunes them on validation data."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Weights:
    # Placing sentences
    turn: float = 0.7
    """How far vectors are turned by the learned map."""
    wording: float = 0.7
    """The weight of shared rare words, beside a vector's 1."""
    centring_prior: float = 5.0
    """A group's mean counts as if so many zero vectors were in it, for a small group's sake."""
    few: float = 25.0
    """In a group of so many sentences, half of what they share is taken for their point."""
    query_centring: float = 0.4
    """How much of what a query's matches share is set aside. Most of it is their point."""
    centring: float = 1.0
    opposition: float = 0.4
    """What plain praise and plain complaint lose in likeness."""
    neighbour_share: float = 0.04
    most_neighbours: int = 10
    """For every 1,500 sentences."""
    smoothing: float = 0.5
    """The share of a sentence's place that its neighbours decide."""
    filler: float = 0.5
    """The probability from which a sentence is a non-answer."""
    verdict: float = 0.5
    """The probability from which a sentence is a bare verdict."""

    # Clusters, and the themes chosen from them
    linkage: float = 0.5
    """The mean likeness down to which clusters merge."""
    crowd: int = 17
    """While there are more major clusters than this, they merge down to `crowded_linkage`."""
    crowded_linkage: float = 0.4
    plainly_the_same: float = 0.7
    """The cosine to the rest of its cluster below which a much repeated text stands alone."""
    least_share: float = 0.01
    """Of the records, for a theme where no length is given."""
    least_point: float = 0.5
    """The least chance that something usable can be said for such a theme."""
    least_cosine: float = 0.25
    """The least mean cosine among its more central members."""
    story_cost: float = 0.8
    """How much less a sentence that makes no point counts towards choosing its theme."""
    same_point: float = 0.8
    """The likeness from which two statements repeat each other."""
    same_subject: float = 0.68
    """The likeness from which a praise and a complaint are counterparts."""

    # Assignment
    membership: float = 0.5
    """The likeness from which a sentence belongs to a theme."""
    stray: float = 0.2
    """The encoder's own cosine to a theme, below which it never does."""
    statement_pull: float = 0.25
    """The weight of a theme's statement, beside its examples' 1."""
    other_side: float = 0.35
    """A sentence never joins a theme if their leanings multiply to less than minus this."""
    adoption: float = 0.8
    """The likeness from which a theme takes a whole cluster."""

    # Assignment to a theme without examples, such as a query or a line that a user wrote
    plain_membership: float = 0.16
    query_membership: float = 0.24
    """Higher, since no other theme takes what is not the query's."""
    plainly_about: float = 0.35
    """The cosine from which a sentence is plainly about it."""
    plain_spread: float = 2.0
    """It takes at most so many sentences for each that is plainly about it."""
    plain_drift: float = 0.4
    """The weight of the members that it has found, beside that of its words."""
    plain_other_side: float = 0.6

    # The check of a written statement
    most_wrong: float = 0.3
    """The greatest chance that it is broken or false."""
    most_surprise: float = 1.2
    """The decoder's own, per token. The chances were fitted to no draft that had more."""
    wrong_cost: float = 2.0
    """That chance's weight, against the chance that a statement is usable."""
    detail_gain: float = 1.0
    """The weight of its likeness to the centroid, since a vague statement is the safest."""
    written_lead: float = 0.6
    """A written statement's head start over a quote."""
    quotable: float = 4.0
    """In a cluster of so many it is halved, since a quote can speak for a few."""

    # Quotes, by the share of a cosine that each is worth
    quote_whole: float = 0.35
    quote_statement: float = 0.02
    quote_length: float = 0.1
    quote_case: float = 0.08
    quote_story: float = 0.2

    # How much more, or less, a sentence counts in a summary of so many words
    personal: float = 0.4
    opinion: float = 0.24
    brevity: float = 0.6
    centrality: float = 1.8
    announcing: float = 4.0
    opening: float = 7.0
    closing: float = 5.0

    # Gains and costs in such a summary, in expected matches with a good one's words and pairs
    speaks_for: float = 0.5
    """The cosine to its centroid from which a quote stands for a whole cluster."""
    word_cost: float = 0.196
    central_word_gain: float = 0.09
    well_placed_word_gain: float = 0.08
    reach_gain: float = 0.15
    flaw_cost: float = 0.13
    prose_flaw_cost: float = 0.35
    personal_word_cost: float = 0.45
    written_gain: float = 0.3
    echo_cost: float = 0.1
    """For each content word that is used again."""
    most_echo: float = 0.5
    """The greatest share of such words in one sentence."""
    most_news_echo: float = 0.45
    """The same, for several documents on one story. No benchmark has such: set by reading."""
    same_meaning: float = 0.6
    """The cosine from which two sentences on one side make one point."""
    same_prose_meaning: float = 0.76
    same_words: float = 0.75
