"""A study as the named parts of its file. Only the state changes with an edit."""

from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from centrosum.encoders.base import Encoder
from centrosum.figures.count import Records
from centrosum.figures.table import Table
from centrosum.model.reader import Reading, unit_texts
from centrosum.model.settings import ModelSettings
from centrosum.study import codec, refit
from centrosum.study.bundle import Bundle, Unstudied
from centrosum.study.kept import Kept
from centrosum.study.study import Study
from centrosum.text.document import Document
from centrosum.text.labelled import Code, Labelled, Variable
from centrosum.text.record import Record
from centrosum.text.sentences import Sentences
from centrosum.themes.units import Units
from centrosum.themes.weights import Weights

HEAD, RECORDS, VECTORS, STATE = "head", "records", "vectors", "state"
OTHERS = "others"
"""Kept with the first study, for the whole file."""
REFITTED = "another model made this study: its codes stand until an edit recodes it"
_OF_STUDY = ("genre", "group", "proposed", "lists_by_size", "placed", "matched", "with_map")
_OF_SENTENCES = ("rows", "documents", "positions", "records", "spans")


def to_parts(study: Study) -> dict[str, bytes]:
    units, records, settings = study.units, study.records, study.settings
    assert settings is not None
    head = {name: getattr(study, name) for name in _OF_STUDY} | {
        "name": study.name,
        "notes": tuple(note for note in study.notes if note != REFITTED),
        "space": units.reader.key,
        "encoder": _encoder_name(settings.encoder),
        "checkpoint": settings.checkpoint and str(settings.checkpoint.absolute()),
        "model": (settings.writes, settings.english, settings.beam, settings.for_selector),
        "weights": tuple((f.name, getattr(units.weights, f.name)) for f in fields(Weights)),
    }
    saved = {
        "table": _plain_table(records.table),
        "counted": (records.documents, records.spans, records.sentence_count),
        "sentences": tuple(units.sentences.texts),
        "origin": study.origin,
        "codes": Kept.of(study.after(0).automatic),
    }
    arrays = {f"sentences.{name}": getattr(units.sentences, name) for name in _OF_SENTENCES}
    arrays |= {name: array for name, array in vars(units.reading).items() if array is not None}
    return {
        HEAD: codec.dumps(head),
        RECORDS: codec.dumps(saved),
        VECTORS: safetensors.numpy.save({n: np.ascontiguousarray(a) for n, a in arrays.items()}),
        STATE: state_part(study),
    }


def _encoder_name(encoder: str | Encoder | None) -> str | None:
    if isinstance(encoder, Encoder):
        return encoder.name
    return str(Path(encoder).absolute()) if encoder and Path(encoder).is_dir() else encoder


def state_part(study: Study) -> bytes:
    codes = Kept.of(study.automatic)
    return codec.dumps({"edits": study.edits, "codebook": study.codebook, "codes": codes})


def with_state(study: Study, state: bytes) -> Study:
    found = codec.loads(state)
    log, kept = found["edits"], replace(found["codes"], after=found["edits"])
    return replace(study, codebook=found["codebook"], edits=log, kept=kept, unedited=study.origin)


def from_parts(parts: dict[str, bytes], encoder: str | Encoder | None) -> Study:
    head, saved = codec.loads(parts[HEAD]), codec.loads(parts[RECORDS])
    writes, english, beam, selects = head["model"]
    checkpoint = head["checkpoint"] and Path(head["checkpoint"])
    settings = ModelSettings(
        encoder or head["encoder"], checkpoint, writes, english, beam, False, selects
    )
    reader = replace(settings, writes=False).open_once().reader
    table, arrays = _table(saved["table"]), safetensors.numpy.load(parts[VECTORS])
    places = [arrays.pop(f"sentences.{name}") for name in _OF_SENTENCES]
    sentences = Sentences(table.documents, list(saved["sentences"]), *places)
    reading, is_same_model = Reading(**arrays), reader.key == head["space"]
    # The numbers were tuned for the model, and go with it.
    known = {f.name for f in fields(Weights) if is_same_model}
    weights = Weights(**{name: value for name, value in head["weights"] if name in known})
    texts = unit_texts(reading, sentences.texts)
    study = Study(
        Records(table, *saved["counted"]),
        Units(texts, reading, reader, weights, sentences, len(sentences.texts)),
        saved["origin"],
        **{name: head[name] for name in (*_OF_STUDY, "notes")},
        settings=settings,
    )
    study = with_state(study, parts[STATE])
    return study if is_same_model else _refitted(study, saved["codes"])


def _refitted(study: Study, first_codes: Kept) -> Study:
    assert study.kept is not None
    units = refit.read_again(study.units)
    log = tuple(refit.refitted_edit(units, edit) for edit in study.edits)
    return replace(
        study,
        units=units,
        codebook=refit.refitted(units, study.codebook, study.kept),
        unedited=refit.refitted(units, study.origin, first_codes),
        edits=log,
        kept=replace(study.kept, after=log),
        notes=(*study.notes, REFITTED),
    )


def others_part(bundle: Bundle) -> bytes:
    others = tuple((o.place, o.group, _plain_table(o.table), o.cause) for o in bundle.others)
    return codec.dumps({"others": others, "with_source": bundle.with_source})


def as_bundle(studies: list[Study], part: bytes) -> Bundle:
    found = codec.loads(part)
    others = (Unstudied(at, group, _table(rows), why) for at, group, rows, why in found["others"])
    return Bundle(tuple(studies), tuple(others), found["with_source"])


def _plain_table(table: Table) -> dict[str, Any]:
    headers: dict[tuple[tuple[str, ...], ...], int] = {}
    rows = []
    for each in table.documents:
        row = each.record
        header = row and headers.setdefault((row.names, row.questions), len(headers))
        place = (each.source, each.row, each.group, each.prose, each.pages, each.turns)
        rows.append((each.text, *place, each.sheet_row, header, row and row.cells))
    found = {f.name: getattr(table, f.name) for f in fields(table) if f.name != "frame"}
    return found | {"documents": tuple(rows), "headers": tuple(headers), "labelled": _labels(table)}


def _labels(table: Table) -> tuple[object, ...]:
    """What an SPSS file's labelled cells hold beside their text: once for each column."""
    found: dict[tuple[str | None, int], tuple[Variable, dict[str, tuple[Code, bool]]]] = {}
    for each in table.documents:
        for at, cell in enumerate(each.record.cells if each.record else ()):
            if isinstance(cell, Labelled):
                codes = found.setdefault((each.source, at), (cell.variable, {}))[1]
                codes[cell] = cell.code, cell.is_missing
    return tuple((*place, *column) for place, column in found.items())


def _table(plain: dict[str, Any]) -> Table:
    headers, documents = plain.pop("headers"), []
    labelled: dict[str | None, dict[tuple[int, str], Labelled]] = {}
    for source, at, variable, codes in plain.pop("labelled", ()):
        for text, (code, is_missing) in codes.items():
            cell = Labelled.of(text, code, Variable(*variable), is_missing)
            labelled.setdefault(source, {})[at, text] = cell
    for text, source, row, group, prose, pages, turns, shown, header, cells in plain["documents"]:
        if known := labelled.get(source):
            cells = tuple(known.get(pair, pair[1]) for pair in enumerate(cells))
        record = None if header is None else Record(headers[header][0], cells, headers[header][1])
        documents.append(Document(text, source, row, group, prose, record, pages, turns, shown))
    plain["documents"] = documents
    return Table(**plain)
