"""Hypothesis strategies for testing bots and frontends. They need the `testing` extra.

Example:
    To check that a bot always moves legally::

        import random
        from hypothesis import given
        import duelcreatures as game

        @given(game.strategies.states(finished=False))
        def test_my_bot_moves_legally(state):
            actions, view = game.legal_actions(state), game.view(state, state.to_move)
            assert game.agents.heuristic(view, actions, random.Random(0)) in actions
"""

import attrs

from cardrules._core.errors import needs_extra as _needs_extra
from duelcreatures._engine.cards import (
    KEYWORDS,
    STATS,
    TARGETS,
    VERB_FORMS,
    CardDesign,
    ClassBonus,
    Effect,
    HeroClass,
    HeroStats,
    Tier,
    TierStats,
)
from duelcreatures._engine.rules import Rules
from duelcreatures._engine.state import State
from duelcreatures._game.game import GAME

with _needs_extra("testing", "duelcreatures.strategies"):
    from hypothesis import strategies as st

    from cardrules import testing
    from cardrules.testing._machine import effects, own_names, titles

__all__ = ["rules", "states"]


def _ranges(least: int, most: int) -> st.SearchStrategy[tuple[int, int]]:
    return st.builds(
        lambda low, more: (low, low + more), st.integers(least, most), st.integers(0, 3)
    )


def _bonuses(hero: HeroStats, tiers: list[TierStats]) -> st.SearchStrategy[ClassBonus]:
    """Bonuses, negative ones too, that leave every lowest roll legal."""
    changes = {}
    for stat in STATS:
        least = 1 if stat == "health" else 0
        weakest = min(getattr(tier, stat)[0] for tier in tiers)
        changes[f"hero_{stat}"] = st.integers(least - getattr(hero, stat)[0], 10)
        changes[f"creature_{stat}"] = st.integers(least - weakest, 5)
    return st.builds(
        ClassBonus,
        **changes,
        hero_mana=st.integers(0, 5),
        extra_mana=st.integers(0, 2),
        extra_mana_rounds=st.integers(1, 6),
    )


def _effects(*barred: str) -> st.SearchStrategy[list[Effect]]:
    targets = [target for target in TARGETS if target not in barred]
    return st.just([]) | st.lists(effects(Effect, VERB_FORMS, targets, 8), min_size=1, max_size=3)


def _card(bonuses: list[ClassBonus]) -> st.SearchStrategy[CardDesign]:
    """A card whose lowest rolls are legal under each of `bonuses`."""
    ranges = {}
    for stat, most in zip(STATS, (12, 6, 20), strict=True):
        worst = min(0, *(getattr(bonus, f"creature_{stat}") for bonus in bonuses))
        least = (stat == "health") - worst
        ranges[stat] = st.none() | _ranges(least, least + most)
    return st.builds(
        CardDesign,
        **ranges,
        title=titles,
        count=st.integers(0, 6),
        tier=st.sampled_from(Tier),
        cost=st.none() | st.integers(0, 6),
        keywords=st.lists(st.sampled_from(KEYWORDS), max_size=4),
        on_summon=_effects(),
        on_death=_effects("self"),
        on_turn=_effects(),
    )


@st.composite
def _with_own_cards(draw: st.DrawFn, plain: Rules) -> Rules:
    bonuses = dict(plain.class_bonuses)
    for name in draw(st.just([]) | own_names(3)):
        bonus = draw(_bonuses(plain.hero, [*plain.tiers.values()]))
        bonuses[HeroClass(name)] = attrs.evolve(bonus, title=draw(titles))
    cards = {name: draw(_card([*bonuses.values()])) for name in draw(own_names(6))}
    kinds = st.sampled_from([*cards, *plain.card_list])
    decks = st.none() | st.dictionaries(kinds, st.integers(1, 9), min_size=1, max_size=6)
    rows = draw(st.lists(st.sampled_from([*bonuses]), max_size=len(bonuses) - 1, unique=True))
    for row in rows:
        on_turn = draw(_effects("self", "opposite", "neighbours"))
        deck, offered = draw(decks), draw(st.booleans())
        bonuses[row] = attrs.evolve(bonuses[row], deck=deck, on_turn=on_turn, offered=offered)
    sizes = [sum(bonus.deck.values()) for bonus in bonuses.values() if bonus.deck]
    classes = st.none() | st.sampled_from([*reversed(bonuses)])
    return attrs.evolve(
        plain,
        cards=cards,
        class_bonuses=bonuses,
        classes=(draw(classes), draw(classes)),
        hand_size=min(plain.hand_size, *sizes, plain.army_size),
    )


@st.composite
def _house_rules(draw: st.DrawFn) -> Rules:
    published = Rules()
    tiers, hero, bonuses = dict(published.tiers), published.hero, dict(published.class_bonuses)
    if draw(st.booleans()):
        row = st.builds(
            TierStats,
            count=st.integers(0, 6),
            cost=st.integers(0, 8),
            attack=_ranges(0, 12),
            defence=_ranges(0, 6),
            health=_ranges(1, 20),
        )
        rows = draw(st.lists(row, min_size=3, max_size=3).filter(lambda r: any(t.count for t in r)))
        tiers = dict(zip(Tier, rows, strict=True))
        hero = HeroStats(
            attack=draw(_ranges(0, 20)), defence=draw(_ranges(0, 12)), health=draw(_ranges(1, 60))
        )
        bonuses = {hero_class: draw(_bonuses(hero, rows)) for hero_class in HeroClass}
    classes = st.none() | st.sampled_from(HeroClass)
    return Rules(
        tiers=tiers,
        hero=hero,
        class_bonuses=bonuses,
        classes=(draw(classes), draw(classes)),
        hand_size=draw(st.integers(1, min(8, sum(tier.count for tier in tiers.values())))),
        lanes=draw(st.integers(1, 7)),
        starting_mana=draw(st.integers(0, 10)),
        mana_growth_rounds=draw(st.integers(1, 4)),
        max_mana=draw(st.just(10) | st.integers(0, 14)),
        second_seat_bonus=draw(st.integers(0, 4)),
        defence_percent=draw(st.integers(0, 150)),
        min_damage=draw(st.integers(0, 3)),
        hero_attack_cost=draw(st.integers(1, 12)),
        fatigue_damage=draw(st.integers(0, 8)),
        max_rounds=draw(st.just(30) | st.integers(1, 30)),
    )


def rules(*, own_cards: bool = True) -> st.SearchStrategy[Rules]:
    """Rule sets in which every option and table varies, small enough that games are quick.

    Most have cards and classes of their own, unless `own_cards` is false.
    """
    plain = _house_rules()
    expanded = plain.flatmap(_with_own_cards)
    return st.integers(0, 3 * own_cards).flatmap(lambda n: expanded if n else plain)


_ANY_RULES = rules()


def states(
    rules: Rules | st.SearchStrategy[Rules] = _ANY_RULES, *, finished: bool | None = None
) -> st.SearchStrategy[State]:
    """A strategy for states that play can reach.

    Args:
        rules: One rule set, or a strategy for them. By default it is the strategy `rules()`.
        finished: `True` keeps to games that are over, and `False` to open ones.
    """
    return testing.states(GAME, rules, finished=finished)
