"""Between the rules' objects and the kernels' records."""

from typing import assert_never

import numpy as np

from cardrules._fast.kernels import NOBODY
from cardrules._fast.structs import Records, dtype_of, packed
from cardrules._search.bits import bits_of
from debtcycle._engine.actions import Action, Draw, Pass, Play
from debtcycle._engine.rules import Rules
from debtcycle._engine.state import Ending, Phase, State
from debtcycle._engine.turns import least_debt_wins
from debtcycle._kernels.board import DRAW, PASS, Board
from debtcycle._players.heuristic import options_of

_NUMBERS = "round", "direction", "leader", "waiting", "plays_left", "doubled"


def pack_rules(rules: Rules) -> Records:
    return packed(options_of(rules))


def pack_action(rules: Rules, action: Action) -> int:
    if isinstance(action, Play):
        return rules._places[action.card]
    if isinstance(action, Draw):
        return DRAW
    if isinstance(action, Pass):
        return PASS
    assert_never(action)


def pack_state(state: State) -> Records:
    boards = np.zeros(1, dtype_of(Board))
    board, hands = boards[0], state._hands
    players, kinds = len(hands), len(state._deck)
    board["to_move"] = NOBODY if state.to_move is None else state.to_move
    board["ending"] = 0 if state.result is None else state.result.reason.value
    board["phase"] = state._phase.value
    for name in _NUMBERS:
        board[name] = getattr(state, f"_{name}")
    board["deck"][:kinds] = state._deck
    board["deck_size"] = sum(state._deck)
    board["discard"][:kinds] = state._discard
    board["debts"][:players] = state._debts
    board["hands"][:players, :kinds] = hands
    board["hand_sizes"][:players] = [sum(hand) for hand in hands]
    board["held"][:players] = [bits_of(k for k, n in enumerate(hand) if n) for hand in hands]
    return boards


def unpack_state(record: np.void, rules: Rules) -> State:
    board = {name: record[name].tolist() for name in record.dtype.names or ()}
    kinds = len(rules._kinds)
    over = board["to_move"] == NOBODY
    debts = tuple(board["debts"][: rules.players])
    return State(
        rules=rules,
        to_move=None if over else board["to_move"],
        result=least_debt_wins(debts, Ending(board["ending"])) if over else None,
        round=board["round"],
        phase=Phase(board["phase"]),
        direction=board["direction"],
        leader=board["leader"],
        waiting=board["waiting"],
        plays_left=board["plays_left"],
        doubled=bool(board["doubled"]),
        debts=debts,
        hands=tuple([tuple(hand[:kinds]) for hand in board["hands"][: rules.players]]),
        deck=tuple(board["deck"][:kinds]),
        discard=tuple(board["discard"][:kinds]),
    )
