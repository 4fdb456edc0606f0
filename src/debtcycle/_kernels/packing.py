"""Between the rules' objects and the kernels' records."""

from typing import assert_never

import numpy as np
from numpy.typing import NDArray

from cardrules._fast.bits import bits_of
from cardrules._fast.kernels import NOBODY
from cardrules._fast.structs import filled, unpacked
from debtcycle._engine.actions import Action, Draw, Pass, Play
from debtcycle._engine.endings import least_debt_wins
from debtcycle._engine.rules import Rules
from debtcycle._engine.state import Draft, Ending, Phase, State
from debtcycle._kernels.board import DRAW, PASS, Board, Options
from debtcycle._players.heuristic import coded_rules


def pack_rules(rules: Rules) -> NDArray[np.void]:
    fields = coded_rules(rules)._asdict()
    kinds = fields.pop("kinds")
    options = filled(Options, **fields)
    for row, kind in zip(options["kinds"][0], kinds, strict=False):
        row["copies"], row["effect_count"] = kind.copies, kind.effect_count
        row["effects"][: kind.effect_count] = list(kind.effects)
    return options


def pack_action(rules: Rules, action: Action) -> int:
    if isinstance(action, Play):
        return rules._places[action.card]
    if isinstance(action, Draw):
        return DRAW
    if isinstance(action, Pass):
        return PASS
    assert_never(action)


def pack_state(state: State) -> NDArray[np.void]:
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
    board, kinds = unpacked(record), len(rules._kinds)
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
