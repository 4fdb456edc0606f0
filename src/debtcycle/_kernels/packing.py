"""Between the rules' objects and the kernels' records."""

from typing import assert_never

import numpy as np

from cardrules._fast.kernels import NOBODY
from cardrules._fast.structs import Records, filled, packed
from cardrules._search.bits import bits_of
from debtcycle._engine.actions import Action, Draw, Pass, Play
from debtcycle._engine.endings import least_debt_wins
from debtcycle._engine.rules import Rules
from debtcycle._engine.state import Draft, Ending, Phase, State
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
    game = Draft(state)
    return filled(
        Board,
        to_move=NOBODY if state.to_move is None else state.to_move,
        ending=0 if state.result is None else state.result.reason.value,
        round=game.round,
        phase=game.phase.value,
        direction=game.direction,
        leader=game.leader,
        waiting=game.waiting,
        plays_left=game.plays_left,
        doubled=game.doubled,
        deck_size=sum(game.deck),
        deck=game.deck,
        discard=game.discard,
        debts=game.debts,
        held=[bits_of(kind for kind, n in enumerate(hand) if n) for hand in game.hands],
        hand_sizes=[sum(hand) for hand in game.hands],
        hands=list(game.hands),
    )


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
