"""Playing out lines in a sampled world."""

from cardrules._fast.bits import lowest_bit
from cardrules._fast.compiling import kernel, routine
from cardrules._fast.dice import set_stream
from cardrules._fast.network import mixed
from duelcreatures._kernels.board import END_TURN, Board, Card, Options
from duelcreatures._kernels.sampling import draw_ahead
from duelcreatures._kernels.step import step


@routine
def make_move(board: Board, rules: Options, move: int) -> None:
    """`step`, compiled once and not into each caller."""
    step(board, rules, move)


@routine
def make_move_with(board: Board, rules: Options, move: int, luck: int) -> None:
    """With one `luck`, the decks have one order, and a move in a turn meets the same rolls."""
    draw_ahead(board, rules, move, luck)
    turn = 2 * board.round + board.to_move
    set_stream(board.dice, luck, turn * (END_TURN + 1) + (0 if board.choosing else move))
    make_move(board, rules, move)


@kernel
def position_key(board: Board) -> int:
    key = board.to_move + 2 * board.round + (board.mana << 32)
    for seat in range(2):
        side = board.sides[seat]
        key = mixed(mixed(mixed(key, side.hand), side.deck), side.ready + (side.occupied << 32))
        key = mixed(mixed(key, side.hero_mana), _card_key(side.hero))
        lanes = side.occupied
        while lanes:
            key = mixed(key, _card_key(side.lanes[lowest_bit(lanes)]))
            lanes &= lanes - 1
    return key


@kernel
def _card_key(card: Card) -> int:
    marks = card.number + (card.keywords << 8)
    return card.attack + (card.defence << 16) + (card.health << 32) + (marks << 48)
