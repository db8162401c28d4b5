"""Synthetic hotel reviews. The point that each sentence makes is known from the list it is in."""

POINTS = {
    "big room": [
        "The room was huge.",
        "Our room was very spacious.",
        "The rooms are large and airy.",
        "We had plenty of space in the room.",
        "A lovely big room.",
        "The bedroom was enormous.",
        "Really spacious rooms.",
        "The room was much bigger than we expected.",
        "Great size of room, with lots of space.",
    ],
    "small room": [
        "The room was tiny.",
        "Our room was far too small.",
        "The rooms are cramped.",
        "There was no space in the room for a suitcase.",
        "A very small, cramped room.",
        "The bedroom was the size of a cupboard.",
        "It was pretty small.",
    ],
    "kind staff": [
        "The staff were friendly.",
        "Very helpful and friendly staff.",
        "The reception staff were so kind to us.",
        "Staff went out of their way to help.",
        "Everyone at the front desk was welcoming.",
        "The staff are polite and helpful.",
        "Lovely, attentive staff.",
        "We found the staff warm and courteous.",
        "The team at reception could not have been more helpful.",
        "All the staff were very pleasant.",
        "Wonderful staff who always had a smile.",
        "The employees were friendly and professional.",
    ],
    "rude staff": [
        "The staff were rude.",
        "Very unhelpful and unfriendly staff.",
        "The reception staff were rude to us.",
        "Staff ignored us and had a bad attitude.",
        "The staff are not friendly at all.",
        "Rude, dismissive staff.",
    ],
    "location": [
        "The location of the hotel is good.",
        "Great location, close to everything.",
        "The hotel is in a perfect location.",
        "Excellent location near the station.",
        "It is a short walk to the city centre.",
        "The location is very central.",
        "You cannot beat the location.",
        "Ideally located for sightseeing.",
    ],
    "wifi": [
        "The WiFi kept dropping.",
        "The WiFi was painfully slow.",
        "We could not connect to the WiFi.",
        "The internet did not work.",
        "Terrible WiFi signal.",
        "The WiFi is unreliable.",
        "Our internet connection cut out every few minutes.",
    ],
    "price": [
        "The price is too high.",
        "Far too expensive for what you get.",
        "It is overpriced.",
        "Not worth the money.",
        "The prices are outrageous.",
        "It costs too much.",
    ],
}
GOOD = ["Great!", "Excellent.", "Loved it.", "Amazing hotel.", "Highly recommended.", "Very good."]
BAD = ["Terrible.", "Awful!", "Never again.", "Worst hotel ever.", "Very disappointing."]
NON_ANSWERS = [
    "No comment",
    "Nothing really",
    "N/A",
    "None",
    "Thank you",
    "Hello",
    "Did not answer",
]
STRAYS = ["A pigeon landed on the balcony.", "My cousin got married in June."]

REMARKS = [text for texts in POINTS.values() for text in texts]
EVERYTHING = REMARKS + GOOD + BAD + NON_ANSWERS + STRAYS


def members(theme):
    """Its sentences. The summary must have been made `with_map`."""
    return {member.text for member in theme.members}


def point_of(theme):
    """The point that most of its sentences make, or None."""
    said = members(theme)
    name = max(POINTS, key=lambda name: len(said.intersection(POINTS[name])))
    return name if 2 * len(said.intersection(POINTS[name])) > len(said) else None


def theme_on(point, summary):
    """The largest theme that makes this point."""
    found = [theme for theme in summary.sentences if point_of(theme) == point]
    assert found, f"no theme on {point}: {summary.text}"
    return found[0]
