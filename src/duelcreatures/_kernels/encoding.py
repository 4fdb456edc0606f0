"""`duelcreatures._encoding` on a board. It reads only what the seat's view shows."""

from cardrules._fast.compiling import kernel
from cardrules._fast.kernels import NO_MOVE
from cardrules._fast.primitives import nth_bit
from cardrules._fast.structs import Cells
from cardrules._search.bits import bit_count, lowest_bit, quotient
from duelcreatures._engine.card_list import EFFECT_FEATURES
from duelcreatures._engine.cards import KEYWORDS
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
    open_classes,
    side_of,
)
from duelcreatures._players.tables import NO_CLASS, Card, Options, Side
from duelcreatures._players.traits import AT_HERO, TIERS

_TABLE_WIDTH = 5
_SIDE_WIDTH = 6 + TIERS
_STATS_WIDTH = 5
_KEYWORDS, _EFFECTS = len(KEYWORDS), len(EFFECT_FEATURES)
_NOT_NEGATIVE = 2**31 - 1  # Masked with it, an index needs no test for counting from the end.


@kernel
def observe(board: Board, rules: Options, seat: int, numbers: Cells[float]) -> None:
    numbers[0] = board.round
    numbers[1] = board.choosing
    numbers[2] = seat
    numbers[3] = seat == board.to_move
    numbers[4] = board.mana
    side_width = rules.class_count + _SIDE_WIDTH
    card_width = _STATS_WIDTH + rules.own_cards * (_KEYWORDS + _EFFECTS)
    cards_at = _TABLE_WIDTH + 2 * side_width
    for row in range(2):
        side, at = side_of(board, seat ^ row), _TABLE_WIDTH + row * side_width
        if side.hero_class == NO_CLASS:
            cards_at += rules.lanes * card_width
            continue
        numbers[at + side.hero_class] = 1
        at = at + rules.class_count & _NOT_NEGATIVE
        numbers[at] = side.hero.attack
        numbers[at + 1] = side.hero.defence
        numbers[at + 2] = side.hero.health
        numbers[at + 3] = side.hero_mana
        numbers[at + 4] = bit_count(side.hand)
        numbers[at + 5] = bit_count(side.deck)
        members = bonus_of(rules, side).members
        for tier in range(TIERS):
            numbers[at + 6 + tier] = bit_count(side.graveyard & members[tier])
        lanes = side.occupied
        while lanes:
            lane = lowest_bit(lanes)
            lanes &= lanes - 1
            card, at = side.lanes[lane], cards_at + lane * card_width
            _show_card(numbers, at, rules, side, card, side.ready >> lane & 1)
        cards_at += rules.lanes * card_width
    own = side_of(board, seat)
    hand = own.hand
    while hand:
        number = lowest_bit(hand)
        hand &= hand - 1
        _show_card(
            numbers, cards_at, rules, own, own.army[number], kind_of(rules, own, number).cost
        )
        cards_at += card_width


@kernel
def _show_card(
    numbers: Cells[float], at: int, rules: Options, side: Side, card: Card, ready_or_cost: int
) -> None:
    at &= _NOT_NEGATIVE
    numbers[at] = 1
    numbers[at + 1] = ready_or_cost
    numbers[at + 2] = card.attack
    numbers[at + 3] = card.defence
    numbers[at + 4] = card.health
    if rules.own_cards:
        at += _STATS_WIDTH
        features = kind_of(rules, side, card.number).features
        for place in range(_KEYWORDS):
            numbers[at + place] = card.keywords >> place & 1
        for place in range(_EFFECTS):
            numbers[at + _KEYWORDS + place] = features[place]


@kernel
def action_index(board: Board, rules: Options, move: int) -> int:
    first_attack = rules.class_count + rules.hand_size * rules.lanes
    if move == END_TURN:
        return first_attack + rules.lanes + 1
    if move >= HERO_ATTACK:
        lane = move - HERO_ATTACK
        return first_attack + (rules.lanes if lane == AT_HERO else lane)
    if move >= SUMMON:
        earlier = (1 << (move - SUMMON) // CREATURE) - 1
        slot = bit_count(side_of(board, board.to_move).hand & earlier)
        return rules.class_count + slot * rules.lanes + move % CREATURE
    return move - CHOOSE


@kernel
def public_index(rules: Options, index: int) -> int:
    """A summon's place in the hand would tell of the other cards, so it counts as the first."""
    summon = index - rules.class_count
    if 0 <= summon < rules.hand_size * rules.lanes:
        return rules.class_count + summon % rules.lanes
    return index


@kernel
def move_at(board: Board, rules: Options, index: int) -> int:
    first_attack = rules.class_count + rules.hand_size * rules.lanes
    end_turn = first_attack + rules.lanes + 1
    if board.choosing:
        is_open = 0 <= index < rules.class_count and open_classes(board, rules) >> index & 1
        return CHOOSE + index if is_open else NO_MOVE
    if index == end_turn:
        return END_TURN
    if not rules.class_count <= index < end_turn:
        return NO_MOVE
    creatures, empty, targets = choices(board, rules)
    if index >= first_attack:
        lane = AT_HERO if index == end_turn - 1 else index - first_attack
        return HERO_ATTACK + lane if targets >> lane & 1 else NO_MOVE
    hand = side_of(board, board.to_move).hand
    slot = quotient(index - rules.class_count, rules.lanes)
    if slot >= bit_count(hand):
        return NO_MOVE
    number, lane = nth_bit(hand, slot), index - rules.class_count - slot * rules.lanes
    return SUMMON + number * CREATURE + lane if creatures >> number & empty >> lane & 1 else NO_MOVE
