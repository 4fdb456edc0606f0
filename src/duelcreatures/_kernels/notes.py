"""What a balance report wants to know of each game."""

from cardrules._fast.bits import bit_count
from cardrules._fast.compiling import kernel
from cardrules._fast.structs import Cells
from cardrules._lab.worth import WHOLE
from duelcreatures._kernels.board import NO_CLASS, Board, Options, bonus_of

# A row for each kind of card: the copies dealt to each seat, then those due, in parts of WHOLE.
# The first row also keeps each seat's deck from before the move.
DEALT, DUE, _DECK, COLUMNS = 0, 2, 4, 6


@kernel
def note(board: Board, rules: Options, seat: int, move: int, sign: int, notes: Cells[int]) -> None:
    for owner in range(2):
        side = board.sides[owner]
        if sign < 0:
            notes[0, _DECK + owner] = -1 if side.hero_class == NO_CLASS else side.deck
        elif side.hero_class != NO_CLASS:
            bonus = bonus_of(rules, side)
            deck = notes[0, _DECK + owner] & bonus.army
            drawn = deck & ~side.deck
            for number in range(bit_count(bonus.army) if drawn else 0):
                if deck >> number & 1:
                    kind = bonus.kind_of[number]
                    notes[kind, DEALT + owner] += (drawn >> number & 1) * WHOLE
                    notes[kind, DUE + owner] += bit_count(drawn) * WHOLE // bit_count(deck)
