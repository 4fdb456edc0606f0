"""Moves as text that a person or a language model can type."""

from cardrules._core.checks import shown
from cardrules._core.notation import legal_move, member_meant
from debtcycle._engine.actions import Action, Draw, Pass, Play
from debtcycle._engine.views import View
from debtcycle._game.game import GAME


def parse_action(view: View, text: str) -> Action:
    """The legal move that `text` stands for. Its `IllegalAction` says what may be typed.

    A card goes by its name, its title, the start of either, or its number among the hand's kinds.
    """
    return legal_move(GAME, view, text, _read, _offer)


def action_text(view: View, action: Action) -> str:
    """What to type for `action`, such as `play audit`."""
    match action:
        case Draw():
            return "draw"
        case Play(card):
            return f"play {card.name.lower()}"
        case Pass():
            return "pass"
    raise TypeError(f"{shown(action)} is not an action of The Debt Cycle")


def _read(view: View, text: str) -> Action | None:
    if text in ("d", "draw", "draw a card"):
        return Draw()
    if text in ("p", "pass"):
        return Pass()
    titles = {card: view.rules.title(card) for card in view.rules._kinds}
    card = member_meant(text, "play", titles, [*dict.fromkeys(view.hand)])
    return None if card is None else Play(card)


def _offer(view: View, legal: tuple[Action, ...]) -> str:
    return ", ".join(action_text(view, action) for action in legal)
