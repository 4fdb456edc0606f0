"""A state as it is stored. This shape is promised for good; `State`'s layout is not."""

import attrs

from cardrules._core.checks import require
from cardrules._core.rule_table import RuleTable
from debtcycle._engine.cards import Card
from debtcycle._engine.invariants import waiting_bits
from debtcycle._engine.piles import cards_in, pile_of
from debtcycle._engine.rules import Rules
from debtcycle._engine.state import Draft, Phase, Result, State
from debtcycle._engine.turns import seats_in


@attrs.frozen
class StoredState:
    rules: Rules
    round: int
    phase: Phase
    to_move: int | None
    direction: int
    leader: int
    waiting: tuple[int, ...]
    plays_left: int
    doubled: bool
    debts: tuple[int, ...]
    hands: tuple[tuple[Card, ...], ...]
    deck: RuleTable[Card, int]
    discard: RuleTable[Card, int]
    result: Result | None

    @classmethod
    def of(cls, state: State) -> "StoredState":
        game = Draft(state)
        return cls(
            game.rules,
            game.round,
            game.phase,
            game.to_move,
            game.direction,
            game.leader,
            seats_in(game.waiting, game.rules.players),
            game.plays_left,
            game.doubled,
            game.debts,
            tuple([cards_in(hand, game.rules._kinds) for hand in game.hands]),
            RuleTable(game.rules._kinds, game.deck),
            RuleTable(game.rules._kinds, game.discard),
            game.result,
        )

    def restore(self) -> State:
        for field, pile in ("deck", self.deck), ("discard", self.discard):
            require(tuple(pile) == self.rules._kinds, field, "must count each kind of these rules")
        return State(
            self.rules,
            self.to_move,
            self.result,
            self.round,
            self.phase,
            self.direction,
            self.leader,
            waiting_bits(self.waiting, self.rules.players),
            self.plays_left,
            self.doubled,
            self.debts,
            tuple([pile_of(hand, self.rules, "hands") for hand in self.hands]),
            tuple(self.deck.values()),
            tuple(self.discard.values()),
        )
