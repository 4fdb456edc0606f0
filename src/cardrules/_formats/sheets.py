"""Tables for a terminal or a notebook, in which a user's names stay text."""

import html
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from cardrules._core.checks import printable


class Sheet(NamedTuple):
    """A table. Its first column is set to the left and the rest to the right."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    caption: str = ""


def width(text: str) -> int:
    """How many columns of a terminal `text` fills."""
    if text.isascii():
        return len(text)
    try:
        from rich.cells import cell_len
    except ImportError:  # The bare install prints tables too, and miscounts only joined emoji.
        shown = (char for char in text if not unicodedata.category(char).startswith(("M", "Cf")))
        return sum(1 + (unicodedata.east_asian_width(char) in "WF") for char in shown)
    return cell_len(text)


def padded(text: str, columns: int) -> str:
    return text + " " * (columns - width(text))


def as_text(parts: Iterable[str | Sheet]) -> str:
    """Paragraphs, which must be printable already, and tables."""
    return "\n\n".join(part if isinstance(part, str) else _text_table(part) for part in parts)


def _text_table(sheet: Sheet) -> str:
    cells = [[printable(cell) for cell in row] for row in (sheet.header, *sheet.rows)]
    widths = [max(map(width, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * room for room in widths])
    lines = [printable(sheet.caption)] if sheet.caption else []
    for row in cells:
        right = [" " * (room - width(cell)) + cell for cell, room in zip(row, widths, strict=True)]
        lines.append("  ".join([padded(row[0], widths[0]), *right[1:]]))
    return "\n".join(lines)


def as_html(parts: Iterable[str | Sheet]) -> str:
    """The same for a notebook. The classes stop it from reading $...$ in a name as mathematics."""
    body = "".join(_paragraph(p) if isinstance(p, str) else _html_table(p) for p in parts)
    return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'


def _escaped(text: str) -> str:
    return html.escape(printable(text))


def _paragraph(text: str) -> str:
    return "<p>" + "<br>".join(map(_escaped, text.split("\n"))) + "</p>"


def _html_table(sheet: Sheet) -> str:
    def row(cells: Sequence[str], tag: str) -> str:
        first, *rest = map(_escaped, cells)
        right = "".join(f'<{tag} style="text-align:right">{cell}</{tag}>' for cell in rest)
        return f'<tr><th style="text-align:left">{first}</th>{right}</tr>'

    caption = sheet.caption and f"<caption>{_escaped(sheet.caption)}</caption>"
    body = "".join(row(cells, "td") for cells in sheet.rows)
    return f"<table>{caption}<thead>{row(sheet.header, 'th')}</thead><tbody>{body}</tbody></table>"
