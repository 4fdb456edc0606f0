"""The value network's opinion of a board, and of a move. `_players/chances.py` is its twin."""

from cardrules._fast.compiling import kernel, routine
from cardrules._fast.dice import Dice, below, next_word
from cardrules._fast.kernels import NOBODY
from cardrules._fast.network import (
    EVERY_CARD,
    Weights,
    Workspace,
    add_piece,
    begin,
    compile_features,
    conclude,
)
from cardrules._fast.structs import Cells
from debtcycle._engine.cards import Card
from debtcycle._engine.rules import Rules
from debtcycle._kernels.board import PLAY_PHASE, Board, Options
from debtcycle._kernels.sampling import redeal
from debtcycle._kernels.step import payoff, step
from debtcycle._players import features
from debtcycle._players.features import (
    EMPTY_FIELD,
    RIVAL,
    SETTING,
    Cards,
    Clock,
    Player,
    joined,
    rival_features,
    setting_features,
    table_features,
)

_GAMBLES = 1 << Card.GAMBLE_30.value | 1 << Card.GAMBLE_50.value | 1 << Card.GAMBLE_70.value
_STEALS = 1 << Card.STEAL_1.value | 1 << Card.STEAL_2.value
_DRAWS = 1 << Card.DRAW_2.value | 1 << Card.DRAW_4.value
_DEALS = 2  # that are tried for each target of a Draw card

compile_features(features)


def weights_for(rules: Rules) -> None:
    """The expert does without the network here, since it plays no better than the playouts."""


@kernel
def cards_held(board: Board, seat: int) -> int:
    """No move draws a card unseen, so the hand is all or nothing."""
    return EVERY_CARD


@kernel
def turn_is_spent(board: Board, rules: Options, seat: int) -> bool:
    return False


@routine
def judge_move(
    board: Board, spare: Cells[Board], rules: Options, move: int, weights: Weights, work: Workspace
) -> float:
    """The mover's expected payoff after `move`, over each way in which its die can fall."""
    seat, trial, faces, outcomes = board.to_move, spare[0], 1, 1
    if 1 << move & _GAMBLES:
        faces, outcomes = 10, 2
    elif 1 << move & (_STEALS | _DRAWS):
        faces = rules.players - 1 + rules.self_target
        outcomes = faces * (_DEALS if 1 << move & _DRAWS else 1)
    total = 0.0
    for outcome in range(outcomes):
        face, share = outcome % faces, 1 / outcomes
        if 1 << move & _GAMBLES:
            winning = rules.amounts[move]
            face, share = outcome * winning, (faces - winning if outcome else winning) / faces
        spare[0] = board
        for _ in range(1 + outcome):  # Neither the true roll nor the true deck may be seen.
            trial.dice.word = next_word(trial.dice)
        redeal(trial, rules, seat)
        _load(trial.dice, faces, face)
        step(trial, rules, move)
        total += share * judge(trial, rules, seat, EVERY_CARD, weights, work)
    return total


@kernel
def _load(dice: Dice, faces: int, face: int) -> None:
    """Roll on until the next roll will be `face`."""
    word = dice.word
    while below(dice, faces) != face:
        word = dice.word
    dice.word = word


@routine
def judge(
    board: Board, rules: Options, seat: int, seen: int, weights: Weights, work: Workspace
) -> float:
    """`seat`'s expected payoff, if it has looked at its hand, or with a `seen` of 0 has not."""
    if board.to_move == NOBODY:
        return payoff(board, rules, seat)
    playing = int(board.phase == PLAY_PHASE)
    clock = Clock(
        board.round, rules.max_rounds, playing, board.plays_left, board.doubled, board.deck_size
    )
    viewer = int(seen != 0) << seat
    own, hand = _player(board, seat), _cards(board, rules, viewer, 0)
    unseen = _cards(board, rules, ~viewer, 1)
    begin(work)

    field = EMPTY_FIELD
    for other in range(rules.players):
        field = field if other == seat else joined(field, board.debts[other] + 0)  # As 64 bits.
    add_piece(work, weights, SETTING, 0, setting_features(rules, clock, unseen))
    for away in range(1, rules.players):
        rival = _player(board, (seat + away * board.direction) % rules.players)
        piece = rival_features(rules, clock, own, rival, field, unseen, away)
        add_piece(work, weights, RIVAL, 0, piece)
    return conclude(work, weights, table_features(rules, clock, own, field, hand, unseen))


@kernel
def _player(board: Board, seat: int) -> Player:
    moving = int(board.to_move == seat)
    return Player(
        board.debts[seat], board.hand_sizes[seat], moving, moving | board.waiting >> seat & 1
    )


@kernel
def _cards(board: Board, rules: Options, seats: int, with_deck: int) -> Cards:
    """Those in the hands of the seats whose bits are set."""

    def count(kind: int) -> int:
        total = board.deck[kind] * with_deck
        for seat in range(rules.players):
            total += board.hands[seat, kind] * (seats >> seat & 1)
        return total

    first = count(0), count(1), count(2), count(3), count(4), count(5)
    return Cards(*first, count(6), count(7), count(8), count(9), count(10))
