"""The conformance suite, with the invariants that only this game has."""

import json
from collections import Counter

from hypothesis import settings
from hypothesis.stateful import invariant

import debtcycle as dc
from cardrules.testing import GameMachine, check_game
from debtcycle import Card


class Follower:
    """A client that knows the rule set and one seat's redacted events, and nothing else."""

    def __init__(self, rules, seat):
        self.seat, self.hand, self.discard = seat, [], []
        self.debts, self.hand_sizes = [rules.starting_debt] * rules.players, [0] * rules.players
        self.deck_size = sum(rules.deck.values())
        self.round, self.phase, self.direction = 1, dc.Phase.DRAW, 1
        self.to_move, self.result = 0, None

    def hear(self, event):
        match event:
            case dc.PhaseStarted():
                self.round, self.phase = event.round, event.phase
            case dc.TurnStarted(seat):
                self.to_move = seat
            case dc.CardDrawn(seat, card):
                self.deck_size -= 1
                (self.debts if card is Card.DEBT else self.hand_sizes)[seat] += 1
                if card not in (None, Card.DEBT):
                    self.hand.append(card)
            case dc.CardPlayed(seat, card):
                self.hand_sizes[seat] -= 1
                self.discard.append(card)
                if seat == self.seat:
                    self.hand.remove(card)
            case dc.DebtsGiven(seat, target, count):
                self.debts[seat] -= count
                self.debts[target] += count
            case dc.DebtDiscarded(seat):
                self.debts[seat] -= 1
                self.discard.append(Card.DEBT)
            case dc.Reversed(direction):
                self.direction = direction
            case dc.GameEnded(result):
                self.to_move, self.result = None, result

    def check(self, view):
        self.hand.sort()
        self.discard.sort()
        for field, value in vars(self).items():
            assert (tuple(value) if isinstance(value, list) else value) == getattr(view, field)


class Machine(GameMachine):
    game = dc.GAME
    rule_sets = dc.strategies.rules()

    def on_start(self):
        seats = [None, *range(self.game_rules.players)]
        self.followers = [Follower(self.game_rules, seat) for seat in seats]

    def on_step(self, action, events):
        for follower in self.followers:
            for event in events:
                follower.hear(dc.redact(event, follower.seat))
            follower.check(dc.view(self.state, follower.seat))

    def candidate_actions(self):
        return [dc.Draw(), dc.Pass(), *map(dc.Play, Card)]

    @invariant()
    def cards_are_conserved_by_kind(self):
        rules, stored = self.game_rules, json.loads(dc.to_json(self.state))
        found = Counter(stored["deck"]) + Counter(stored["discard"])
        found += Counter(card for hand in stored["hands"] for card in hand)
        found["debt"] += sum(stored["debts"]) - rules.starting_debt * rules.players
        assert found == Counter({card.name.lower(): n for card, n in rules.deck.items()})


TestMachine = Machine.TestCase
TestMachine.settings = settings(max_examples=40, stateful_step_count=20)


def test_the_published_game_and_its_preset_conform():
    check_game(dc.GAME, examples=5)
    check_game(dc.GAME, dc.Rules.digital(3), examples=5)
