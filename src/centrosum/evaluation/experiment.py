"""An experiment's YAML file: corpora, a grid of systems, and the tables to make of them."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, fields, replace
from itertools import product
from pathlib import Path
from typing import Any

import yaml

from centrosum.errors import InputError
from centrosum.evaluation.markdown import file_name
from centrosum.evaluation.rouge import METRICS, RougeSettings, Score
from centrosum.evaluation.systems import OPTIONS, System
from centrosum.files import shipped

FORMAT_VERSION = 1
JUDGES = ("repeats", "unknown", "new", "not_a_span", "entailed", "gpt2_loss")
COLUMNS = (
    *("tuned", "words", "seconds", "published", *JUDGES),
    *(f"{metric} {measure}" for metric in METRICS for measure in Score._fields),
)


@dataclass(frozen=True)
class Entry:
    """One point of the grid. `labels` holds its options, its `decoder` and its `tag`."""

    name: str
    labels: dict[str, Any]
    tune: tuple[str, list[Any]] | None
    corpora: list[str] | None

    def system(self, length: dict[str, int], **settings: Any) -> System:
        own = {key: value for key, value in self.labels.items() if key in OPTIONS} | settings
        return System(**(own if {"words", "sentences"} & set(own) else length | own))

    def matches(self, wanted: dict[str, Any]) -> bool:
        return all(self.labels.get(key) in _listed(value) for key, value in wanted.items())


@dataclass(frozen=True)
class Table:
    """A row for each system; or with `across`, a matrix; or with `topic`, sample summaries."""

    name: str
    where: dict[str, Any] = field(default_factory=dict)
    columns: list[str] = field(default_factory=lambda: ["words", "rouge-1 f", "rouge-2 f"])
    intervals: bool = False
    against: list[str] = field(default_factory=list)
    published: dict[str, Any] = field(default_factory=dict)
    down: str = "selector"
    across: str = ""
    measure: str = "f"
    baseline: dict[str, Any] = field(default_factory=dict)
    minus: dict[str, Any] = field(default_factory=dict)
    topic: str = ""


@dataclass(frozen=True)
class Experiment:
    name: str
    corpora: dict[str, dict[str, int]]
    """Each corpus's length, in words or sentences, if it has one."""
    entries: list[Entry]
    tables: list[Table]
    rouge: RougeSettings
    training: dict[str, Any]

    def on(self, corpus: str) -> "Experiment":
        """The same on one corpus. One that the file does not name takes its first's length."""
        length = self.corpora.get(corpus, next(iter(self.corpora.values())))
        return replace(self, corpora={corpus: length})


def load_experiment(name_or_path: str) -> Experiment:
    path = Path(name_or_path)
    if not path.is_file():
        known = {file.stem: file for file in shipped("configs", "experiments").glob("*.yaml")}
        if name_or_path not in known:
            raise InputError(f"{path}: no such file or experiment ({', '.join(sorted(known))})")
        path = known[name_or_path]
    try:
        return _parse(path.stem, yaml.safe_load(path.read_bytes()))
    except yaml.YAMLError as error:
        raise InputError(f"{path}: not YAML ({' '.join(str(error).split())})") from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def _parse(name: str, content: Any) -> Experiment:
    keys = ("format_version", "corpora", "systems", "tables", "rouge", "training")
    top = _mapping(content, "the file", keys)
    if top.get("format_version", FORMAT_VERSION) != FORMAT_VERSION:
        raise InputError(f"format_version {top['format_version']} needs a later centrosum")
    corpora = {
        corpus: _mapping(length, f"the corpus {corpus}", ("words", "sentences"))
        for corpus, length in _mapping(top.get("corpora"), "corpora").items()
    }
    entries = [entry for block in _listed(top.get("systems") or []) for entry in _expand(block)]
    if not corpora or not entries:
        raise InputError("an experiment needs corpora and systems")
    _require_distinct([entry.name for entry in entries], "systems")
    _require_distinct([Path(corpus).stem for corpus in corpora], "corpora")
    for entry, (corpus, length) in product(entries, corpora.items()):
        _require_known(entry.corpora or (), corpora, "corpus")
        if entry.corpora is None or corpus in entry.corpora:
            tried = [{entry.tune[0]: value} for value in entry.tune[1]] if entry.tune else [{}]
            for setting in tried:
                entry.system(length, **setting)
    tables = [_table(block, entries) for block in _listed(top.get("tables") or [{"name": name}])]
    _require_distinct([table.name for table in tables], "tables")
    training = _mapping(top.get("training"), "training")
    return Experiment(name, corpora, entries, tables, _rouge(top.get("rouge")), training)


def _expand(block: Any) -> Iterator[Entry]:
    """A list stands for each of its values in turn, and several lists for every combination."""
    keys = (*OPTIONS, "decoder", "tag", "name", "tune", "corpora")
    labels = _mapping(block, "a system", keys)
    pattern, corpora = labels.pop("name", None), labels.pop("corpora", None)
    tuned = list(_mapping(labels.pop("tune", None), "tune", OPTIONS).items())
    if len(tuned) > 1 or [] in [*labels.values(), *(values for _, values in tuned)]:
        raise InputError("tune takes one option, and no list of values may be empty")
    tune = (tuned[0][0], _listed(tuned[0][1])) if tuned else None
    for values in product(*map(_listed, labels.values())):
        point = dict(zip(labels, values, strict=True))
        if "decoder" in point and str(point["decoder"]).count("-") != 1:
            raise InputError("a decoder is written VOCAB-DATA, as in restricted-generic")
        try:
            name = str(pattern).format(**point) if pattern else ", ".join(map(str, values))
        except (LookupError, ValueError, AttributeError) as error:
            raise InputError(f"cannot fill the name '{pattern}': {error}") from error
        yield Entry(name or "default", point, tune, corpora and _listed(corpora))


def _table(block: Any, entries: list[Entry]) -> Table:
    given = _mapping(block, "a table", [field.name for field in fields(Table)])
    _require_types(given, Table(""))
    table = Table(**{"name": "table", **given})
    names = [entry.name for entry in entries]
    for corpus, figures in table.published.items():
        _require_known(_mapping(figures, f"published {corpus}"), names, "system")
    _require_known(table.columns, COLUMNS, "column")
    _require_known([table.measure], Score._fields, "measure")
    _require_known(table.against, names, "system")
    axes = [table.down, table.across] if table.across else []
    used = sorted({label for entry in entries for label in entry.labels})
    _require_known([*table.where, *table.baseline, *table.minus, *axes], used, "label")
    if table.across:
        shown = [entry.labels for entry in entries if entry.matches(table.where)]
        cells = [f"{labels.get(table.down)}, {labels.get(table.across)}" for labels in shown]
        _require_distinct(cells, f"systems in the table {table.name}")
    return table


def _rouge(block: Any) -> RougeSettings:
    given = _mapping(block, "rouge", [field.name for field in fields(RougeSettings)])
    exceptions = given.pop("exceptions", None)
    _require_types(given, RougeSettings(truncate=1))
    return RougeSettings(**given, exceptions=Path(str(exceptions)) if exceptions else None)


def _mapping(value: Any, what: str, keys: Collection[str] | None = None) -> dict[str, Any]:
    if not isinstance(value, dict | None):
        raise InputError(f"{what} must be a mapping of keys to values")
    mapping = {str(key): item for key, item in (value or {}).items()}
    if keys is not None:
        _require_known(mapping, keys, f"key in {what}")
    return mapping


def _require_known(given: Collection[Any], known: Collection[str], what: str) -> None:
    for value in given:
        if value not in list(known):
            raise InputError(f"unknown {what}: '{value}' (known: {', '.join(known)})")


def _require_types(given: dict[str, Any], example: object) -> None:
    for key, value in given.items():
        if type(value) is not (expected := type(getattr(example, key))):
            raise InputError(f"{key} must be of type {expected.__name__}, not {value!r}")


def _require_distinct(names: list[str], what: str) -> None:
    files = [file_name(name) for name in names]
    for name, file in zip(names, files, strict=True):
        if files.count(file) > 1:
            raise InputError(f"two {what} are both '{name}'")


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
