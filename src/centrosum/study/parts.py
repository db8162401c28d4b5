"""A study as the named parts of its file. Only the state changes with an edit."""

import hashlib
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from centrosum.encoders.base import Encoder
from centrosum.errors import InputError
from centrosum.figures.count import Records
from centrosum.figures.table import Table
from centrosum.model.reader import Reading, unit_texts
from centrosum.model.settings import ModelSettings
from centrosum.study import codec
from centrosum.study.study import Study
from centrosum.text.document import Document
from centrosum.text.record import Record
from centrosum.text.sentences import Sentences
from centrosum.themes.units import Units
from centrosum.themes.weights import Weights

HEAD, RECORDS, VECTORS, STATE = "head", "records", "vectors", "state"
_OF_STUDY = ("genre", "group", "notes", "proposed", "lists_by_size", "placed", "matched")
_OF_SENTENCES = ("rows", "documents", "positions", "records", "spans")


def fixed_parts(study: Study) -> dict[str, bytes]:
    units, table, settings = study.units, study.records.table, study.settings
    assert settings is not None
    headers: dict[tuple[tuple[str, ...], ...], int] = {}
    rows = []
    for each in table.documents:
        row = each.record
        header = row and headers.setdefault((row.names, row.questions), len(headers))
        place = (each.source, each.row, each.group, each.prose, each.pages, each.turns)
        rows.append((each.text, *place, each.sheet_row, header, row and row.cells))
    columns = {f.name: getattr(table, f.name) for f in fields(table)}
    del columns["documents"], columns["frame"]
    records = {
        "headers": tuple(headers),
        "documents": tuple(rows),
        "table": columns,
        "counted": (study.records.documents, study.records.spans, study.records.sentence_count),
        "sentences": tuple(units.sentences.texts),
    }
    arrays = {f"sentences.{name}": getattr(units.sentences, name) for name in _OF_SENTENCES}
    arrays |= {name: array for name, array in vars(units.reading).items() if array is not None}
    parts = {
        RECORDS: codec.dumps(records),
        VECTORS: safetensors.numpy.save({n: np.ascontiguousarray(a) for n, a in arrays.items()}),
    }
    head = {name: getattr(study, name) for name in _OF_STUDY} | {
        "name": study.name,
        "origin": study.origin,
        "with_map": study.with_map,
        "space": units.reader.key,
        "encoder": _encoder_name(settings.encoder),
        "checkpoint": settings.checkpoint and str(settings.checkpoint.absolute()),
        "model": (settings.writes, settings.english, settings.beam, settings.for_selector),
        "weights": tuple((f.name, getattr(units.weights, f.name)) for f in fields(Weights)),
        "digest": hashlib.sha256(parts[RECORDS]).hexdigest(),
    }
    return {HEAD: codec.dumps(head), **parts}


def _encoder_name(encoder: str | Encoder | None) -> str | None:
    if isinstance(encoder, Encoder):
        return encoder.name
    return str(Path(encoder).absolute()) if encoder and Path(encoder).is_dir() else encoder


def state_part(study: Study) -> bytes:
    return codec.dumps({"edits": study.edits, "codebook": study.codebook})


def with_state(study: Study, state: bytes) -> Study:
    found = codec.loads(state)
    return replace(study, codebook=found["codebook"], edits=found["edits"], unedited=study.origin)


def from_parts(parts: dict[str, bytes], encoder: str | Encoder | None) -> Study:
    head, saved = codec.loads(parts[HEAD]), codec.loads(parts[RECORDS])
    writes, english, beam, selects = head["model"]
    checkpoint = head["checkpoint"] and Path(head["checkpoint"])
    settings = ModelSettings(
        encoder or head["encoder"], checkpoint, writes, english, beam, False, selects
    )
    try:
        reader = replace(settings, writes=False).open_once().reader
    except InputError as error:
        raise InputError(f"this study needs the model that made it: {error}") from None
    documents = [_document(row, saved["headers"]) for row in saved["documents"]]
    arrays = safetensors.numpy.load(parts[VECTORS])
    places = (arrays.pop(f"sentences.{name}") for name in _OF_SENTENCES)
    sentences, reading = Sentences(documents, list(saved["sentences"]), *places), Reading(**arrays)
    known = {f.name for f in fields(Weights)}
    weights = Weights(**{name: value for name, value in head["weights"] if name in known})
    texts = unit_texts(reading, sentences.texts)
    study = Study(
        Records(Table(documents, **saved["table"]), *saved["counted"]),
        Units(texts, reading, reader, weights, sentences, len(sentences.texts)),
        head["origin"],
        **{name: head[name] for name in _OF_STUDY},
        with_map=head["with_map"],
        settings=settings,
    )
    return with_state(study, parts[STATE])


def _document(row: tuple[Any, ...], headers: Any) -> Document:
    text, source, number, group, prose, pages, turns, sheet_row, header, cells = row
    record = None if header is None else Record(headers[header][0], cells, headers[header][1])
    return Document(text, source, number, group, prose, record, pages, turns, sheet_row)
