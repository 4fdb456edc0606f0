"""The conformance suite, with the invariants that only this game has."""

import json
from collections import Counter

from hypothesis import settings
from hypothesis.stateful import invariant

import debtcycle as dc
from cardrules.testing import GameMachine, check_game
from debtcycle import Card


class Machine(GameMachine):
    game = dc.GAME
    rule_sets = dc.strategies.rules()

    def candidate_actions(self):
        return [dc.Draw(), dc.Pass(), *map(dc.Play, [*self.game_rules.card_list, Card("joker")])]

    @invariant()
    def cards_are_conserved_by_kind(self):
        rules, stored = self.game_rules, json.loads(dc.to_json(self.state))
        found = Counter(stored["deck"]) + Counter(stored["discard"])
        found += Counter(card for hand in stored["hands"] for card in hand)
        found["debt"] += sum(stored["debts"]) - rules.starting_debt * rules.players
        own = {name: design.count for name, design in rules.cards.items()}
        assert found == Counter({card.name.lower(): n for card, n in rules.deck.items()} | own)


TestMachine = Machine.TestCase
TestMachine.settings = settings(max_examples=25, stateful_step_count=20)


def test_the_published_game_and_its_preset_conform():
    check_game(dc.GAME, examples=5)
    check_game(dc.GAME, dc.Rules.digital(3), examples=5)


def test_random_rule_sets_conform():
    check_game(dc.GAME, dc.strategies.rules(), examples=15)
