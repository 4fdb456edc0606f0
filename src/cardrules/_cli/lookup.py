"""Reading a card's text in the middle of a game."""

from typing import Any

from cardrules._cli.frontend import AnyFrontend, CommandError
from cardrules._core.checks import shown
from cardrules._core.spelling import folded


def asked_about(line: str) -> str | None:
    """What follows the command `c`, or `None` if `line` is not that command."""
    word, _, rest = line.partition(" ")
    return rest.strip() if word.lower() in ("c", "cards") else None


def card_texts(frontend: AnyFrontend, view: Any, wanted: str) -> str:
    """Every card in sight; or the one with that number; or each kind with `wanted` in its name."""
    in_sight, kinds = frontend.cards_in_sight(view), frontend.card_list(view.rules)
    found = in_sight or kinds
    if wanted:
        key = folded(wanted) or wanted
        found = [entry for entry in in_sight if entry.key == wanted] or [
            entry for entry in kinds if key in folded(entry.key) or key in folded(entry.title)
        ]
    if not found:
        raise CommandError(f"No card is called {shown(wanted)}. Type c alone for those in sight")
    return "\n".join(entry.text for entry in found)
