"""What a balance report wants to know of each game."""

from cardrules._balance.worth import COLUMNS, DEALT, DRAWN, DUE, PLAYS, SCRATCH, WHOLE
from cardrules._fast.bits import bit_count
from cardrules._fast.compiling import kernel
from cardrules._fast.structs import Cells
from duelcreatures._kernels.board import CREATURE, HERO_ATTACK, SUMMON, Board, bonus_of
from duelcreatures._players.tables import NO_CLASS, Options


@kernel
def note(board: Board, rules: Options, seat: int, move: int, sign: int, notes: Cells[int]) -> None:
    if sign > 0 and SUMMON <= move < HERO_ATTACK:
        summoned = bonus_of(rules, board.sides[seat]).kind_of[(move - SUMMON) // CREATURE]
        notes[summoned, seat * COLUMNS + PLAYS] += 1
    for owner in range(2):
        side, own = board.sides[owner], owner * COLUMNS
        if sign < 0:  # The first row keeps the deck from before the move.
            notes[0, own + SCRATCH] = -1 if side.hero_class == NO_CLASS else side.deck
        elif side.hero_class != NO_CLASS:
            bonus = bonus_of(rules, side)
            deck = notes[0, own + SCRATCH] & bonus.army
            drawn = deck & ~side.deck
            for number in range(bit_count(bonus.army) if drawn else 0):
                if deck >> number & 1:
                    kind = bonus.kind_of[number]
                    notes[kind, own + DRAWN] += drawn >> number & 1
                    notes[kind, own + DEALT] += (drawn >> number & 1) * WHOLE
                    notes[kind, own + DUE] += bit_count(drawn) * WHOLE // bit_count(deck)
