"""The interface as JSON, described alike by a release's code and by today's."""

import dataclasses
import importlib
import inspect

COMMANDS = ("summarize", "train", "evaluate", "analyze", "prepare")


def imported(path):
    module, _, name = path.rpartition(".")
    return getattr(importlib.import_module(module), name)


def parameters(function):
    """Each one's name, kind and default. A dataclass's are its fields."""
    found = inspect.signature(function).parameters.values()
    return [
        [each.name, each.kind.name, None if each.default is each.empty else repr(each.default)]
        for each in found
    ]


def description(value):
    """A function's parameters, a registry's keys, or a class's parameters and members."""
    if isinstance(value, dict):
        return {"keys": list(value)}
    if not isinstance(value, type):
        return {"parameters": parameters(value)}
    if issubclass(value, Exception):
        return {"bases": [base.__name__ for base in value.__mro__]}
    members = {name: inspect.getattr_static(value, name) for name in vars(value) if name[0] != "_"}
    fields = dataclasses.fields(value) if dataclasses.is_dataclass(value) else ()
    return {
        "parameters": parameters(value),
        "attributes": sorted({*members, *(field.name for field in fields)}),
        "methods": {n: parameters(each) for n, each in members.items() if inspect.isfunction(each)},
        "abstract": sorted(getattr(value, "__abstractmethods__", ())),
    }


def parser(command):
    return importlib.import_module(f"centrosum.cli.{command}")._parser()


def flags(command):
    """Whether each takes a value, its default and its choices."""
    return {
        flag: [action.nargs != 0, repr(action.default), list(action.choices or ())]
        for action in parser(command)._actions
        for flag in action.option_strings
    }
