"""`duelcreatures._rl.encoding` on a board. It reads only what the mover's view shows."""

from cardrules._fast.bits import bit_count, lowest_bit
from cardrules._fast.compiling import kernel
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

_TABLE_WIDTH, _SIDE_WIDTH, _CARD_WIDTH = 5, CLASSES + 6 + TIERS, 5


@kernel
def observe(board: Board, rules: Options, numbers: Cells[float]) -> None:
    seat = board.to_move
    numbers[0] = board.round
    numbers[1] = board.choosing
    numbers[2] = seat
    numbers[3] = 1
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
