"""`agents.win_chance` on a board."""

from functools import cache

import numpy as np

from cardrules._fast.compiling import kernel, routine
from cardrules._fast.kernels import NOBODY
from cardrules._fast.network import (
    Weights,
    Workspace,
    add_piece,
    begin,
    compile_features,
    conclude,
    read_weights,
)
from debtcycle._kernels.board import Board, Options
from debtcycle._kernels.step import payoff
from debtcycle._players import features
from debtcycle._players.chances import WEIGHTS
from debtcycle._players.features import (
    CARD,
    RIVAL,
    SETTING,
    Sight,
    card_features,
    player_of,
    rival_features,
    setting_features,
    table_features,
)

compile_features(features)


@cache
def weights() -> np.void:
    return read_weights(WEIGHTS.read_bytes())


@kernel
def chance_of(board: Board, rules: Options, seat: int, weights: Weights, work: Workspace) -> float:
    return judge(board, rules, seat, 1, weights, work)


@routine
def judge(
    board: Board, rules: Options, seat: int, seen: int, weights: Weights, work: Workspace
) -> float:
    """`seat`'s expected payoff. `seen` is 0 for a spectator, who does not know its hand."""
    if board.to_move == NOBODY:
        return payoff(board, rules, seat)
    hand, looked = board.hands[seat], int(seen != 0)
    sight = Sight(seat, looked, board.waiting, hand, board.discard)
    own = player_of(board, rules, sight, seat)
    begin(work)
    add_piece(work, weights, SETTING, 0, setting_features(board, rules, own))
    for away in range(1, rules.players):
        rival = player_of(board, rules, sight, (seat + away * board.direction) % rules.players)
        add_piece(work, weights, RIVAL, 0, rival_features(rules, own, rival, away))
    for kind in range(rules.kind_count):
        if looked and hand[kind]:
            add_piece(work, weights, CARD, 0, card_features(rules, own, kind, hand[kind]))
    return conclude(work, weights, table_features(board, rules, sight, own))
