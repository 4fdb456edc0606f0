"""The heuristic on a board, and what the expert and a balance report need to know of one."""

from cardrules._balance.figures import COLUMNS, DEALT, DRAWN, DUE, PLAYS, SCRATCH, WHOLE
from cardrules._fast.compiling import kernel, kernels_in, routine
from cardrules._fast.structs import Cells
from cardrules._search.bits import bit_count, highest_bit, lowest_bit, quotient
from duelcreatures._kernels.board import (
    CHOOSE,
    CREATURE,
    END_TURN,
    HERO_ATTACK,
    SUMMON,
    Board,
    bonus_of,
    choices,
    kind_of,
    side_of,
)
from duelcreatures._players import scoring
from duelcreatures._players.tables import NO_CLASS, Options

kernels_in(scoring, routines=[scoring.best_with_powers])


@routine
def heuristic_move(board: Board, rules: Options) -> int:
    """The move of `agents.heuristic`."""
    own, enemy = side_of(board, board.to_move), side_of(board, 1 - board.to_move)
    if board.choosing:
        fixed = rules.classes[board.to_move]
        rival = enemy.hero_class if board.to_move else rules.classes[1]
        return CHOOSE + (rules.best_class[rival + 1] if fixed == NO_CLASS else fixed)
    creatures, empty, targets = choices(board, rules)
    best, best_score = END_TURN, scoring.END_TURN_SCORE
    if targets:
        left = scoring.health_left(rules, own, enemy)
        while targets:
            lane = lowest_bit(targets)
            targets &= targets - 1
            score = scoring.hero_attack_score(rules, own, enemy, lane, left)
            if score > best_score:
                best, best_score = HERO_ATTACK + lane, score
        return best
    fatigue = (rules.hand_size + 1 - bit_count(own.hand | own.deck)) * rules.fatigue_damage
    while creatures and empty:
        number = lowest_bit(creatures)
        creatures &= creatures - 1
        card, kind = own.army[number], kind_of(rules, own, number)
        score, lane = scoring.best_summon(rules, own, enemy, card, kind, empty, fatigue)
        if score > best_score:
            best, best_score = SUMMON + number * CREATURE + lane, score
    return best


@routine
def stand_in(board: Board, rules: Options, move: int) -> int:
    """Equal cards are alike. So are lanes that nobody uses, unless a card looks sideways."""
    if not SUMMON <= move < HERO_ATTACK:
        return move
    own = side_of(board, board.to_move)
    number, lane = quotient(move - SUMMON, CREATURE), move % CREATURE
    kinds, card = bonus_of(rules, own).kind_of, own.army[number]
    earlier = own.hand & (1 << number) - 1
    while earlier and kinds[highest_bit(earlier)] == kinds[number]:
        twin = own.army[highest_bit(earlier)]
        if (twin.attack, twin.defence, twin.health) == (card.attack, card.defence, card.health):
            number = highest_bit(earlier)
        earlier ^= 1 << highest_bit(earlier)
    unused = 0 if rules.sideways else ~(board.sides[0].occupied | board.sides[1].occupied)
    return SUMMON + number * CREATURE + (lowest_bit(unused) if unused >> lane & 1 else lane)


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
