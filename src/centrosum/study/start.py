"""A new study's last steps: the order of its themes, its proposals and its notes."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from centrosum.budget import Budget
from centrosum.model.folder import Decoder
from centrosum.study.study import Study, left_over
from centrosum.themes import report
from centrosum.themes.build import build_codebook, numbered
from centrosum.themes.choose import choose
from centrosum.themes.cluster import find_clusters
from centrosum.themes.codebook import Codebook
from centrosum.themes.coding import NONE, code
from centrosum.themes.statements import Statement, state

_MOST_NEW_THEMES = 8
_NEW_THEME_RECORDS, _NEW_THEME_SHARE = 3, 0.01


def matching(study: Study, query: str) -> Study:
    """With the number of records that the query left."""
    units = study.units
    matched = units.sentences.record_count if units.is_sample else units.record_count
    note = f"{matched:,} of {len(study.records):,} records match" if matched else "nothing matches"
    codebook = study.codebook if matched else Codebook()
    return replace(
        study,
        matched=matched,
        codebook=codebook,
        notes=(*study.notes, f"{note} the query '{query}'"),
    )


def found_study(study: Study, selected: Sequence[Statement] | None, budget: Budget) -> Study:
    """Its themes numbered as they are listed. A selector's clusters keep their members."""
    units, placed = study.units, None
    if selected is not None:
        placed = np.full(len(units), NONE)
        for index, each in enumerate(selected):
            # A sentence that was added to fill the summary stays with itself.
            own = [units.sentences.texts[owner] == each.text for owner in units.owners.tolist()]
            placed[each.cluster.members if each.cluster else own] = index
    coding, is_feedback = code(units, study.codebook, placed), study.genre == "feedback"
    order = report.by_size(coding) if is_feedback else report.by_position(coding)
    if placed is not None:
        placed = np.append(np.argsort(order), NONE)[placed]
    notes = study.notes
    if not study.codebook.themes and study.matched != 0:
        is_long = budget.words and not units.is_non_answer.all()
        notes += (
            f"no sentence fits in {budget.words} words"
            if is_long
            else "there are only non-answers",
        )
    return replace(
        study,
        codebook=numbered(coding, order),
        placed=placed,
        notes=notes,
        lists_by_size=is_feedback,
    )


def given_study(study: Study, decoder: Decoder | None, budget: Budget) -> Study:
    """With new themes proposed among the units that its codebook leaves over."""
    study = replace(study, lists_by_size=False)
    if study.matched == 0:
        return study
    notes = ["the codebook has no themes for this group"] * (not study.codebook.themes)
    notes += ["a codebook is used whole, whatever the length"] * (budget != Budget())
    proposed = _proposed(study, decoder) if study.genre == "feedback" else Codebook()
    return replace(study, notes=(*study.notes, *notes), proposed=proposed)


def _proposed(study: Study, decoder: Decoder | None) -> Codebook:
    rest, strata = left_over(study.coding), study.records.parts
    if not len(rest):
        return Codebook()
    stated = partial(state, rest, decoder=decoder)
    chosen = choose(rest, find_clusters(rest), stated, None, strata)
    # Fitted among all the units, so that one which is accepted takes no more than it showed.
    rows = np.flatnonzero(study.coding.themes == NONE)
    found = [
        replace(s, cluster=replace(s.cluster, members=rows[s.cluster.members]))
        for s in chosen
        if s.cluster
    ]
    coding = code(rest, build_codebook(study.units, found, None))
    least = max(_NEW_THEME_RECORDS, _NEW_THEME_SHARE * study.units.record_count)
    order = report.by_size(coding)
    return numbered(
        coding, order[coding.documents[order] >= least][:_MOST_NEW_THEMES], study.codebook.next_id
    )
