"""The rules on a board. They use the dice exactly as `apply` uses its rng."""

from cardrules._fast.bits import bit_count, lowest_bit, quotient
from cardrules._fast.compiling import kernel
from cardrules._fast.kernels import NOBODY
from duelcreatures._engine.state import Ending
from duelcreatures._kernels.armies import draw_cards, roll_deck, roll_hero
from duelcreatures._kernels.board import (
    CHOOSE,
    CREATURE,
    END_TURN,
    HERO_ATTACK,
    NO_CLASS,
    SUMMON,
    Board,
    Options,
    Side,
)

_HERO_DEFEATED, _OUT_OF_CARDS = Ending.HERO_DEFEATED.value, Ending.OUT_OF_CARDS.value
_ROUND_LIMIT = Ending.ROUND_LIMIT.value


@kernel
def start(board: Board, rules: Options) -> None:
    """DU3. The dice are left as they are."""
    board.to_move = board.mana = 0
    board.round = board.choosing = 1
    for seat in range(2):
        side = board.sides[seat]
        side.hero_class = NO_CLASS
        side.hero.attack = side.hero.defence = side.hero.health = side.hero_mana = 0
        side.deck = side.hand = side.graveyard = side.occupied = side.ready = 0


@kernel
def step(board: Board, rules: Options, move: int) -> None:
    """Make a legal move."""
    seat = board.to_move
    own, enemy = board.sides[seat], board.sides[1 - seat]
    if move == END_TURN:
        _end_turn(board, rules, seat)
    elif move >= HERO_ATTACK:  # DU10
        own.hero_mana -= rules.hero_attack_cost
        _strike(enemy, rules, move - HERO_ATTACK, own.hero.attack)
        if enemy.hero.health == 0:
            _finish(board, _HERO_DEFEATED)
    elif move >= SUMMON:  # DU7
        number, lane = quotient(move - SUMMON, CREATURE), move % CREATURE
        own.hand ^= 1 << number
        own.occupied |= 1 << lane
        own.lanes[lane] = own.army[number]
        board.mana -= rules.cost_of[number]
    else:
        _choose_class(board, rules, seat, move - CHOOSE)


@kernel
def _choose_class(board: Board, rules: Options, seat: int, hero_class: int) -> None:
    """DU3."""
    side = board.sides[seat]
    side.hero_class = hero_class
    side.deck = ~(-1 << rules.army_size)
    roll_hero(side, rules, board.dice)
    roll_deck(side, rules, board.dice)
    draw_cards(side, rules.hand_size, board.dice)
    if seat == 0:
        board.to_move = 1
    else:
        board.choosing = 0
        _start_turn(board, rules, 0)


@kernel
def damage(rules: Options, attack: int, defence: int) -> int:
    """DU9."""
    return max(rules.min_damage, attack - quotient(defence * rules.defence_percent, 100))


@kernel
def _strike(victim: Side, rules: Options, lane: int, attack: int) -> None:
    """DU8: hit the creature in `lane`, or the hero if there is none."""
    blocked = victim.occupied & 1 << lane
    card = victim.lanes[lane] if blocked else victim.hero
    card.health = max(0, card.health - damage(rules, attack, card.defence))
    died = int(card.health == 0) & int(blocked != 0)
    victim.occupied &= ~(died << lane)
    victim.ready &= ~(died << lane)
    victim.graveyard |= died << card.number


@kernel
def _end_turn(board: Board, rules: Options, seat: int) -> None:
    """DU5, DU8, DU11, DU12."""
    own, enemy = board.sides[seat], board.sides[1 - seat]
    attackers = own.ready
    while attackers:
        lane = lowest_bit(attackers)
        attackers &= attackers - 1
        _strike(enemy, rules, lane, own.lanes[lane].attack)
        if enemy.hero.health == 0:
            _finish(board, _HERO_DEFEATED)
            return
    if seat == 1:
        for drawer in range(2):
            side = board.sides[drawer]
            missing = draw_cards(side, rules.hand_size - bit_count(side.hand), board.dice)
            side.hero.health = max(0, side.hero.health - missing * rules.fatigue_damage)
        if own.hero.health == 0 or enemy.hero.health == 0:
            _finish(board, _OUT_OF_CARDS)
            return
        if board.round == rules.max_rounds:
            _finish(board, _ROUND_LIMIT)
            return
        board.round += 1
    _start_turn(board, rules, 1 - seat)


@kernel
def mana_for(rules: Options, round: int, seat: int, hero_class: int) -> int:
    """DU6."""
    bonus = rules.class_bonuses[hero_class]
    grown = rules.starting_mana + quotient(round - 1, rules.mana_growth_rounds)
    extra = quotient(round, bonus.extra_mana_rounds) * bonus.extra_mana
    mana = min(rules.max_mana, grown) + extra
    if round == 1:
        mana += seat * rules.second_seat_bonus
    return mana


@kernel
def _start_turn(board: Board, rules: Options, seat: int) -> None:
    """DU6, DU7, DU10."""
    side = board.sides[seat]
    board.to_move = seat
    board.mana = mana_for(rules, board.round, seat, side.hero_class)
    side.hero_mana += rules.class_bonuses[side.hero_class].hero_mana
    side.ready = side.occupied


@kernel
def _finish(board: Board, ending: int) -> None:
    board.ending = ending
    board.to_move = NOBODY
    board.mana = 0


@kernel
def payoff(board: Board, rules: Options, seat: int) -> float:
    """DU12: with both heroes standing, or neither, the seats share the win."""
    own, enemy = board.sides[seat].hero, board.sides[1 - seat].hero
    return (1 + int(own.health > 0) - int(enemy.health > 0)) / 2
