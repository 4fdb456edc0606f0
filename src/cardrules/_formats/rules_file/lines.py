"""Which line of a TOML file a mistake is on."""

import re
from collections import Counter

from cardrules._core.spelling import folded

_HEADER = re.compile(r"\s*(\[\[?)([^\[\]=,{}]*)\]")
_KEY = re.compile(r"([^=,{}\[\]]+)=")


def line_of(path: str, text: str) -> int | None:
    """The first of the lines that say most of `path`, such as `cards.wall.keywords[0]`."""
    wanted = _steps(path)
    table: list[str] = []
    repeats = Counter[tuple[str, ...]]()
    best, most = None, 0
    for number, line in enumerate(text.split("\n"), 1):
        steps = table
        if header := _HEADER.match(line):
            steps = table = _steps(header[2])
            if header[1] == "[[":
                repeats[tuple(table)] += 1
                steps = table = [*table, str(repeats[tuple(table)] - 1)]
        elif key := _KEY.match(line.partition("#")[0]):
            steps = table + _steps(key[1])
        shared = min(len(steps), len(wanted))
        if steps[:shared] == wanted[:shared] and shared > most:
            best, most = number, shared
    return best


def _steps(path: str) -> list[str]:
    return [folded(step) for step in re.split(r"[.\[]", path)]
