"""What is hidden from a seat must make no difference to what it is told."""

import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import accumulate, groupby
from typing import TypeVar

from cardrules._core.chance import Scripted, pick
from cardrules._core.errors import ChanceError, IllegalAction
from cardrules._core.game import RulesLike, StateLike, cannot_follow
from cardrules._formats.game import AnyGame
from cardrules._play.table import Table
from cardrules.testing._contracts import expect, viewers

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
