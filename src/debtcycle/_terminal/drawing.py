"""The table, drawn with rich."""

from rich import box
from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.rule import Rule
from rich.table import Column, Table
from rich.text import Text

from cardrules._cli.frontend import Scene
from cardrules._cli.painter import Listing, banner, clipped, name_tag, standing_tag
from debtcycle import Action, Card, CardDesign, Phase, Play, View, describe, why_not
from debtcycle._terminal.help import numbered

_MOST_PIPS = 12
_MOST_ROWS = 13  # Of seats and cards together, to leave room for narration in 24 lines.
_LONGEST_TITLE = 20
_MOST_COLUMNS = 4
_COLOURS = {"give_debt": "magenta", "discard_debt": "green", "draw": "red"}


def draw(scene: Scene[View, Action], width: int, ascii_only: bool) -> RenderableType:
    view = scene.view
    limit = "" if view.rules.max_rounds is None else f" of {view.rules.max_rounds}"
    piles = f"deck {view.deck_size}   discards {len(view.discard)}"
    parts: list[RenderableType] = [
        banner("The Debt Cycle", f"Round {view.round}{limit}   {piles}"),
        _seats(scene, ascii_only),
    ]
    if view.seat is not None and scene.result is None:
        owner = scene.seats[view.seat].name
        title = Text("Your hand" if owner == "You" else f"{owner}'s hand")
        parts.append(
            Panel(_hand(scene, width - 4), title=title, title_align="left", box=box.ROUNDED)
        )
    else:
        parts.append(Rule(style="dim"))
    return Group(*parts)


def _seats(scene: Scene[View, Action], ascii_only: bool) -> Table:
    view = scene.view
    debt, card, down, up = "$#v^" if ascii_only else "\u25cf\u25ae\u2193\u2191"
    table = Table(box=None, header_style="dim", pad_edge=False)
    for header in (down if view.direction == 1 else up, "Player", "Debts", "Cards", ""):
        table.add_column(header, no_wrap=True, min_width=16 if header == "Debts" else None)
    for number, seat in enumerate(scene.seats):
        table.add_row(
            Text(">" if number == view.to_move and scene.result is None else "", "bold"),
            name_tag(seat),
            _pips(view.debts[number], debt, "red"),
            _pips(view.hand_sizes[number], card, "blue"),
            standing_tag(scene, number),
        )
    return table


def _pips(count: int, pip: str, style: str) -> Text:
    more = "+" if count > _MOST_PIPS else ""
    return Text.assemble((f"{count:>2} ", "bold"), (pip * min(count, _MOST_PIPS) + more, style))


def _hand(scene: Scene[View, Action], width: int) -> RenderableType:
    """Each kind with its text or, if there are too many for that, their titles in columns."""
    cards, rows = numbered(scene.view), _MOST_ROWS - len(scene.seats)
    if not cards:
        return Text("No action cards.", "dim")
    if len(cards) <= rows:
        listed = [
            (
                _label(scene, number, card, _LONGEST_TITLE),
                Text(_refusal(scene, card) or describe(card, scene.view.rules)),
            )
            for number, card in cards.items()
        ]
        return Listing(listed, rows)
    columns = 3 if len(cards) <= 3 * rows else _MOST_COLUMNS
    room = width // columns - len("12  (2) ")
    labels = [_label(scene, number, card, room) for number, card in cards.items()]
    if (spare := len(labels) - rows * columns) > 0:
        labels[-spare - 1 :] = [Text(f"c shows {spare + 1} more", "dim")]
    grid = Table.grid(*(Column(no_wrap=True) for _ in range(columns)), padding=(0, 1))
    for start in range(0, len(labels), columns):
        grid.add_row(*labels[start : start + columns])
    return grid


def _refusal(scene: Scene[View, Action], card: Card) -> str:
    """Why `card` is greyed out. None is while the viewer has no choice of cards to make."""
    if not scene.legal or scene.view.phase is not Phase.PLAY:
        return ""
    refusal = why_not(scene.view, Play(card))
    return "" if refusal is None else f"{refusal}."


def _label(scene: Scene[View, Action], number: int, card: Card, room: int) -> Text:
    rules, held = scene.view.rules, scene.view.hand.count(card)
    barred = bool(_refusal(scene, card))
    return Text.assemble(
        (f"{'-' if barred else number:>2} ", "bold"),
        clipped(rules.title(card), room, "dim" if barred else _colour(rules.card_list[card])),
        f" ({held})" if held > 1 else "",
    )


def _colour(design: CardDesign) -> str:
    """By the card's first effect."""
    for effect in design.on_play[:1]:
        return "yellow" if effect.odds else _COLOURS.get(effect.verb, "cyan")
    return "cyan"
