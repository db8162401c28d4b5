"""Forms that list a response's answers, each beside its question, instead of naming columns."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice

from centrosum.readers import columns
from centrosum.readers.request import Request
from centrosum.text.record import key

Fields = dict[str, object]

_QUESTIONS = (
    "fieldref ref question questiontext questiontitle questionlabel questionname fieldtitle "
    "fieldlabel fieldname field questionid fieldid"
).split()
# Beside a field named "text" these would be a review's own title or id.
_NAMES = ("label", "title", "name", "key", "id")
_ANSWERS = ("answer", "answers", "answertext", "value", "values")
_VALUES = (*_ANSWERS, "response", "text", "label", "labels", "number", "other")


def as_columns(records: Iterable[Fields], request: Request) -> Iterator[Fields]:
    """Each question becomes a field, unless the user has named the list's own fields."""
    head = list(islice(records := iter(records), columns.SAMPLE_ROWS))
    asked = {key(columns.leaf(name)) for name in (request.text_column, request.group_by) if name}
    questions: dict[str, list[str]] = defaultdict(list)
    for name, items in (field for record in head for field in record.items()):
        if isinstance(items, list) and (pairs := _pairs(items)):
            names = [question for question, _ in pairs]
            is_named = asked & {key(field) for item in items for field in item}
            if len(set(names)) == len(names) and not is_named - set(map(key, names)):
                questions[name] += names
    # A form asks everyone the same, unlike the questions and answers under a product.
    lists = [n for n, each in questions.items() if len(set(each)) < len(each) or len(head) == 1]
    for record in chain(head, records):
        for name in lists:
            if isinstance(items := record.get(name), list) and (pairs := _pairs(items)):
                del record[name]
                record |= {f"{name}.{q}" if q in record else q: answer for q, answer in pairs}
        yield record


def _pairs(items: list[object]) -> list[tuple[str, object]]:
    found = [_pair(item) if isinstance(item, dict) else None for item in items]
    pairs = [pair for pair in found if pair]
    return pairs if len(pairs) == len(found) else []


def _pair(item: Mapping[str, object]) -> tuple[str, object] | None:
    fields = {key(str(name)): value for name, value in item.items()}
    for name, value in item.items():
        if isinstance(value, dict):
            fields |= {key(f"{name}{inner}"): each for inner, each in value.items()}
    labels = (*_QUESTIONS, *_NAMES) if fields.keys() & _ANSWERS else _QUESTIONS
    label = next((fields[name] for name in labels if isinstance(fields.get(name), str | int)), None)
    if label is None:
        return None
    # Typeform keeps an answer under the name of its type.
    names = (*_ANSWERS, key(str(fields.get("type"))), *_VALUES)
    return str(label), _value(next((fields[n] for n in names if fields.get(n) is not None), None))


def _value(answer: object) -> object:
    if isinstance(answer, dict):
        return next((_value(answer[name]) for name in _VALUES if name in answer), None)
    if isinstance(answer, list):
        values = [_value(each) for each in answer]
        return values[0] if len(values) == 1 else list(map(columns.cell_text, values))
    return answer
