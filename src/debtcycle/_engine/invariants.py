"""Checks that a state or view which came from outside is one that the rules can play."""

from collections.abc import Iterable

from cardrules._core.chance import FirstOption
from cardrules._core.checks import require, require_same_view, sized, within
from cardrules._core.errors import InvalidState
from cardrules._core.leaving import can_become
from debtcycle._engine.designs import extension
from debtcycle._engine.endings import least_debt_wins, sudden_ending
from debtcycle._engine.piles import DEBTS
from debtcycle._engine.rules import MAX_ROUNDS, Rules
from debtcycle._engine.sampling import sample_state
from debtcycle._engine.state import Draft, Ending, Phase, Result, State
from debtcycle._engine.views import View, view


def check(value: State | View) -> None:
    """Raise `InvalidState` if `value` breaks an invariant."""
    if isinstance(value, State):
        check_state(value)
        return
    players = value.rules.players
    if value.seat is not None:
        within("seat", value.seat, 0, players - 1, InvalidState)
    waiting_bits(value.waiting, players)
    for size in sized("hand_sizes", value.hand_sizes, players, InvalidState):
        within("hand_sizes", size, 0, sum(value.rules._deck), InvalidState)
    state = sample_state(value, FirstOption())
    check_state(state, is_seen=True)
    require_same_view(value, view(state, value.seat))


def check_state(state: State, *, is_seen: bool = False) -> None:
    """A state that stands for a view may have the result that a table tells."""
    game = Draft(state)
    rules = game.rules
    _check_cards(game)
    last_round = rules.max_rounds or most_rounds(rules) - sum(game.deck)
    within("round", game.round, 1, last_round, InvalidState)
    require(game.direction in (1, -1), "direction", "must be 1 or -1")
    last_leader = rules.players - 1 if rules.reverse_restarts else 0
    within("leader", game.leader, 0, last_leader, InvalidState)
    if game.result is None:
        _check_open(game)
    else:
        _check_over(game, game.result, is_seen)


def waiting_bits(seats: Iterable[int], players: int) -> int:
    listed = [within("waiting", seat, 0, players - 1, InvalidState) for seat in seats]
    require(len(set(listed)) == len(listed), "waiting", "names a seat twice")
    return sum(1 << seat for seat in listed)


def seats_after(seat: int, leader: int, direction: int, players: int) -> list[int]:
    """The seats that follow `seat` in a phase that keeps its direction."""
    order = [(leader + step * direction) % players for step in range(players)]
    return order[order.index(seat) + 1 :]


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


def _check_cards(game: Draft) -> None:
    rules = game.rules
    totals = all_cards(rules)
    for debt in sized("debts", game.debts, rules.players, InvalidState):
        within("debts", debt, 0, totals[DEBTS], InvalidState)
    for hand in sized("hands", game.hands, rules.players, InvalidState):
        require(not hand[DEBTS], "hands", "hold action cards only; debts are counted apart")
    held = [sum(counts) for counts in zip(*game.hands, strict=True)]
    held[DEBTS] = sum(game.debts)
    for kind, card in enumerate(rules._kinds):
        name, total = card._name_.lower(), totals[kind]
        found = held[kind]
        found += within(f"deck.{name}", game.deck[kind], 0, rules._deck[kind], InvalidState)
        found += within(f"discard.{name}", game.discard[kind], 0, total, InvalidState)
        if found != total:
            problem = f"the game has {total} {rules.title(card)} cards"
            raise InvalidState("cards", f"{problem}, but {found} are accounted for")


def _check_open(game: Draft) -> None:
    players = game.rules.players
    seat = within("to_move", game.to_move, 0, players - 1, InvalidState)
    ending = sudden_ending(game.debts, game.deck)
    require(ending is None, "result", f"is missing, though the game has ended ({ending})")
    require(not game.waiting >> seat & 1, "waiting", "cannot hold the seat to move")
    if game.phase is Phase.DRAW:
        later = seats_after(seat, game.leader, game.direction, players)
        problem = f"must be {sorted(later)} at this point of the draw phase"
        require(game.waiting == waiting_bits(later, players), "waiting", problem)
        within("plays_left", game.plays_left, 0, 0, InvalidState)
        require(not game.doubled, "doubled", "cannot be true in the draw phase")
    else:
        most = most_plays(game.rules) if game.doubled else 1
        within("plays_left", game.plays_left, 1, most, InvalidState)


def _check_over(game: Draft, result: Result, is_seen: bool) -> None:
    require(game.to_move is None, "to_move", "must be empty once the game is over")
    turn_goes_on = game.waiting or game.plays_left or game.doubled
    require(not turn_goes_on, "result", "is given, but a turn or a play is still to come")
    ending = sudden_ending(game.debts, game.deck)
    if ending is None:
        at_limit = game.round == game.rules.max_rounds and game.phase is Phase.PLAY
        require(at_limit, "result", "is given, but nothing has ended the game")
        ending = Ending.ROUND_LIMIT
    expected = least_debt_wins(game.debts, ending)
    is_right = can_become(expected, result) if is_seen else result == expected
    require(is_right, "result", f"must be {expected}")
