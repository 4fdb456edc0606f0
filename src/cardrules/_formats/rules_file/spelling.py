"""Matching a name as a person spelled it."""

import difflib
from collections.abc import Iterable, Mapping
from enum import Enum

from cardrules._core.checks import shown


def folded(name: str) -> str:
    """`name` without what spellings differ in: case, spaces, punctuation and "defense"."""
    return "".join(filter(str.isalnum, name.casefold())).replace("defense", "defence")


def spellings(names: Iterable[str]) -> dict[str, str]:
    """Maps each name, folded, to itself."""
    return {folded(name): name for name in names}


def member_spellings(kind: type[Enum]) -> dict[str, str]:
    """Maps both `steal_1` and `Steal x1`, folded, to the name that JSON uses."""
    return {folded(text): m.name.lower() for m in kind for text in (m.name, str(m))}


def suggestion(name: str, known: Mapping[str, str]) -> str:
    """The nearest of the `known` spellings, or all of them if none is near."""
    if near := difflib.get_close_matches(folded(name)[:100], known, n=1):
        return f"did you mean {shown(known[near[0]])}?"
    return f"choose from {', '.join(dict.fromkeys(known.values()))}"
