"""What a frontend works out from a view must be what the rules then do."""

import random
from collections.abc import Iterable, Sequence
from functools import reduce
from typing import Any

from cardrules._core.errors import IllegalAction
from cardrules._core.game import cannot_follow
from cardrules._formats.game import AnyGame
from cardrules.testing._contracts import expect, viewers


def check_following(
    game: AnyGame, before: Any, events: Sequence[Any], after: Any, players: int
) -> None:
    for seat in viewers(players) if game.follow is not cannot_follow else ():
        told = [game.redact(event, seat) for event in events]
        followed = reduce(game.follow, told, game.view(before, seat))
        expect(followed == game.view(after, seat), "following a move's events gives the true view")


def check_preview(game: AnyGame, before: Any, action: Any, events: Sequence[Any]) -> None:
    seat = before.to_move
    certain = game.preview(game.view(before, seat), action)
    start = tuple(game.redact(event, seat) for event in events[: len(certain)])
    expect(certain == start, "a preview is the start of what really happens")


def check_why_not(
    game: AnyGame, state: Any, actions: Sequence[object], players: int, rng: random.Random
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
