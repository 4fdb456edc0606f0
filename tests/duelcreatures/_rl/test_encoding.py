import numpy as np
import pytest

import duelcreatures as game
from duelcreatures import (
    CardDesign,
    ChooseClass,
    ClassBonus,
    Effect,
    EndTurn,
    Hero,
    HeroAttack,
    HeroClass,
    Rules,
    Summon,
    Tier,
)

ENCODING = game.envs.encoding()
STATE = game.position(
    classes=[HeroClass.WIZARD, HeroClass.ELF],
    heroes=[Hero(15, 11, 30), Hero(18, 12, 75)],
    hero_mana=[5, 4],
    hands=[[Tier.BRONZE], [(Tier.GOLD, 12, 5, 35), (Tier.BRONZE, 2, 1, 11)]],
    lanes=[{0: (Tier.SILVER, 7, 3, 14)}, {4: (Tier.GOLD, 9, 6, 7)}],
    graveyards=[[Tier.SILVER, Tier.SILVER], []],
    round=4,
    to_move=1,
    mana=3,
)
VIEW = game.view(STATE, 1)


def rows(name, view=VIEW):
    block = ENCODING.blocks[name]
    return ENCODING.observe(view)[block.span].reshape(block.rows, -1)


def test_the_published_game_has_111_numbers_and_41_actions():
    assert (ENCODING.size, ENCODING.action_count) == (111, 41)


def test_an_observation_holds_the_documented_numbers():
    # The best hero is 28/20/75, and the best creature 14/10/35.
    assert rows("table")[0] == pytest.approx([4 / 20, 0, 1, 1, 3 / 10])
    own, enemy = rows("sides")
    assert own == pytest.approx([0, 0, 1, 0, 18 / 28, 12 / 20, 1, 0.4, 2 / 6, 17 / 20, 0, 0, 0])
    assert enemy == pytest.approx([0, 0, 0, 1, 15 / 28, 0.55, 0.4, 0.5, 1 / 6, 0.8, 0, 0.2, 0])
    assert rows("own_lanes")[4] == pytest.approx([1, 1, 9 / 14, 6 / 10, 7 / 35])
    assert rows("enemy_lanes")[0] == pytest.approx([1, 1, 7 / 14, 3 / 10, 14 / 35])
    assert rows("hand")[0] == pytest.approx([1, 3 / 10, 2 / 14, 1 / 10, 11 / 35])
    assert rows("hand")[1] == pytest.approx([1, 7 / 10, 12 / 14, 5 / 10, 1])
    assert not np.any([*rows("own_lanes")[:4], *rows("enemy_lanes")[1:], *rows("hand")[2:]])


def test_the_other_seat_sees_the_sides_swapped():
    other = game.view(STATE, 0)
    assert np.array_equal(rows("sides", other), rows("sides")[::-1])
    assert np.array_equal(rows("own_lanes", other), rows("enemy_lanes"))
    assert rows("table", other)[0, 2:4].tolist() == [0, 0]


def test_a_summon_is_numbered_by_hand_slot_and_then_lane():
    gold = VIEW.hand[1].id
    actions = [ChooseClass(HeroClass.ELF), Summon(gold, 3), HeroAttack(1), HeroAttack(None)]
    assert [ENCODING.index(VIEW, action) for action in actions] == [2, 4 + 5 + 3, 35, 39]
    assert ENCODING.action(VIEW, 40) == EndTurn()


@pytest.mark.parametrize("action", [Summon(0, 0), Summon(20, 5), Summon(20, -1), HeroAttack(5)])
def test_a_card_or_lane_that_is_not_there_has_no_index(action):
    with pytest.raises(ValueError, match="no index"):
        ENCODING.index(VIEW, action)


def test_an_empty_hand_slot_has_no_action():
    with pytest.raises(ValueError, match="slot 2, which is empty"):
        ENCODING.action(VIEW, 4 + 2 * 5)


def test_fixing_the_classes_changes_no_scale():
    fixed = game.envs.encoding(Rules(classes=(HeroClass.ELF, HeroClass.ELF)))
    assert np.array_equal(fixed.factors, ENCODING.factors)


def held(name, design, **other_cards):
    """The features that are not 0 of a hand's one card, and the whole observation."""
    rules = Rules(cards={name: design, **other_cards})
    encoding, view = (
        game.envs.encoding(rules),
        game.view(game.position(rules, hands=[[name], []]), 0),
    )
    block, vector = encoding.blocks["hand"], encoding.observe(view)
    row = zip(block.features, vector[block.span], strict=False)
    return {feature.name: float(number) for feature, number in row if number}, vector


VAMPIRE = CardDesign(
    count=1,
    attack=7,
    keywords=["drain"],
    on_death=[Effect(damage=3, to="enemies"), Effect(attack=-2, to="enemies"), Effect(draw=1)],
)


def test_an_own_card_is_its_stats_keywords_and_effects():
    stats = {"present": 1, "cost": 0.3, "attack": 7 / 14, "defence": 0.1, "health": 6 / 35}
    effects = {"damage": 0.3, "less_attack": 0.2, "draw": 0.1, "harms_enemies": 0.5}
    traits = {"drain": 1} | {f"on_death_{name}": number for name, number in effects.items()}
    assert held("vampire", VAMPIRE)[0] == pytest.approx(stats | traits)


def test_neither_a_cards_name_nor_the_rest_of_the_list_changes_its_numbers():
    giant = CardDesign(count=0, attack=900, on_turn=[Effect(mana=9)])
    assert np.array_equal(held("vampire", VAMPIRE)[1], held("aa", VAMPIRE, giant=giant)[1])


def test_own_classes_are_numbered_after_the_published_ones():
    own = {HeroClass("monk"): ClassBonus(), HeroClass("bard"): ClassBonus()}
    rules = Rules(class_bonuses={**Rules().class_bonuses, **own})
    encoding, view = game.envs.encoding(rules), game.view(game.new_game(rules), 0)
    assert (encoding.size, encoding.action_count) == (111 + 2 * 2, 41 + 2)
    assert encoding.index(view, ChooseClass(HeroClass("monk"))) == 5
    assert encoding.action(view, 4) == ChooseClass(HeroClass("bard"))
    with pytest.raises(ValueError, match="no index"):
        encoding.index(view, ChooseClass(HeroClass("nobody")))
