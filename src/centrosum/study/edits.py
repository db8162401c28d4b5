"""A user's edits, and what a log of them makes of a codebook.

An edit holds the outcome of whatever the model had to decide, so replaying needs no model.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from centrosum.summary import ThemeId
from centrosum.themes.codebook import Codebook, Rule, Subject, Theme, mark

RowCodes = tuple[tuple[int, tuple[ThemeId, ...]], ...]


@dataclass(frozen=True, slots=True)
class Rename:
    theme: ThemeId
    text: str


@dataclass(frozen=True, slots=True)
class Merge:
    """Into the first."""

    themes: tuple[ThemeId, ...]


@dataclass(frozen=True, slots=True)
class Split:
    """`kept` has the old theme's id. `rows` are the answered rows that go to `new`."""

    kept: Theme
    new: Theme
    rows: tuple[int, ...]
    members: tuple[tuple[int, ...], tuple[int, ...]] = field(repr=False)
    """The units that each was fitted to, so that another model can fit them again."""


@dataclass(frozen=True, slots=True)
class Ignore:
    theme: ThemeId


@dataclass(frozen=True, slots=True)
class Move:
    theme: ThemeId
    subject: Subject | None


@dataclass(frozen=True, slots=True)
class Add:
    theme: Theme


@dataclass(frozen=True, slots=True)
class Correct:
    codes: RowCodes


@dataclass(frozen=True, slots=True)
class Check:
    """Answers for the audit. `sampled` are those of its rows that count as drawn at random."""

    codes: RowCodes
    sampled: tuple[int, ...]
    undrawn: int = 0
    """How many of those are taken on trust, since no draw is known to have given them."""


Edit = Rename | Merge | Split | Ignore | Move | Add | Correct | Check


@dataclass(frozen=True, slots=True)
class Answer:
    """All of a record's themes, as a person gave them."""

    themes: tuple[ThemeId, ...]
    is_sampled: bool = False
    """It is in the audit's sample, and so is never learned from."""
    unasked: frozenset[ThemeId] = frozenset()
    """Themes that were made later. The answer is no evidence for or against those."""


@dataclass(frozen=True)
class Edited:
    """A codebook before any learning, and the answers by row."""

    codebook: Codebook
    answers: Mapping[int, Answer]


def replay(codebook: Codebook, edits: Iterable[Edit]) -> Edited:
    themes = {theme.id: theme for theme in codebook.themes}
    subjects = {subject.id: subject for subject in codebook.subjects}
    answers: dict[int, Answer] = {}
    for edit in edits:
        match edit:
            case Rename(name, text):
                old = themes[name]  # A quote stays in the theme that it spoke for.
                kept = _with_texts(old, [old.text] * (old.kind == "extracted"), old.rules)
                themes[name] = replace(kept, text=text, kind="composed", label=None)
            case Merge((first, *others)):
                themes[first] = _merged(themes[first], [themes.pop(name) for name in others])
            case Split(kept, new):
                themes |= {kept.id: kept, new.id: new}
            case Ignore(name):
                del themes[name]
            case Move(name, subject):
                themes[name] = replace(themes[name], subject=subject.id if subject else None)
                if subject:
                    subjects.setdefault(subject.id, subject)
            case Add(theme):
                themes[theme.id] = theme
        _follow(answers, edit)
    used = {theme.subject for theme in themes.values()}
    headings = tuple(subject for subject in subjects.values() if subject.id in used)
    return Edited(Codebook(tuple(themes.values()), headings), answers)


def answers_in(edits: Iterable[Edit]) -> dict[int, Answer]:
    answers: dict[int, Answer] = {}
    for edit in edits:
        _follow(answers, edit)
    return answers


def recodings(edits: Iterable[Edit]) -> tuple[Edit, ...]:
    """Those that can change which theme a unit goes to."""
    return tuple(edit for edit in edits if not isinstance(edit, Rename | Move | Check))


def next_id(codebook: Codebook, edits: Iterable[Edit]) -> int:
    """No id is used twice, so that an earlier coded file cannot be misread."""
    made = [e.new if isinstance(e, Split) else e.theme for e in edits if isinstance(e, Split | Add)]
    return Codebook((*codebook.themes, *made)).next_id


def _follow(answers: dict[int, Answer], edit: Edit) -> None:
    if isinstance(edit, Correct | Check):
        sampled = set(edit.sampled if isinstance(edit, Check) else ())
        for row, themes in edit.codes:
            # A checked row stays in the sample, or mending the wrong ones would leave the right.
            stays = row in answers and answers[row].is_sampled
            answers[row] = Answer(themes, stays or row in sampled)
    elif not isinstance(edit, Rename | Move):
        answers.update({row: _after(answer, row, edit) for row, answer in answers.items()})


def _after(answer: Answer, row: int, edit: Merge | Split | Ignore | Add) -> Answer:
    themes, unasked = answer.themes, answer.unasked
    match edit:
        case Merge((first, *others)):
            themes = tuple(dict.fromkeys(first if name in others else name for name in themes))
            unasked = frozenset(first if name in others else name for name in unasked)
        case Split(kept, new, rows):
            themes = tuple(new.id if name == kept.id and row in rows else name for name in themes)
            unasked |= {kept.id, new.id}
        case Ignore(ignored):
            themes = tuple(name for name in themes if name != ignored)
        case Add(theme):
            unasked |= {theme.id}
    return Answer(themes, answer.is_sampled, unasked)


def _merged(first: Theme, others: list[Theme]) -> Theme:
    """It takes whatever any of them took."""
    texts = (text for theme in others for text in (theme.text, *theme.examples))
    return _with_texts(first, texts, (rule for theme in (first, *others) for rule in theme.rules))


def _with_texts(theme: Theme, texts: Iterable[str], rules: Iterable[Rule]) -> Theme:
    """As further examples, for which these rules speak."""
    examples = tuple(dict.fromkeys([*theme.examples, *texts]))
    sources = tuple(sorted({*map(mark, examples)}))
    own = tuple(replace(rule, sources=sources) for rule in rules)
    return replace(theme, examples=examples, rules=own)
