"""Wrong actions, rules, seats and positions get an error that names the cause."""

import pickle

import attrs
import numpy as np
import pytest

import cardrules
import debtcycle as dc
import duelcreatures as du
from cardrules import InvalidRules, InvalidState
from debtcycle import Card
from duelcreatures import Creature, Hero, HeroClass, Tier
from tests.helpers import refusal, states_of

TIERS, BONUSES = du.Rules().tiers, du.Rules().class_bonuses


def test_what_is_not_this_games_action_is_refused_in_every_phase(game):
    title = "The Debt Cycle" if game is dc else "The Duel of Creatures"
    foreign = du.EndTurn() if game is dc else dc.Pass()
    for state in states_of(game, 1)[:8]:
        for action in (foreign, "pass", None, 0, type(game.legal_actions(state)[0])):
            reason, sentence = refusal(game, state, action)
            assert (reason, sentence.endswith(f"is not an action of {title}")) == (
                "not_an_action",
                True,
            )
    assert refusal(game, game.new_game(), "\x1b[2J")[1].startswith(r"'\x1b[2J' is not")


def test_a_finished_game_refuses_every_action(game):
    *before, end = states_of(game, 2)
    for action in {action for state in before for action in game.legal_actions(state)}:
        assert refusal(game, end, action) == ("game_over", "The game is over")


def test_a_huge_number_is_still_an_illegal_action():
    assert refusal(du, du.position(), du.Summon(10**5000, 0))[0] == "not_in_hand"


@pytest.mark.parametrize(
    ("action", "arguments", "field"),
    [
        (du.HeroAttack, [True], "lane"),
        (du.HeroAttack, [np.True_], "lane"),
        (du.HeroAttack, [1.0], "lane"),
        (du.Summon, ["1", 0], "card_id"),
        (du.Summon, [1, None], "lane"),
        (du.ChooseClass, ["elf"], "hero_class"),
        (du.ChooseClass, [Tier.GOLD], "hero_class"),
        (dc.Play, [3], "card"),
    ],
)
def test_an_action_checks_its_types(action, arguments, field):
    with pytest.raises(TypeError, match=f"^{field} must be .*, not "):
        action(*arguments)


def test_numpy_integers_become_integers():
    one = np.int64(1)
    assert repr(du.Summon(one, one)) == "Summon(card_id=1, lane=1)"
    assert repr(du.HeroAttack(one)) == "HeroAttack(lane=1)"
    assert repr(dc.Rules(max_rounds=one)) == "Rules(max_rounds=1)"
    assert type(dc.view(dc.new_game(), one).seat) is int


# The documented limits: (what builds it, field, lowest, highest).
LIMITS = [
    (dc.Rules, "players", 2, 8),
    (dc.Rules, "starting_debt", 1, 1000),
    (dc.Rules, "max_rounds", 1, 10_000),
    (dc.Rules, "lost_gamble_draws", 0, 1000),
    (lambda debt: dc.Rules(deck=dc.Rules().deck.replace(Card.DEBT, debt)), "debt", 0, 1000),
    (du.Rules, "hand_size", 1, 20),
    (du.Rules, "lanes", 1, 32),
    (du.Rules, "starting_mana", 0, 1000),
    (du.Rules, "mana_growth_rounds", 1, 10_000),
    (du.Rules, "max_mana", 0, 1000),
    (du.Rules, "second_seat_bonus", 0, 1000),
    (du.Rules, "defence_percent", 0, 1000),
    (du.Rules, "min_damage", 0, 10_000),
    (du.Rules, "hero_attack_cost", 1, 1000),
    (du.Rules, "fatigue_damage", 0, 10_000),
    (du.Rules, "max_rounds", 1, 10_000),
    (lambda **row: TIERS.replace(Tier.GOLD, **row), "count", 0, 100),
    (lambda **row: TIERS.replace(Tier.GOLD, **row), "cost", 0, 1000),
    (lambda attack: du.HeroStats(attack=(attack, attack)), "attack", 0, 10_000),
    (du.ClassBonus, "hero_attack", -10_000, 10_000),
    (du.ClassBonus, "creature_health", -10_000, 10_000),
    (du.ClassBonus, "hero_mana", 0, 1000),
    (du.ClassBonus, "extra_mana", 0, 1000),
    (du.ClassBonus, "extra_mana_rounds", 1, 10_000),
]


@pytest.mark.parametrize(("build", "field", "low", "high"), LIMITS)
def test_an_option_is_an_integer_within_its_limits(build, field, low, high):
    assert build(**{field: low}) != build(**{field: high})
    for bad in (low - 1, high + 1, True, float(low), str(low)):
        with pytest.raises(InvalidRules, match=f"{field}: must be") as caught:
            build(**{field: bad})
        assert caught.value.field.endswith(field)


NO_CREATURES = {tier: attrs.evolve(row, count=0) for tier, row in TIERS.items()}


@pytest.mark.parametrize(
    ("build", "options", "message"),
    [
        (dc.Rules, {"deck": dict.fromkeys(Card, 0)}, "deck: must hold at least one card"),
        (dc.Rules, {"deck": {Card.DEBT: 3}}, "deck: has no entry for STEAL_1, .*replace"),
        (dc.Rules, {"deck": {"debt": 3}}, "deck: 'debt' is not a Card"),
        (dc.Rules, {"deck": [1] * 11}, "deck: must map each Card"),
        (dc.Rules, {"must_play": 1}, "must_play: must be a bool"),
        (dc.Rules, {"self_target": None}, "self_target: must be a bool"),
        (dc.Rules, {"reverse_restarts": "no"}, "reverse_restarts: must be a bool"),
        (du.Rules, {"max_rounds": None}, "max_rounds: must be an integer"),
        (du.Rules, {"tiers": NO_CREATURES}, "tiers: must hold at least one creature"),
        (du.Rules, {"tiers": dict.fromkeys(Tier, 3)}, "tiers.bronze: must be a TierStats"),
        (du.Rules, {"tiers": {}}, "tiers: has no entry for BRONZE, SILVER, GOLD"),
        (du.Rules, {"class_bonuses": {}}, "class_bonuses: has no entry"),
        (du.Rules, {"class_bonuses": dict.fromkeys(HeroClass)}, "class_bonuses.warrior: must be"),
        (du.Rules, {"hero": (1, 2, 3)}, "hero: must be a HeroStats"),
        (du.Rules, {"classes": [HeroClass.ELF]}, "classes: must have 2 entries"),
        (du.Rules, {"classes": (2, None)}, "classes: must be a HeroClass"),
        (du.Rules, {"classes": ("elv", None)}, r'classes\[0\]: no class "elv"'),
        (du.CardDesign, {"count": 1, "tier": "glod"}, 'tier: no tier "glod"; did you mean "gold"'),
        (du.HeroStats, {"attack": (5, 4)}, "attack: the range 5-4 is reversed"),
        (du.HeroStats, {"health": (5,)}, "health: must have 2 entries"),
        (du.Rules, {"hero": du.HeroStats(attack=(5, 9))}, "hero.attack: can be -1 .*gollum"),
        (du.Rules, {"hero": du.HeroStats(health=(0, 9))}, "hero.health: can be 0 .*least 1"),
        (
            du.Rules,
            {"class_bonuses": BONUSES.replace(HeroClass.ELF, creature_health=-6)},
            "tiers.bronze.health: can be 0 with class_bonuses.elf.creature_health",
        ),
    ],
)
def test_impossible_rules_name_the_field(build, options, message):
    with pytest.raises(InvalidRules, match=f"^{message}"):
        build(**options)


def test_the_weakest_cards_that_the_rules_allow_are_accepted():
    rules = du.Rules(hero=du.HeroStats(attack=(6, 6), defence=(4, 4), health=(1, 1)))
    state = du.position(rules, classes=(HeroClass.GOLLUM, HeroClass.WARRIOR))
    assert [side.hero for side in du.view(state, 0).sides] == [Hero(0, 12, 1), Hero(16, 0, 1)]


def test_a_table_changes_one_entry_in_a_copy():
    deck = dc.Rules().deck
    assert deck.replace(Card.DEBT, 0) == {**deck, Card.DEBT: 0}
    assert deck[Card.DEBT] == 45
    assert TIERS.replace(Tier.GOLD, cost=6) == {
        **TIERS,
        Tier.GOLD: attrs.evolve(TIERS[Tier.GOLD], cost=6),
    }
    with pytest.raises(KeyError, match="not a Card"):
        deck.replace(Tier.GOLD, 1)
    with pytest.raises(TypeError, match="either"):
        deck.replace(Card.DEBT)
    with pytest.raises(TypeError, match="no fields"):
        deck.replace(Card.DEBT, count=1)


def test_a_seat_must_exist_and_rules_and_events_must_be_this_games(game):
    other = du if game is dc else dc
    state = game.new_game()
    for seat in (-1, state.rules.players):
        with pytest.raises(ValueError, match=f"there is no seat {seat}"):
            game.view(state, seat)
    with pytest.raises(TypeError, match="seat must be an integer"):
        game.view(state, True)
    with pytest.raises(ValueError, match="there is no seat"):
        game.redact(game.CardDrawn(0, None), 8 if game is dc else 2)
    with pytest.raises(TypeError, match="CardDrawn is not an event of The"):
        game.redact(other.CardDrawn(0, None), 0)
    with pytest.raises(TypeError, match=rf"must be {game.__name__}.Rules, not Rules\(\)"):
        game.new_game(other.Rules())
    with pytest.raises(TypeError, match="cannot describe"):
        game.describe(state)


@pytest.mark.parametrize(
    ("game_", "details", "message"),
    [
        (dc, {"debts": [1, 2]}, "debts: must have 4 entries"),
        (dc, {"debts": [-1, 2, 2, 2]}, "debts: must be from 0 to 61"),
        (dc, {"debts": [20] * 4}, "cards: the game has only 61 Debt cards, not 80"),
        (dc, {"hands": [[Card.DRAW_4] * 4, [], [], []]}, "cards: .* only 3 Draw x4 cards, not 4"),
        (dc, {"hands": [[Card.DEBT], [], [], []]}, "hands: hold action cards only"),
        (dc, {"hands": [Card.REVERSE] * 4}, "hands: must list cards"),
        (dc, {"deck": ["debt"]}, "deck: must be a Card"),
        (dc, {"deck": [Card.DEBT], "discard": []}, "cards: the game has 61 Debt cards, but 17"),
        (dc, {"round": 11}, "round: must be from 1 to 10"),
        (dc, {"to_move": 4}, "to_move: must be from 0 to 3"),
        (dc, {"direction": 0}, "direction: must be 1 or -1"),
        (dc, {"leader": 4}, "leader: must be from 0 to 3"),
        (dc, {"plays_left": 3}, "plays_left: must be from 0 to 2"),
        (dc, {"round": 20_001}, "round: must be from 1 to 20000"),
        (dc, {"leader": 1}, "leader: must be 0"),
        (dc, {"waiting": [0]}, "waiting: cannot hold the seat to move"),
        (dc, {"waiting": [1, 1]}, "waiting: names a seat twice"),
        (dc, {"waiting": [2], "phase": dc.Phase.DRAW}, r"waiting: must be \[1, 2, 3\]"),
        (dc, {"plays_left": 2}, "plays_left: must be 1"),
        (dc, {"doubled": True, "phase": dc.Phase.DRAW}, "doubled: cannot be true"),
        (du, {"hands": ([Tier.GOLD] * 6, [])}, "hands: seat 0 has no Gold creature left"),
        (du, {"hands": ([Tier.SILVER] * 7, [])}, r"sides\[0\].hand: holds more than 6"),
        (du, {"hands": ([(Tier.GOLD, 13, 5, 26)], [])}, r".*\.attack: must be from 9 to 12"),
        (du, {"hands": ([(Tier.GOLD, 9, 4, 26)], [])}, r".*\.defence: must be from 5 to 6"),
        (du, {"hands": ([(Tier.GOLD, 9, 5, 25)], [])}, r".*\.health: must be from 26 to 30"),
        (du, {"lanes": ({0: (Tier.GOLD, 9, 5, 0)}, {})}, r".*\.health: must be from 1 to 30"),
        (du, {"hands": ([Creature(20, Tier.BRONZE, 3, 1, 1, 6)], [])}, ".*not in this army"),
        (du, {"hands": ([Creature(0, Tier.BRONZE, 3, 1, 1, 6)] * 2, [])}, ".*in two places"),
        (du, {"hands": ([Creature(0, Tier.GOLD, 3, 1, 1, 6)], [])}, ".*tier: must be Bronze"),
        (du, {"hands": ([Creature(0, Tier.BRONZE, 2, 1, 1, 6)], [])}, ".*cost: must be 3"),
        (du, {"hands": ([Creature(0, Tier.BRONZE, 3, 1, 1, 6, True)], [])}, ".*only in a lane"),
        (du, {"lanes": ({5: Tier.GOLD}, {})}, "lanes: must be from 0 to 4"),
        (du, {"lanes": ([Tier.GOLD], [])}, "lanes: must map lanes to cards"),
        (du, {"heroes": (Hero(15, 11, 0), None)}, ".*hero.health: must be from 1 to 55"),
        (du, {"heroes": (None, Hero(19, 11, 5))}, r"sides\[1\].hero.attack: must be from 15 to 18"),
        (du, {"heroes": (None, Hero(15, 10, 5))}, ".*hero.defence: must be from 11 to 12"),
        (du, {"hero_mana": (4, 0)}, ".*hero_mana: must be from 0 to 3"),
        (du, {"hero_mana": (0, 1)}, ".*hero_mana: must be from 0 to 0"),
        (du, {"hands": (Tier.GOLD, Tier.GOLD)}, "hands: must list cards for each seat"),
        (du, {"hands": ([(2, 9, 5, 26)], [])}, "hands: must be a Tier"),
        (du, {"heroes": ((15, 11, 51), None)}, "heroes: must be a Hero"),
        (du, {"hero_mana": ("1", 0)}, "hero_mana: it must be an integer"),
        (du, {"to_move": 2}, "to_move: must be from 0 to 1"),
        (du, {"mana": 6}, "mana: must be from 0 to 5"),
        (du, {"mana": "6"}, "mana: .*must be an integer"),
        (du, {"round": 0}, "round: must be from 1 to 100"),
        (
            du,
            {"rules": du.Rules(classes=(None, HeroClass.ELF)), "classes": [HeroClass.WIZARD] * 2},
            r"sides\[1\].hero_class: must be Elf",
        ),
    ],
)
def test_an_impossible_position_names_the_field(game_, details, message):
    with pytest.raises(InvalidState, match=f"^{message}"):
        game_.position(**details)


@pytest.mark.parametrize(
    "error",
    [
        cardrules.IllegalAction(dc.Pass(), "must_play", "You must play"),
        cardrules.InvalidRules("players", "too few"),
        cardrules.InvalidState("round", "too late"),
        cardrules.FormatError("cut off"),
        cardrules.ChanceError("no answer"),
        cardrules.TooManyOutcomes(5),
    ],
)
def test_errors_are_value_errors_that_survive_pickling(error):
    twin = pickle.loads(pickle.dumps(error))
    assert isinstance(error, ValueError)
    assert (type(twin), str(twin), vars(twin)) == (type(error), str(error), vars(error))
