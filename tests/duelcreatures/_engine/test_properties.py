"""The conformance suite, with the invariants that only this game has."""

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
        yield from (du.EndTurn(), *map(du.ChooseClass, self.game_rules.class_bonuses))
        yield du.ChooseClass(du.HeroClass("jester"))

    @invariant()
    def cards_are_conserved_by_identity_and_by_kind(self):
        rules = du.to_data(self.game_rules)
        rows = rules["tiers"] | rules.get("cards", {})
        usual = {name: row["count"] for name, row in rows.items()}
        decks = {name: row.get("deck", usual) for name, row in rules["class_bonuses"].items()}
        largest = max(sum(deck.values()) for deck in decks.values())
        for seat, side in enumerate(du.to_data(self.state)["sides"]):
            zones = ("deck", "hand", "lanes", "graveyard")
            cards = [card for zone in zones for card in side[zone] if card]
            deck = decks.get(side["hero_class"], {})
            army = [name for name in rows for _ in range(deck.get(name, 0))]
            found = sorted((card["id"], card.get("name", card["tier"])) for card in cards)
            assert found == list(enumerate(army, seat * largest))
            for card in () if "cards" in rules else cards:
                first = self.rolled.setdefault(card["id"], card)
                assert (card["attack"], card["defence"]) == (first["attack"], first["defence"])
                assert card["health"] <= first["health"]


TestMachine = Machine.TestCase
TestMachine.settings = settings(max_examples=20, stateful_step_count=15)


def test_the_published_game_conforms():
    check_game(du.GAME, examples=6)


def test_random_rule_sets_conform():
    check_game(du.GAME, du.strategies.rules(), examples=12)
