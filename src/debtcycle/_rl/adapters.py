"""What PettingZoo, Gymnasium and OpenSpiel need to know beyond the rules and the encoding."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from cardrules._core.chance import Rng, draw, pick_index
from cardrules._rl.adapters import Adapters
from cardrules._rl.facts import GameFacts, TreeSize
from debtcycle._engine.cards import CARDS, DEBT, Card
from debtcycle._engine.events import (
    CardDrawn,
    CardPlayed,
    Event,
    GambleRolled,
    Passed,
    TargetRolled,
)
from debtcycle._engine.piles import pile_of
from debtcycle._engine.rules import MAX_PLAYERS, Rules
from debtcycle._game.game import GAME

if TYPE_CHECKING:
    from debtcycle._rl.encoding import DebtCoder

_MOST_MOVES_A_TURN = 3  # Double Turns, and its two plays.


def _coder(rules: Rules | None) -> "DebtCoder":
    from debtcycle._rl.encoding import DebtCoder  # It needs NumPy.

    return DebtCoder(GAME, rules)


def _tree_size(rules: Rules) -> TreeSize:
    cards = sum(rules.deck.values())
    rounds = min(rules.max_rounds or cards, cards // rules.players + 1)
    draws = turns = rounds * rules.players
    if rules.reverse_restarts:  # DC9: each Reverse can give every other seat another turn.
        turns += rules.deck[Card.REVERSE] * (rules.players - 1)
    # Each card is picked at most once, and asks for at most one roll. No die is wider than this.
    return TreeSize(draws + turns * _MOST_MOVES_A_TURN, 2 * cards, len(CARDS))


def _imagine_chance(rules: Rules, events: Sequence[Event], rng: Rng) -> list[Card | int | None]:
    answers: list[Card | int | None] = []
    # For each seat, the places in `answers` of the hidden cards that it holds.
    hidden: list[list[int]] = [[] for _ in range(rules.players)]
    known_doubles = [0] * rules.players
    for event in events:
        match event:
            case CardDrawn(seat, card):
                if card is None:
                    hidden[seat].append(len(answers))
                answers.append(card)
            case TargetRolled(roll=roll) | GambleRolled(roll=roll):
                answers.append(roll)
            case CardPlayed(seat, Card.DOUBLE_TURNS) if known_doubles[seat]:
                known_doubles[seat] -= 1
            case CardPlayed(seat, card) if held := hidden[seat]:
                answers[held.pop(pick_index(rng, "draw", held))] = card
            case Passed(seat) if rules.must_play:
                # DC5, DC10: it had nothing playable, so all that it holds is Double Turns.
                while hidden[seat]:
                    answers[hidden[seat].pop()] = Card.DOUBLE_TURNS
                    known_doubles[seat] += 1

    drawn = pile_of((answer for answer in answers if isinstance(answer, Card)), rules)
    unseen = [0 if card is DEBT else rules.deck[card] - drawn[card.value] for card in CARDS]
    places = [place for held in hidden for place in held]
    for place, kind in zip(places, draw(rng, "card", CARDS, unseen, len(places)), strict=True):
        answers[place] = CARDS[kind]
    return answers


_FACTS = GameFacts(
    game=GAME,
    title="The Debt Cycle",
    gymnasium_id="DebtCycle-v0",
    most_players=MAX_PLAYERS,
    coder=_coder,
    tree_size=_tree_size,
    imagine_chance=_imagine_chance,
)
ADAPTERS = Adapters(_FACTS)
