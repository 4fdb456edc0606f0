"""Every public name, attribute, reason code and flag, with its signature.

`python -m tests.public_api` stores today's list anew. A release's list is never regenerated.
"""

import ast
import contextlib
import dis
import enum
import importlib
import inspect
import io
import re
import runpy
import sys
from pathlib import Path
from unittest import mock

import attrs

from tests.helpers import FIXTURES

STORED = FIXTURES / "public-api.txt"
SUBMODULES = ("", ".agents", ".envs", ".fast", ".strategies")
MODULES = ["cardrules", "cardrules.testing"]
GAMES = ("debtcycle", "duelcreatures")
MODULES += [game + part for game in GAMES for part in SUBMODULES]
# Users are handed these, and never build them.
NOT_BUILT = {"State", "BalanceReport", "RuleTable", "Report", "Record", "Encoding", "GameMachine"}
NOT_BUILT |= {"Rng", "Chance", "Review", "Question", "Answer"}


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


def instance_attributes(cls):
    """Those that a class declares, or that its `__init__` sets."""
    init = vars(cls).get("__init__")
    steps = dis.get_instructions(init) if inspect.isfunction(init) else ()
    return {*inspect.get_annotations(cls), *(s.argval for s in steps if s.opname == "STORE_ATTR")}


def members(cls):
    ours = [base for base in cls.__mro__ if base.__module__.partition(".")[0] in MODULES]
    names = {name for base in ours for name in (*vars(base), *instance_attributes(base))}
    names |= set(attrs.fields_dict(cls)) if attrs.has(cls) else set()
    for name in sorted(name for name in names if not name.startswith("_")):
        member = getattr(cls, name, None)
        yield name + (signature(member) if inspect.isroutine(member) else "")


def public_names(module):
    return sorted({*module.__all__, *(["Expert"] if module.__name__.endswith("agents") else [])})


def handed_out(game):
    """Objects whose classes are not exported, but whose attributes are in the manual."""
    envs = importlib.import_module(f"{game}.envs")
    block = envs.encoding().blocks["table"]
    yield "envs.encoding().blocks[]", block
    yield "envs.encoding().blocks[].features[]", block.features[0]
    for maker in ("gymnasium_env", "pettingzoo_env", "openspiel_game"):
        yield f"envs.{maker}()", getattr(envs, maker)()


def reason_codes():
    for package in ("cardrules", *GAMES):
        codes = set()
        for source in Path(importlib.import_module(package).__file__).parent.rglob("*.py"):
            for node in ast.walk(ast.parse(source.read_text("utf-8"))):
                if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "IllegalAction":
                    codes |= {arg.value for arg in node.args[1:2] if isinstance(arg, ast.Constant)}
        yield from (f"{package} refuses with {code}" for code in sorted(codes))


def help_text(game, *words):
    with (
        mock.patch.object(sys, "argv", [game, *words, "--help"]),
        contextlib.redirect_stdout(io.StringIO()) as printed,
        contextlib.suppress(SystemExit),
    ):
        runpy.run_module(game, run_name="__main__")
    return printed.getvalue()


def flags(game):
    for command in re.findall(r"^    (\w+)\s", help_text(game), re.MULTILINE):
        yield f"$ {game} {command}"
        text = help_text(game, command)
        options = " ".join(re.findall(r"^  (-.*?)(?:  |$)", text, re.MULTILINE))
        for flag in sorted(set(re.findall(r"(?<![\w-])--?[a-z][\w-]*", options))):
            yield f"$ {game} {command} {flag}"


def listing():
    yield from exported()
    for game in GAMES:
        for title, value in handed_out(game):
            yield f"{game}.{title}"
            yield from (f"    .{member}" for member in members(type(value)))
        yield from flags(game)
    yield from reason_codes()


def exported():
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
