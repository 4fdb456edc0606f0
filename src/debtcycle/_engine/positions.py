"""States that play did not make: building one, and checking that the rules could reach it."""

import operator
from collections.abc import Callable, Iterable, Sequence

from cardrules._core.chance import FirstOption
from cardrules._core.checks import instance, require, require_same_view, sized, switch, within
from cardrules._core.errors import InvalidState
from cardrules._core.timeline import can_become
from debtcycle._engine.cards import Card, extension
from debtcycle._engine.rules import DEFAULT_RULES, MAX_ROUNDS, Rules
from debtcycle._engine.state import (
    DEBTS,
    Draft,
    Phase,
    Pile,
    Result,
    State,
    draft_of,
    pile_of,
    plus,
)
from debtcycle._engine.step import new_game
from debtcycle._engine.turns import finish, sudden_ending
from debtcycle._engine.views import View, result_shown, sample_state, view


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
    """A state for a puzzle or a test, in which you name only what matters.

    Cards that you place nowhere go to the deck. If you give the deck, they go to the discard pile.
    A position with no debt for some seat, or with an empty deck, is over and has its result.

    Args:
        rules: The rule set.
        debts: How many debts each seat has. By default, the starting number.
        hands: Each seat's action cards. By default, none.
        deck: The cards that are left to draw, in any order.
        discard: The cards in the discard pile.
        round: The round, counted from 1.
        phase: The phase.
        to_move: The seat whose move it is.
        direction: 1 for up the seats, or -1 for down.
        leader: The seat that opens each phase. Only `reverse_restarts` allows any but 0.
        waiting: The seats whose turn is still to come. By default, those after `to_move`.
        plays_left: The cards that `to_move` may still play. By default, a whole turn's.
        doubled: Whether a card has extended this turn.

    Raises:
        cardrules.InvalidState: The rules could not reach it. The error names the part at fault.

    Example:
        Seat 0 wins if it plays its card::

            position(debts=[1, 4, 4, 4], hands=[[Card.DISCARD], [], [], []])
    """
    game = draft_of(new_game(rules))
    players = rules.players
    if debts is not None:
        most = all_cards(rules)[DEBTS]
        listed = sized("debts", debts, players, InvalidState)
        game._debts = tuple(within("debts", debt, 0, most, InvalidState) for debt in listed)
    if hands is not None:
        held = sized("hands", hands, players, InvalidState)
        game._hands = tuple(_cards("hands", hand, rules) for hand in held)
    game._deck = _cards("deck", () if deck is None else deck, rules)
    game._discard = _cards("discard", () if discard is None else discard, rules)
    for kind, spare in enumerate(_placed_nowhere(game)):
        if spare > 0 and (deck is None or discard is None):
            # The starting debts were never in the deck, so they cannot go back.
            to_deck = min(spare, rules._deck[kind]) if deck is None else 0
            game._deck = plus(game._deck, kind, to_deck)
            game._discard = plus(game._discard, kind, spare - to_deck)

    game._round = within("round", round, 1, most_rounds(rules), InvalidState)
    game._phase = instance("phase", phase, Phase, InvalidState)
    game.to_move = within("to_move", to_move, 0, players - 1, InvalidState)
    game._direction = within("direction", direction, -1, 1, InvalidState)
    game._leader = within("leader", leader, 0, players - 1, InvalidState)
    game._waiting = waiting_bits(_later_seats(game) if waiting is None else waiting, players)
    game._doubled = switch("doubled", doubled, InvalidState)
    if plays_left is None:
        plays_left = 0 if phase is Phase.DRAW else most_plays(rules) if doubled else 1
    game._plays_left = within("plays_left", plays_left, 0, most_plays(rules), InvalidState)

    if ending := sudden_ending(game._debts, game._deck):
        finish(game, ending, None)
    state = game._freeze()
    check(state)
    return state


def _cards(field: str, cards: Iterable[Card], rules: Rules) -> Pile:
    require(isinstance(cards, Iterable), field, "must list cards")
    return pile_of((instance(field, card, Card, InvalidState) for card in cards), rules, field)


def _placed_nowhere(game: Draft) -> list[int]:
    """For each kind, how many of the game's cards are missing. Too many count below 0."""
    piles = zip(all_cards(game.rules), game._deck, game._discard, *game._hands, strict=True)
    spare = [total - sum(placed) for total, *placed in piles]
    spare[DEBTS] -= sum(game._debts)
    return spare


def _later_seats(game: Draft) -> list[int]:
    """The seats that follow the one to move, in a phase that keeps its direction."""
    players = game.rules.players
    turns = [(seat - game._leader) * game._direction % players for seat in range(players)]
    return [seat for seat, turn in enumerate(turns) if turn > turns[game.to_move or 0]]


def waiting_bits(seats: Iterable[int], players: int) -> int:
    listed = [within("waiting", seat, 0, players - 1, InvalidState) for seat in seats]
    require(len(set(listed)) == len(listed), "waiting", "names a seat twice")
    return sum(1 << seat for seat in listed)


def most_rounds(rules: Rules) -> int:
    """With no limit the deck ends the game, and each round takes a card from it."""
    return max(2 * MAX_ROUNDS, sum(rules._deck) + 1)


def most_plays(rules: Rules) -> int:
    """DC10: the most that an extended turn can have."""
    return max(effect.amount for effect in map(extension, rules.card_list.values()) if effect)


def all_cards(rules: Rules) -> list[int]:
    """DC3: the starting debts do not come from the deck."""
    counts = list(rules._deck)
    counts[DEBTS] += rules.starting_debt * rules.players
    return counts


def check(value: State | View) -> None:
    """Raise `InvalidState` if `value` breaks an invariant."""
    if isinstance(value, State):
        _check_state(value, operator.eq)
        return
    players = value.rules.players
    if value.seat is not None:
        within("seat", value.seat, 0, players - 1, InvalidState)
    waiting_bits(value.waiting, players)
    for size in sized("hand_sizes", value.hand_sizes, players, InvalidState):
        within("hand_sizes", size, 0, sum(value.rules._deck), InvalidState)
    state = sample_state(value, FirstOption())
    _check_state(state, can_become)  # A view may have the result that a table tells.
    require_same_view(value, view(state, value.seat))


def _check_state(state: State, agrees: Callable[[Result, Result], bool]) -> None:
    rules = state.rules
    _check_cards(state)
    last_round = rules.max_rounds or most_rounds(rules) - sum(state._deck)
    within("round", state._round, 1, last_round, InvalidState)
    require(state._direction in (1, -1), "direction", "must be 1 or -1")
    last_leader = rules.players - 1 if rules.reverse_restarts else 0
    within("leader", state._leader, 0, last_leader, InvalidState)
    if state.result is None:
        _check_turn(state)
        return
    require(state.to_move is None, "to_move", "must be empty once the game is over")
    turn_goes_on = state._waiting or state._plays_left or state._doubled
    require(not turn_goes_on, "result", "is given, but a turn or a play is still to come")
    if (shown := result_shown(view(state, None))) is None:
        raise InvalidState("result", "is given, but nothing has ended the game")
    require(agrees(shown, state.result), "result", f"must be {shown}")


def _check_cards(state: State) -> None:
    rules = state.rules
    totals = all_cards(rules)
    for debt in sized("debts", state._debts, rules.players, InvalidState):
        within("debts", debt, 0, totals[DEBTS], InvalidState)
    for hand in sized("hands", state._hands, rules.players, InvalidState):
        require(not hand[DEBTS], "hands", "hold action cards only; debts are counted apart")
    for kind, spare in enumerate(_placed_nowhere(state)):
        name, total = rules._kinds[kind]._name_.lower(), totals[kind]
        within(f"deck.{name}", state._deck[kind], 0, rules._deck[kind], InvalidState)
        within(f"discard.{name}", state._discard[kind], 0, total, InvalidState)
        if spare:
            cards, found = f"{total} {rules.title(name)} cards", total - spare
            too_few = f"the game has {cards}, but {found} are accounted for"
            too_many = f"the game has only {cards}, not {found}"
            raise InvalidState("cards", too_few if spare > 0 else too_many)


def _check_turn(state: State) -> None:
    players = state.rules.players
    seat = within("to_move", state.to_move, 0, players - 1, InvalidState)
    ending = sudden_ending(state._debts, state._deck)
    require(ending is None, "result", f"is missing, though the game has ended ({ending})")
    require(not state._waiting >> seat & 1, "waiting", "cannot hold the seat to move")
    if state._phase is Phase.DRAW:
        later = _later_seats(state)
        problem = f"must be {later} at this point of the draw phase"
        require(state._waiting == waiting_bits(later, players), "waiting", problem)
        within("plays_left", state._plays_left, 0, 0, InvalidState)
        require(not state._doubled, "doubled", "cannot be true in the draw phase")
    else:
        most = most_plays(state.rules) if state._doubled else 1
        within("plays_left", state._plays_left, 1, most, InvalidState)
