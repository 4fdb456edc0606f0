"""The observation vector and the action numbers."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from cardrules._rl.encoding import Encoding, Feature, amount
from debtcycle._engine.actions import Action, Draw, Pass, Play
from debtcycle._engine.events import CardPlayed, Passed
from debtcycle._engine.positions import all_cards, most_plays, most_rounds
from debtcycle._engine.rules import Rules
from debtcycle._engine.state import DEBTS, PLAY_PHASE
from debtcycle._engine.views import View

_USUAL_ROUNDS = 20
_USUAL_PLAYS = 2
_USUAL_HAND = 4
_USUAL_OF_A_KIND = 2


class DebtEncoding(Encoding[Rules, View, Action]):
    """A play's index is its kind's place. A debt cannot be played, so its place goes to Draw."""

    @cached_property
    def _actions(self) -> tuple[Action, ...]:
        return (Draw(), *map(Play, self.rules._kinds[1:]), Pass())

    def _layout(self) -> Mapping[str, tuple[int, Sequence[Feature]]]:
        rules = self.rules
        totals = list(
            zip([card.name.lower() for card in rules._kinds], all_cards(rules), strict=True)
        )
        deck_size, limit = sum(rules._deck), rules.max_rounds
        table = [
            amount("round", limit or most_rounds(rules), limit or _USUAL_ROUNDS),
            Feature("play_phase"),
            Feature("reversed"),
            amount("plays_left", most_plays(rules), _USUAL_PLAYS),
            Feature("doubled"),
            amount("deck_size", deck_size),
        ]
        seat = [
            amount("debts", all_cards(rules)[DEBTS], rules.starting_debt),
            amount("hand_size", deck_size - rules._deck[DEBTS], _USUAL_HAND),
            Feature("to_move"),
            Feature("waiting"),
            Feature("leader"),
        ]
        hand = [amount(name, n, _USUAL_OF_A_KIND) for name, n in totals[1:]]
        return {
            "table": (1, table),
            "seats": (rules.players, seat),
            "hand": (1, hand),
            "discard": (1, [amount(name, total) for name, total in totals]),
        }

    def _action_layout(self) -> Mapping[str, int]:
        return {"draw": 1, "play": len(self.rules._kinds) - 1, "pass": 1}

    def _numbers(self, view: View) -> list[int]:
        numbers = [
            view.round,
            view.phase is PLAY_PHASE,
            view.direction < 0,
            view.plays_left,
            view.doubled,
            view.deck_size,
        ]
        # The viewer comes first, and then the others in the current direction of play.
        seat, players = view.seat or 0, len(view.debts)
        for _ in range(players):
            numbers += (
                view.debts[seat],
                view.hand_sizes[seat],
                seat == view.to_move,
                seat in view.waiting,
                seat == view.leader,
            )
            seat = (seat + view.direction) % players
        places = self.rules._places
        hand, discard = [0] * len(places), [0] * len(places)
        for card in view.hand:
            hand[places[card]] += 1
        for card in view.discard:
            discard[places[card]] += 1
        return numbers + hand[1:] + discard

    def _indices(self, view: View, actions: Iterable[Action]) -> list[int]:
        places = self.rules._places
        return [
            places[action.card]
            if type(action) is Play
            else len(places)
            if type(action) is Pass
            else 0
            for action in actions
        ]

    def _action(self, view: View, index: int) -> Action:
        return self._actions[index]

    def _public_move_count(self) -> int:
        return len(self.rules._kinds)

    def _public_move(self, event: object) -> tuple[int, int] | None:
        """A draw is no choice, so a pass takes its number."""
        if type(event) is CardPlayed:
            return event.seat, self.rules._places[event.card]
        return (event.seat, 0) if type(event) is Passed else None
