"""The published card list (DC2). No other code knows an action card by its name."""

from cardrules._core.named import Extensible, title_from
from debtcycle._engine.designs import CardDesign, Effect


class Card(Extensible):
    """A kind of card. `str()` gives the name on its face, and `Card("audit")` an own kind."""

    DEBT = 0
    STEAL_1 = 1
    STEAL_2 = 2
    REVERSE = 3
    GAMBLE_30 = 4
    GAMBLE_50 = 5
    GAMBLE_70 = 6
    DISCARD = 7
    DOUBLE_TURNS = 8
    DRAW_2 = 9
    DRAW_4 = 10

    def __str__(self) -> str:
        return (self in PUBLISHED and PUBLISHED[self].title) or title_from(self._name_)


def _row(title: str, count: int, *on_play: Effect) -> CardDesign:
    return CardDesign(title=title, count=count, on_play=on_play)


PUBLISHED = {
    Card.DEBT: _row("Debt", 45),
    Card.STEAL_1: _row("Steal x1", 8, Effect(give_debt=1, to="rolled")),
    Card.STEAL_2: _row("Steal x2", 5, Effect(give_debt=2, to="rolled")),
    Card.REVERSE: _row("Reverse", 6, Effect(reverse=True)),
    Card.GAMBLE_30: _row("Gamble 30%", 15, Effect(discard_debt=1, odds=3)),
    Card.GAMBLE_50: _row("Gamble 50%", 8, Effect(discard_debt=1, odds=5)),
    Card.GAMBLE_70: _row("Gamble 70%", 4, Effect(discard_debt=1, odds=7)),
    Card.DISCARD: _row("Discard", 15, Effect(discard_debt=1)),
    Card.DOUBLE_TURNS: _row("Double Turns", 6, Effect(extra_plays=2)),
    Card.DRAW_2: _row("Draw x2", 5, Effect(draw=2, to="rolled")),
    Card.DRAW_4: _row("Draw x4", 3, Effect(draw=4, to="rolled")),
}

# Looking a member up on its enum is slow in Python 3.11, so the rules use this.
DEBT = Card.DEBT
