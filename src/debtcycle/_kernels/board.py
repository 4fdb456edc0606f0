"""A game as a flat record, with room for every rule set that `Rules` accepts."""

from typing import Annotated

from cardrules._fast.dice import Dice
from cardrules._search.bits import Int16, Int32
from debtcycle._engine.cards import PUBLISHED
from debtcycle._engine.piles import DEBTS
from debtcycle._engine.rules import MAX_PLAYERS
from debtcycle._engine.state import Phase
from debtcycle._players.codes import MOST_KINDS

FEWEST_KINDS = len(PUBLISHED)
DRAW_PHASE, PLAY_PHASE = Phase.DRAW.value, Phase.PLAY.value

# A move is the kind of card played, or one of these. They sort as `legal_actions` does.
DRAW = DEBTS
PASS = MOST_KINDS

Pile = Annotated[list[Int16], MOST_KINDS]  # Even all the debts are only 9,000.


class Board:
    """`State`."""

    dice: Dice
    to_move: int  # NOBODY once the game is over
    ending: int  # has a meaning only then
    round: int
    phase: int
    direction: int
    leader: int
    waiting: int
    plays_left: int
    doubled: int
    deck_size: int
    debts: Annotated[list[Int32], MAX_PLAYERS]
    hand_sizes: Annotated[list[Int32], MAX_PLAYERS]
    held: Annotated[list[int], MAX_PLAYERS]  # a bit for each kind in the hand
    deck: Pile
    discard: Pile
    hands: Annotated[list[Pile], MAX_PLAYERS]
