import io
from dataclasses import replace

import pytest
from findings import document, reviews

from centrosum import Summary, output
from centrosum.output.wording import percent

MONTHS = [f"{year}-{month:02}" for year in (2025, 2026) for month in range(1, 13)]
SCREEN = """\
200 records; 90 (45%) in no theme, 7 non-answers included; mean rating 3.4

What changed
   ▲ lid rose from 5% to 35%. #2

Complaints
 20%  40 ━━━━━━━··· 1.5★ The lid is loose. #2 lid

Praise
 30%  60 ━━━━━━━━━━ 4.8★ It is quick. #1 speed
  3%   6 ━·········      The lid fits. #4 lid fit

Mixed and neutral
  6%  12 ━━········      It is blue. #3 colour

Both sides
  lid 40 against ···━━━━━━━ ━········· 6 for #2, #4

Themes by date
                     2026-Q1  2026-Q2
  records                100      100
  Complaints
  #2 lid                  5%    ▲ 35%
  Praise
  #1 speed               30%      30%
  #4 lid fit              0%       6%
  Mixed and neutral
  #3 colour               6%       6%"""


def test_the_change_leads_and_the_sides_stand_apart(at_terminal):
    assert at_terminal([reviews()]) == SCREEN


def test_a_document_reads_in_its_order(at_terminal):
    assert at_terminal([document()]).splitlines()[1:] == [
        "      1 ━━········ The council met.",
        "      4 ━━━━━━━━━━ It voted for the dam.",
        "      2 ━━━━━····· Work starts in May.",
    ]


@pytest.mark.parametrize("width", [40, 80])
def test_many_periods_fit_a_narrow_ascii_terminal(at_terminal, width):
    shown = at_terminal([reviews(values=MONTHS)], width, "ascii")
    assert max(map(len, shown.splitlines())) <= width
    assert "2026-12" in shown and "^ 35%" in shown and "of 24 periods" in " ".join(shown.split())


def test_markup_and_escapes_stay_text(at_terminal):
    nasty = "[red]\x1b[2J:smile:"
    shown = at_terminal([reviews(nasty, nasty, nasty, ["a", nasty])])
    assert shown.count("[red]\ufffd[2J:smile:") == 7


def test_no_change_is_said_too(at_terminal):
    summary = reviews()
    level = replace(summary, comparison=replace(summary.comparison, changes=()))
    assert "No difference is larger than chance" in at_terminal([level])
    assert at_terminal([Summary((), 0, "refused")]) == "refused  0 records"


def test_a_pipe_gets_figures_only_with_ratings_or_a_comparison():
    bare = replace(reviews(), comparison=None, rating=None)
    output.write([reviews(), bare], "text", piped := io.StringIO())
    assert piped.getvalue().splitlines() == [
        "lid rose from 5% to 35%.",
        "It is quick. (60 records, 30%; rated 4.8; 2026-Q1: 30%, 2026-Q2: 30%)",
        "The lid is loose. (40 records, 20%; rated 1.5; 2026-Q1: 5%, 2026-Q2: 35%)",
        "It is blue. (12 records, 6%; 2026-Q1: 6%, 2026-Q2: 6%)",
        "The lid fits. (6 records, 3%; 2026-Q1: 0%, 2026-Q2: 6%)",
        "",
        *(theme.text for theme in bare.sentences),
    ]


def test_rounding_hides_neither_a_few_nor_a_few_missing():
    assert list(map(percent, [0, 0.004, 0.126, 0.996, 1])) == ["0%", "<1%", "13%", ">99%", "100%"]
