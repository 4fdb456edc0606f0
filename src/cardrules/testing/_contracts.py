"""What must be true of any game, one check for each promise."""

import copy
import math
import pickle
import random
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from enum import Enum
from functools import reduce
from itertools import accumulate, groupby
from typing import TypeVar

import attrs

from cardrules._core.chance import Scripted, pick
from cardrules._core.errors import ChanceError, IllegalAction, TooManyOutcomes
from cardrules._core.game import RulesLike, StateLike, cannot_follow
from cardrules._formats.game import AnyGame
from cardrules._play.table import Table

_QUICK_OUTCOMES = 300


def expect(holds: object, promise: str) -> None:
    # Not `assert`, which `python -O` removes.
    if not holds:
        raise AssertionError(f"broken promise: {promise}")


def viewers(players: int) -> list[int | None]:
    return [None, *range(players)]


def check_turn_and_result(game: AnyGame, state: StateLike, players: int) -> None:
    legal = game.legal_actions(state)
    over = state.result is not None
    expect(isinstance(legal, tuple), "legal_actions returns a tuple")
    expect(len(set(legal)) == len(legal), "legal_actions has no duplicates")
    expect(legal == game.legal_actions(state), "legal_actions has a stable order")
    expect(bool(legal) != over, "there is a legal action exactly while the game is open")
    expect(state.to_move is None if over else state.to_move in range(players), "to_move is a seat")
    if state.result is not None:
        winners = state.result.winners
        expect(winners, "someone wins")
        shares = tuple(1 / len(winners) if seat in winners else 0 for seat in range(players))
        expect(state.result.payoffs == shares, "the winners get 1/k each, and the rest 0")
        expect(math.isclose(sum(shares), 1), "the winners are distinct seats")
    if game.check is not None:
        game.check(state)


def check_frozen(value: object) -> None:
    if isinstance(value, tuple | frozenset):
        for item in value:
            check_frozen(item)
    elif attrs.has(cls := type(value)):
        for field in attrs.fields(cls):
            part = getattr(value, field.name)
            check_frozen(part)
            try:
                setattr(value, field.name, part)
            except attrs.exceptions.FrozenError:
                continue
            expect(False, f"{type(value).__name__} is frozen")
    else:
        plain = isinstance(value, int | float | str | bytes | Enum | None)
        expect(plain, f"nothing mutable is reachable (found a {type(value).__name__})")


def check_copies(game: AnyGame, state: StateLike) -> None:
    copies = {
        "pickle": pickle.loads(pickle.dumps(state)),
        "deepcopy": copy.deepcopy(state),
        "JSON": game.from_json(game.to_json(state), game.state_type),
    }
    for way, twin in copies.items():
        expect(twin == state and hash(twin) == hash(state), f"a state survives {way}")
        expect(game.legal_actions(twin) == game.legal_actions(state), f"{way} keeps the actions")


def check_views(game: AnyGame, state: StateLike, players: int, rng: random.Random) -> None:
    for seat in viewers(players):
        view = game.view(state, seat)
        sample = game.sample_state(view, rng)
        expect(game.view(sample, seat) == view, "a sampled state gives the view that it came from")
        check_turn_and_result(game, sample, players)
        if seat == state.to_move:
            same = game.legal_actions(sample) == game.legal_actions(state)
            expect(same, "the mover's view settles the legal actions")
    view = game.view(state, rng.choice(viewers(players)))
    check_frozen(view)
    expect(game.from_json(game.to_json(view), game.view_type) == view, "a view survives JSON")
    expect(game.describe(view), "a view can be described")


def check_refusals(game: AnyGame, state: StateLike, actions: Iterable[object]) -> None:
    legal = game.legal_actions(state)
    rng = random.Random(0)
    untouched = rng.getstate()
    twin = game.sample_state(game.view(state, state.to_move), random.Random(0))
    for action in actions:
        if action not in legal:
            error = _refusal(game, state, action, rng)
            expect(error.action == action, "a refusal carries the action")
            same = _refusal(game, twin, action, rng).args == error.args
            expect(same, "a refusal does not depend on hidden cards")
    expect(rng.getstate() == untouched, "a refusal leaves the rng untouched")


def _refusal(game: AnyGame, state: StateLike, action: object, rng: random.Random) -> IllegalAction:
    events: list[object] = []
    try:
        game.apply(state, action, rng, on_event=events.append)
    except IllegalAction as error:
        expect(not events, "a refusal gives no event")
        return error
    raise AssertionError(f"broken promise: apply refuses {action!r}, which is not legal")


def checked_step(
    game: AnyGame, state: StateLike, action: object, seed: int
) -> tuple[StateLike, list[object]]:
    before = pickle.dumps(state)
    events: list[object] = []
    after = game.apply(state, action, random.Random(seed), on_event=events.append)
    unheard = game.apply(state, action, random.Random(seed))
    expect(after == unheard, "a step depends on the rng alone, whoever listens")
    expect(pickle.loads(before) == state, "the old state never changes")
    expect(game.action_from_json(game.to_json(action)) == action, "an action survives JSON")
    expect(game.describe(action), "an action can be described")
    return after, events


def check_events(game: AnyGame, events: Iterable[object], players: int) -> None:
    for event in events:
        for seat in viewers(players):
            seen = game.redact(event, seat)
            expect(game.redact(seen, seat) == seen, "redacting twice is redacting once")
        for form in {event, game.redact(event, None)}:
            expect(game.event_from_json(game.to_json(form)) == form, "an event survives JSON")
            expect(game.describe(form), "an event can be described")


def check_outcomes(game: AnyGame, state: StateLike, action: object, after: StateLike) -> None:
    try:
        odds = game.outcomes(state, action, limit=_QUICK_OUTCOMES)
    except TooManyOutcomes:
        return
    expect(sum(odds.values()) == 1 and min(odds.values()) > 0, "the odds of outcomes sum to 1")
    expect(after in odds, "outcomes holds what apply returns")


def check_following(
    game: AnyGame, before: StateLike, events: Sequence[object], after: StateLike, players: int
) -> None:
    for seat in viewers(players) if game.follow is not cannot_follow else ():
        told = [game.redact(event, seat) for event in events]
        followed = reduce(game.follow, told, game.view(before, seat))
        expect(followed == game.view(after, seat), "following a move's events gives the true view")


def check_preview(
    game: AnyGame, before: StateLike, action: object, events: Sequence[object]
) -> None:
    seat = before.to_move
    certain = game.preview(game.view(before, seat), action)
    start = tuple(game.redact(event, seat) for event in events[: len(certain)])
    expect(certain == start, "a preview is the start of what really happens")
    expect(certain.cut_short or len(certain) == len(events), "a preview says if it is cut short")


def check_why_not(
    game: AnyGame, state: StateLike, actions: Sequence[object], players: int, rng: random.Random
) -> None:
    mover = game.view(state, state.to_move)
    for action in actions:
        try:
            game.apply(state, action, rng)
        except IllegalAction as error:
            expected = _words(error)
        else:
            expected = None
        expect(_words(game.why_not(mover, action)) == expected, "why_not agrees with apply")
    for view in (game.view(state, seat) for seat in viewers(players)):
        if view != mover:
            refusal = game.why_not(view, rng.choice(actions))
            wanted = _words(game.why_not(mover, refusal.action)) if refusal else None
            if state.result is None:
                expect(refusal and refusal.reason == "wrong_seat", "off turn, why_not says so")
            else:
                expect(refusal and _words(refusal) == wanted, "why_not agrees with apply")


def _words(error: IllegalAction | None) -> Iterable[object] | None:
    return None if error is None else (error.action, error.reason, str(error), dict(error.details))


T = TypeVar("T")

_PICKS_VARIED = 3


class _Noter:
    def __init__(self, rng: random.Random) -> None:
        self._rng = rng
        self.offers: list[Sequence[object]] = []
        self.answers: list[object] = []

    def pick(self, what: str, options: Sequence[T], weights: Sequence[int], /) -> T:
        answer = pick(self._rng, what, options, weights)
        self.offers.append(options)
        self.answers.append(answer)
        return answer


def check_events_keep_secrets(
    game: AnyGame, state: StateLike, action: object, players: int, rng: random.Random
) -> None:
    """Change one hidden thing, before the step or in it, and compare what each seat is told."""
    noter, events = _Noter(rng), list[object]()
    after = game.apply(state, action, noter, on_event=events.append)
    variants = [(state, answers, viewers(players)) for answers in _one_changed(noter, rng)]
    for seat in viewers(players):
        variants.append((game.sample_state(game.view(state, seat), rng), noter.answers, [seat]))
    for before, answers, seats in variants:
        others: list[object] = []
        with suppress(ChanceError, IllegalAction):  # That step cannot happen in this variant.
            twin = game.apply(before, action, Scripted(*answers), on_event=others.append)
            for seat in seats:
                # With equal states nothing was hidden: two faces of a die did the same in public.
                if twin != after and game.view(twin, seat) == game.view(after, seat):
                    same = _told(game, others, seat) == _told(game, events, seat)
                    same = same or _differ_on_the_way(game, game.view(state, seat), events, others)
                    expect(same, "states with one view give that seat the same events")


def _differ_on_the_way(
    game: AnyGame, view: object, first: list[object], second: list[object]
) -> bool:
    """A seat rightly knows what passed through its view, such as a card drawn and then taken."""
    if game.follow is cannot_follow:
        return False
    ways = (groupby(accumulate(events, game.follow, initial=view)) for events in (first, second))
    one, other = ([seen for seen, _ in way] for way in ways)
    return one != other


def _one_changed(noter: _Noter, rng: random.Random) -> Iterator[list[object]]:
    count = len(noter.answers)
    places = rng.sample(range(count), min(count, _PICKS_VARIED))
    for place in {*places, count - 1} if count else ():
        answers = [*noter.answers]
        answers[place] = rng.choice(noter.offers[place])
        yield answers


def _told(game: AnyGame, events: list[object], seat: int | None) -> list[object]:
    return [game.redact(event, seat) for event in events]


def check_snapshots_keep_secrets(
    game: AnyGame, state: StateLike, rules: RulesLike, rng: random.Random
) -> None:
    table = Table(game, rules=rules, start=state)
    for seat in viewers(rules.players):
        twin = Table(game, rules=rules, start=game.sample_state(table.view(seat), rng))
        same = game.to_data(twin.snapshot(seat)) == game.to_data(table.snapshot(seat))
        expect(same, "states that differ only in hidden cards give equal snapshots")
