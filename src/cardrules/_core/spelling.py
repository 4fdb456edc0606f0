"""Matching a name as a person spelled it."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from difflib import SequenceMatcher, get_close_matches
from enum import Enum

from cardrules._core.checks import shown

LONGEST_NAME = 32
NOTHING = ("none", "any", "null")
"""What a file may write for an option that is `None`."""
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


def is_slip(typed: str, meant: str) -> bool:
    """Whether they differ only by the order of their letters, or by one, or two in a long word."""
    if typed == meant or abs(len(typed) - len(meant)) > 1:
        return False
    edits = SequenceMatcher(None, typed, meant).get_opcodes()
    wrong = sum(max(b - a, d - c) for kind, a, b, c, d in edits if kind != "equal")
    return wrong <= (2 if len(meant) > 5 else 1) or sorted(typed) == sorted(meant)


def suggestion(name: str, known: Mapping[str, str], quote: str = "'") -> str:
    """The nearest of the `known` spellings, and all of them unless `name` is just a slip."""
    typed, choices = folded(name)[:100], ", ".join(dict.fromkeys(known.values()))
    slipped = [word for word in known if is_slip(typed, word)]
    near = get_close_matches(typed, slipped or known, n=1, cutoff=0 if slipped else 0.7)
    if not near:
        return f"choose from {choices}"
    question = f"did you mean {quote}{known[near[0]]}{quote}?"
    return question if slipped else f"{question} Choose from {choices}"


def no_such(noun: str, name: object, known: Iterable[str]) -> str:
    """Such as `no keyword "gaurd"; did you mean "guard"?`."""
    text, given = (name, f'"{shown(name)[1:-1]}"') if isinstance(name, str) else ("", shown(name))
    return f"no {noun} {given}; " + suggestion(text, spellings(known), '"')
