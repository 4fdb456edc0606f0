"""Winning chances over a game, drawn in text."""

import shutil
import sys
from bisect import bisect_right
from collections.abc import Iterator, Mapping

_BLOCKS = " \u2581\u2582\u2583\u2584\u2585\u2586\u2587\u2588"
_ASCII_BLOCKS = " _=#"
_LABELS = ("100% ", "     ", "  0% ")  # One for each row, from the top.
_WIDEST = 80


def chance_rows(name: str, chances: Mapping[int, float], moves: int) -> Iterator[str]:
    """A column for each stretch of the game, as high as the seat's latest chance by then."""
    is_unicode = (getattr(sys.stdout, "encoding", None) or "utf-8").lower().startswith("utf")
    blocks = _BLOCKS if is_unicode else _ASCII_BLOCKS
    room = min(shutil.get_terminal_size().columns, _WIDEST) - len(name) - len(_LABELS[0]) - 3
    width, known = max(room, 1), list(chances)
    latest = (max(bisect_right(known, column * moves // width) - 1, 0) for column in range(width))
    steps = len(blocks) - 1
    heights = [round(chances[known[place]] * steps * len(_LABELS)) for place in latest]
    for row, label in enumerate(_LABELS):
        floor = steps * (len(_LABELS) - 1 - row)
        cells = "".join(blocks[min(max(height - floor, 0), steps)] for height in heights)
        yield f"{' ' * len(name) if row else name} {label}|{cells}".rstrip()
