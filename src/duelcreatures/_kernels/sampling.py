"""Rolling and dealing the hidden cards afresh, and drawing them in a set order."""

from cardrules._fast.bits import bit_count, lowest_bit
from cardrules._fast.compiling import kernel
from cardrules._fast.dice import below, set_stream
from duelcreatures._kernels.armies import draw_cards, roll_deck
from duelcreatures._kernels.board import END_TURN, MAX_ARMY, NO_CLASS, Board, Options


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
def draw_ahead(board: Board, rules: Options, move: int, luck: int) -> None:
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
