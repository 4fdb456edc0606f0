"""The kernels against the Python rules, which define the games."""

import importlib
from collections.abc import Mapping

import attrs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import debtcycle
import duelcreatures
from cardrules import InvalidRules
from cardrules._fast.compiling import entry, template
from cardrules._fast.primitives import Dice, below, key_for
from cardrules._fast.structs import zeros
from duelcreatures import ClassBonus, HeroClass, HeroStats, Tier, TierStats
from tests.lockstep import SplitMix, play_in_lockstep


def kernels_of(game):
    return importlib.import_module(f"{game.__name__}._kernels")


def lockstep(game, rules, seed):
    return play_in_lockstep(game, kernels_of(game), game.agents.heuristic, rules, seed)


def test_the_reference_generator_gives_splitmix64s_published_numbers():
    rng = SplitMix(1234567)
    assert [rng.next_word(), rng.next_word()] == [6457827717110365317, 3203168211198807973]


@template
def roll(dice, total):
    return below(dice, total)


def word_before(output):
    """SplitMix's state that gives this word next."""
    for shift, factor in ((31, 0x94D049BB133111EB), (27, 0xBF58476D1CE4E5B9), (30, 1)):
        output ^= output >> shift ^ output >> 2 * shift
        output = output * pow(factor, -1, 2**64) % 2**64
    return (output - 0x9E3779B97F4A7C15) % 2**64


@pytest.mark.parametrize("total", [3, 7, 500, 511, 513, 10_001])
def test_a_die_agrees_with_the_rules_even_where_their_float_rounds_up(total):
    dice, edges = zeros(Dice, 1)[0], [face * 2**53 // total for face in range(1, total)[-99:]]
    for ticket in [edge + step for edge in edges for step in (-1, 0, 1)]:
        dice["word"] = word_before(ticket << 11)
        assert entry(roll, kernels_of(debtcycle))(dice, total) == int(ticket / 2**53 * total)


@given(data=st.data(), seed=st.integers(0, 2**64 - 1))
def test_the_kernels_and_apply_agree_at_every_step_under_any_rules(game, data, seed):
    assert lockstep(game, data.draw(game.strategies.rules()), seed) > 0


@pytest.mark.parametrize("seed", range(5))
def test_the_kernels_and_apply_agree_under_the_published_rules_and_the_expansion(game, seed):
    assert lockstep(game, game.Rules(), seed) > 0
    assert lockstep(game, game.expansion(), seed) > 0


@pytest.mark.parametrize("hero_class", HeroClass)
@pytest.mark.parametrize("tier", Tier)
def test_the_kernels_know_every_class_and_tier(hero_class, tier):
    rows = duelcreatures.Rules().tiers.items()
    tiers = {kind: attrs.evolve(row, count=12 * (kind is tier)) for kind, row in rows}
    rules = duelcreatures.Rules(tiers=tiers, classes=(hero_class, hero_class), starting_mana=5)
    assert lockstep(duelcreatures, rules, 0) > 4


def test_an_action_that_the_kernels_do_not_know_is_not_packed_as_another(game):
    with pytest.raises(AssertionError):
        kernels_of(game).pack_action(game.Rules(), object())


def largest_duel(army):
    stats = {"attack": (9_000, 10_000), "defence": (0, 10_000), "health": (9_000, 10_000)}
    boosts = {f"{card}_{stat}": 10_000 for card in ("hero", "creature") for stat in stats}
    bonus = ClassBonus(**boosts, hero_mana=300, extra_mana=1_000, extra_mana_rounds=1)
    counts = zip(Tier, (army - 42, 21, 21), strict=True)
    return duelcreatures.Rules(
        tiers={tier: TierStats(count=count, cost=40, **stats) for tier, count in counts},
        hero=HeroStats(**stats),
        class_bonuses=dict.fromkeys(HeroClass, bonus),
        hand_size=60,
        lanes=32,
        max_mana=1_000,
        defence_percent=1_000,
        min_damage=2_500,
        hero_attack_cost=1_000,
        fatigue_damage=100,
    )


def test_the_largest_duel_overflows_nothing():
    for seed in range(3):
        assert lockstep(duelcreatures, largest_duel(63), seed) > 3


def test_an_army_too_large_for_the_kernels_is_refused_by_everything_that_uses_them():
    rules = largest_duel(64)
    state = duelcreatures.new_game(rules)
    view, actions = duelcreatures.view(state, 0), duelcreatures.legal_actions(state)
    for use in (
        lambda: duelcreatures.fast.simulate(1, seed=0, rules=rules),
        lambda: duelcreatures.fast.VectorEnv(1, seed=0, rules=rules),
        lambda: duelcreatures.agents.Expert()(view, actions, SplitMix(0)),
    ):
        with pytest.raises(InvalidRules, match="armies of up to 63, not 64"):
            use()


def changes_of(value, path="Rules"):
    """For each option inside `value`, its path and copies of `value` that change only it."""
    if path.endswith(".title"):  # People see it, and the rules do not.
        return
    if path.endswith(".deck") and value is None:
        yield path, [{"gold": 9}]
    elif attrs.has(type(value)) and not isinstance(value, Mapping):
        for name, part in attrs.asdict(value, recurse=False).items():
            for where, others in changes_of(part, f"{path}.{name}"):
                yield (
                    where,
                    built(lambda new, name=name: attrs.evolve(value, **{name: new}), others),
                )
    elif isinstance(value, Mapping | tuple):
        whole = dict(value) if isinstance(value, Mapping) else dict(enumerate(value))
        for key, part in whole.items():
            for where, others in changes_of(part, f"{path}[{key!r}]"):
                copies = [whole | {key: other} for other in others]
                yield where, [tuple(c.values()) if type(value) is tuple else c for c in copies]
    elif value is None:
        yield path, [HeroClass.ELF]
    elif isinstance(value, bool):
        yield path, [not value]
    else:
        yield path, [value + 2, value - 1, 3]


def built(build, parts):
    values = []
    for part in parts:
        try:
            values.append(build(part))
        except InvalidRules:
            continue
    return values


def test_every_option_and_table_entry_changes_what_the_kernels_play(game):
    base = game.Rules()
    if game is duelcreatures:  # `extra_mana_rounds` matters only with some extra mana.
        bonuses = {c: attrs.evolve(row, extra_mana=1) for c, row in base.class_bonuses.items()}
        base = attrs.evolve(base, class_bonuses=bonuses)

    def lengths(rules):
        return game.fast.simulate(2_000, seed=0, rules=rules).steps

    usual, paths = lengths(base), []
    for path, variants in changes_of(base):
        felt = next((v for v in variants if not np.array_equal(lengths(v), usual)), None)
        assert felt is not None, f"the kernels ignore {path}"
        lockstep(game, felt, len(paths))
        paths.append(path)
    options = set(attrs.fields_dict(game.Rules)) - {"cards"}  # Each game has tests of those.
    assert all(any(path.startswith(f"Rules.{name}") for path in paths) for name in options)


@pytest.mark.parametrize("policy", ["random", "heuristic"])
@given(data=st.data())
def test_simulate_plays_the_games_that_the_rules_and_agents_would(game, policy, data):
    rules = data.draw(game.strategies.rules())
    played = game.fast.simulate(3, seed=5, rules=rules, policies=policy)
    agent = game.agents.random_move if policy == "random" else game.agents.heuristic
    key = key_for(5, "games")
    chance, chooser = SplitMix.stream(key, 4), SplitMix.stream(key, 5)  # those of game 2
    state, steps = game.new_game(rules), 0
    while state.result is None:
        actions, view = game.legal_actions(state), game.view(state, state.to_move)
        action = actions[0] if actions == (debtcycle.Draw(),) else agent(view, actions, chooser)
        state, steps = game.apply(state, action, chance), steps + 1
    assert tuple(played.payoffs[2]) == state.result.payoffs
    assert (played.steps[2], played.rounds[2]) == (steps, game.view(state, None).round)
    assert game.Ending(played.endings[2]) is state.result.reason
