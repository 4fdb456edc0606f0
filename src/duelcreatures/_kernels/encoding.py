"""`duelcreatures._rl.encoding` on a board. It reads only what the seat's view shows."""

from cardrules._fast.bits import bit_count, lowest_bit, nth_bit, quotient
from cardrules._fast.compiling import kernel
from cardrules._fast.kernels import NO_MOVE
from cardrules._fast.structs import Cells
from duelcreatures._kernels.board import (
    AT_HERO,
    CHOOSE,
    CLASSES,
    CREATURE,
    END_TURN,
    HERO_ATTACK,
    NO_CLASS,
    SUMMON,
    TIERS,
    Board,
    Card,
    Options,
)
from duelcreatures._kernels.legality import choices, open_classes

_TABLE_WIDTH, _SIDE_WIDTH, _CARD_WIDTH = 5, CLASSES + 6 + TIERS, 5


@kernel
def observe(board: Board, rules: Options, seat: int, numbers: Cells[float]) -> None:
    numbers[0] = board.round
    numbers[1] = board.choosing
    numbers[2] = seat
    numbers[3] = seat == board.to_move
    numbers[4] = board.mana
    cards_at = _TABLE_WIDTH + 2 * _SIDE_WIDTH
    for row in range(2):
        side, at = board.sides[seat ^ row], _TABLE_WIDTH + row * _SIDE_WIDTH
        if side.hero_class != NO_CLASS:
            numbers[at + side.hero_class] = 1
        at += CLASSES
        numbers[at] = side.hero.attack
        numbers[at + 1] = side.hero.defence
        numbers[at + 2] = side.hero.health
        numbers[at + 3] = side.hero_mana
        numbers[at + 4] = bit_count(side.hand)
        numbers[at + 5] = bit_count(side.deck)
        for tier in range(TIERS):
            numbers[at + 6 + tier] = bit_count(side.graveyard & rules.tiers[tier].members)
        lanes = side.occupied
        while lanes:
            lane = lowest_bit(lanes)
            lanes &= lanes - 1
            at = cards_at + lane * _CARD_WIDTH
            _show_card(numbers, at, side.lanes[lane], float(side.ready >> lane & 1))
        cards_at += rules.lanes * _CARD_WIDTH
    own = board.sides[seat]
    hand = own.hand
    while hand:
        number = lowest_bit(hand)
        hand &= hand - 1
        _show_card(numbers, cards_at, own.army[number], float(rules.cost_of[number]))
        cards_at += _CARD_WIDTH


@kernel
def _show_card(numbers: Cells[float], at: int, card: Card, ready_or_cost: float) -> None:
    numbers[at] = 1
    numbers[at + 1] = ready_or_cost
    numbers[at + 2] = card.attack
    numbers[at + 3] = card.defence
    numbers[at + 4] = card.health


@kernel
def action_index(board: Board, rules: Options, move: int) -> int:
    first_attack = CLASSES + rules.hand_size * rules.lanes
    if move == END_TURN:
        return first_attack + rules.lanes + 1
    if move >= HERO_ATTACK:
        lane = move - HERO_ATTACK
        return first_attack + (rules.lanes if lane == AT_HERO else lane)
    if move >= SUMMON:
        earlier = (1 << (move - SUMMON) // CREATURE) - 1
        slot = bit_count(board.sides[board.to_move].hand & earlier)
        return CLASSES + slot * rules.lanes + move % CREATURE
    return move - CHOOSE


@kernel
def move_at(board: Board, rules: Options, index: int) -> int:
    first_attack = CLASSES + rules.hand_size * rules.lanes
    end_turn = first_attack + rules.lanes + 1
    if board.choosing:
        is_open = 0 <= index < CLASSES and open_classes(board, rules) >> index & 1
        return CHOOSE + index if is_open else NO_MOVE
    if index == end_turn:
        return END_TURN
    if not CLASSES <= index < end_turn:
        return NO_MOVE
    creatures, empty, targets = choices(board, rules)
    if index >= first_attack:
        lane = AT_HERO if index == end_turn - 1 else index - first_attack
        return HERO_ATTACK + lane if targets >> lane & 1 else NO_MOVE
    hand, slot = board.sides[board.to_move].hand, quotient(index - CLASSES, rules.lanes)
    if slot >= bit_count(hand):
        return NO_MOVE
    number, lane = nth_bit(hand, slot), index - CLASSES - slot * rules.lanes
    return SUMMON + number * CREATURE + lane if creatures >> number & empty >> lane & 1 else NO_MOVE
