"""The table, drawn with rich."""

from rich import box
from rich.columns import Columns
from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from cardrules._cli.frontend import Scene
from cardrules._cli.painter import Listing, banner, clipped, name_tag, standing_tag
from debtcycle import Action, Card, CardDesign, Phase, Play, View, describe, why_not
from debtcycle._terminal.help import numbered

_Scene = Scene[View, Action]

_MOST_PIPS = 12
_MOST_ROWS = 13  # Of seats and cards together, to leave room for narration in 24 lines.
_LONGEST_TITLE = 20
_MOST_COLUMNS = 4
_COLOURS = {"give_debt": "magenta", "discard_debt": "green", "draw": "red"}


def draw(scene: _Scene, width: int) -> RenderableType:
    view = scene.view
    limit = "" if view.rules.max_rounds is None else f" of {view.rules.max_rounds}"
    piles = f"deck {view.deck_size}   discards {len(view.discard)}"
    parts: list[RenderableType] = [
        banner("The Debt Cycle", f"Round {view.round}{limit}   {piles}"),
        _seats(scene),
    ]
    if view.seat is not None and scene.result is None:
        owner = scene.players[view.seat].name
        title = Text("Your hand" if owner == "You" else f"{owner}'s hand")
        parts.append(
            Panel(_hand(scene, width - 4), title=title, title_align="left", box=box.ROUNDED)
        )
    else:
        parts.append(Rule(style="dim"))
    return Group(*parts)


def _seats(scene: _Scene) -> Table:
    view = scene.view
    table = Table(box=None, header_style="dim", pad_edge=False)
    for header in ("↓" if view.direction == 1 else "↑", "Player", "Debts", "Cards", ""):
        table.add_column(header, no_wrap=True, min_width=16 if header == "Debts" else None)
    for number, player in enumerate(scene.players):
        table.add_row(
            Text(">" if number == view.to_move and scene.result is None else "", "bold"),
            name_tag(player),
            _pips(view.debts[number], "●", "red"),
            _pips(view.hand_sizes[number], "■", "blue"),
            standing_tag(scene, number),
        )
    return table


def _pips(count: int, pip: str, style: str) -> Text:
    more = "+" if count > _MOST_PIPS else ""
    return Text.assemble((f"{count:>2} ", "bold"), (pip * min(count, _MOST_PIPS) + more, style))


def _hand(scene: _Scene, width: int) -> RenderableType:
    """Each kind with its text or, if there are too many for that, their titles in columns."""
    cards, rows = numbered(scene.view), _MOST_ROWS - len(scene.players)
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
    room = width // columns - 1
    labels = [_label(scene, number, card, room - len("12  (2)")) for number, card in cards.items()]
    if (spare := len(labels) - rows * columns) > 0:
        labels[-spare - 1 :] = [Text(f"c shows {spare + 1} more", "dim")]
    return Columns(labels, width=room)


def _refusal(scene: _Scene, card: Card) -> str:
    """Why `card` is greyed out. None is while the viewer has no choice of cards to make."""
    if not scene.legal or scene.view.phase is not Phase.PLAY:
        return ""
    refusal = why_not(scene.view, Play(card))
    return "" if refusal is None else f"{refusal}."


def _label(scene: _Scene, number: int, card: Card, room: int) -> Text:
    rules, held = scene.view.rules, scene.view.hand.count(card)
    barred = bool(_refusal(scene, card))
    return Text.assemble(
        (f"{'-' if barred else number:>2} ", "bold"),
        clipped(rules.title(card), room, "dim" if barred else _colour(rules.card_list[card])),
        f" ({held})" if held > 1 else "",
        no_wrap=True,
    )


def _colour(design: CardDesign) -> str:
    """By the card's first effect."""
    for effect in design.on_play[:1]:
        return "yellow" if effect.odds else _COLOURS.get(effect.verb, "cyan")
    return "cyan"
