"""The battlefield, drawn with rich. The viewer's side is at the bottom."""

import attrs
from rich import box
from rich.columns import Columns
from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from cardrules._cli.frontend import Scene
from cardrules._cli.painter import Listing, banner, clipped, name_tag, spread, standing_tag
from duelcreatures import Action, Creature, Hero, Phase, Rules, Side, Summon, View, describe
from duelcreatures._terminal.help import classes_on_offer, creature_text

_Scene = Scene[View, Action]

_COLOURS = ("orange3", "bright_cyan", "bright_yellow")  # By tier.
_LONGEST_TITLE = 20
_CLASS_TITLE = 12
_CLASS_ROWS = 16
_HAND_ROWS = 7
_CARD_WIDTH = 13
_LANE_WIDTH = 13
_METER_CELLS = 10


def draw(scene: _Scene, width: int) -> RenderableType:
    view = scene.view
    if view.phase is Phase.CHOOSE:
        return Group(banner("The Duel of Creatures", "Choose a class"), _classes(view))
    near, lanes = view.seat or 0, range(view.rules.lanes)
    abreast = max((width - 1) // _LANE_WIDTH, 1)
    return Group(
        banner("The Duel of Creatures", f"attack/defence/health   Round {view.round}"),
        _hero(scene, 1 - near, width),
        *(_lanes(view, lanes[start : start + abreast], width) for start in lanes[::abreast]),
        _hero(scene, near, width),
        _hand(scene) if view.hand and scene.result is None else Rule(style="dim"),
    )


def _classes(view: View) -> Panel:
    rules = view.rules
    rows = [
        (
            Text(f"{number} ", "bold") + clipped(rules.title(each), _LONGEST_TITLE, "cyan"),
            Text(describe(rules.class_bonuses[each], rules)),
        )
        for number, each in enumerate(classes_on_offer(view), 1)
    ]
    return Panel(Listing(rows, _CLASS_ROWS), box=box.ROUNDED)


def _hero(scene: _Scene, seat: int, width: int) -> Table:
    """One line. If it is too long, a computer's level goes, and then the meter."""
    view, side = scene.view, scene.view.sides[seat]
    cost = view.rules.hero_attack_cost
    standing = standing_tag(scene, seat)
    purse = Text.assemble(
        standing,
        "  " if standing else "",
        (f"hero mana {side.hero_mana}/{cost}", "bold magenta" if side.hero_mana >= cost else ""),
        ("" if seat == view.seat or scene.result else f"  hand {side.hand_size}", "dim"),
        (f"  deck {side.deck_size}", "dim" if side.deck_size else "bold red"),
    )
    if seat == view.to_move == view.seat and scene.result is None:
        purse = Text.assemble((f"mana {view.mana}", "bold bright_blue"), "  ", purse)
    mark = Text("> " if seat == view.to_move and scene.result is None else "  ", "bold")
    title = clipped(view.rules.title(side.hero_class or ""), _CLASS_TITLE)
    stats = Text(" ") + _stats(side.hero)
    room, player = width - stats.cell_len - purse.cell_len - 1, scene.players[seat]
    who = Text.assemble(mark, name_tag(player), " ", title)
    if who.cell_len + _METER_CELLS >= room:
        who = Text.assemble(mark, name_tag(attrs.evolve(player, level=None)), " ", title)
        who.truncate(max(room, _CLASS_TITLE), overflow="ellipsis")
    if who.cell_len + _METER_CELLS < room:
        stats = Text.assemble(stats, " ", _health_meter(view, side))
    return spread(who + stats, purse)


def _health_meter(view: View, side: Side) -> Text:
    """Both heroes share a scale: the most health that either could begin with."""
    rules = view.rules
    classes = [each.hero_class for each in view.sides if each.hero_class is not None]
    full = rules.hero.health[1] + max(rules.class_bonuses[each].hero_health for each in classes)
    filled = min(-(-side.hero.health * _METER_CELLS // full), _METER_CELLS)
    colour = "green" if filled > 5 else "yellow" if filled > 2 else "red"
    return Text.assemble(("█" * filled, colour), ("░" * (_METER_CELLS - filled), "dim"))


def _lanes(view: View, lanes: range, width: int) -> Table:
    """The lanes' numbers run along the middle. Own cards take the room of the outer border."""
    rules, room = view.rules, (width - 1) // len(lanes) - 1
    table = Table(box=box.ROUNDED, expand=True, show_header=False, padding=0, border_style="dim")
    table.show_edge = not rules.cards
    for _ in lanes:
        table.add_column(justify="center", ratio=1, overflow="fold")
    table.add_row(*(_slot(view.enemy.lanes[lane], rules, room) for lane in lanes))
    table.add_row(*(Rule(Text(f"lane {lane}"), style="dim") for lane in lanes))
    table.add_row(*(_slot(view.own.lanes[lane], rules, room) for lane in lanes))
    return table


def _colour(card: Creature) -> str:
    return _COLOURS[card.tier.value]


def _stats(card: Creature | Hero) -> Text:
    return Text.assemble(f"{card.attack}/{card.defence}/", (str(card.health), "bold"))


def _slot(card: Creature | None, rules: Rules, room: int) -> Text:
    lines = [Text()] * 3
    if card is not None:
        resting = "" if card.ready else " zz"
        title = clipped(rules.title(card), room - len(resting), _colour(card))
        lines = [title + Text(resting, "dim"), _stats(card), _powers(card, rules, room)]
    return Text("\n").join(lines if rules.cards else lines[:2])


def _powers(card: Creature, rules: Rules, room: int) -> Text:
    """Its keywords, cut short if they must be, and a star if it has an effect still to come."""
    kind = rules.card_list[card.kind]
    star = ["*"] if kind.on_death or kind.on_turn else []
    words = " ".join([*star, *card.keywords])
    if len(words) > room:
        words = " ".join([*star, *(word[:3] for word in card.keywords)])
    return clipped(words, room, "italic")


def _hand(scene: _Scene) -> RenderableType:
    """Own cards need a line each for their texts. A card that cannot be summoned now is dim."""
    rules, rows = scene.view.rules, []
    playable = {action.card_id for action in scene.legal if isinstance(action, Summon)}
    for card in scene.view.hand:
        is_lit = card.id in playable
        rows.append(_row(card, rules, is_lit) if rules.cards else [_face(card, is_lit)])
        if scene.legal and not is_lit:
            for cell in rows[-1]:
                cell.stylize("dim")
    return Listing(rows, _HAND_ROWS) if rules.cards else Columns([face for [face] in rows], 0)


def _row(card: Creature, rules: Rules, is_lit: bool) -> list[Text]:
    number = Text(f"{'+' if is_lit else ' '}{card.id:>3} ", "bold")
    title = number + clipped(rules.title(card), _LONGEST_TITLE, _colour(card))
    return [title, Text(f"{card.cost} mana"), _stats(card), Text(creature_text(card, rules))]


def _face(card: Creature, is_lit: bool) -> Text:
    """Not a `Panel`, whose title would need two more columns than six cards have between them."""
    borders = ("╔═╗", "║ ║", "╚═╝") if is_lit else ("┌─┐", "│ │", "└─┘")
    name = Text.assemble((f" {card.id}", "bold"), f" {card.tier} ")
    lines = []
    for words, border in zip(
        (name, _stats(card), Text(f" {card.cost} mana ")), borders, strict=True
    ):
        left, fill, right = tuple(border)
        spare = _CARD_WIDTH - 2 - len(words)
        before, after = left + fill * (spare // 2), fill * (spare - spare // 2) + right
        lines.append(Text.assemble((before, _colour(card)), words, (after, _colour(card))))
    return Text("\n").join(lines)
