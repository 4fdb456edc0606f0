"""The shapes that a picture of a table is made of.

A picture has no id, class or style sheet, so any number of them can share a page. It brings its
own background, so it reads the same on a light page and a dark one.
"""

import textwrap
import unicodedata
from collections.abc import Iterable, Sequence
from html import escape

WIDTH, MARGIN = 720, 16
CENTRE, RIGHT = WIDTH // 2, WIDTH - MARGIN
HEADING = 44
"""The height of the strip that `picture` fills."""

FELT, CLOTH, PANEL, LINE = "#17372f", "#1f4a3f", "#0f2620", "#47776a"
CHALK, FADED, ACCENT, ALARM = "#f4f1e6", "#a9c4ba", "#ffd166", "#ff9a8b"
PAPER, INK = "#fbf7ec", "#22252a"


def element(tag: str, content: str = "", **attributes: object) -> str:
    """`content` is markup. An attribute is left out if it is `None`, and `_` is written `-`."""
    written = "".join(
        f' {name.replace("_", "-")}="{escape(str(value))}"'
        for name, value in attributes.items()
        if value is not None
    )
    return f"<{tag}{written}>{content}</{tag}>" if content else f"<{tag}{written}/>"


def at(x: float, y: float, *parts: str) -> str:
    """`parts`, with their origin moved to (x, y)."""
    return element("g", "".join(parts), transform=f"translate({round(x)} {round(y)})")


def box(width: int, height: int, fill: str, stroke: str | None = None) -> str:
    return element("rect", width=width, height=height, rx=7, fill=fill, stroke=stroke)


def text(
    x: float,
    y: float,
    words: object,
    *,
    size: int | None = None,
    fill: str | None = None,
    anchor: str | None = None,
    bold: bool = False,
) -> str:
    """One line, centred on x unless `anchor` is `"start"` or `"end"`."""
    style = {"font_size": size, "fill": fill, "font_weight": "bold" if bold else None}
    return element("text", _ascii(str(words)), x=round(x), y=round(y), text_anchor=anchor, **style)


def figure(x: float, y: float, number: object, label: str, fill: str | None = None) -> str:
    """A large number with its label under it."""
    return text(x, y, number, size=18, fill=fill, bold=True) + text(x, y + 15, label, fill=FADED)


def seat_panel(width: int, height: int, name: str, note: str, *, lit: bool) -> str:
    """A seat's plate, with its name at the top left and `note` at the top right."""
    return (
        box(width, height, PANEL, ACCENT if lit else LINE)
        + text(10, 18, name, size=12, anchor="start", bold=True)
        + text(width - 10, 18, note, fill=ACCENT if lit else FADED, anchor="end")
    )


def seat_name(seat: int, viewer: int | None) -> str:
    return f"Seat {seat} (you)" if seat == viewer else f"Seat {seat}"


def card(width: int, height: int, colour: str, title: str, *parts: str) -> str:
    """A card's face, with `title` on a band of `colour`. `parts` are drawn in ink."""
    band = element("path", d=f"M0 20V7q0-7 7-7h{width - 14}q7 0 7 7v13z", fill=colour)
    face = box(width, height, PAPER) + band + text(width / 2, 14, title, bold=True)
    return element("g", face + "".join(parts), fill=INK)


def shortened(words: str, columns: int) -> str:
    columns = _fitting(words, columns)
    return words if len(words) <= columns else words[: columns - 1] + "\u2026"


def _fitting(words: str, columns: int) -> int:
    """A wide character fills two columns."""
    return columns // (1 + any(unicodedata.east_asian_width(c) in ("W", "F") for c in words))


def lines(x: float, y: float, words: str, columns: int, most: int, size: int = 9) -> str:
    """`words` on at most `most` lines, cut short if need be."""
    wrapped = textwrap.wrap(words, _fitting(words, columns), max_lines=most, placeholder="\u2026")
    return "".join(text(x, y + n * (size + 1), line, size=size) for n, line in enumerate(wrapped))


def tooltip(words: str) -> str:
    return element("title", _ascii(words))


def _ascii(words: str) -> str:
    """As markup, in ASCII, so that the picture can be written in any encoding."""
    return escape(words).encode("ascii", "xmlcharrefreplace").decode()


def row(y: float, parts: Sequence[str], pitch: int, gap: int) -> str:
    """`parts`, centred side by side. Each takes up `pitch`, of which `gap` is left empty."""
    left = CENTRE - (len(parts) * pitch - gap) / 2
    return "".join(at(left + place * pitch, y, part) for place, part in enumerate(parts))


def picture(height: int, heading: str, status: str, alt: str, parts: Iterable[str]) -> str:
    """The whole SVG document. `alt` says the same in words, for a screen reader."""
    content = (
        tooltip(alt),
        box(WIDTH, height, FELT),
        text(MARGIN, 27, heading, size=15, anchor="start", bold=True),
        text(RIGHT, 27, status, size=12, fill=ACCENT, anchor="end"),
        *parts,
    )
    return element(
        "svg",
        "".join(content),
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {WIDTH} {height}",
        width=WIDTH,
        height=height,
        style="max-width:100%;height:auto",
        role="img",
        font_family="Helvetica,Arial,sans-serif",
        font_size=11,
        text_anchor="middle",
        fill=CHALK,
    )
