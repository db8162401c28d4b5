"""Summaries for a person at a terminal: what changed, then each theme beside its records."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TextIO

from rich.console import Console
from rich.table import Table
from rich.text import Text

from centrosum.output.inert import inert
from centrosum.output.wording import Compared, Counted, Findings, arrow, count, name, percent
from centrosum.summary import Change, RatingChange, Summary, SummarySentence

_BAR_CELLS = 10
_WIDEST, _NAME_WIDTH, _VALUE_WIDTH = 110, 24, 11
_COLOURS = {"negative": "red", "positive": "green"}
_NEWS_COLOURS = {"bad": "red", "good": "green", None: ""}
_DRAGS_SHOWN = 5
_IN_ASCII = str.maketrans("━·▲▼★“”", '#.^v*""')


def write(summaries: Iterable[Summary], stream: TextIO) -> None:
    console = Console(file=stream, highlight=False)
    console.width = min(console.width, _WIDEST)
    for index, summary in enumerate(summaries):
        if index:
            console.print()
        for block in _Screen(summary, console).blocks():
            console.print(block)


class _Screen:
    def __init__(self, summary: Summary, console: Console) -> None:
        self._summary, self._findings, self._width = summary, Findings(summary), console.width
        self._signs = {} if console.encoding.startswith("utf") else _IN_ASCII
        self._about = "~" * summary.support_estimated

    def blocks(self) -> Iterator[Text | Table]:
        summary, findings = self._summary, self._findings
        yield self._totals()
        if findings.is_prose:
            yield self._themes([*summary.sentences, *summary.new_themes])
            yield from self._audits()
            return
        compared = summary.comparison and Compared(summary.comparison)
        if compared:
            yield from (_heading(compared.heading), self._changes(compared))
        if findings.drags:
            yield from (_heading("What costs the most rating"), self._drags())
        if summary.subjects:
            yield from (_heading("Subjects"), self._subjects())
        for section in findings.sections:
            yield from (_heading(section.heading), self._themes(section.themes))
        yield from self._audits()
        if findings.pairs:
            yield from (_heading("Both sides"), self._pairs())
        if compared and compared.comparison.values and summary.sentences:
            yield from self._by_value(compared)

    def _totals(self) -> Text:
        summary, findings = self._summary, self._findings
        said, uncoded = count(summary.input_documents, findings.noun), summary.uncoded_documents
        if findings.is_prose:
            said += "; on the left, how many make each point"
        elif summary.input_documents:
            said += f"; {self._about}{uncoded:,} ({percent(summary.share_in_no_theme)}) in no theme"
            if findings.unanswered:
                said += f", {self._sign(findings.unanswered)} included"
        said += "".join(f"; {inert(each)}" for each in findings.overall)
        group = "" if summary.name is None else f"{inert(summary.name)}  "
        return Text.assemble((group, "bold underline"), said)

    def _changes(self, compared: Compared) -> Table:
        table = Table.grid(padding=(0, 1))
        table.add_column(justify="right", min_width=4)
        table.add_column(overflow="fold")
        told: list[tuple[Change | RatingChange, str]] = [(c, "") for c in compared.ratings_told]
        told += [(change, " " + inert(f"#{change.id}")) for change in compared.told]
        told += [(change, "") for change in compared.subjects_told]
        for change, tag in sorted(told, key=lambda pair: not pair[0].latest):
            sign = Text(self._sign(arrow(change)), _NEWS_COLOURS[change.news])
            table.add_row(sign, Text.assemble(inert(change.text), (tag, "dim")))
        for line in filter(None, (compared.untold, compared.dates)):
            table.add_row("", Text(inert(line), "dim"))
        return table

    def _drags(self) -> Table:
        table = Table.grid(padding=(0, 1))
        table.add_column(justify="right", min_width=6)
        table.add_column(overflow="fold")
        for theme in self._findings.drags[:_DRAGS_SHOWN]:
            said = Text.assemble(inert(theme.text), (f" {_tag(theme)}", "dim"))
            table.add_row(f"{theme.impact:+.2f}", said)
        return table

    def _subjects(self) -> Table:
        lines = []
        for subject in self._summary.subjects:
            ids = " ".join(f"#{theme.id}" for theme in self._findings.themes_under(subject))
            bar = self._drawn(self._findings.subject_length(subject), subject.documents, "")
            lines.append(
                (subject, bar, Text.assemble(inert(subject.label), (f" {inert(ids)}", "dim")))
            )
        return self._counted(lines)

    def _themes(self, themes: Sequence[SummarySentence]) -> Table:
        tags = ("" if self._findings.is_prose else f" {_tag(theme)}" for theme in themes)
        pairs = zip(themes, tags, strict=True)
        return self._counted(
            [(t, self._bar(t), Text.assemble(inert(t.text), (tag, "dim"))) for t, tag in pairs]
        )

    def _counted(self, lines: Sequence[tuple[Counted, Text, Text]]) -> Table:
        """The widths come from the whole group, so that its sections line up."""
        summary, findings = self._summary, self._findings
        widths = [4, len(f"{self._about}{summary.input_documents:,}"), _BAR_CELLS]
        widths += [4] * (summary.rating is not None)
        table = Table.grid(padding=(0, 1))
        for width in widths:
            table.add_column(justify="right", no_wrap=True, min_width=width)
        table.add_column(overflow="fold")
        for counted, bar, said in lines:
            share = "" if findings.is_prose else percent(summary.share_of(counted))
            rating = "" if counted.rating is None else self._sign(f"{counted.rating:.1f}★")
            figures = [Text(share), Text(f"{self._about}{counted.documents:,}"), bar, Text(rating)]
            table.add_row(*figures[: len(widths)], said)
        return table

    def _audits(self) -> Iterator[Text | Table]:
        table = Table(box=None, padding=(0, 0, 0, 2), header_style="dim")
        table.add_column(overflow="fold")
        for head in ("share", "95% interval", "precision", "recall", "checked"):
            table.add_column(head, justify="right", overflow="fold")
        for theme in self._summary.sentences:
            if audit := theme.audit:
                rates = ("" if r is None else f"{r:.0%}" for r in (audit.precision, audit.recall))
                shares = (f"{audit.share:.1%}", f"{audit.low:.1%} to {audit.high:.1%}")
                table.add_row(Text(_tag(theme)), *shares, *rates, f"{audit.checked:,}")
        if table.rows:
            yield from (_heading("Shares corrected by a random check"), table)

    def _pairs(self) -> Table:
        table = Table.grid(padding=(0, 1))
        for justify in ("left", "right", "right", "left", "right", "left"):
            table.add_column(justify=justify, overflow="fold")
        for complaint, praise in self._findings.pairs:
            table.add_row(
                Text(f"  {inert(name(complaint))}"),
                f"{self._about}{complaint.documents:,} against",
                self._bar(complaint, leftwards=True),
                self._bar(praise),
                f"{self._about}{praise.documents:,} for",
                Text(inert(f"#{complaint.id}, #{praise.id}"), "dim"),
            )
        return table

    def _by_value(self, compared: Compared) -> Iterator[Text | Table]:
        most = max((self._width - _NAME_WIDTH) // _VALUE_WIDTH, 1)
        places, values = compared.shown(most), compared.comparison.values
        table = Table(box=None, padding=(0, 0, 0, 2), header_style="")
        table.add_column(overflow="fold")
        for at in places:
            head = inert(values[at].value) + "\n(partial)" * values[at].partial
            table.add_column(Text(head), justify="right", overflow="fold")
        sizes = (f"{values[at].input_documents:,}" for at in places)
        table.add_row(f"{self._findings.noun}s", *sizes, style="dim")
        for measure, title, form in (("rating", "mean rating", ".1f"), ("nps", "NPS", "z.0f")):
            if any(getattr(each, measure) is not None for each in values):
                changes = compared.comparison.rating_changes[::-1]
                marks = {each.value: arrow(each) for each in changes if each.measure == measure}
                means = ((values[at].value, getattr(values[at], measure)) for at in places)
                shown = ("" if m is None else f"{marks.get(v, '')} {m:{form}}" for v, m in means)
                table.add_row(title, *map(self._sign, shown))
        sections: list[tuple[str, Sequence[Counted]]]
        sections = [("Subjects", self._summary.subjects), *self._findings.sections]
        sections = [(heading, some) for heading, some in sections if some]
        for heading, some in sections:
            if len(sections) > 1:
                table.add_row(heading, style="dim")
            for counted in some:
                table.add_row(*self._shares(counted, compared, places))
        yield from (_heading(f"Themes by {compared.comparison.column}"), table)
        if left_out := compared.left_out(most):
            yield Text(f"  {left_out}", "dim")

    def _shares(self, counted: Counted, compared: Compared, places: range) -> Iterator[Text]:
        named = _tag(counted) if isinstance(counted, SummarySentence) else inert(counted.label)
        yield Text(named, _COLOURS.get(counted.sentiment, ""))
        for part in (counted.comparison[at] for at in places):
            mark = self._sign(compared.mark(counted, part.value))
            yield Text(f"{mark} {percent(part.share)}", "bold" if mark else "")

    def _bar(self, theme: SummarySentence, leftwards: bool = False) -> Text:
        colour = _COLOURS.get(theme.sentiment, "cyan")
        return self._drawn(self._findings.length(theme), theme.documents, colour, leftwards)

    def _drawn(self, length: float, records: int, colour: str, leftwards: bool = False) -> Text:
        cells = max(round(length * _BAR_CELLS), records > 0)
        full = (self._sign("━") * cells, colour)
        empty = (self._sign("·") * (_BAR_CELLS - cells), "dim")
        return Text.assemble(empty, full) if leftwards else Text.assemble(full, empty)

    def _sign(self, sign: str) -> str:
        return sign.translate(self._signs)


def _heading(text: str) -> Text:
    return Text.assemble("\n", (inert(text), "bold"))


def _tag(theme: SummarySentence) -> str:
    return inert(f"#{theme.id} {name(theme)}")
