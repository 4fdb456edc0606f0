"""The battlefield, drawn with rich. The viewer's side is at the bottom."""

from rich import box
from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from cardrules._cli.display.painter import banner, name_tag, standing_tag
from cardrules._cli.frontend import Scene
from duelcreatures import Action, Creature, Phase, Side, Summon, Tier, View, describe
from duelcreatures._terminal.controls import CLASSES

_COLOURS = {Tier.BRONZE: "orange3", Tier.SILVER: "bright_cyan", Tier.GOLD: "bright_yellow"}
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
        _hero(scene, 1 - near, ascii_only),
        *(_lanes(view, part) for part in _rows(view.rules.lanes, (width - 1) // _LANE_WIDTH)),
        _hero(scene, near, ascii_only),
    ]
    if scene.result is None:
        rows = _rows(len(view.hand), width // _CARD_WIDTH)
        parts += [_hand(scene, places, ascii_only) for places in rows]
    if scene.result is not None or not view.hand:
        parts.append(Rule(style="dim"))
    return Group(*parts)


def _rows(count: int, most: int) -> list[range]:
    most = max(most, 1)
    return [range(start, min(start + most, count)) for start in range(0, count, most)]


def _classes(view: View) -> Panel:
    grid = Table.grid(padding=(0, 2))
    for number, hero_class in CLASSES.items():
        name = Text.assemble((f"{number} ", "bold"), (str(hero_class), "bold cyan"))
        grid.add_row(name, Text(describe(view.rules.class_bonuses[hero_class])))
    grid.columns[0].no_wrap = True
    return Panel(grid, box=box.ROUNDED)


def _hero(scene: Scene[View, Action], seat: int, ascii_only: bool) -> Table:
    view, side = scene.view, scene.view.sides[seat]
    hero, cost = side.hero, view.rules.hero_attack_cost
    who = Text.assemble(
        ("> " if seat == view.to_move and scene.result is None else "  ", "bold"),
        name_tag(scene.seats[seat]),
        f" {side.hero_class} {hero.attack}/{hero.defence}/",
        (f"{hero.health} ", "bold"),
        _health_meter(view, side, ascii_only),
    )
    purse = Text.assemble(
        standing_tag(scene, seat),
        "  " if scene.standing(seat) else "",
        (f"hero mana {side.hero_mana}/{cost}", "bold magenta" if side.hero_mana >= cost else ""),
        ("" if seat == view.seat or scene.result else f"  hand {side.hand_size}", "dim"),
        (f"  deck {side.deck_size}", "dim" if side.deck_size else "bold red"),
    )
    if seat == view.to_move == view.seat and scene.result is None:
        purse = Text.assemble((f"mana {view.mana}", "bold bright_blue"), "  ", purse)
    line = Table.grid(expand=True, padding=(0, 1))
    line.add_column(no_wrap=False)
    line.add_column(justify="right", no_wrap=True)
    line.add_row(who, purse)
    return line


def _health_meter(view: View, side: Side, ascii_only: bool) -> Text:
    """Both heroes share a scale: the most health that any hero could have."""
    rules = view.rules
    classes = [each.hero_class for each in view.sides if each.hero_class is not None]
    full = rules.hero.health[1] + max(rules.class_bonuses[each].hero_health for each in classes)
    filled = -(-side.hero.health * _METER_CELLS // full)
    colour = "green" if filled > 5 else "yellow" if filled > 2 else "red"
    on, off = "#." if ascii_only else "\u2588\u2591"
    return Text.assemble((on * filled, colour), (off * (_METER_CELLS - filled), "dim"))


def _lanes(view: View, lanes: range) -> Table:
    """The lanes' numbers run along the middle, between the two sides."""
    table = Table(box=box.ROUNDED, expand=True, show_header=False, padding=0, border_style="dim")
    for _ in lanes:
        table.add_column(justify="center", ratio=1, overflow="fold")
    table.add_row(*(_slot(view.enemy.lanes[lane]) for lane in lanes))
    table.add_row(*(Rule(Text(f"lane {lane}"), style="dim") for lane in lanes))
    table.add_row(*(_slot(view.own.lanes[lane]) for lane in lanes))
    return table


def _stats(card: Creature) -> Text:
    return Text.assemble(f"{card.attack}/{card.defence}/", (str(card.health), "bold"))


def _slot(card: Creature | None) -> Text:
    if card is None:
        return Text("\n")
    resting = "" if card.ready else " zz"
    return Text.assemble(
        (str(card.tier), _COLOURS[card.tier]), (resting, "dim"), "\n", _stats(card)
    )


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
        return Text.assemble((before, _COLOURS[card.tier]), words, (after, _COLOURS[card.tier]))

    name = Text.assemble((f" {card.id}", "bold"), f" {card.tier} ")
    return Text("\n").join(
        [
            line(edge.top_left, name, edge.top, edge.top_right),
            line(edge.mid_left, _stats(card), " ", edge.mid_right),
            line(edge.bottom_left, Text(f" {card.cost} mana "), edge.bottom, edge.bottom_right),
        ]
    )
