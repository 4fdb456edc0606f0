"""Every public name with its signature. `python -m tests.public_api` stores the list anew."""

import enum
import importlib
import inspect

import attrs

from tests.helpers import FIXTURES

STORED = FIXTURES / "public-api.txt"
SUBMODULES = ("", ".agents", ".envs", ".fast", ".strategies")
MODULES = ["cardrules", "cardrules.testing"]
MODULES += [game + part for game in ("debtcycle", "duelcreatures") for part in SUBMODULES]
# Users are handed these, and never build them.
NOT_BUILT = {"State", "BalanceReport", "RuleTable", "Report", "Record", "Encoding", "GameMachine"}
NOT_BUILT |= {"Rng", "Chance"}


class Shown(str):
    __repr__ = str.__str__


def signature(function):
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:  # an exception with no __init__ of its own
        return "(...)"
    plain = []
    for parameter in parameters:
        default = parameter.default
        if default is not parameter.empty and not isinstance(default, int | float | str | None):
            default = Shown(getattr(default, "__name__", "..."))
        plain.append(parameter.replace(annotation=parameter.empty, default=default))
    return str(inspect.Signature(plain))


def members(cls):
    ours = [base for base in cls.__mro__ if base.__module__.partition(".")[0] in MODULES]
    names = {name for base in ours for name in vars(base)}
    names |= set(attrs.fields_dict(cls)) if attrs.has(cls) else set()
    for name in sorted(name for name in names if not name.startswith("_")):
        member = getattr(cls, name, None)
        yield name + (signature(member) if inspect.isroutine(member) else "")


def public_names(module):
    return sorted({*module.__all__, *(["Expert"] if module.__name__.endswith("agents") else [])})


def listing():
    for path in MODULES:
        module = importlib.import_module(path)
        for name in public_names(module):
            value, title = getattr(module, name), f"{path}.{name}"
            if isinstance(value, enum.EnumType):
                yield f"{title}: {', '.join(f'{m.name}={m.value}' for m in value)}"
            elif inspect.isclass(value) and name != "Agent":
                yield title + ("" if name in NOT_BUILT else signature(value))
                yield from (f"    .{member}" for member in members(value))
            else:
                yield title + (signature(value) if inspect.isroutine(value) else "")


if __name__ == "__main__":
    STORED.write_text("\n".join(listing()) + "\n")
