"""Between the rules' objects and the kernels' records."""

from typing import assert_never

import numpy as np

from cardrules._fast.kernels import NOBODY
from cardrules._fast.structs import Records, dtype_of, packed
from cardrules._search.bits import bits_of
from debtcycle._engine.actions import Action, Draw, Pass, Play
from debtcycle._engine.rules import Rules
from debtcycle._engine.state import Draft, Ending, Phase, State
from debtcycle._engine.turns import least_debt_wins
from debtcycle._kernels.board import DRAW, PASS, Board
from debtcycle._players.heuristic import options_of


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
    game, boards = Draft(state), np.zeros(1, dtype_of(Board))
    board, players, kinds = boards[0], len(game.debts), len(game.deck)
    board["to_move"] = NOBODY if state.to_move is None else state.to_move
    board["ending"] = 0 if state.result is None else state.result.reason.value
    board["phase"], board["deck_size"] = game.phase.value, sum(game.deck)
    for name in ("round", "direction", "leader", "waiting", "plays_left", "doubled"):
        board[name] = getattr(game, name)
    board["deck"][:kinds], board["discard"][:kinds] = game.deck, game.discard
    board["debts"][:players], board["hands"][:players, :kinds] = game.debts, game.hands
    board["hand_sizes"][:players] = [sum(hand) for hand in game.hands]
    board["held"][:players] = [bits_of(k for k, n in enumerate(hand) if n) for hand in game.hands]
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
