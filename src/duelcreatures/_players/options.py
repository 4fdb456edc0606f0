"""From `Rules` and a `View` to the numbers of `tables.py`."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import lru_cache

import attrs

from cardrules._search.bits import bits_of, members_of
from duelcreatures._engine import views
from duelcreatures._engine.card_list import CardKind, effect_numbers
from duelcreatures._engine.cards import (
    MAX_MANA,
    TRIGGERS,
    Cards,
    Creature,
    Effect,
    HeroClass,
    Tier,
    TierStats,
)
from duelcreatures._engine.rules import Rules
from duelcreatures._players.classes import best_class
from duelcreatures._players.tables import (
    NO_CLASS,
    Bonus,
    Card,
    EffectList,
    EffectRow,
    Kind,
    Options,
    Ranges,
    Side,
    Table,
)
from duelcreatures._players.traits import NO_TARGET, TO, VERB, keyword_bits, traits_of

_NO_CARD = Card(0, 0, 0)


@lru_cache(maxsize=64)
def options_of(rules: Rules) -> Options:
    kinds = [
        _kind(design, rules.tiers[design.tier], rules.lanes) for design in rules.card_list.values()
    ]
    costs = sorted({kind.cost for kind in kinds})
    offered = [class_number(rules, each) for each in rules.offered_classes]
    options = Options(
        **_other_fields(rules, "tiers", "cards", "hero", "classes", "class_bonuses"),
        players=rules.players,
        hero=Ranges(rules.hero.attack, rules.hero.defence, rules.hero.health),
        classes=[class_number(rules, fixed) for fixed in rules.classes],
        offered=bits_of(offered),
        class_count=len(rules.class_bonuses),
        keywords=keyword_bits({word for row in rules.card_list.values() for word in row.keywords}),
        sideways=any(kind.sideways for kind in kinds),
        own_cards=bool(rules.cards),
        best_class=(),
        costs_within=[bisect_right(costs, mana) for mana in range(MAX_MANA + 1)],
        class_bonuses=[_bonus(rules, each, kinds, costs) for each in rules.class_bonuses],
        kinds=kinds,
        traits=traits_of(rules),
    )
    rivals = range(NO_CLASS, options.class_count)
    best = [best_class(options, offered or [NO_CLASS], rival) for rival in rivals]
    return attrs.evolve(options, best_class=best)


def class_number(rules: Rules, hero_class: HeroClass | None) -> int:
    return NO_CLASS if hero_class is None else [*rules.class_bonuses].index(hero_class)


def _other_fields(row: attrs.AttrsInstance, *left_out: str) -> dict[str, int]:
    """They are all passed on, so one that a table lacks is an error and never ignored."""
    return attrs.asdict(row, recurse=False, filter=attrs.filters.exclude(*left_out))


def _coded(effects: Sequence[Effect]) -> EffectList:
    rows = [
        EffectRow(getattr(VERB, e.verb), getattr(TO, e.to) if e.to else NO_TARGET, e.amount)
        for e in effects
    ]
    return EffectList(len(rows), rows)


def _kind(design: CardKind, tier: TierStats, lanes: int) -> Kind:
    """A designer may misprice a card, so its price is its tier's cost, scaled by their stats."""
    ours, usual = (2 * sum(row.attack + row.defence) + sum(row.health) for row in (design, tier))
    effects = [_coded(getattr(design, when)) for when in TRIGGERS]
    every = [effect for each in effects for effect in each.items]
    aims, charges = [effect.to for effect in every], "charge" in design.keywords
    return Kind(
        cost=design.cost,
        keywords=keyword_bits(design.keywords),
        ranges=Ranges(design.attack, design.defence, design.health),
        effects=effects,
        price=round(tier.cost * (ours / usual) ** 0.6),
        plain=not (design.keywords or aims),
        sideways="guard" in design.keywords or TO.neighbours in aims,
        aims_by_lane=TO.opposite in aims or TO.neighbours in aims,
        risky=charges or any(e.verb == VERB.damage and e.to != TO.enemy_hero for e in every),
        burst=charges
        + sum(abs(e.amount) * lanes ** (e.to == "allies") + 1 for e in design.on_summon),
        features=effect_numbers(design),
    )


def _bonus(rules: Rules, hero_class: HeroClass, kinds: list[Kind], costs: list[int]) -> Bonus:
    bonus, names = rules.class_bonuses[hero_class], [*rules.card_list]
    army = [name for name, copies in rules.army(hero_class).items() for _ in range(copies)]
    kind_of = [*map(names.index, army)]
    cost_of = [kinds[kind].cost for kind in kind_of]
    return Bonus(
        **_other_fields(bonus, "deck", "on_turn", "offered", "title"),
        on_turn=_coded(bonus.on_turn),
        army=(1 << len(army)) - 1,
        members=[_where(rules.card_list[name].tier is tier for name in army) for tier in Tier],
        triggered=[
            _where(kinds[kind].effects[when].count for kind in kind_of)
            for when in range(len(TRIGGERS))
        ],
        affordable=[_where(cost <= most for cost in cost_of) for most in (-1, *costs)],
        kind_of=kind_of,
        cost_of=cost_of,
    )


def _where(tests: Iterable[object]) -> int:
    return bits_of(number for number, holds in enumerate(tests) if holds)


def card_of(rules: Rules, card: Creature) -> Card:
    keywords = keyword_bits(card.keywords) if card.keywords else 0
    return Card(card.attack, card.defence, card.health, card.id % rules.army_size, keywords)


def side_of(rules: Rules, side: views.Side) -> Side:
    """Its hero and its lanes, without the piles."""
    lanes = [_NO_CARD] * len(side.lanes)
    occupied = 0
    ready = 0
    for lane, card in enumerate(side.lanes):
        if card is not None:
            lanes[lane] = card_of(rules, card)
            occupied |= 1 << lane
            ready |= card.ready << lane
    return Side(
        hero_class=class_number(rules, side.hero_class),
        hero_mana=side.hero_mana,
        occupied=occupied,
        ready=ready,
        hero=Card(side.hero.attack, side.hero.defence, side.hero.health),
        lanes=lanes,
    )


def table_of(view: views.View, seen: Cards) -> Table:
    """The seat's hand has the cards `seen`. The rest of each hand is any that nobody has seen."""
    rules, sides = view.rules, []
    for seat, shown in enumerate(view.sides):
        side, held = side_of(rules, shown), seen if seat == (view.seat or 0) else ()
        side.army = [_NO_CARD] * rules.army_size
        for card in held:
            side.army[card.id % rules.army_size] = card_of(rules, card)
        side.deck = options_of(rules).class_bonuses[side.hero_class].army
        side.deck ^= numbers_of(rules, filter(None, (*held, *shown.lanes, *shown.graveyard)))
        unseen = bits_of(members_of(side.deck)[: shown.hand_size - len(held)])
        side.hand, side.deck = numbers_of(rules, held) | unseen, side.deck ^ unseen
        sides.append(side)
    return Table(view.to_move or 0, view.round, view.mana, sides)


def numbers_of(rules: Rules, cards: Iterable[Creature]) -> int:
    size = rules.army_size
    return sum([1 << card.id % size for card in cards])
