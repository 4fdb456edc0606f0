"""A program written against the last release still finds all that it uses."""

import ast

import pytest

from tests import public_api
from tests.helpers import RELEASED

# What the changelog breaks, each with its upgrade step there.
BREAKS = []


def by_name(lines):
    """Each name, a member's with its owner's in front, and its signature or `None`."""
    found, owner = {}, ""
    for line in lines:
        name, bracket, rest = line.partition("(") if "()." not in line else (line, "", "")
        if not line.startswith(" "):
            owner = name
        found[name if name == owner else owner + name.strip()] = bracket + rest or None
    return found


def parameters(signature):
    """Each parameter's name, mapped to its position (or `None`) and its default (or `None`)."""
    given = ast.parse(f"def f{signature.replace('(...)', '(*args)')}: pass").body[0].args
    placed = given.posonlyargs + given.args
    defaults = [None] * (len(placed) - len(given.defaults)) + given.defaults
    rows = [(each, place, defaults[place]) for place, each in enumerate(placed)]
    rows += zip(given.kwonlyargs, [None] * 99, given.kw_defaults, strict=False)
    rows += [(each, None, ast.Constant("*")) for each in (given.vararg, given.kwarg) if each]
    return {
        ("/" * (each in given.posonlyargs) + each.arg): (place, default and ast.unparse(default))
        for each, place, default in rows
    }


def accepts_every_old_call(old, new):
    if old is None or new is None or old == new:
        return old == new
    before, now = parameters(old), parameters(new)
    kept = all(
        name in now and place in (None, now[name][0]) and default in (None, now[name][1])
        for name, (place, default) in before.items()
    )
    return kept and all(now[name][1] is not None for name in now.keys() - before.keys())


def broken(released, today):
    old, new = by_name(released), by_name(today)
    return [n for n in old if n not in new or not accepts_every_old_call(old[n], new[n])]


def test_todays_names_contain_the_last_releases():
    released = (RELEASED / "public-api.txt").read_text("utf-8").splitlines()
    assert broken(released, public_api.listing()) == BREAKS


@pytest.mark.parametrize(
    ("today", "breaks"),
    [
        ("f(a, b=1, c=2, *, d=None, e=None)", False),
        ("g(a, b=1, *, d=None)", True),
        ("f(b, a=1, *, d=None)", True),
        ("f(a, b=2, *, d=None)", True),
        ("f(a, b, *, d=None)", True),
        ("f(a, *, b=1, d=None)", True),
        ("f(a, /, b=1, *, d=None)", True),
        ("f(a, b=1)", True),
        ("f(a, b=1, *, d=None, e)", True),
        ("f", True),
    ],
)
def test_a_signature_may_only_gain_optional_parameters(today, breaks):
    assert broken(["f(a, b=1, *, d=None)"], [today]) == (["f"] if breaks else [])
