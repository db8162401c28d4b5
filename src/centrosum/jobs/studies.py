"""A job that keeps its studies in a file, or starts from one."""

import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from centrosum.errors import InputError
from centrosum.figures.questions import name_of
from centrosum.jobs.job import Job
from centrosum.jobs.output_files import Group
from centrosum.study.bundle import Bundle, Unstudied
from centrosum.study.store import save_bundle
from centrosum.summary import Summary


@dataclass
class StudyJob(Job):
    """It reports `bundle`, or else makes one and saves it at `path`."""

    bundle: Bundle | None = None
    path: Path | None = None

    def _results(self, groups: Sequence[Group]) -> Iterator[Summary | InputError]:
        bundle = self.bundle or self._made()
        studies = {study.name: study for study in bundle.studies}
        causes = {name_of((each.group, each.table)): each.cause for each in bundle.others}
        for name in map(name_of, groups):
            if name in studies:
                yield replace(studies[name], with_map=self.files.form == "html").summary
            else:
                yield InputError(causes[name])

    def _made(self) -> Bundle:
        from centrosum.summarizer import Summarizer

        summarizer = Summarizer(**self.method, progress=self.progress.stage)
        studies, others = [], []
        for place, (name, table) in enumerate(self._all_groups):
            try:
                request = {**self.request, "exact": True}
                studies.append(summarizer.study(table, group=name, **request))
            except InputError as error:
                others.append(Unstudied(place, name, table, str(error)))
        bundle = Bundle(tuple(studies), tuple(others), self.files.with_source)
        if studies and self.path:
            save_bundle(self.path, bundle)
        return bundle

    def _settings_hash(self) -> str:
        """No earlier run's summaries are these studies', so none is resumed."""
        return secrets.token_hex(12)
