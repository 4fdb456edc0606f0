"""The battlefield, drawn with rich. The viewer's side is at the bottom."""

import attrs
from rich import box
from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from cardrules._cli.frontend import Scene
from cardrules._cli.painter import Listing, banner, clipped, name_tag, standing_tag
from duelcreatures import Action, Creature, Phase, Rules, Side, Summon, View, describe
from duelcreatures._terminal.help import classes_on_offer, creature_text

_COLOURS = ("orange3", "bright_cyan", "bright_yellow")  # By tier.
_LONGEST_TITLE = 20
_CLASS_TITLE = 12
_CLASS_ROWS = 16
_HAND_ROWS = 7
_CARD_WIDTH = 13
_LANE_WIDTH = 13
_METER_CELLS = 10
_ASCII_DOUBLE = box.Box("#==#\n" + "#  #\n" * 6 + "#==#\n", ascii=True)


def draw(scene: Scene[View, Action], width: int, ascii_only: bool) -> RenderableType:
    view = scene.view
    if view.phase is Phase.CHOOSE:
        return Group(banner("The Duel of Creatures", "Choose a class"), _classes(view))
    near = view.seat or 0
    parts: list[RenderableType] = [
        banner("The Duel of Creatures", f"attack/defence/health   Round {view.round}"),
        _hero(scene, 1 - near, width, ascii_only),
        *(
            _lanes(view, part, width)
            for part in _rows(view.rules.lanes, (width - 1) // _LANE_WIDTH)
        ),
        _hero(scene, near, width, ascii_only),
    ]
    if scene.result is None and view.hand and view.rules.cards:
        parts.append(_hand_with_texts(scene))
    elif scene.result is None:
        rows = _rows(len(view.hand), width // _CARD_WIDTH)
        parts += [_hand(scene, places, ascii_only) for places in rows]
    if scene.result is not None or not view.hand:
        parts.append(Rule(style="dim"))
    return Group(*parts)


def _rows(count: int, most: int) -> list[range]:
    most = max(most, 1)
    return [range(start, min(start + most, count)) for start in range(0, count, most)]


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


def _hero(scene: Scene[View, Action], seat: int, width: int, ascii_only: bool) -> Table:
    """One line. If it is too long, a computer's level goes, and then the meter."""
    view, side = scene.view, scene.view.sides[seat]
    hero, cost = side.hero, view.rules.hero_attack_cost
    purse = Text.assemble(
        standing_tag(scene, seat),
        "  " if scene.standing(seat) else "",
        (f"hero mana {side.hero_mana}/{cost}", "bold magenta" if side.hero_mana >= cost else ""),
        ("" if seat == view.seat or scene.result else f"  hand {side.hand_size}", "dim"),
        (f"  deck {side.deck_size}", "dim" if side.deck_size else "bold red"),
    )
    if seat == view.to_move == view.seat and scene.result is None:
        purse = Text.assemble((f"mana {view.mana}", "bold bright_blue"), "  ", purse)
    mark = Text("> " if seat == view.to_move and scene.result is None else "  ", "bold")
    title = clipped(view.rules.title(side.hero_class or ""), _CLASS_TITLE)
    stats = Text.assemble(f" {hero.attack}/{hero.defence}/", (str(hero.health), "bold"))
    room, player = width - stats.cell_len - purse.cell_len - 1, scene.seats[seat]
    who = Text.assemble(mark, name_tag(player), " ", title)
    if who.cell_len + _METER_CELLS >= room:
        who = Text.assemble(mark, name_tag(attrs.evolve(player, level=None)), " ", title)
        who.truncate(max(room, _CLASS_TITLE), overflow="ellipsis")
    if who.cell_len + _METER_CELLS < room:
        stats = Text.assemble(stats, " ", _health_meter(view, side, ascii_only))
    line = Table.grid(expand=True, padding=(0, 1))
    line.add_column(no_wrap=False)
    line.add_column(justify="right", no_wrap=True)
    line.add_row(who + stats, purse)
    return line


def _health_meter(view: View, side: Side, ascii_only: bool) -> Text:
    """Both heroes share a scale: the most health that either could begin with."""
    rules = view.rules
    classes = [each.hero_class for each in view.sides if each.hero_class is not None]
    full = rules.hero.health[1] + max(rules.class_bonuses[each].hero_health for each in classes)
    filled = min(-(-side.hero.health * _METER_CELLS // full), _METER_CELLS)
    colour = "green" if filled > 5 else "yellow" if filled > 2 else "red"
    on, off = "#." if ascii_only else "\u2588\u2591"
    return Text.assemble((on * filled, colour), (off * (_METER_CELLS - filled), "dim"))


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


def _stats(card: Creature) -> Text:
    return Text.assemble(f"{card.attack}/{card.defence}/", (str(card.health), "bold"))


def _slot(card: Creature | None, rules: Rules, room: int) -> Text:
    lines = [Text()] * 3
    if card is not None:
        resting = "" if card.ready else " zz"
        title = clipped(rules.title(card), room - len(resting), _COLOURS[card.tier.value])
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


def _hand_with_texts(scene: Scene[View, Action]) -> Listing:
    """A line for each card. One that cannot be summoned now is dim, and has no mark."""
    rules, rows = scene.view.rules, []
    playable = {action.card_id for action in scene.legal if isinstance(action, Summon)}
    for card in scene.view.hand:
        number = Text.assemble(
            ("+" if card.id in playable else " ") + f"{card.id:>3} ", style="bold"
        )
        title = clipped(rules.title(card), _LONGEST_TITLE, _COLOURS[card.tier.value])
        text = Text(creature_text(card, rules))
        rows.append((number + title, Text(f"{card.cost} mana"), _stats(card), text))
        if scene.legal and card.id not in playable:
            for cell in rows[-1]:
                cell.stylize("dim")
    return Listing(rows, _HAND_ROWS)


def _hand(scene: Scene[View, Action], places: range, ascii_only: bool) -> Table:
    """A card that can be summoned now has a double border."""
    playable = {action.card_id for action in scene.legal if isinstance(action, Summon)}
    lit, unlit = (_ASCII_DOUBLE, box.ASCII) if ascii_only else (box.DOUBLE, box.ROUNDED)
    faces = []
    for card in (scene.view.hand[place] for place in places):
        face = _face(card, lit if card.id in playable else unlit)
        if scene.legal and card.id not in playable:
            face.stylize("dim")
        faces.append(face)
    row = Table.grid()
    row.add_row(*faces)
    return row


def _face(card: Creature, edge: box.Box) -> Text:
    # Not a Panel, whose title would need two more columns than six cards have between them.
    def line(left: str, words: Text, fill: str, right: str) -> Text:
        spare = _CARD_WIDTH - 2 - len(words)
        before, after = left + fill * (spare // 2), fill * (spare - spare // 2) + right
        return Text.assemble(
            (before, _COLOURS[card.tier.value]), words, (after, _COLOURS[card.tier.value])
        )

    name = Text.assemble((f" {card.id}", "bold"), f" {card.tier} ")
    return Text("\n").join(
        [
            line(edge.top_left, name, edge.top, edge.top_right),
            line(edge.mid_left, _stats(card), " ", edge.mid_right),
            line(edge.bottom_left, Text(f" {card.cost} mana "), edge.bottom, edge.bottom_right),
        ]
    )
