"""A third game in one file, which gets search, tournaments, tables, saves and a schema for free.

Two players in turn roll a die in secret as often as they like, up to five times, and add up the
rolls. The higher total that is not past the target wins.
"""

import random
from collections.abc import Callable
from enum import Enum

import attrs

import cardrules

DIE = range(1, 7)
MOST_ROLLS = 5


@attrs.frozen
class Rules:
    target: int = 12

    @property
    def players(self) -> int:
        return 2


class Ending(Enum):
    SHOWDOWN = 0


@attrs.frozen
class Result(cardrules.Result):
    reason: Ending


@attrs.frozen
class Roll: ...


@attrs.frozen
class Stop: ...


@attrs.frozen
class Rolled:
    seat: int
    face: int | None


@attrs.frozen
class State:
    rules: Rules
    rolls: tuple[tuple[int, ...], ...] = ((), ())
    to_move: int | None = 0
    result: Result | None = None


@attrs.frozen
class View:
    rules: Rules
    seat: int | None
    rolls: tuple[tuple[int | None, ...], ...]  # None is a hidden roll
    to_move: int | None
    result: Result | None


def new_game(rules: Rules = Rules()) -> State:
    return State(rules)


def legal_actions(state: State) -> tuple[Roll | Stop, ...]:
    if state.to_move is None:
        return ()
    return (Roll(), Stop()) if len(state.rolls[state.to_move]) < MOST_ROLLS else (Stop(),)


def apply(
    state: State,
    action: Roll | Stop,
    rng: cardrules.Rng | cardrules.Chance,
    *,
    on_event: Callable[[Rolled], object] | None = None,
) -> State:
    seat = state.to_move
    if seat is None or action not in legal_actions(state):
        raise cardrules.IllegalAction(action, "illegal", "You cannot do that now")
    if isinstance(action, Roll):
        face = cardrules.pick(rng, "die", DIE)
        if on_event is not None:
            on_event(Rolled(seat, face))
        rolls = tuple((*own, face) if s == seat else own for s, own in enumerate(state.rolls))
        return attrs.evolve(state, rolls=rolls)
    if seat == 0:
        return attrs.evolve(state, to_move=1)
    scores = [sum(own) if sum(own) <= state.rules.target else -1 for own in state.rolls]
    winners = [s for s, score in enumerate(scores) if score == max(scores)]
    return attrs.evolve(state, to_move=None, result=Result.shared_by(winners, 2, Ending.SHOWDOWN))


def view(state: State, seat: int | None) -> View:
    rolls = tuple(
        own if s == seat or state.result else (None,) * len(own)
        for s, own in enumerate(state.rolls)
    )
    return View(state.rules, seat, rolls, state.to_move, state.result)


def redact(event: Rolled, seat: int | None) -> Rolled:
    return event if event.seat == seat else Rolled(event.seat, None)


def sample_state(view: View, rng: cardrules.Rng | cardrules.Chance) -> State:
    rolls = tuple(tuple(f or cardrules.pick(rng, "die", DIE) for f in own) for own in view.rolls)
    return State(view.rules, rolls, view.to_move, view.result)


GAME: cardrules.Game[Rules, State, View, Roll | Stop, Rolled] = cardrules.Game(
    name="twelve",
    rules_type=Rules,
    state_type=State,
    view_type=View,
    action_types=(Roll, Stop),
    event_types=(Rolled,),
    new_game=new_game,
    legal_actions=legal_actions,
    apply=apply,
    view=view,
    redact=redact,
    sample_state=sample_state,
)


def coin_flip(view: View, actions: tuple[Roll | Stop, ...], rng: random.Random) -> Roll | Stop:
    return rng.choice(actions)


if __name__ == "__main__":
    search = cardrules.Search(GAME, iterations=40)
    print(cardrules.tournament(GAME, {"search": search, "coin": coin_flip}, games=200, seed=1))

    table = cardrules.Table(GAME, seed=1, agents={1: search})
    table.submit(0, Roll())
    print(f"\nSeat 1 may not roll: {GAME.why_not(table.view(1), Roll())}.")
    table.submit(0, Stop())
    table = cardrules.Table.from_json(GAME, table.to_json(), agents={1: search})
    table.advance()
    print(f"\n{table.view(0)}")
