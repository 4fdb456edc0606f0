"""Dealing the hidden cards afresh, and playing on with the luck of one sampled world."""

from cardrules._fast.bits import bit_count, lowest_bit
from cardrules._fast.compiling import kernel, routine
from cardrules._fast.dice import below, set_stream
from duelcreatures._kernels.armies import draw_cards, roll_deck
from duelcreatures._kernels.board import END_TURN, Board
from duelcreatures._kernels.step import step
from duelcreatures._players.tables import MAX_ARMY, NO_CLASS, Options


@kernel
def redeal(board: Board, rules: Options, viewer: int) -> None:
    """`sample_state` of the viewer's view, in place and on the same random numbers."""
    for seat in range(2):
        side = board.sides[seat]
        if side.hero_class != NO_CLASS:
            hidden = 0 if seat == viewer else side.hand
            side.hand ^= hidden
            side.deck |= hidden
            roll_deck(side, rules, board.dice)
            draw_cards(side, bit_count(hidden), board.dice)


@kernel
def _draw_ahead(board: Board, rules: Options, move: int, luck: int) -> None:
    """If `move` ends the round, fill the hands first, from decks in the order that `luck` gives.

    Two playouts with one `luck` then meet the same cards, however many each has summoned.
    """
    if move != END_TURN or board.to_move != 1:
        return
    for seat in range(2):
        side = board.sides[seat]
        while side.deck and bit_count(side.hand) < rules.hand_size:
            cards, top, highest = side.deck, 0, -1
            while cards:
                number = lowest_bit(cards)
                cards &= cards - 1
                set_stream(board.dice, ~luck, seat * MAX_ARMY + number)
                height = below(board.dice, 2**40)
                if height > highest:
                    top, highest = number, height
            side.deck ^= 1 << top
            side.hand |= 1 << top


@routine
def make_move(board: Board, rules: Options, move: int) -> None:
    """`step`, compiled once and not into each caller."""
    step(board, rules, move)


@routine
def make_move_with(board: Board, rules: Options, move: int, luck: int) -> None:
    """With one `luck`, the decks have one order, and a move in a turn meets the same rolls."""
    _draw_ahead(board, rules, move, luck)
    turn = 2 * board.round + board.to_move
    set_stream(board.dice, luck, turn * (END_TURN + 1) + move)
    make_move(board, rules, move)
