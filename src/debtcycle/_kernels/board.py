"""A game and a rule set as flat records. They hold every rule set that `Rules` accepts."""

from typing import Annotated

import numpy as np

from cardrules._core.card_lists import MAX_EFFECTS, MAX_OWN_CARDS
from cardrules._fast.dice import Dice
from cardrules._fast.structs import Cells, Struct
from debtcycle._engine.cards import PUBLISHED
from debtcycle._engine.piles import DEBTS
from debtcycle._engine.rules import MAX_PLAYERS
from debtcycle._engine.state import Phase

FEWEST_KINDS = len(PUBLISHED)
MOST_KINDS = FEWEST_KINDS + MAX_OWN_CARDS  # With PASS, a bit for each must fit in an integer.
DRAW_PHASE, PLAY_PHASE = Phase.DRAW.value, Phase.PLAY.value

# A move is the kind of card played, or one of these. They sort as `legal_actions` does.
DRAW = DEBTS
PASS = MOST_KINDS

_Small = Annotated[int, np.int16]
Pile = Annotated[Cells[int], np.int16, MOST_KINDS]  # Even all the debts are only 9,000.


class Effect(Struct):
    """`CodedEffect`."""

    verb: _Small
    to: _Small
    amount: _Small
    odds: _Small


class Kind(Struct):
    """`CodedKind`."""

    copies: int
    effect_count: int
    effects: Annotated[Cells[Effect], Effect.dtype, MAX_EFFECTS]


class Options(Struct):
    """`CodedRules`."""

    players: int
    starting_debt: int
    max_rounds: int  # 0 for no limit
    must_play: int
    self_target: int
    lost_gamble_draws: int
    reverse_restarts: int
    kind_count: int
    extending: int
    debt_share: Annotated[float, np.float64]
    usual_worth: Annotated[float, np.float64]
    kinds: Annotated[Cells[Kind], Kind.dtype, MOST_KINDS]


class Board(Struct):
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
    debts: Annotated[Cells[int], np.int32, MAX_PLAYERS]
    hand_sizes: Annotated[Cells[int], np.int32, MAX_PLAYERS]
    held: Annotated[Cells[int], np.int64, MAX_PLAYERS]  # a bit for each kind in the hand
    deck: Pile
    discard: Pile
    hands: Annotated[Cells[Cells[int]], np.int16, MAX_PLAYERS, MOST_KINDS]
