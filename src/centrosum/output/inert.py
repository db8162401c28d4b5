"""Users' text, made safe to show."""

import re

# Control characters drive a terminal, and direction overrides make text read as something else.
ACTIVE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def inert(text: str) -> str:
    """One line, with U+FFFD in place of anything that a terminal would act on."""
    return ACTIVE.sub("\ufffd", " ".join(text.split()))
