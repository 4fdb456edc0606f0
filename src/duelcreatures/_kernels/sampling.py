"""Rolling and dealing the hidden cards afresh."""

from cardrules._fast.bits import bit_count
from cardrules._fast.compiling import kernel
from duelcreatures._kernels.armies import draw_cards, roll_deck
from duelcreatures._kernels.board import NO_CLASS, Board, Options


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
