"""States that play did not make: building one, and checking that the rules could reach it."""

from collections.abc import Iterable, Sequence

from cardrules._core.chance import FirstOption
from cardrules._core.checks import instance, require, require_same_view, sized, switch, within
from cardrules._core.errors import InvalidState
from cardrules._core.timeline import can_become
from debtcycle._engine.cards import Card, extension
from debtcycle._engine.rules import DEFAULT_RULES, MAX_ROUNDS, Rules
from debtcycle._engine.state import DEBTS, Draft, Ending, Phase, Pile, Result, State, pile_of
from debtcycle._engine.step import new_game
from debtcycle._engine.turns import finish, least_debt_wins, sudden_ending
from debtcycle._engine.views import View, sample_state, view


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
