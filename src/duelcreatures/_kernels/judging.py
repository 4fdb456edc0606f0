"""The value network's opinion of a board, and of a move."""

from collections.abc import Sequence

from cardrules._fast.compiling import inlined, kernel, kernels_in, routine
from cardrules._fast.kernels import NOBODY
from cardrules._fast.network import EVERY_CARD, Mind
from cardrules._fast.primitives import set_stream
from cardrules._fast.structs import Cells, copy_of
from cardrules._search.bits import lowest_bit, quotient
from duelcreatures._kernels.board import (
    CREATURE,
    END_TURN,
    HERO_ATTACK,
    SUMMON,
    Board,
    bonus_of,
    choices,
    open_classes,
    side_of,
)
from duelcreatures._kernels.policies import stand_in
from duelcreatures._kernels.step import choose_class, make_move, payoff, start_turn
from duelcreatures._players import features, fights, survey
from duelcreatures._players.chances import HERO_ROLLS, balanced_roll
from duelcreatures._players.tables import HIGH, LOW, Card, Options, Side

_AIMS = 4  # how often a move is tried, if it aims at random

kernel(balanced_roll)
kernels_in(fights)
kernels_in(features)
kernels_in(survey, routines=[survey.survey])


@inlined
def judge(board: Board, rules: Options, seat: int, seen: int, mind: Mind) -> float:
    """`seat`'s expected payoff in the battle, if it has looked at the cards in `seen`."""
    if board.to_move == NOBODY:
        return payoff(board, rules, seat)
    return survey.survey(board, rules, seat, seen & board.sides[seat].hand, mind)


@inlined
def chance_of(board: Board, rules: Options, seat: int, mind: Mind) -> float:
    """`agents.win_chance` of the seat's view."""
    if not board.choosing:
        return judge(board, rules, seat, EVERY_CARD, mind)
    classes = open_classes(board, rules)
    sign = 1 if board.to_move == seat else -1
    best = -1.0
    while classes:
        best = max(best, sign * _after_choice(board, rules, lowest_bit(classes), seat, mind))
        classes &= classes - 1
    return sign * best


@routine
def judge_move(board: Board, rules: Options, move: int, mind: Mind) -> float:
    """The mover's expected payoff after a `move` in battle, without the cards that it draws."""
    seat = board.to_move
    total = 0.0
    first = 0.0
    for aim in range(_AIMS):
        trial = copy_of(board)
        set_stream(trial.dice, board.round, aim)
        unrolled = trial.dice.word
        make_move(trial, rules, move)
        drawn = trial.sides[seat].hand & ~board.sides[seat].hand
        if not drawn and turn_is_spent(trial, rules, seat):
            make_move(trial, rules, END_TURN)
        chance = judge(trial, rules, seat, board.sides[seat].hand, mind)
        # A refill rolls the dice too, but then a second try gives the same.
        if not rules.traits.aims_at_random or trial.dice.word == unrolled:
            return chance
        if aim == 1 and chance == first and trial.round > board.round:
            return chance
        total += chance
        first = chance
    return total / _AIMS


@inlined
def quick_move(
    board: Board, rules: Options, moves: Cells[int], count: int, mind: Mind
) -> tuple[int, float]:
    """A good one of these moves, and its payoff. More playouts gain more than careful ones.

    Of each kind it tries the card with the best rolls. The last tries every lane, and if all cards
    are plain the others try only the lane that was best.
    """
    own = side_of(board, board.to_move)
    best = END_TURN
    chance = -1.0
    scout = -1
    best_lane = 0
    best_summon = -1.0
    for place in range(count - 1, -1, -1):
        move, lane = moves[place], -1
        if SUMMON <= move < HERO_ATTACK:
            number, lane = quotient(move - SUMMON, CREATURE), move % CREATURE
            if _is_second_best(own, rules, number):
                continue
            scout = number if scout < 0 else scout
            if number != scout and lane != best_lane and rules.traits.armies[own.hero_class].plain:
                continue
        if stand_in(board, rules, move) == move:
            found = judge_move(board, rules, move, mind)
            if lane >= 0 and found > best_summon:
                best_lane, best_summon = lane, found
            if found > chance:
                best, chance = move, found
    return best, chance


@kernel
def _is_second_best(own: Side, rules: Options, number: int) -> bool:
    kinds = bonus_of(rules, own).kind_of
    others = own.hand
    rolls = _rolls(own.army[number])
    while others:
        other = lowest_bit(others)
        others &= others - 1
        if kinds[other] == kinds[number] and _rolls(own.army[other]) > rolls:
            return True
    return False


@kernel
def _rolls(card: Card) -> int:
    """Of equal cards, the first counts as the best."""
    return CREATURE * (3 * card.attack + 2 * card.defence + card.health) - card.number


@kernel
def turn_is_spent(board: Board, rules: Options, seat: int) -> bool:
    """Whether `seat` is to move, and can only end its turn."""
    if board.to_move != seat:
        return False
    creatures, empty, targets = choices(board, rules)
    return targets == 0 and (creatures == 0 or empty == 0)


@inlined
def _after_choice(board: Board, rules: Options, hero_class: int, seat: int, mind: Mind) -> float:
    """The mean over some rolls of the heroes, if a seat that chooses later chooses well."""
    sign = 1 if seat == 1 else -1
    best = -1.0
    replies = 1
    while replies:
        total = 0.0
        for roll in range(HERO_ROLLS):
            trial = copy_of(board)
            _choose(trial, rules, hero_class, roll)
            if trial.choosing:
                replies = open_classes(trial, rules) & -(replies & -replies)
                _choose(trial, rules, lowest_bit(replies), roll)
            total += judge(trial, rules, seat, board.sides[seat].hand, mind)
        best = max(best, sign * total / HERO_ROLLS)
        replies &= replies - 1
    return sign * best


@routine
def _choose(board: Board, rules: Options, hero_class: int, roll: int) -> None:
    """Pick a class, and trade the hero's rolls for balanced ones."""
    seat, bonus = board.to_move, rules.class_bonuses[hero_class]
    set_stream(board.dice, seat, roll)
    choose_class(board, rules, seat, hero_class)
    hero, ends = board.sides[seat].hero, rules.hero
    hero.attack = _between(ends.attack, balanced_roll(roll, seat, 0)) + bonus.hero_attack
    hero.defence = _between(ends.defence, balanced_roll(roll, seat, 1)) + bonus.hero_defence
    hero.health = _between(ends.health, balanced_roll(roll, seat, 2)) + bonus.hero_health
    if not board.choosing:
        start_turn(board, rules, 0)


@kernel
def _between(ends: Sequence[int], share: float) -> int:
    return ends[LOW] + int(share * (ends[HIGH] - ends[LOW] + 1))
