"""Pictures: a view, with the seats round a table and the viewer at the bottom, and a rule set."""

import math
from collections import Counter

from cardrules._core.checks import shown
from cardrules._core.wording import counted
from cardrules._formats import svg
from cardrules._formats.sheets import Sheet, as_html
from debtcycle._engine.cards import DEBT, Card
from debtcycle._engine.rules import Rules
from debtcycle._engine.views import View
from debtcycle._game.english import describe, plays_text, round_text

_RING_Y, _RING_RX, _RING_RY = 216, 268, 132
_SEAT_WIDTH, _SEAT_HEIGHT = 148, 68
_CARD_WIDTH, _CARD_HEIGHT, _GAP = 59, 62, 4

# By a card's first verb. One that has none here gets a plain colour.
_COLOURS = {
    "give_debt": "#f7c07b",
    "reverse": "#cdb7f6",
    "discard_debt": "#9fdcae",
    "extra_plays": "#f5b5d8",
    "draw": "#9fd0f5",
}
_GAMBLE, _PLAIN = "#f3df7a", "#d5d9de"
_COLUMNS = 11


def to_svg(view: View) -> str:
    """A picture of the table as `view` shows it, with the viewer at the bottom.

    It is the text of one self-contained SVG document, with no script, so any number of them can
    share a page. Users' titles stay text.
    """
    if not isinstance(view, View):
        raise TypeError(f"view must be debtcycle's View, not {shown(view)}")
    parts = [_ring(view), *[_seat(view, seat) for seat in range(view.rules.players)]]
    y = _RING_Y + _RING_RY + _SEAT_HEIGHT // 2 + svg.MARGIN
    if view.result is not None:
        parts.append(svg.text(svg.CENTRE, y + 8, describe(view.result), size=12, fill=svg.ACCENT))
        y += 24
    for label, cards, opacity in ("Your hand", view.hand, 1), ("Discard pile", view.discard, 0.72):
        if cards:
            faces = [_card(view.rules, card, count) for card, count in Counter(cards).items()]
            parts.append(svg.text(svg.CENTRE, y + 8, label, fill=svg.FADED))
            for first in range(0, len(faces), _COLUMNS):
                row = svg.row(y + 16, faces[first : first + _COLUMNS], _CARD_WIDTH + _GAP, _GAP)
                parts.append(svg.element("g", row, opacity=opacity))
                y += _CARD_HEIGHT + _GAP
            y += 12 + svg.MARGIN
    status = "The game is over" if view.result else ""
    if view.to_move is not None:
        status = f"Seat {view.to_move} to move{plays_text(view)}"
    return svg.picture(y, round_text(view), status, describe(view), parts)


def _on_ring(view: View, seat: float) -> tuple[float, float]:
    """Seats rise clockwise from the viewer's."""
    angle = math.tau * (seat - (view.seat or 0)) / view.rules.players
    return svg.CENTRE - _RING_RX * math.sin(angle), _RING_Y + _RING_RY * math.cos(angle)


def _ring(view: View) -> str:
    """The table's edge, with an arrow from each seat to the next, and the two piles."""
    edge = {"cx": svg.CENTRE, "cy": _RING_Y, "rx": _RING_RX, "ry": _RING_RY}
    parts = [svg.element("ellipse", "", **edge, fill=svg.CLOTH, stroke=svg.LINE)]
    for seat in range(view.rules.players):
        x, y = _on_ring(view, seat + 0.5)
        ahead_x, ahead_y = _on_ring(view, seat + 0.5 + view.direction / 100)
        turn = round(math.degrees(math.atan2(ahead_y - y, ahead_x - x)))
        arrow = svg.element("path", d="M-6-6L7 0-6 6z", fill=svg.FADED, transform=f"rotate({turn})")
        parts.append(svg.at(x, y, arrow))
    piles = [
        svg.box(72, 88, svg.PANEL, svg.LINE) + svg.figure(36, 44, size, label)
        for size, label in ((view.deck_size, "in the deck"), (len(view.discard), "discarded"))
    ]
    return "".join(parts) + svg.row(_RING_Y - 44, piles, 88, 16)


def _seat(view: View, seat: int) -> str:
    won = view.result is not None and seat in view.result.winners
    moving = seat == view.to_move
    note = "won" if won else "to move" if moving else "waiting" if seat in view.waiting else ""
    name = svg.seat_name(seat, view.seat)
    debts, cards = view.debts[seat], view.hand_sizes[seat]
    x, y = _on_ring(view, seat)
    return svg.at(
        x - _SEAT_WIDTH / 2,
        y - _SEAT_HEIGHT / 2,
        svg.seat_panel(_SEAT_WIDTH, _SEAT_HEIGHT, name, note, lit=won or moving),
        svg.figure(38, 43, debts, "debt" if debts == 1 else "debts", svg.ALARM),
        svg.figure(104, 43, cards, "action card" if cards == 1 else "action cards"),
    )


def _card(rules: Rules, card: Card, count: int) -> str:
    word, _, rest = rules.title(card).partition(" ")
    colour, middle = svg.ALARM if card is DEBT else _PLAIN, _CARD_WIDTH / 2
    for effect in rules.card_list[card].on_play[:1]:
        colour = _GAMBLE if effect.odds else _COLOURS.get(effect.verb, _PLAIN)
    is_short = len(rest) <= 5
    return svg.card(
        _CARD_WIDTH,
        _CARD_HEIGHT,
        colour,
        svg.shortened(word, 8),
        svg.text(middle, 39, rest, size=14, bold=True)
        if is_short
        else svg.lines(middle, 32, rest, 11, 2),
        svg.text(middle, 55, counted(count, "card"), size=10),
        svg.tooltip(f"{rules.title(card)}: {describe(card, rules)}"),
    )


def rules_html(rules: Rules) -> str:
    """For a notebook: the options that are not the defaults, and the cards."""
    cards = [
        (rules.title(card), str(row.count), describe(card, rules))
        for card, row in rules.card_list.items()
    ]
    return as_html([repr(rules), Sheet(("Card", "Count", "Text"), cards)])
