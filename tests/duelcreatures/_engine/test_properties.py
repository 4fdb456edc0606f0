"""The conformance suite, with the invariants that only this game has."""

import json

from attrs import evolve
from hypothesis import settings
from hypothesis.stateful import invariant

import duelcreatures as du
from cardrules.testing import GameMachine, check_game


def by_id(cards):
    return tuple(sorted(cards, key=lambda card: card.id))


class Follower:
    """A client that knows the rule set and one seat's redacted events, and nothing else."""

    def __init__(self, rules, seat):
        self.view = du.view(du.new_game(rules), seat)

    def change(self, **fields):
        self.view = evolve(self.view, **fields)

    def change_side(self, seat, **fields):
        sides = list(self.view.sides)
        sides[seat] = evolve(sides[seat], **fields)
        self.change(sides=tuple(sides))

    def place(self, seat, lane, card):
        lanes = self.view.sides[seat].lanes
        self.change_side(seat, lanes=(*lanes[:lane], card, *lanes[lane + 1 :]))

    def hear(self, event):
        view = self.view
        side = view.sides[getattr(event, "seat", 0)]
        match event:
            case du.ClassChosen(seat, hero_class, hero):
                size = view.rules.army_size
                self.change_side(seat, hero_class=hero_class, hero=hero, deck_size=size)
            case du.PhaseStarted(number, phase):
                self.change(round=number, phase=phase)
            case du.TurnStarted(seat, mana, hero_mana):
                self.change(to_move=seat, mana=mana)
                lanes = tuple(card and evolve(card, ready=True) for card in side.lanes)
                self.change_side(seat, hero_mana=hero_mana, lanes=lanes)
            case du.CardDrawn(seat, card):
                self.change_side(seat, hand_size=side.hand_size + 1, deck_size=side.deck_size - 1)
                self.change(hand=by_id((*view.hand, card)) if card else view.hand)
            case du.Summoned(seat, card, lane):
                hand = tuple(held for held in view.hand if held != card)
                self.change(mana=view.mana - card.cost, hand=hand)
                self.change_side(seat, hand_size=side.hand_size - 1)
                self.place(seat, lane, card)
            case du.HeroAttacked(seat, _, cost):
                self.change_side(seat, hero_mana=side.hero_mana - cost)
            case du.CreatureHit(seat, lane, _, damage, health):
                assert health == max(0, side.lanes[lane].health - damage)
                self.place(seat, lane, evolve(side.lanes[lane], health=health))
            case du.HeroHit(seat, _, damage, health) | du.Fatigued(seat, _, damage, health):
                assert health == max(0, side.hero.health - damage)
                self.change_side(seat, hero=evolve(side.hero, health=health))
            case du.CreatureDied(seat, card, lane):
                self.change_side(seat, graveyard=by_id((*side.graveyard, card)))
                self.place(seat, lane, None)
            case du.GameEnded(result):
                self.change(result=result, to_move=None, mana=0)


class Machine(GameMachine):
    game = du.GAME
    rule_sets = du.strategies.rules()

    def on_start(self):
        self.followers = [Follower(self.game_rules, seat) for seat in (None, 0, 1)]
        self.rolled = {}

    def on_step(self, action, events):
        for follower in self.followers:
            for event in events:
                follower.hear(du.redact(event, follower.view.seat))
            assert follower.view == du.view(self.state, follower.view.seat)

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
TestMachine.settings = settings(max_examples=30, stateful_step_count=15)


def test_the_published_game_conforms():
    check_game(du.GAME, examples=6)
