"""An experiment's YAML file: corpora, a grid of systems, and the tables to make of them."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import BaseModel, BeforeValidator, Field, ValidationError

from centrosum.errors import InputError
from centrosum.research.evaluation.markdown import file_name
from centrosum.research.evaluation.rouge import DEFAULT_SETTINGS, METRICS, RougeSettings, Score
from centrosum.research.evaluation.systems import OPTIONS, System
from centrosum.system.files import shipped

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


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


_ONE_OR_MANY = BeforeValidator(_listed)
_BLOCKS = BeforeValidator(lambda value: [block or {} for block in _listed(value or [])])


class _Part(BaseModel, extra="forbid", coerce_numbers_to_str=True):
    """A mapping in the file."""


class Table(_Part):
    """A row for each system; or with `across`, a matrix; or with `topic`, sample summaries."""

    name: str = "table"
    where: dict[str, Any] = {}
    columns: list[str] = ["words", "rouge-1 f", "rouge-2 f"]
    intervals: bool = False
    against: list[str] = []
    published: dict[str, dict[str, Any]] = {}
    down: str = "selector"
    across: str = ""
    measure: Literal["precision", "recall", "f"] = "f"
    baseline: dict[str, Any] = {}
    minus: dict[str, Any] = {}
    topic: str = ""


class _Systems(_Part, extra="allow"):
    """Its other keys are labels."""

    name: str | None = None
    corpora: Annotated[list[str], _ONE_OR_MANY] | None = None
    tune: dict[str, Annotated[list[Any], _ONE_OR_MANY]] | None = None


class _File(_Part):
    corpora: dict[str, dict[Literal["words", "sentences"], Any] | None] = Field(min_length=1)
    systems: Annotated[list[_Systems], Field(min_length=1), _BLOCKS]
    tables: Annotated[list[Table], _BLOCKS] = []
    rouge: RougeSettings | None = None
    training: dict[str, Any] | None = None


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
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"])) or "the file"
        raise InputError(f"{path}: {place}: {fault['msg'].split(' or instance')[0]}") from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def _parse(name: str, content: Any) -> Experiment:
    stated = content.pop("format_version", FORMAT_VERSION) if isinstance(content, dict) else None
    if stated not in (None, FORMAT_VERSION):
        raise InputError(f"format_version {stated} needs a later centrosum")
    file = _File.model_validate(content)
    corpora: dict[str, Any] = {corpus: length or {} for corpus, length in file.corpora.items()}
    entries = [entry for block in file.systems for entry in _expand(block)]
    _require_distinct([entry.name for entry in entries], "systems")
    _require_distinct([Path(corpus).stem for corpus in corpora], "corpora")
    for entry, (corpus, length) in product(entries, corpora.items()):
        _require_known(entry.corpora or (), corpora, "corpus")
        if entry.corpora is None or corpus in entry.corpora:
            tried = [{entry.tune[0]: value} for value in entry.tune[1]] if entry.tune else [{}]
            for setting in tried:
                entry.system(length, **setting)
    tables = file.tables or [Table(name=name)]
    for table in tables:
        _check_table(table, entries)
    _require_distinct([table.name for table in tables], "tables")
    rouge = file.rouge or DEFAULT_SETTINGS
    return Experiment(name, corpora, entries, tables, rouge, file.training or {})


def _expand(block: _Systems) -> Iterator[Entry]:
    """A list stands for each of its values in turn, and several lists for every combination."""
    labels, tuned, pattern = block.model_extra or {}, block.tune or {}, block.name
    _require_known(labels, (*OPTIONS, "decoder", "tag"), "key in a system")
    _require_known(tuned, OPTIONS, "key in tune")
    if len(tuned) > 1 or [] in [*labels.values(), *tuned.values()]:
        raise InputError("tune takes one option, and no list of values may be empty")
    for values in product(*map(_listed, labels.values())):
        point = dict(zip(labels, values, strict=True))
        if "decoder" in point and str(point["decoder"]).count("-") != 1:
            raise InputError("a decoder is written VOCAB-DATA, as in restricted-generic")
        try:
            name = pattern.format(**point) if pattern else ", ".join(map(str, values))
        except (LookupError, ValueError, AttributeError) as error:
            raise InputError(f"cannot fill the name '{pattern}': {error}") from error
        yield Entry(name or "default", point, next(iter(tuned.items()), None), block.corpora)


def _check_table(table: Table, entries: list[Entry]) -> None:
    names = [entry.name for entry in entries]
    for figures in table.published.values():
        _require_known(figures, names, "system")
    _require_known(table.columns, COLUMNS, "column")
    _require_known(table.against, names, "system")
    axes = [table.down, table.across] if table.across else []
    used = sorted({label for entry in entries for label in entry.labels})
    _require_known([*table.where, *table.baseline, *table.minus, *axes], used, "label")
    if table.across:
        shown = [entry.labels for entry in entries if entry.matches(table.where)]
        cells = [f"{labels.get(table.down)}, {labels.get(table.across)}" for labels in shown]
        _require_distinct(cells, f"systems in the table {table.name}")


def _require_known(given: Collection[Any], known: Collection[str], what: str) -> None:
    for value in given:
        if value not in list(known):
            raise InputError(f"unknown {what}: '{value}' (known: {', '.join(known)})")


def _require_distinct(names: list[str], what: str) -> None:
    files = [file_name(name) for name in names]
    for name, file in zip(names, files, strict=True):
        if files.count(file) > 1:
            raise InputError(f"two {what} are both '{name}'")
