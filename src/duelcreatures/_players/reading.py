"""How `survey` reads a view, and reaches the network, in plain Python."""

from typing import Any

from cardrules._search.network import Features, Network, Piece
from duelcreatures._engine.cards import Cards, Creature, HeroClass
from duelcreatures._engine.rules import Rules
from duelcreatures._engine.views import View
from duelcreatures._players.codes import keyword_bits
from duelcreatures._players.fights import NOBODY, Fighter, Stats
from duelcreatures._players.traits import traits_of


def _hero_class(view: View, seat: int) -> HeroClass:
    hero_class = view.sides[seat].hero_class
    assert hero_class is not None
    return hero_class


def class_of(view: View, seat: int) -> int:
    return list(view.rules.class_bonuses).index(_hero_class(view, seat))


def hero_of(view: View, rules: Rules, seat: int) -> tuple[Stats, int, int]:
    """The hero, its mana, and what it gains in a round."""
    side, gain = view.sides[seat], rules.class_bonuses[_hero_class(view, seat)].hero_mana
    return Stats(side.hero.attack, side.hero.defence, side.hero.health), side.hero_mana, gain


def counts_of(view: View, seat: int) -> tuple[int, int, int]:
    """The seat's cards in lanes, hand and deck."""
    side = view.sides[seat]
    return sum(map(bool, side.lanes)), side.hand_size, side.deck_size


def mana_in(view: View, rules: Rules, seat: int, turns: int) -> int:
    """The mana of the seat's next turn, or of the one that is `turns` after it."""
    round = view.round + int(seat <= (view.to_move or 0)) + turns
    return rules.mana(round, seat, _hero_class(view, seat))


def creature_in(view: View, rules: Rules, seat: int, lane: int) -> Fighter:
    card = view.sides[seat].lanes[lane]
    return (
        NOBODY if card is None else _fighter(rules, card, view.to_move == seat and not card.ready)
    )


def card_held(view: View, rules: Rules, seat: int, seen: Cards, place: int) -> tuple[Fighter, int]:
    """A card, and its cost."""
    return _fighter(rules, seen[place], False), seen[place].cost


def _fighter(rules: Rules, card: Creature, waiting: bool) -> Fighter:
    keywords = keyword_bits(card.keywords)
    kind = card.tier.value if card.name is None else list(rules.card_list).index(card.name)
    return Fighter(card.attack, card.defence, card.health, keywords, kind, int(waiting))


def unseen_cards(
    view: View, rules: Rules, seat: int, seen: Cards, known: int
) -> tuple[int, int, int]:
    """How many of each grade are in the seat's deck or hand, and not among the first `known`."""
    side, grades = view.sides[seat], traits_of(rules).armies[class_of(view, seat)].grades
    cards = (*seen[:known], *side.lanes, *side.graveyard)
    shown = sum([1 << card.id % rules.army_size for card in cards if card is not None])
    weak, middling, strong = ((grade & ~shown).bit_count() for grade in grades)
    return weak, middling, strong


def mixed(key: int, number: int) -> int:
    """`Network` remembers pieces by their features, so keys are not needed here."""
    return 0


def recall(pieces: list[Piece], key: int) -> bool:
    return False


def add_piece(pieces: list[Piece], network: Any, kind: int, key: int, piece: Features) -> None:
    pieces.append((kind, piece))


def add_long_piece(
    pieces: list[Piece], network: Any, kind: int, key: int, piece: Features, more: Features
) -> None:
    pieces.append((kind, piece + more))


def conclude(pieces: list[Piece], network: Network, table: Features) -> float:
    return network.payoff(table, pieces)
