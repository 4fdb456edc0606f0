"""The table, drawn with rich."""

from rich import box
from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from cardrules._cli.display.painter import banner, name_tag, standing_tag
from cardrules._cli.frontend import Scene
from debtcycle import Action, Card, Phase, Play, View, describe, why_not
from debtcycle._terminal.controls import numbered

_MOST_PIPS = 12
_MOST_ROWS = 11  # Of seats and cards together, to leave room for narration in 24 lines.
_COLOURS = {"STEAL": "magenta", "GAMBLE": "yellow", "DISCARD": "green", "DRAW": "red"}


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
        parts.append(Panel(_hand(scene), title=title, title_align="left", box=box.ROUNDED))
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


def _hand(scene: Scene[View, Action]) -> RenderableType:
    cards = numbered(scene.view)
    if not cards:
        return Text("No action cards.", "dim")
    labels = [_label(scene, number, card) for number, card in cards.items()]
    grid = Table.grid(padding=(0, 2))
    if len(cards) + len(scene.seats) > _MOST_ROWS:
        for start in range(0, len(labels), 3):
            grid.add_row(*labels[start : start + 3])
    else:
        for label, card in zip(labels, cards.values(), strict=True):
            grid.add_row(label, Text(_refusal(scene, card) or describe(card)))
    return grid


def _refusal(scene: Scene[View, Action], card: Card) -> str:
    """Why `card` is greyed out. None is while the viewer has no choice of cards to make."""
    if not scene.legal or scene.view.phase is not Phase.PLAY:
        return ""
    refusal = why_not(scene.view, Play(card))
    return "" if refusal is None else f"{refusal}."


def _label(scene: Scene[View, Action], number: int, card: Card) -> Text:
    held = scene.view.hand.count(card)
    colour = _COLOURS.get(card.name.partition("_")[0], "cyan")
    barred = bool(_refusal(scene, card))
    return Text.assemble(
        (f"{'-' if barred else number:>2} ", "bold"),
        (str(card), "dim" if barred else colour),
        f" ({held})" if held > 1 else "",
    )
