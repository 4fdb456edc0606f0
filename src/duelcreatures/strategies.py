"""Hypothesis strategies for testing bots and frontends (extra `testing`)."""

from cardrules._core.extras import needs_extra as _needs_extra
from duelcreatures._engine.cards import HeroClass, Tier
from duelcreatures._engine.rules import Rules
from duelcreatures._engine.state import State
from duelcreatures._engine.tables import STATS, ClassBonus, HeroStats, TierStats
from duelcreatures._game.game import GAME

with _needs_extra("testing", "duelcreatures.strategies"):
    from hypothesis import strategies as st

    from cardrules import testing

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


@st.composite
def _rules(draw: st.DrawFn) -> Rules:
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


def rules() -> st.SearchStrategy[Rules]:
    """Rule sets in which every option and table varies, small enough that games are quick."""
    return _rules()


_ANY_RULES = rules()


def states(
    rules: Rules | st.SearchStrategy[Rules] = _ANY_RULES, *, finished: bool | None = None
) -> st.SearchStrategy[State]:
    """States that play can reach. `finished` keeps to ended games, or to open ones."""
    return testing.states(GAME, rules, finished=finished)
