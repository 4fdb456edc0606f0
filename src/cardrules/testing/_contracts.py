"""What must be true of any game. Each check here is one that a game's own code can fail."""

import copy
import json
import pickle
import random
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from enum import Enum
from functools import lru_cache, reduce
from itertools import accumulate, groupby, zip_longest
from typing import TypeVar

import attrs

from cardrules._core.chance import Scripted, pick
from cardrules._core.errors import ChanceError, IllegalAction, TooManyOutcomes
from cardrules._core.game import Result, RulesLike, StateLike
from cardrules._formats.game import AnyGame, cannot_follow
from cardrules._play.agent import random_move
from cardrules._play.match import play
from cardrules._play.record import Record
from cardrules._play.table import Table

T = TypeVar("T")

_QUICK_OUTCOMES = 300
_PICKS_VARIED = 3
_MOVES_CHECKED = 20
_FRAMES_CHECKED = 3  # jsonschema takes some milliseconds over a view.


def expect(holds: object, promise: str, **where: object) -> None:
    # Not `assert`, which `python -O` removes.
    if not holds:
        details = "".join(f"\n  {name}: {value!r}" for name, value in where.items())
        raise AssertionError(f"broken promise: {promise}{details}")


def _expect_same(one: Iterable[T], other: Iterable[T], promise: str, **where: object) -> None:
    """Names the first place at which two runs of events differ."""
    for first, second in zip_longest(one, other):
        expect(first == second, promise, **where, event=first, against=second)


def _viewers(players: int) -> list[int | None]:
    return [None, *range(players)]


def _told(game: AnyGame, events: Iterable[object], seat: int | None) -> list[object]:
    return [game.redact(event, seat) for event in events]


def check_turn_and_result(game: AnyGame, state: StateLike, players: int) -> None:
    legal, result = game.legal_actions(state), state.result
    expect(isinstance(legal, tuple), "legal_actions returns a tuple", legal=legal)
    expect(len(set(legal)) == len(legal), "legal_actions has no duplicates", legal=legal)
    expect(legal == game.legal_actions(state), "legal_actions has a stable order", legal=legal)
    if result is None:
        is_open = legal and state.to_move in range(players)
        expect(is_open, "an open game has a seat to move, and a legal action", state=state)
    else:
        is_over = not legal and state.to_move is None
        expect(is_over, "a finished game has no seat to move, and no legal action", state=state)
        is_whole = isinstance(result, Result) and len(result.payoffs) == players
        expect(is_whole, "a game ends with a Result that has a payoff for each seat", result=result)
    if game.check is not None:
        game.check(state)


def check_frozen(value: object) -> None:
    if isinstance(value, tuple | frozenset):
        for item in value:
            check_frozen(item)
    elif attrs.has(cls := type(value)):
        for name in attrs.fields_dict(cls):
            check_frozen(part := getattr(value, name))
            with suppress(attrs.exceptions.FrozenError):
                setattr(value, name, part)
                expect(False, f"{cls.__name__} is frozen")
    else:
        plain = isinstance(value, int | float | str | bytes | Enum | None)
        expect(plain, f"nothing mutable is reachable (found a {type(value).__name__})")


def check_forms(game: AnyGame, value: object) -> None:
    """Of a view, an action or an event."""
    twin: object = game.from_json(game.to_json(value), type(value))
    expect(twin == value, "a value survives JSON", value=value, read=twin)
    expect(game.describe(value), "a value can be described", value=value)


def check_copies(game: AnyGame, state: StateLike) -> None:
    copies = {
        "pickle": pickle.loads(pickle.dumps(state)),
        "deepcopy": copy.deepcopy(state),
        "JSON": game.from_json(game.to_json(state), game.state_type),
    }
    for way, twin in copies.items():
        expect(twin == state and hash(twin) == hash(state), f"a state survives {way}", state=state)
        expect(game.legal_actions(twin) == game.legal_actions(state), f"{way} keeps the actions")


def check_views(game: AnyGame, state: StateLike, players: int, rng: random.Random) -> None:
    for seat in _viewers(players):
        view = game.view(state, seat)
        sample = game.sample_state(view, rng)
        same = game.view(sample, seat) == view
        expect(same, "a sampled state gives the view that it came from", seat=seat, view=view)
        check_turn_and_result(game, sample, players)
        expect(sample.result == state.result, "a view settles the result", seat=seat, view=view)
        if seat == state.to_move:
            same = game.legal_actions(sample) == game.legal_actions(state)
            expect(same, "the mover's view settles the legal actions", view=view)
        elif state.result is None and view != game.view(state, state.to_move):
            refusal = game.why_not(view, game.legal_actions(state)[0])
            is_said = refusal and refusal.reason == "wrong_seat"
            expect(is_said, "off turn, why_not says so", seat=seat, view=view)
    view = game.view(state, rng.choice(_viewers(players)))
    check_frozen(view)
    check_forms(game, view)


def check_refusals(game: AnyGame, state: StateLike, actions: Iterable[object]) -> None:
    legal = game.legal_actions(state)
    view = game.view(state, state.to_move)
    twin = game.sample_state(view, random.Random(0))
    for action in actions:
        if action in legal:
            expect(game.why_not(view, action) is None, "why_not agrees with apply", action=action)
        else:
            refusal = _refusal(game, state, action)
            expect(refusal.action == action, "a refusal carries the action", action=action)
            for other in (_refusal(game, twin, action), game.why_not(view, action)):
                same = other and (other.args, other.details) == (refusal.args, refusal.details)
                promise = "a refusal does not depend on hidden cards"
                expect(same, promise, refusal=refusal, against=other)


def _refusal(game: AnyGame, state: StateLike, action: object) -> IllegalAction:
    noter, events = _Noter(random.Random(0)), list[object]()
    try:
        game.apply(state, action, noter, on_event=events.append)
    except IllegalAction as error:
        expect(not (events or noter.answers), "a refusal gives no event and no roll", action=action)
        return error
    raise AssertionError(f"broken promise: apply refuses {action!r}, which is not legal")


def checked_step(
    game: AnyGame, state: StateLike, action: object, players: int, seed: int
) -> tuple[StateLike, list[object]]:
    """The state after a move, and its events."""
    before = pickle.dumps(state)
    events: list[object] = []
    after = game.apply(state, action, random.Random(seed), on_event=events.append)
    unheard = game.apply(state, action, random.Random(seed))
    expect(after == unheard, "a step depends on the rng alone, whoever listens", action=action)
    expect(pickle.loads(before) == state, "the old state never changes", action=action)
    for value in {action, *events, *_told(game, events, None)}:
        check_forms(game, value)
    for seat in _viewers(players):
        told = _told(game, events, seat)
        _expect_same(told, _told(game, told, seat), "redacting twice is redacting once", seat=seat)
    with suppress(TooManyOutcomes):
        odds = game.outcomes(state, action, limit=_QUICK_OUTCOMES)
        is_sound = after in odds and sum(odds.values()) == 1
        expect(is_sound, "outcomes holds all that apply returns", action=action)
    check_following(game, state, action, events, after, players)
    _check_preview(game, state, action, events)
    _check_secrets(game, state, action, players, random.Random(seed))
    return after, events


def check_following(
    game: AnyGame,
    before: StateLike,
    action: object,
    events: Sequence[object],
    after: StateLike,
    players: int,
) -> None:
    for seat in () if game.follow is cannot_follow else _viewers(players):
        told = _told(game, events, seat)
        same = reduce(game.follow, told, game.view(before, seat)) == game.view(after, seat)
        promise = "following a move's events gives the true view"
        expect(same, promise, seat=seat, action=action, events=told)


def _check_preview(game: AnyGame, state: StateLike, action: object, events: list[object]) -> None:
    seat = state.to_move
    certain = game.preview(game.view(state, seat), action)
    told = _told(game, events[: len(certain)] if certain.cut_short else events, seat)
    promise = "a preview is the start of what really happens"
    _expect_same(certain, told, promise, seat=seat, action=action)


class _Noter:
    """Chance that keeps what it was offered, and what it answered."""

    def __init__(self, rng: random.Random) -> None:
        self._rng = rng
        self.offers: list[Sequence[object]] = []
        self.answers: list[object] = []

    def pick(self, what: str, options: Sequence[T], weights: Sequence[int], /) -> T:
        answer = pick(self._rng, what, options, weights)
        self.offers.append(options)
        self.answers.append(answer)
        return answer

    def variations(self) -> Iterator[list[object]]:
        """Its answers with one of them picked again: the last, and a few others."""
        count = len(self.answers)
        places = self._rng.sample(range(count), min(count, _PICKS_VARIED))
        for place in {*places, count - 1} if count else ():
            answers = [*self.answers]
            answers[place] = self._rng.choice(self.offers[place])
            yield answers


def _check_secrets(
    game: AnyGame, state: StateLike, action: object, players: int, rng: random.Random
) -> None:
    """Change one hidden thing, before the step or in it, and compare what each seat is told."""
    noter, events = _Noter(rng), list[object]()
    after = game.apply(state, action, noter, on_event=events.append)
    variants = [(state, answers, _viewers(players)) for answers in noter.variations()]
    for seat in _viewers(players):
        variants.append((game.sample_state(game.view(state, seat), rng), noter.answers, [seat]))
    for before, answers, seats in variants:
        others: list[object] = []
        with suppress(ChanceError, IllegalAction):  # That step cannot happen in this variant.
            twin = game.apply(before, action, Scripted(*answers), on_event=others.append)
            # With equal states nothing was hidden: two faces of a die did the same in public.
            for seat in seats if twin != after else ():
                told, other = _told(game, events, seat), _told(game, others, seat)
                is_leak = told != other and game.view(twin, seat) == game.view(after, seat)
                view = game.view(state, seat)
                if is_leak and _views_passed(game, view, events) == _views_passed(
                    game, view, others
                ):
                    promise = "states with one view give that seat the same events"
                    _expect_same(told, other, promise, seat=seat, action=action)


def _views_passed(game: AnyGame, view: object, events: list[object]) -> list[object]:
    """A seat rightly knows what passed through its view, such as a card drawn and then taken."""
    views = () if game.follow is cannot_follow else accumulate(events, game.follow, initial=view)
    return [seen for seen, _ in groupby(views)]


def check_shared_tools(game: AnyGame, rules: RulesLike, seed: int) -> None:
    """A whole game as a record, as a save and as data."""
    rng = random.Random(seed)
    agents = [random_move] * rules.players
    record = play(game, agents, seed=seed, rules=rules)
    expect(record == play(game, agents, seed=seed, rules=rules), "a seed gives one game", seed=seed)
    expect(Record.from_json(game, record.to_json()) == record, "a record survives JSON", seed=seed)
    state = record.first_state
    for step in [*record.replay()][:_MOVES_CHECKED]:
        _check_secrets(game, state, step.action, rules.players, rng)
        state = step.state

    seated = dict(enumerate(agents))
    table = Table(game, seed=seed, rules=rules, agents=seated)
    table.advance(1)
    early = table.snapshot(rng.choice(_viewers(rules.players)))
    table.advance(len(record.moves) // 2)
    if rules.players > 2 and table.result is None:  # Then `passive_action` and `merit` are used.
        del seated[leaver := rng.randrange(rules.players)]
        table.resign(leaver)
    resumed = Table.from_json(game, table.to_json(), agents=seated)
    table.advance()
    resumed.advance()
    expect(resumed.to_json() == table.to_json(), "a loaded save goes on as the game would have")

    events = table.events(rng.choice(_viewers(rules.players)))
    late = table.snapshot(0, max(0, len(events) - _FRAMES_CHECKED))
    values = {
        "Rules": [rules],
        "State": [state, table.state],
        "View": [early.view, late.view],
        "Snapshot": [early, late],
        "Result": [table.result],
        "Action": {type(move.action): move.action for move in record.moves}.values(),
        "Event": {type(event): event for event in events}.values(),
    }
    for name, examples in values.items():
        for value in examples:
            data = json.loads(game.to_json(value))
            same = game.from_data(data, type(value), rules=rules) == value
            expect(same, f"a {name} survives as data", value=value)
            expect(_validator(game, name)(data), f"a {name} fits the schema", data=data)


@lru_cache(maxsize=32)
def _validator(game: AnyGame, name: str) -> Callable[[object], bool]:
    try:
        from jsonschema import Draft202012Validator
    except ModuleNotFoundError:  # The extra has it, but Hypothesis alone must stay enough.
        warnings.warn("install jsonschema to check the game's schema too", stacklevel=1)
        return bool
    schema = {"$ref": f"#/$defs/{name}", "$defs": game.json_schema()["$defs"]}
    fits: Callable[[object], bool] = Draft202012Validator(schema).is_valid
    return fits
