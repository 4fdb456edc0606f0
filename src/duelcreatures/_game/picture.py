"""Pictures: a view, with the lanes between the heroes and the viewer below, and a rule set."""

from cardrules._core.checks import shown
from cardrules._formats import svg
from cardrules._formats.sheets import Sheet, as_html
from duelcreatures._engine.cards import STATS, Creature, Tier
from duelcreatures._engine.rules import Rules
from duelcreatures._engine.state import Phase
from duelcreatures._engine.views import View
from duelcreatures._game.english import card_text, describe

_COLUMNS = 7  # More lanes or cards than this go on in another row, so that none has to shrink.
_CARD_WIDTH, _CARD_HEIGHT, _GAP = 92, 88, 7
_HERO_WIDTH, _HERO_HEIGHT = svg.WIDTH - 2 * svg.MARGIN, 68
_LANE_HEIGHT = 2 * _CARD_HEIGHT + 22

_COLOURS = dict(zip(Tier, ("#e2a877", "#c8d0da", "#f3d35e"), strict=True))


def to_svg(view: View) -> str:
    """A picture of the table as `view` shows it, with the viewer at the bottom.

    It is the text of one self-contained SVG document, with no script, so any number of them can
    share a page. Users' titles stay text.
    """
    if not isinstance(view, View):
        raise TypeError(f"view must be duelcreatures's View, not {shown(view)}")
    near = view.seat or 0
    parts = [svg.at(svg.MARGIN, svg.HEADING, _hero(view, 1 - near))]
    y = svg.HEADING + _HERO_HEIGHT + svg.MARGIN
    for first in range(0, view.rules.lanes, _COLUMNS):
        lanes = range(view.rules.lanes)[first : first + _COLUMNS]
        parts.append(svg.at(8, y - 5, svg.box(svg.WIDTH - 16, _LANE_HEIGHT + 10, svg.CLOTH)))
        parts.append(_row(y, [_lane(view, lane) for lane in lanes]))
        y += _LANE_HEIGHT + svg.MARGIN
    parts.append(svg.at(svg.MARGIN, y, _hero(view, near)))
    y += _HERO_HEIGHT + svg.MARGIN
    if view.hand:
        parts.append(svg.text(svg.CENTRE, y + 4, "Your hand", fill=svg.FADED))
        y += 12
    for first in range(0, len(view.hand), _COLUMNS):
        cards = view.hand[first : first + _COLUMNS]
        parts.append(_row(y, [_creature(view.rules, card, f"{card.cost} mana") for card in cards]))
        y += _CARD_HEIGHT + svg.MARGIN
    heading = f"Round {view.round}" if view.phase is Phase.BATTLE else "Set-up"
    return svg.picture(y, heading, _status(view), describe(view), parts)


def _status(view: View) -> str:
    if view.result is not None:
        return describe(view.result)
    if view.to_move is None:
        return ""
    task = f"move, with {view.mana} mana" if view.phase is Phase.BATTLE else "choose a class"
    return f"Seat {view.to_move} to {task}"


def _row(y: int, parts: list[str]) -> str:
    return svg.row(y, parts, _CARD_WIDTH + _GAP, _GAP)


def _hero(view: View, seat: int) -> str:
    side, name = view.sides[seat], svg.seat_name(seat, view.seat)
    won = view.result is not None and view.result.winner == seat
    note = "won" if won else "to move" if seat == view.to_move else ""
    if side.hero_class is None:
        content = svg.text(_HERO_WIDTH / 2, 46, "No class yet", size=14, fill=svg.FADED)
    else:
        name += f", {view.rules.title(side.hero_class)}"
        figures = {
            "health": side.hero.health,
            "attack": side.hero.attack,
            "defence": side.hero.defence,
            "hero mana": side.hero_mana,
            "in hand": side.hand_size,
            "in the deck": side.deck_size,
            "dead": len(side.graveyard),
        }
        pitch = _HERO_WIDTH / len(figures)
        content = "".join(
            svg.figure((place + 0.5) * pitch, 43, number, label, None if place else svg.ALARM)
            for place, (label, number) in enumerate(figures.items())
        )
    return svg.seat_panel(_HERO_WIDTH, _HERO_HEIGHT, name, note, lit=bool(note)) + content


def _lane(view: View, lane: int) -> str:
    far, near = _slot(view, view.enemy.lanes[lane]), _slot(view, view.own.lanes[lane])
    label = svg.text(_CARD_WIDTH / 2, _CARD_HEIGHT + 15, f"lane {lane}", fill=svg.FADED)
    return far + label + svg.at(0, _LANE_HEIGHT - _CARD_HEIGHT, near)


def _slot(view: View, card: Creature | None) -> str:
    if card is None:
        return svg.box(_CARD_WIDTH, _CARD_HEIGHT, "none", svg.LINE)
    if card.ready:
        return _creature(view.rules, card, "ready")
    return svg.element("g", _creature(view.rules, card, "not ready"), opacity=0.72)


def _creature(rules: Rules, card: Creature, footer: str) -> str:
    middle = _CARD_WIDTH / 2
    if text := card_text(rules.card_list[card.kind], card.keywords):
        stats = f"{card.attack}/{card.defence}/{card.health}"
        lines = [
            svg.text(middle, 34, stats, size=12, bold=True),
            svg.lines(middle, 47, text, 19, 3),
        ]
    else:
        lines = [
            svg.text(7, y, stat, anchor="start")
            + svg.text(_CARD_WIDTH - 7, y, getattr(card, stat), size=12, anchor="end", bold=True)
            for y, stat in zip((35, 50, 65), STATS, strict=True)
        ]
    lines += [svg.text(middle, 81, footer, size=10, bold=True), svg.tooltip(describe(card, rules))]
    title = f"{svg.shortened(rules.title(card), 10)} #{card.id}"
    return svg.card(_CARD_WIDTH, _CARD_HEIGHT, _COLOURS[card.tier], title, *lines)


def rules_html(rules: Rules) -> str:
    """For a notebook: the options that are not the defaults, the cards and the classes."""
    cards = []
    for row in rules.card_list.values():
        rolls = [f"{low}-{high}" for low, high in (row.attack, row.defence, row.health)]
        cards.append((row.title, str(row.count), str(row.cost), *rolls, card_text(row)))
    classes = [(rules.title(c), describe(row, rules)) for c, row in rules.class_bonuses.items()]
    header = ("Card", "Count", "Cost", "Attack", "Defence", "Health", "Text")
    return as_html([repr(rules), Sheet(header, cards), Sheet(("Class", "Text"), classes)])
