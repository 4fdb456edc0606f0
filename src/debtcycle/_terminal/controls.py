"""Typing a move in a terminal. The rules say why one is refused."""

import re

from cardrules._cli.frontend import CommandError, Controls, mistyped
from debtcycle import Action, Card, Draw, Pass, Phase, Play, View

_HELP = """\
On your turn:
  Enter           draw your card
  2               play the card with that number
  gamble 30       play a card by its name, or by the start of it
  p, pass         end your turn
A turn with nothing to choose is played for you."""


def numbered(view: View) -> dict[int, Card]:
    """The kinds of card in the hand, counted from 1."""
    return dict(enumerate(dict.fromkeys(view.hand), 1))


def _folded(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))


def _read(text: str, view: View) -> Action:
    if view.phase is Phase.DRAW:
        if text not in ("d", "draw"):
            raise CommandError("Draw first")
        return Draw()
    if text in ("p", "pass"):
        return Pass()
    name = _folded(text.removeprefix("play"))
    cards = {str(number): card for number, card in numbered(view).items()}
    if text.removeprefix("play").strip() in cards:
        return Play(cards[name])
    if not name[:1].isalpha() or re.search(r"\d\W+\d", text):
        raise mistyped(text, f"a card's number, {_numbers(view)}")
    spelled = {_folded(word): card for card in Card for word in (card.name, str(card))}
    if name in spelled:
        return Play(spelled[name])
    meant = sorted({c for key, c in spelled.items() if key.startswith(name) and c in view.hand})
    if len(meant) > 1:
        raise CommandError(f"That could be {' or '.join(map(str, meant))}")
    if meant and len(name) > 1 and name != "draw":  # Those are too easy to type by mistake.
        return Play(meant[0])
    raise mistyped(text, "a card's number or name")


def _typed(action: Action, view: View) -> str:
    if isinstance(action, Play):
        return next(str(n) for n, card in numbered(view).items() if card is action.card)
    return "p" if isinstance(action, Pass) else "d"


def _numbers(view: View) -> str:
    kinds = len(numbered(view))
    return "1" if kinds == 1 else f"1 to {kinds}"


def _prompt(view: View, legal: tuple[Action, ...]) -> str:
    if Draw() in legal:
        return "Press Enter to draw a card."
    left = f" ({view.plays_left} left this turn)" if view.doubled else ""
    passing = ", or p to pass" if Pass() in legal else ""
    return f"Type {_numbers(view)} to play a card{left}{passing}."


CONTROLS: Controls[View, Action] = Controls(
    read=_read, typed=_typed, prompt=_prompt, help=_HELP, ending=Pass(), rituals=(Draw(),)
)
