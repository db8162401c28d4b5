"""Options that contradict each other, and requests that cannot be met."""

import pytest
from guests import REMARKS

from centrosum import InputError, Summarizer


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"mode": "abstractive", "selector": "lexrank"}, "makes no clusters"),
        ({"mode": "abstractive", "language": "de"}, "writes English"),
        ({"mode": "extractive", "decoding": "plain"}, "do not apply"),
        ({"selector": "lead", "clusters": 2}, "does not apply"),
        ({"clusters": 2, "bandwidth": 0.5}, "applies to mean-shift"),
        ({"bandwidth": float("nan")}, "above 0"),
        ({"clusters": 2.5}, "whole number"),
        ({"mode": "creative"}, "unknown mode"),
    ],
)
def test_conflicting_options_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        Summarizer(**options)


@pytest.mark.parametrize(
    ("documents", "options", "message"),
    [
        ([], {}, "no text"),
        ([" \n"], {}, "no text"),
        (REMARKS, {"words": 0}, "whole number"),
        (REMARKS, {"words": 9, "sentences": 2}, "not both"),
        (REMARKS, {"query": " "}, "query is empty"),
    ],
)
def test_bad_requests_are_refused(summarizers, documents, options, message):
    with pytest.raises(InputError, match=message):
        summarizers["extractive"].summarize(documents, **options)
