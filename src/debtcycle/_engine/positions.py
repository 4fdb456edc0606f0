"""Mid-game states, for puzzles and tests."""

from collections.abc import Iterable, Sequence

from cardrules._core.checks import instance, require, sized, switch, within
from cardrules._core.errors import InvalidState
from debtcycle._engine.cards import Card
from debtcycle._engine.endings import finish, sudden_ending
from debtcycle._engine.invariants import (
    all_cards,
    check_state,
    most_plays,
    most_rounds,
    seats_after,
    waiting_bits,
)
from debtcycle._engine.piles import DEBTS, Pile, pile_of
from debtcycle._engine.rules import DEFAULT_RULES, Rules
from debtcycle._engine.state import Draft, Phase, State
from debtcycle._engine.step import new_game


def position(
    rules: Rules = DEFAULT_RULES,
    *,
    debts: Sequence[int] | None = None,
    hands: Sequence[Iterable[Card]] | None = None,
    deck: Iterable[Card] | None = None,
    discard: Iterable[Card] | None = None,
    round: int = 1,
    phase: Phase = Phase.PLAY,
    to_move: int = 0,
    direction: int = 1,
    leader: int = 0,
    waiting: Iterable[int] | None = None,
    plays_left: int | None = None,
    doubled: bool = False,
) -> State:
    """A checked state. The keywords mean what `View`'s fields do. Raises `InvalidState`.

    Cards that are placed nowhere go to the deck, or to the discard pile if `deck` is given.
    `waiting` defaults to the seats after `to_move`. A position that has ended has its result.
    """
    game = Draft(new_game(rules))
    players = rules.players
    if debts is not None:
        most = all_cards(rules)[DEBTS]
        listed = sized("debts", debts, players, InvalidState)
        game.debts = tuple(within("debts", debt, 0, most, InvalidState) for debt in listed)
    if hands is not None:
        held = sized("hands", hands, players, InvalidState)
        game.hands = tuple(_cards("hands", hand, rules) for hand in held)
    game.deck, game.discard = _piles(game, deck, discard)

    game.round = within("round", round, 1, most_rounds(rules), InvalidState)
    game.phase = instance("phase", phase, Phase, InvalidState)
    game.to_move = within("to_move", to_move, 0, players - 1, InvalidState)
    require(direction in (1, -1), "direction", "must be 1 or -1")
    game.direction = within("direction", direction, -1, 1, InvalidState)
    game.leader = within("leader", leader, 0, players - 1, InvalidState)
    if waiting is None:
        waiting = seats_after(game.to_move, game.leader, game.direction, players)
    game.waiting = waiting_bits(waiting, players)
    game.doubled = switch("doubled", doubled, InvalidState)
    if plays_left is None:
        plays_left = 0 if phase is Phase.DRAW else most_plays(rules) if doubled else 1
    game.plays_left = within("plays_left", plays_left, 0, most_plays(rules), InvalidState)

    if (ending := sudden_ending(game.debts, game.deck)) is not None:
        finish(game, ending, None)
    state = game.freeze()
    check_state(state)
    return state


def _cards(field: str, cards: Iterable[Card], rules: Rules) -> Pile:
    require(isinstance(cards, Iterable), field, "must list cards")
    return pile_of((instance(field, card, Card, InvalidState) for card in cards), rules, field)


def _piles(
    game: Draft, deck: Iterable[Card] | None, discard: Iterable[Card] | None
) -> tuple[Pile, Pile]:
    rules = game.rules
    in_deck = list(_cards("deck", () if deck is None else deck, rules))
    in_discard = list(_cards("discard", () if discard is None else discard, rules))
    held = [sum(counts) for counts in zip(*game.hands, strict=True)]
    held[DEBTS] += sum(game.debts)
    for kind, total in enumerate(all_cards(rules)):
        spare = total - held[kind] - in_deck[kind] - in_discard[kind]
        title = rules.title(rules._kinds[kind])
        problem = f"the game has only {total} {title} cards, not {total - spare}"
        require(spare >= 0, "cards", problem)
        if deck is None:  # The starting debts were never in the deck, so they cannot go back.
            in_deck[kind] = min(spare, rules._deck[kind])
            in_discard[kind] += spare - in_deck[kind]
        elif discard is None:
            in_discard[kind] = spare
    return tuple(in_deck), tuple(in_discard)
