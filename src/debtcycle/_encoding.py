"""The game for learning programs: its vector, its action numbers, and its tree for OpenSpiel."""

from collections.abc import Iterable, Mapping, Sequence

import attrs

from cardrules._core.chance import Rng, pick_index
from cardrules._rl.encoding import Encoding, Feature, TreeSize, amount
from debtcycle._engine.actions import Action, Draw, Pass, Play
from debtcycle._engine.cards import DEBT, Card, extension
from debtcycle._engine.events import CardDrawn, CardPlayed, CardTaken, Passed
from debtcycle._engine.positions import all_cards, most_plays, most_rounds
from debtcycle._engine.rules import MAX_PLAYERS, Rules
from debtcycle._engine.state import DEBTS, PLAY_PHASE, pile_of
from debtcycle._engine.views import View
from debtcycle._game.game import GAME

_USUAL_ROUNDS = 20
_USUAL_PLAYS = 2
_USUAL_HAND = 4
_USUAL_OF_A_KIND = 2


class DebtEncoding(Encoding[Rules, View, Action]):
    """A play's index is its kind's place. A debt cannot be played, so its place goes to Draw."""

    _game = GAME
    _title = "The Debt Cycle"
    _most_players = MAX_PLAYERS
    _public_picks = ("target roll", "gamble roll")

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        self._actions: list[Action] = [Draw(), *map(Play, rules._kinds[1:]), Pass()]
        self._public_moves = len(rules._kinds)

    def _layout(self) -> Mapping[str, tuple[int, Sequence[Feature]]]:
        rules = self.rules
        totals = all_cards(rules)
        discard = [*map(amount, [card.name.lower() for card in rules._kinds], totals)]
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
            amount("debts", totals[DEBTS], rules.starting_debt),
            amount("hand_size", deck_size - rules._deck[DEBTS], _USUAL_HAND),
            Feature("to_move"),
            Feature("waiting"),
            Feature("leader"),
        ]
        hand = [attrs.evolve(kind, scale=_USUAL_OF_A_KIND) for kind in discard[1:]]
        return {
            "table": (1, table),
            "seats": (rules.players, seat),
            "hand": (1, hand),
            "discard": (1, discard),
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
        numbers += pile_of(view.hand, self.rules)[1:]
        numbers += pile_of(view.discard, self.rules)
        return numbers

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

    def _public_move(self, event: object) -> tuple[int, int] | None:
        """A draw is no choice, so a pass takes its number."""
        if type(event) is CardPlayed:
            return event.seat, self.rules._places[event.card]
        return (event.seat, 0) if type(event) is Passed else None

    def _tree_size(self) -> TreeSize:
        rules = self.rules
        cards = picks = sum(rules._deck)
        rounds = min(rules.max_rounds or cards, cards // rules.players + 1)
        draws = turns = rounds * rules.players
        for row in rules.card_list.values():  # Each card is drawn and played at most once.
            for effect in row.on_play:
                taken = min((effect.take_card or 0) * (rules.players - 1), cards)
                picks += row.count * ((effect.odds is not None) + (effect.to == "rolled") + taken)
                if effect.reverse and rules.reverse_restarts:  # DC9: the others move again.
                    turns += row.count * (rules.players - 1)
        decisions = draws + turns + min(cards, turns * most_plays(rules))
        return TreeSize(decisions, picks, len(rules._kinds))  # No die has more faces.

    def _sample_secrets(self, events: Sequence[object], rng: Rng) -> list[Card] | None:
        """Each card that was drawn or taken, in order. `None` if this try met a contradiction."""
        rules = self.rules
        any_action = frozenset(rules._kinds) - {DEBT}
        extensions = frozenset(card for card, row in rules.card_list.items() if extension(row))
        picks: list[_Drawn] = []
        hands: list[list[_Drawn]] = [[] for _ in range(rules.players)]
        for event in events:
            match event:
                case CardDrawn(seat, card):
                    picks.append(_Drawn(any_action if card is None else frozenset([card])))
                    hands[seat] += [] if card is DEBT else [picks[-1]]
                case CardPlayed(seat, card) if not _removed(hands[seat], card, rng):
                    return None
                case CardTaken(seat, target, card):
                    if not (taken := _removed(hands[target], card, rng)):
                        return None
                    picks.append(taken)
                    hands[seat].append(taken)
                case Passed(seat) if rules.must_play:  # DC5, DC10: it had nothing playable.
                    for held in hands[seat]:
                        held.kinds &= extensions

        left, dealt = [*rules._deck], {}
        for drawn in sorted(dict.fromkeys(picks), key=lambda drawn: len(drawn.kinds)):
            weights = [
                n * (card in drawn.kinds) for card, n in zip(rules._kinds, left, strict=True)
            ]
            if not any(weights):
                return None
            dealt[drawn] = pick_index(rng, "card", rules._kinds, weights)
            left[dealt[drawn]] -= 1
        return [rules._kinds[dealt[drawn]] for drawn in picks]


@attrs.define(eq=False)
class _Drawn:
    """One card, followed from hand to hand, and the kinds that it may be."""

    kinds: frozenset[Card]


def _removed(hand: list[_Drawn], card: Card | None, rng: Rng) -> _Drawn | None:
    """Any card, or the one that is surest to be `card`, which it then is."""
    fitting = [held for held in hand if card is None or card in held.kinds]
    if not fitting:
        return None
    if card is not None:
        fewest = min(len(held.kinds) for held in fitting)
        fitting = [held for held in fitting if len(held.kinds) == fewest]
    hand.remove(held := fitting[pick_index(rng, "draw", fitting)])
    if card is not None:
        held.kinds = frozenset([card])
    return held
