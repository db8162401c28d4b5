"""Summarize group after group into a stream or a file, alone or as one of several ranks."""

import hashlib
import logging
import os
import sys
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice, tee
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

from centrosum import output
from centrosum.errors import InputError
from centrosum.figures.questions import name_of
from centrosum.jobs.output_files import Group, OutputFiles
from centrosum.output.progress import ProgressBar
from centrosum.output.target import is_device, partial_path
from centrosum.summary import GENRE_NOTE, Summary
from centrosum.system import drafts
from centrosum.system.files import stamps, writing
from centrosum.system.ranks import Rank
from centrosum.text.document import Document
from centrosum.text.language import check_language
from centrosum.text.sentences import characters
from centrosum.text.splitting import iter_sentences

if TYPE_CHECKING:
    from centrosum.jobs.journal import Journal

logger = logging.getLogger("centrosum")


@dataclass
class Job:
    """`method` is what builds the Summarizer, and `request` what each group is asked."""

    name: str
    groups: Sequence[Group]
    method: Mapping[str, Any]
    request: Mapping[str, Any]
    files: OutputFiles
    rank: Rank
    progress: ProgressBar
    _failures: int = field(default=0, init=False)
    _wordless: set[str | None] = field(default_factory=set, init=False)
    """Groups whose cells hold only such things as emoji, which is no failure."""
    _all_groups: Sequence[Group] = field(default=(), init=False)
    """Those with no text as well, whose rows are coded too."""

    def run(self) -> int | None:
        """The number of groups that were refused, or None if another rank writes the result."""
        self._all_groups, target = self.groups, self.files.output
        self._check_groups()
        self.files.check_limits(self._all_groups, *self._splitting)
        table = self.groups[0][1]
        for note in table.notes if self.rank.number == 0 else ():
            logger.log(logging.WARNING if note in table.warnings else logging.INFO, "%s", note)
        if target is not None and not is_device(target):
            wrote = self._to_file(target.resolve() if target.is_symlink() else target)
        elif wrote := self.rank.number == 0:
            self._to_stream(target)
        return self._failures if wrote else None

    def _check_groups(self) -> None:
        """Fail in one line, before a model loads, where no group could be summarized."""
        openings = [self._first_sentences(table.documents) for _, table in self.groups]
        if not any(openings):
            raise InputError(f"{self.name}: no text to summarize")
        expects_english = self.method["language"] is None and self.method["encoder"] is None
        if expects_english and len(self.groups) > 1:
            try:
                check_language([text for opening in openings for text in opening], "en")
            except InputError as error:
                raise InputError(f"{self.name}: {error}") from None
        self._warn_of_case_differences()
        pairs = zip(self.groups, openings, strict=True)
        self._wordless = {name_of(group) for group, opening in pairs if not opening}
        for name, table in self.groups:
            if not table.has_text and self.rank.number == 0:
                logger.warning("skipped %s: no text to summarize", name_of((name, table)))
        self.groups = [(name, table) for name, table in self.groups if table.has_text]

    def _warn_of_case_differences(self) -> None:
        """Identifiers may differ only in case, so such groups are pointed out but not merged."""
        spellings: dict[str, str] = {}
        for name in (name for name, _ in self.groups if name and self.rank.number == 0):
            first = spellings.setdefault(name.casefold(), name)
            if first != name:
                logger.warning("'%s' and '%s' differ only in case, but are two groups", first, name)
                return

    @property
    def _splitting(self) -> tuple[str, bool]:
        return self.method["language"] or "en", self.request["lines"]

    def _first_sentences(self, documents: Sequence[Document]) -> list[str]:
        texts = (s.text for each in documents for s in iter_sentences(each, *self._splitting))
        return list(islice(texts, 5))

    def _to_stream(self, device: Path | None) -> None:
        if self.rank.world_size > 1:
            logger.warning("ranks share the groups only with --output; rank 0 does them all")
        if device is None:
            with writing(Path("standard output")):
                self._stream(output.standard_output())
            return
        with writing(device), device.open("a", encoding="utf-8") as stream:
            self._stream(stream)

    def _to_file(self, target: Path) -> bool:
        from centrosum.jobs.journal import Journal

        journal = Journal(target, self._settings_hash(), self.rank)
        with journal.opened():
            if self.rank.world_size > 1:
                for _ in self._summaries(self._own_groups(), journal):
                    pass
                if not journal.finish():
                    logger.info("rank %d is done; the last one writes %s", self.rank.number, target)
                    return False
            elif len(journal):
                logger.info("resuming: %d of %d groups are done", len(journal), len(self.groups))
            elif journal.holds_another_job():
                logger.warning("starting %s afresh: the inputs or settings have changed", target)
            try:
                self._write_file(target, journal)
            except BaseException:
                if not len(journal) and not journal.holds_another_job():
                    partial_path(target).unlink(missing_ok=True)
                    journal.remove()
                raise
        journal.remove()
        if sys.stderr.isatty():
            self.progress.clear()
            logger.info("wrote %s", target)
        return True

    def _write_file(self, target: Path, journal: "Journal") -> None:
        if self.files.workbook:
            self.files.write(self._all_groups, list(self._with_notes_logged(journal)), self.name)
            return
        partial = partial_path(target)
        drafts.clear_abandoned(target)
        drafts.start_like(partial, target)
        with writing(target), partial.open("w", encoding="utf-8", newline="\n") as stream:
            shown, kept = self._shown_and_kept(journal)
            output.write(shown, self.files.form, stream, title=self.name)
            stream.flush()
            os.fsync(stream.fileno())
        self.files.write(self._all_groups, list(kept), self.name, (partial, target))

    def _stream(self, stream: TextIO) -> None:
        shown, kept = self._shown_and_kept(None, stream.isatty())
        try:
            output.write(shown, self.files.form, stream, title=self.name)
        except BrokenPipeError:
            # A reader such as `head` may leave early, and still want the files.
            self.files.write(self._all_groups, list(kept), self.name)
            raise
        self.files.write(self._all_groups, list(kept), self.name)

    def _shown_and_kept(
        self, journal: "Journal | None", to_screen: bool = False
    ) -> tuple[Iterator[Summary], ...]:
        """Summaries stay in memory only if a further file needs them."""
        summaries = self._with_notes_logged(journal, to_screen)
        is_needed = self.files.coded or self.files.codebook
        return tee(summaries) if is_needed else (summaries, iter(()))

    def _with_notes_logged(
        self, journal: "Journal | None", to_screen: bool = False
    ) -> Iterator[Summary]:
        told = self.groups[0][1].notes
        for summary in self._summaries(range(len(self.groups)), journal):
            if to_screen:
                self.progress.clear()
            self._failures += summary.input_sentences == 0 and summary.name not in self._wordless
            for note in (note for note in summary.notes if note not in told):
                # How a group was read is no cause for alarm, and is told of the first one only.
                is_genre = note.startswith(GENRE_NOTE)
                told += (note,) * is_genre
                said = note if summary.name is None else f"{summary.name}: {note}"
                logger.log(logging.INFO if is_genre else logging.WARNING, "%s", said)
            yield summary

    def _summaries(self, indices: Sequence[int], journal: "Journal | None") -> Iterator[Summary]:
        waiting = [self.groups[at] for at in indices if journal is None or at not in journal]
        with closing(self._summarized(waiting)) as fresh:
            for done, index in enumerate(indices):
                self.progress.groups(done, len(indices))
                if journal is not None and index in journal:
                    yield journal.get(index, self.groups[index][1])
                    continue
                summary = next(fresh)
                if journal is not None:
                    journal.add(index, summary)
                yield summary

    def _results(self, groups: Sequence[Group]) -> Iterator[Summary | InputError]:
        from centrosum.jobs.workers import GroupSummarizer
        from centrosum.summarizer import Summarizer

        request = {**self.request, "with_map": self.files.form == "html"}
        summarizer = Summarizer(**self.method, progress=self.progress.stage)
        work = GroupSummarizer(summarizer, request, self.files.needs_rows)
        # Ranks share the machine's cores already.
        return (
            work.in_this_process(groups) if self.rank.world_size > 1 else work.on_all_cores(groups)
        )

    def _summarized(self, groups: Sequence[Group]) -> Generator[Summary, None, None]:
        for found, (name, table) in zip(self._results(groups), groups, strict=True):
            if isinstance(found, InputError) and len(self.groups) == 1:
                named = str(found).startswith(table.documents[0].source or self.name)
                raise found if named else InputError(f"{self.name}: {found}") from None
            # One odd group, in another language say, must not cost the user all the others.
            if isinstance(found, InputError):
                notes = (f"not summarized: {found}",)
                found = Summary((), 0, name, notes=notes, question=table.question)
            yield found

    def _own_groups(self) -> list[int]:
        """Deal the groups out from the largest down, so that the ranks get similar work."""
        sizes = [characters(table.documents) for _, table in self.groups]
        order = sorted(range(len(sizes)), key=lambda index: -sizes[index])
        return order[self.rank.number :: self.rank.world_size]

    def _settings_hash(self) -> str:
        """A hash of all that the summaries depend on."""
        from importlib.metadata import version

        models = [[*stamps(self.method[name])] for name in ("encoder", "checkpoint")]
        wanted = (self.files.form, self.files.needs_rows, self.groups[0][1].notes)
        method = {name: value for name, value in self.method.items() if name != "cache"}
        settings = (version("centrosum"), method, self.request, wanted, models)
        digest = hashlib.sha256(ascii(settings).encode())
        for name, table in self.groups:
            if table.ratings is not None:
                digest.update(table.ratings.tobytes())
            if table.asked.nps or table.question or table.weights is not None:
                digest.update(ascii((table.asked, table.question)).encode())
            if table.weights is not None:
                digest.update(table.weights.tobytes())
            if strata := table.strata:
                digest.update(ascii((strata.column, strata.values, strata.periods)).encode())
                digest.update(strata.numbers.tobytes() + strata.parts.tobytes())
                digest.update(ascii((strata.date_range, sorted(strata.partial))).encode())
                digest.update("".join(map(str, strata.combinations)).encode())
            for document in table.documents:
                place = (name, document.source, document.row, document.prose, len(document.text))
                digest.update(ascii(place).encode())
                digest.update(document.text.encode("utf-8", "surrogatepass"))
        return digest.hexdigest()[:24]
