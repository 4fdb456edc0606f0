"""The network and the expert under rules that they have never met."""

import random

import attrs
import pytest

import cardrules
import duelcreatures as du
from duelcreatures import CardDesign, ChooseClass, ClassBonus, Effect, Hero, HeroClass, Summon, Tier
from tests.helpers import FIXTURES, ROOT

ELVES = (HeroClass.ELF, HeroClass.ELF)


def with_cards(**cards):
    return du.Rules(
        cards={name: CardDesign(count=2, tier=Tier.SILVER, **card) for name, card in cards.items()}
    )


def figures(state, seed=0, **budget):
    view, actions = du.view(state, state.to_move), du.legal_actions(state)
    return du.agents.Expert(**budget).estimate(view, actions, random.Random(seed))


def moves(state, seeds):
    view, actions = du.view(state, state.to_move), du.legal_actions(state)
    return {du.agents.Expert()(view, actions, random.Random(seed)) for seed in range(seeds)}


def chance_with(card, name="own"):
    state = du.position(with_cards(**{name: card}), round=4, lanes=({0: name}, {0: Tier.GOLD}))
    return du.agents.win_chance(du.view(state, 0))


def test_a_card_is_judged_by_what_it_does_and_not_by_its_name():
    assert chance_with({"keywords": ["lethal"]}, "aa") == chance_with(
        {"keywords": ["lethal"]}, "zz"
    )
    for better, worse in [
        ({"keywords": ["lethal"]}, {"keywords": ["defender"]}),
        (
            {"on_turn": [Effect(health=4, to="own_hero")]},
            {"on_turn": [Effect(damage=4, to="own_hero")]},
        ),
        ({}, {"on_death": [Effect(damage=15, to="own_hero")]}),
    ]:
        assert chance_with(better) > chance_with(worse) + 0.03


def test_a_class_that_is_not_in_the_game_changes_nothing():
    usual = du.Rules(classes=ELVES)
    bonuses = usual.class_bonuses.replace(HeroClass.WARRIOR, hero_attack=500)
    usual, changed = (
        figures(du.position(rules, round=4, hands=([*Tier], [*Tier])), iterations=500)
        for rules in (usual, attrs.evolve(usual, class_bonuses=bonuses))
    )
    assert usual == changed


def test_it_takes_a_sure_win_over_one_that_needs_a_lucky_aim():
    # Either card can clear the way for the Gold creature, but the sling may hit another lane.
    rules = with_cards(
        sling={"on_summon": [Effect(damage=20, to="random_enemy")]},
        storm={"on_summon": [Effect(damage=6, to="enemies")]},
    )
    state = du.position(
        rules,
        round=2,
        heroes=(Hero(15, 11, 1), Hero(15, 11, 2)),
        hands=(["sling", "storm"], []),
        lanes=({0: Tier.GOLD}, {0: Tier.BRONZE, 1: Tier.GOLD, 2: Tier.GOLD}),
    )
    sling, storm = (card.id for card in du.view(state, 0).hand)
    assert {move.card_id for move in moves(state, 5)} == {storm}
    assert figures(state, iterations=20_000)[Summon(sling, 3)] < 0.8


def test_it_draws_when_only_a_new_card_can_win():
    rules = with_cards(
        bolt={"cost": 1, "on_summon": [Effect(damage=5, to="enemy_hero")]},
        scout={"cost": 4, "on_summon": [Effect(draw=1)]},
    )
    state = du.position(
        rules,
        heroes=(Hero(15, 11, 1), Hero(15, 11, 5)),
        hands=([Tier.SILVER, "scout"], []),
        decks=(["bolt", "bolt"], None),
        lanes=({}, {1: Tier.GOLD, 2: Tier.GOLD}),
    )
    assert {move.card_id for move in moves(state, 5)} == {du.view(state, 0).hand[1].id}


def test_it_picks_the_best_class_on_offer():
    def burning(amount, offered=True):
        return ClassBonus(on_turn=[Effect(damage=amount, to="enemy_hero")], offered=offered)

    own = {HeroClass("ember"): burning(9), HeroClass("boss"): burning(99, offered=False)}
    state = du.new_game(du.Rules(class_bonuses={**du.Rules().class_bonuses, **own}))
    assert moves(state, 2) == {ChooseClass(HeroClass("ember"))}


@pytest.mark.parametrize(
    "agent", [lambda: du.agents.Expert(), lambda: du.agents.Search(iterations=3000)]
)
@pytest.mark.parametrize("seat", [0, 1])
def test_it_finds_by_playing_that_a_strong_looking_class_is_doomed(agent, seat):
    """The drawback is on cards in the deck, of which the network is not told."""
    traitor = CardDesign(
        count=0, cost=0, tier=Tier.GOLD, on_summon=[Effect(damage=999, to="own_hero")]
    )
    rows = {
        key: attrs.evolve(row, offered=key is HeroClass.ELF)
        for key, row in du.Rules().class_bonuses.items()
    }
    rows[HeroClass("doomed")] = ClassBonus(hero_health=20, deck={"traitor": 20})
    state = du.new_game(du.Rules(cards={"traitor": traitor}, class_bonuses=rows))
    if seat:
        state = du.apply(state, ChooseClass(HeroClass.ELF), random.Random(0))
    found = agent().estimate(du.view(state, seat), du.legal_actions(state), random.Random(0))
    assert next(iter(found)) == ChooseClass(HeroClass.ELF)


def test_it_does_not_lose_to_the_heuristic_by_a_card_that_kills_its_own_hero():
    rules = cardrules.load_rules(du.GAME, ROOT / "tools" / "hard_lists" / "self-harm.toml")
    expert = du.agents.Expert(iterations=200)
    scores = [
        du.fast.simulate(60, seed=0, rules=rules, policies=seats).payoffs[:, seat].mean()
        for seat, seats in enumerate(([expert, "heuristic"], ["heuristic", expert]))
    ]
    assert sum(scores) / 2 >= 0.5


@pytest.mark.parametrize("rival", ["heuristic", "expert"])
def test_it_never_throws_away_a_win_that_is_seven_turns_off(rival):
    won = du.from_json((FIXTURES / "won-endgame.json").read_text("utf-8"), du.State)
    expert = du.agents.Expert()
    agents = expert, expert if rival == "expert" else du.agents.heuristic
    for seed in range(5):
        state, rng = won, random.Random(seed)
        while (seat := state.to_move) is not None:
            action = agents[seat](du.view(state, seat), du.legal_actions(state), rng)
            state = du.apply(state, action, rng)
        assert state.result.payoffs == (1, 0)


def test_it_beats_the_heuristic_with_own_cards():
    rules = with_cards(
        wall={"keywords": ["guard", "defender"], "cost": 3},
        asp={"keywords": ["lethal"], "health": 6},
        vampire={"keywords": ["drain"], "on_death": [Effect(damage=3, to="enemies")]},
    )
    agents = {"expert": du.agents.Expert(iterations=1), "heuristic": du.agents.heuristic}
    rules = attrs.evolve(rules, classes=ELVES)
    report = cardrules.tournament(du.GAME, agents, games=30, seed=1, rules=rules)
    assert report.standings["expert"].score > 0.65
