"""Moves as text that a person or a language model can type."""

from cardrules._core.checks import shown
from cardrules._formats.notation import WhyNot, member_meant
from debtcycle._engine.actions import Action, Draw, Pass, Play
from debtcycle._engine.views import View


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


def read_move(view: View, text: str, why_not: WhyNot[View, Action]) -> Action | None:
    if text in ("d", "draw", "draw a card"):
        return Draw()
    if text in ("p", "pass"):
        return Pass()
    titles = {card: view.rules.title(card) for card in view.rules._kinds}
    card = member_meant(text, "play", titles, [*dict.fromkeys(view.hand)])
    return None if card is None else Play(card)


def offered_moves(view: View, legal: tuple[Action, ...]) -> str:
    return ", ".join(action_text(view, action) for action in legal)
