import duelcreatures as du
from duelcreatures import Creature, Hero, HeroClass, Rules, Side, Tier, position


def test_by_default_two_wizards_with_their_lowest_rolls_start_round_1():
    view = du.view(position(), 0)
    bare = Side(HeroClass.WIZARD, Hero(15, 11, 51), 0, (None,) * 5, (), 0, 20)
    assert (view.sides, view.round, view.to_move, view.mana) == ((bare, bare), 1, 0, 5)


def test_a_class_in_the_rules_is_the_default_and_mana_is_the_movers():
    view = du.view(position(Rules(classes=(HeroClass.WARRIOR, None)), round=5, to_move=1), 0)
    assert [side.hero_class for side in view.sides] == [HeroClass.WARRIOR, HeroClass.WIZARD]
    assert (view.mana, du.view(position(mana=0), 0).mana) == (7, 0)


def test_a_card_by_tier_gets_the_lowest_id_that_no_creature_claims():
    claimed = Creature(15, Tier.GOLD, 7, 10, 6, 4, ready=False)
    state = position(hands=([Tier.GOLD], []), lanes=({0: (Tier.GOLD, 12, 6, 30), 4: claimed}, {}))
    view = du.view(state, 0)
    assert view.hand == (Creature(16, Tier.GOLD, 7, 9, 5, 26),)
    assert view.own.lanes == (
        Creature(17, Tier.GOLD, 7, 12, 6, 30, True),
        None,
        None,
        None,
        claimed,
    )


def test_with_a_deck_given_the_rest_is_dead():
    first, second = du.view(
        position(decks=([Tier.GOLD], None), graveyards=([], [Tier.GOLD])), 0
    ).sides
    assert (first.deck_size, len(first.graveyard), second.deck_size) == (1, 19, 19)
    assert second.graveyard == (Creature(35, Tier.GOLD, 7, 9, 5, 0),)
