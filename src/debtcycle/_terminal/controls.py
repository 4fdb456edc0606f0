"""What a terminal says may be typed."""

from cardrules._cli.frontend import Controls
from debtcycle import Action, Card, Draw, Pass, View, action_text, parse_action

_HELP = """\
On your turn:
  Enter           draw your card
  2               play the card with that number
  play NAME       play a card by its name, or by the start of it
  p, pass         end your turn
A turn with nothing to choose is played for you."""


def numbered(view: View) -> dict[int, Card]:
    """The kinds of card in the hand, counted from 1 as `parse_action` counts them."""
    return dict(enumerate(dict.fromkeys(view.hand), 1))


def _prompt(view: View, legal: tuple[Action, ...]) -> str:
    if Draw() in legal:
        return "Press Enter to draw a card."
    kinds = len(numbered(view))
    numbers = "1" if kinds == 1 else f"1 to {kinds}"
    left = f" ({view.plays_left} left this turn)" if view.doubled else ""
    passing = ", or p to pass" if Pass() in legal else ""
    return f"Type {numbers} to play a card{left}{passing}."


CONTROLS: Controls[View, Action] = Controls(
    parse=parse_action,
    text=action_text,
    prompt=_prompt,
    help=_HELP,
    ending=Pass(),
    rituals=(Draw(),),
)
