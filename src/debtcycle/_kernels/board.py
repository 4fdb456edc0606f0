"""A game and a rule set as flat records. They hold every rule set that `Rules` accepts."""

from typing import Annotated

import numpy as np

from cardrules._fast.dice import Dice
from cardrules._fast.structs import Cells, Struct
from debtcycle._engine.cards import Card
from debtcycle._engine.rules import MAX_PLAYERS
from debtcycle._engine.state import Phase

KINDS = len(Card)
DEBT = Card.DEBT.value
DOUBLE_TURNS = Card.DOUBLE_TURNS.value
DRAW_PHASE, PLAY_PHASE = Phase.DRAW.value, Phase.PLAY.value

# A move is the kind of card played, or one of these. They sort as `legal_actions` does.
DRAW = DEBT
PASS = KINDS


class Options(Struct):
    """`Rules`, field for field."""

    players: int
    starting_debt: int
    max_rounds: int  # 0 for no limit
    must_play: int
    self_target: int
    lost_gamble_draws: int
    reverse_restarts: int
    deck: Annotated[Cells[int], np.int64, KINDS]
    amounts: Annotated[Cells[int], np.int64, KINDS]  # the number on each kind of card


class Board(Struct):
    """`State`, with each pile as a count for each kind."""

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
    deck: Annotated[Cells[int], np.int32, KINDS]
    discard: Annotated[Cells[int], np.int32, KINDS]
    debts: Annotated[Cells[int], np.int32, MAX_PLAYERS]
    held: Annotated[Cells[int], np.int32, MAX_PLAYERS]  # a bit for each kind in the hand
    hand_sizes: Annotated[Cells[int], np.int32, MAX_PLAYERS]
    hands: Annotated[Cells[int], np.int16, MAX_PLAYERS, KINDS]
