"""The observation vector and the action numbers."""

from collections.abc import Iterable, Mapping, Sequence

from cardrules._rl.coder import Coder, Feature, amount
from cardrules._rl.encoding import Encoding
from debtcycle._engine.actions import Action, Draw, Pass, Play
from debtcycle._engine.cards import CARDS, DEBT
from debtcycle._engine.invariants import all_cards
from debtcycle._engine.rules import MAX_ROUNDS, Rules
from debtcycle._engine.state import PLAY_PHASE
from debtcycle._engine.views import View
from debtcycle._game.game import GAME

# A play's index is its card's value. A debt cannot be played, so its place goes to Draw.
_ACTIONS: tuple[Action, ...] = (Draw(), *map(Play, CARDS[1:]), Pass())
_PASS = len(_ACTIONS) - 1

_USUAL_ROUNDS = 20
_USUAL_HAND = 4
_USUAL_OF_A_KIND = 2


class DebtCoder(Coder[Rules, View, Action]):
    def layout(self) -> Mapping[str, tuple[int, Sequence[Feature]]]:
        rules = self.rules
        totals = {card.name.lower(): n for card, n in zip(CARDS, all_cards(rules), strict=True)}
        deck_size = sum(rules.deck.values())
        table = [
            amount("round", rules.max_rounds or 2 * MAX_ROUNDS, rules.max_rounds or _USUAL_ROUNDS),
            Feature("play_phase"),
            Feature("reversed"),
            amount("plays_left", 2),
            Feature("doubled"),
            amount("deck_size", deck_size),
        ]
        seat = [
            amount("debts", totals["debt"], rules.starting_debt),
            amount("hand_size", deck_size - rules.deck[DEBT], _USUAL_HAND),
            Feature("to_move"),
            Feature("waiting"),
            Feature("leader"),
        ]
        hand = [amount(name, n, _USUAL_OF_A_KIND) for name, n in totals.items() if name != "debt"]
        return {
            "table": (1, table),
            "seats": (rules.players, seat),
            "hand": (1, hand),
            "discard": (1, [amount(name, total) for name, total in totals.items()]),
        }

    def action_layout(self) -> Mapping[str, int]:
        return {"draw": 1, "play": len(CARDS) - 1, "pass": 1}

    def numbers(self, view: View) -> list[int]:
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
        hand, discard = [0] * len(CARDS), [0] * len(CARDS)
        for card in view.hand:
            hand[card._value_] += 1
        for card in view.discard:
            discard[card._value_] += 1
        return numbers + hand[1:] + discard

    def indices(self, view: View, actions: Iterable[Action]) -> list[int]:
        return [
            action.card._value_ if type(action) is Play else _PASS if type(action) is Pass else 0
            for action in actions
        ]

    def action(self, view: View, index: int) -> Action:
        return _ACTIONS[index]


def encoding(rules: Rules | None = None) -> Encoding[Rules, View, Action]:
    """How views become vectors, and actions indices, in every environment for `rules`."""
    return Encoding(DebtCoder(GAME, rules))
