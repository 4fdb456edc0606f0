"""Set-up, turns and rounds on a board. The kernels use the dice exactly as `apply` uses its rng."""

from cardrules._fast.compiling import kernel, routine
from cardrules._fast.kernels import NOBODY
from cardrules._fast.primitives import below, set_stream
from cardrules._search.bits import bit_count, lowest_bit, quotient
from duelcreatures._engine.state import Ending
from duelcreatures._kernels.board import (
    CHOOSE,
    CREATURE,
    END_TURN,
    HERO_ATTACK,
    SUMMON,
    Board,
    bonus_of,
    side_of,
)
from duelcreatures._kernels.combat import creatures_attack, hero_attack, summon
from duelcreatures._kernels.effects import (
    draw_cards,
    enqueue,
    finish,
    roll_deck,
    roll_hero,
    work_off,
)
from duelcreatures._players.tables import MAX_ARMY, NO_CLASS, Options, mana_for
from duelcreatures._players.traits import AT_HERO, ON_TURN

_OUT_OF_CARDS, _ROUND_LIMIT = Ending.OUT_OF_CARDS.value, Ending.ROUND_LIMIT.value


@kernel
def start(board: Board, rules: Options) -> None:
    """DU3. The dice are left as they are."""
    board.to_move = board.mana = 0
    board.round = board.choosing = 1
    for seat in range(2):
        side = side_of(board, seat)
        side.hero_class = NO_CLASS
        side.hero.attack = side.hero.defence = side.hero.health = side.hero_mana = 0
        side.deck = side.hand = side.graveyard = side.occupied = side.ready = 0


@kernel
def step(board: Board, rules: Options, move: int) -> None:
    """Make a legal move."""
    seat = board.to_move
    if SUMMON <= move < END_TURN:
        if move >= HERO_ATTACK:
            hero_attack(board, rules, seat, move - HERO_ATTACK)
        else:
            summon(board, rules, seat, quotient(move - SUMMON, CREATURE), move % CREATURE)
        if board.queued:
            work_off(board, rules)
        return
    if move == END_TURN:  # DU5
        creatures_attack(board, rules, seat)
        if board.to_move == 1:
            _end_round(board, rules)
    else:
        choose_class(board, rules, seat, move - CHOOSE)
    if board.to_move != NOBODY and not board.choosing:
        start_turn(board, rules, 1 - seat)


@kernel
def choose_class(board: Board, rules: Options, seat: int, hero_class: int) -> None:
    """DU3."""
    side = side_of(board, seat)
    side.hero_class = hero_class
    side.deck = rules.class_bonuses[hero_class].army
    roll_hero(side, rules, board.dice)
    roll_deck(side, rules, board.dice)
    draw_cards(side, rules.hand_size, board.dice)
    board.to_move = board.choosing = 1 - seat


@kernel
def _end_round(board: Board, rules: Options) -> None:
    """DU11, DU12."""
    for seat in range(2):
        side = side_of(board, seat)
        missing = draw_cards(side, rules.hand_size - bit_count(side.hand), board.dice)
        side.hero.health = max(0, side.hero.health - missing * rules.fatigue_damage)
    if board.sides[0].hero.health == 0 or board.sides[1].hero.health == 0:
        finish(board, _OUT_OF_CARDS)
    elif board.round == rules.max_rounds:
        finish(board, _ROUND_LIMIT)
    else:
        board.round += 1


@kernel
def start_turn(board: Board, rules: Options, seat: int) -> None:
    """DU6, DU7, DU10, and then DU18: the class's `on_turn`, and each creature's from lane 0 up."""
    side = side_of(board, seat)
    bonus = bonus_of(rules, side)
    board.to_move = seat
    board.mana = mana_for(rules, board.round, seat, side.hero_class)
    side.hero_mana += bonus.hero_mana
    side.ready = side.occupied
    if bonus.on_turn.count:
        enqueue(board, seat, AT_HERO, ON_TURN)
        work_off(board, rules)
    fielded = bonus.triggered[ON_TURN] & ~(side.deck | side.hand | side.graveyard)
    lanes = side.occupied if fielded else 0
    while lanes:
        lane = lowest_bit(lanes)
        if fielded >> side.lanes[lane].number & 1:
            enqueue(board, seat, lane, ON_TURN)
            work_off(board, rules)
        lanes &= side.occupied & lanes - 1


@kernel
def payoff(board: Board, rules: Options, seat: int) -> float:
    """DU12: with both heroes standing, or neither, the seats share the win."""
    own, enemy = side_of(board, seat).hero, side_of(board, 1 - seat).hero
    return (1 + int(own.health > 0) - int(enemy.health > 0)) / 2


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
            cards = side.deck
            top = 0
            highest = -1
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
