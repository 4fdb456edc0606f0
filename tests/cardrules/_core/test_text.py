import pytest

import cardrules
import debtcycle as dc
import duelcreatures as du
from cardrules._core.card_lists import changed_fields_repr
from tests.playthroughs import ENGLISH, GAMES, narrate


@pytest.mark.parametrize("name", GAMES)
def test_a_game_reads_as_its_stored_english(name):
    assert narrate(*GAMES[name]) == (ENGLISH / f"{name}.txt").read_text()


@pytest.mark.parametrize(
    ("game_", "value", "words"),
    [
        (dc, dc.DebtsGiven(1, 0, 1), "Ada gave 1 debt to you."),
        (dc, dc.CardDrawn(0, dc.Card.DRAW_2), "You drew Draw x2."),
        (dc, dc.CardDrawn(2, None), "Seat 2 drew an action card."),
        (dc, dc.TurnStarted(0), "It is your turn."),
        (
            dc,
            dc.Result.shared_by([0, 1, 3], 4, dc.Ending.DECK_EMPTY),
            "You, Ada and seat 3 shared the win, with the least debt when the deck ran out.",
        ),
        (du, du.HeroHit(0, 2, 3, 40), "Your hero took 3 damage from lane 2 (40 left)."),
        (du, du.CardDrawn(1, None), "Ada drew a card."),
        (
            du,
            du.Rules().class_bonuses[du.HeroClass.WARRIOR],
            "Hero +10 attack, -4 defence; creatures +2 attack; 2 hero mana a round.",
        ),
    ],
)
def test_descriptions_use_the_seats_names(game_, value, words):
    assert game_.describe(value, names=["You", "Ada"]) == words


def test_a_name_keeps_its_own_case():
    assert du.describe(du.HeroHit(0, None, 1, 2), names=["eve"]).startswith("eve's hero")


def test_a_state_shows_its_progress_and_no_card():
    assert repr(dc.new_game(dc.Rules(players=2))) == (
        "<debtcycle.State round 1, draw phase, debts (4, 4), seat 0 to move>"
    )
    assert repr(du.position(hands=([du.Tier.GOLD], []), to_move=1)) == (
        "<duelcreatures.State round 1, battle phase, hero health (51, 51), seat 1 to move>"
    )


def test_enum_members_count_from_zero_in_order(game):
    for kind in (game.Phase, game.Ending):
        assert [member.value for member in kind.__members__.values()] == list(range(len(kind)))


def test_every_card_says_what_it_does():
    assert len({dc.describe(card) for card in dc.Card}) == 11


def test_a_repr_of_rules_builds_them_again():
    gold = du.Rules().tiers.replace(du.Tier.GOLD, cost=6)
    elf = du.Rules().class_bonuses.replace(du.HeroClass.ELF, hero_health=1)
    for game, rules in [
        (dc, dc.Rules(players=3, deck=dc.Rules().deck.replace(dc.Card.DEBT, 9))),
        (du, du.Rules(tiers=gold, class_bonuses=elf, classes=(du.HeroClass.ELF, None))),
    ]:
        assert (
            eval(changed_fields_repr(rules), {n: getattr(game, n) for n in game.__all__}) == rules
        )
    assert repr(dc.Rules()) == "Rules()"
    assert repr(dc.Play(dc.Card.REVERSE)) == "Play(Card.REVERSE)"
    assert repr(cardrules.Scripted(3, dc.Card.DEBT)) == "Scripted(3, Card.DEBT)"


def test_an_ending_by_forfeit_is_told_as_one(game):
    table = cardrules.Table(game.GAME)
    for seat in range(1, table.rules.players):
        table.resign(seat)
    assert game.describe(game.GameEnded(table.result)) == "Seat 0 won by forfeit."


@pytest.mark.parametrize("kind", [dc.Card, du.HeroClass])
def test_only_a_listed_member_is_in_its_enum_on_every_python(kind):
    own = kind("audit")
    assert (own in kind, "audit" in kind, None in kind) == (False, False, False)
    assert all(member in kind and member.value in kind for member in kind)
    assert (own.value, kind(own.value)) == ("audit", own)
