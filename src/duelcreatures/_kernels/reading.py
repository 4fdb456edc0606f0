"""How `survey` reads a board. `_players/reading.py` does the same for a view."""

from cardrules._fast import network
from cardrules._fast.bits import bit_count, nth_bit
from cardrules._fast.compiling import kernel
from duelcreatures._kernels.board import Board, Card, Options, Side
from duelcreatures._kernels.combat import damage
from duelcreatures._kernels.step import mana_for
from duelcreatures._players import features, fights, survey
from duelcreatures._players.fights import Fighter, Stats


def class_of(board: Board, seat: int) -> int:
    return board.sides[seat].hero_class


def hero_of(board: Board, rules: Options, seat: int) -> tuple[Stats, int, int]:
    side = board.sides[seat]
    hero = Stats(side.hero.attack + 0, side.hero.defence + 0, side.hero.health + 0)  # as int64
    return hero, side.hero_mana, rules.class_bonuses[side.hero_class].hero_mana


def counts_of(board: Board, seat: int) -> tuple[int, int, int]:
    side = board.sides[seat]
    return bit_count(side.occupied), bit_count(side.hand), bit_count(side.deck)


def mana_in(board: Board, rules: Options, seat: int, turns: int) -> int:
    round = board.round + int(seat <= board.to_move) + turns
    return mana_for(rules, round, seat, board.sides[seat].hero_class)


def creature_in(board: Board, rules: Options, seat: int, lane: int) -> Fighter:
    side = board.sides[seat]
    waiting = int(board.to_move == seat) & ~side.ready >> lane
    return _fighter(rules, side, side.lanes[lane], waiting, side.occupied >> lane & 1)


def card_held(
    board: Board, rules: Options, seat: int, seen: int, place: int
) -> tuple[Fighter, int]:
    side, number = board.sides[seat], nth_bit(seen, place)
    cost = rules.class_bonuses[side.hero_class].cost_of[number]
    return _fighter(rules, side, side.army[number], 0, 1), cost + 0


@kernel
def _fighter(rules: Options, side: Side, card: Card, waiting: int, present: int) -> Fighter:
    """NOBODY unless it is `present`: a product, since the processor cannot guess a branch."""
    kind = rules.class_bonuses[side.hero_class].kind_of[card.number * present]
    return Fighter(
        card.attack * present,
        card.defence * present,
        card.health * present,
        card.keywords * present,
        kind * present,
        waiting * present,
    )


def unseen_cards(
    board: Board, rules: Options, seat: int, seen: int, known: int
) -> tuple[int, int, int]:
    side = board.sides[seat]
    cards = (side.deck | side.hand) ^ (seen if known else 0)
    grades = rules.traits.armies[side.hero_class].grades
    return bit_count(cards & grades[0]), bit_count(cards & grades[1]), bit_count(cards & grades[2])


network.compile_features(fights, damage)
network.compile_features(features)
network.compile_features(
    survey,
    *(class_of, hero_of, counts_of, mana_in, creature_in, card_held, unseen_cards),
    *(network.mixed, network.recall, network.add_piece, network.add_long_piece, network.conclude),
)
