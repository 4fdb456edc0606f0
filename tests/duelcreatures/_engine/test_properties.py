"""The conformance suite, with the invariants that only this game has."""

import json

from hypothesis import settings
from hypothesis.stateful import invariant

import duelcreatures as du
from cardrules.testing import GameMachine, check_game


class Machine(GameMachine):
    game = du.GAME
    rule_sets = du.strategies.rules()

    def on_start(self):
        self.rolled = {}

    def candidate_actions(self):
        lanes = range(-1, self.game_rules.lanes + 1)
        ids = range(-1, 2 * self.game_rules.army_size + 1)
        yield from (du.Summon(card_id, lane) for card_id in ids for lane in lanes)
        yield from map(du.HeroAttack, [None, *lanes])
        yield from (du.EndTurn(), *map(du.ChooseClass, du.HeroClass))

    @invariant()
    def cards_are_conserved_by_identity_and_by_tier(self):
        rules = self.game_rules
        tiers = [tier.name.lower() for tier, row in rules.tiers.items() for _ in range(row.count)]
        for seat, side in enumerate(json.loads(du.to_json(self.state))["sides"]):
            zones = ("deck", "hand", "lanes", "graveyard")
            cards = [card for zone in zones for card in side[zone] if card]
            army = list(enumerate(tiers, seat * len(tiers))) if side["hero_class"] else []
            assert sorted((card["id"], card["tier"]) for card in cards) == army
            for card in cards:
                first = self.rolled.setdefault(card["id"], card)
                assert (card["attack"], card["defence"]) == (first["attack"], first["defence"])
                assert card["health"] <= first["health"]


TestMachine = Machine.TestCase
TestMachine.settings = settings(max_examples=20, stateful_step_count=15)


def test_the_published_game_conforms():
    check_game(du.GAME, examples=6)


def test_random_rule_sets_conform():
    check_game(du.GAME, du.strategies.rules(), examples=12)
