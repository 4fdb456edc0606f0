"""Every public name explains itself, since `help` and the reference are made of its docstring."""

import enum
import importlib
import inspect
import re
import typing

import pytest

from tests import public_api

MODULES = [importlib.import_module(path) for path in public_api.MODULES]
NAMES = {
    f"{module.__name__}.{name}": getattr(module, name)
    for module in MODULES
    for name in public_api.public_names(module)
}
DEFINED = [
    name for name, value in NAMES.items() if callable(value) and not typing.get_origin(value)
]


def python_of(value):
    return getattr(value, "py_func", value)  # A compiled function keeps its source there.


def own_docstring(value):
    """A class's own, and not that of a base from another library."""
    return vars(value).get("__doc__") if inspect.isclass(value) else inspect.getdoc(value)


def members(cls):
    if issubclass(cls, enum.Enum):
        return dict.fromkeys(cls.__members__)
    names = [member.partition("(")[0] for member in public_api.members(cls)]
    return {name: getattr(cls, name, None) for name in names}


def is_code(member):
    return inspect.isroutine(member) or isinstance(member, property)


def is_listed(name, docstring):
    return re.search(rf"^ +{name}( \(.*\))?:\s+\S", docstring, re.MULTILINE)


def unexplained(value):
    text = own_docstring(value) or ""
    if not text:
        yield "itself"
    for name, member in members(value).items() if inspect.isclass(value) else ():
        if not (is_listed(name, text) or (is_code(member) and inspect.getdoc(member))):
            yield name


def classes_in(hint):
    origin = typing.get_origin(hint)
    if inspect.isclass(origin or hint):
        yield origin or hint
    for part in hint if isinstance(hint, list) else typing.get_args(hint):
        yield from classes_in(part)


def signatures(value):
    if not inspect.isclass(value):
        return [python_of(value)]
    found = [getattr(m, "fget", m) for m in members(value).values() if is_code(m)]
    is_built = value.__name__ not in public_api.NOT_BUILT
    return [*found, value.__init__] if is_built else found


def private_types(value):
    public = [each for each in NAMES.values() if inspect.isclass(each)]
    for function in signatures(value):
        for hint in getattr(function, "__annotations__", {}).values():
            for cls in classes_in(hint):
                if cls.__module__.partition(".")[0] in public_api.MODULES and cls not in public:
                    yield f"{function.__name__}: {cls.__name__}"


@pytest.mark.parametrize("module", MODULES, ids=lambda module: module.__name__)
def test_a_module_explains_its_constants_and_type_aliases(module):
    """They can have no docstring of their own."""
    others = [name for name in module.__all__ if f"{module.__name__}.{name}" not in DEFINED]
    assert module.__doc__
    assert [name for name in others if not is_listed(name, module.__doc__)] == []


@pytest.mark.parametrize("name", DEFINED)
def test_a_public_name_explains_itself_and_each_of_its_members(name):
    """A field or an enum's member is a line of the class's `Attributes:`, which `help` shows."""
    assert list(unexplained(NAMES[name])) == []


@pytest.mark.parametrize("name", DEFINED)
def test_a_signature_shows_only_public_types(name):
    assert sorted(set(private_types(NAMES[name]))) == []
