"""Matching a name as a person spelled it."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from enum import Enum

from cardrules._core.checks import shown

LONGEST_NAME = 32
NOTHING = ("none", "any", "null")
"""What a file may write for `None`."""
_PUNCTUATION = r"[\s!-/:-@\[-^`{-~]+"


def folded(name: str) -> str:
    """`name` without what spellings differ in: case, spaces, punctuation and American forms."""
    letters = "".join(filter(str.isalnum, name.casefold()))
    return letters.replace("defense", "defence").replace("neighbor", "neighbour")


def spellings(names: Iterable[str]) -> dict[str, str]:
    """Maps each name, folded, to itself."""
    return {folded(name): name for name in names}


def member_spellings(members: Iterable[Enum]) -> dict[str, str]:
    """Maps each member's name and its English, both folded, to the name that JSON uses."""
    return {folded(text): m.name.lower() for m in members for text in (m.name, str(m))}


def own_name(text: str) -> str:
    """The name by which a designer's key is known: `Tax audit` is `tax_audit`."""
    # Through upper case, so that an enum member's `name` leads back to it in any alphabet.
    plain = unicodedata.normalize("NFKC", text[: 10 * LONGEST_NAME]).upper().lower()
    name = "_".join(filter(None, re.split(_PUNCTUATION, re.sub("['\u2019]", "", plain))))
    if not re.fullmatch(rf"\w{{1,{LONGEST_NAME}}}", name):
        rule = f"1 to {LONGEST_NAME} letters, digits or underscores"
        raise ValueError(f"a name must have {rule}, not {shown(text)}")
    return name


def suggestion(name: str, known: Mapping[str, str], quote: str = "'") -> str:
    """The nearest of the `known` spellings, or all of them if none is near."""
    import difflib

    if near := difflib.get_close_matches(folded(name)[:100], known, n=1):
        return f"did you mean {quote}{known[near[0]]}{quote}?"
    return f"choose from {', '.join(dict.fromkeys(known.values()))}"


def no_such(noun: str, name: object, known: Iterable[str]) -> str:
    """Such as `no keyword "gaurd"; did you mean "guard"?`."""
    text, given = (name, f'"{shown(name)[1:-1]}"') if isinstance(name, str) else ("", shown(name))
    return f"no {noun} {given}; " + suggestion(text, spellings(known), '"')
