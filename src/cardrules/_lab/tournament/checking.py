"""Whether the bots that go on from a folder are those that began it, judged by what they play.

Each is shown a few of its stored games again, and must choose as it did. If it does not, it is
asked more: one that disagrees even with itself does not repeat itself, and cannot be checked.
"""

import random
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from cardrules._core.checks import shown
from cardrules._core.errors import FormatError, IllegalAction
from cardrules._core.seeds import derive, stream
from cardrules._lab.processes.pool import Deal, dealing
from cardrules._lab.tournament.playing import Bout, Plan, Played, is_opening
from cardrules._lab.tournament.store import OtherTournament
from cardrules._play.agent import (
    Forfeited,
    Sitting,
    chose_illegally,
    is_among,
    raised,
    seated,
    unseat,
)
from cardrules._play.alarm import timed

_GAMES = 4
_REPEATS = 2
# A forfeit for one of these causes may not happen again, even to the same bot.
_BY_CHANCE = re.compile("took longer than|used more than|was not ready|was killed|was stopped")


class _Question(NamedTuple):
    bout: int
    place: int
    game: Played
    seat: int


class _Change(NamedTuple):
    """Something that a bot does and did not, once `move` moves have been made."""

    move: int
    what: str
    choice: object = None
    by_chance: bool = False


def unchecked_bots(
    plan: Plan, bouts: Iterable[Bout], trusted: Collection[str], inexact: Collection[str]
) -> set[str]:
    """Those of which nothing can be said. Raises `OtherTournament` if a bot has changed.

    The `trusted` are not asked. The `inexact` may differ in a few games, by their arithmetic.
    """
    questions = {n: own for n, own in _questions(plan, bouts).items() if n not in trusted}
    if any(q.game.moves is None for own in questions.values() for q in own):
        checked = _same_by_results(plan, questions, trusted, inexact)
    else:
        checked = {n for n, own in questions.items() if _is_same(plan, n, own, n in inexact)}
    return set(plan.entrants) - checked


def _questions(plan: Plan, bouts: Iterable[Bout]) -> dict[str, list[_Question]]:
    """For each bot, a few of the opening games, and the first in which it failed."""
    played, failures = defaultdict[str, list[_Question]](list), dict[str, _Question]()
    has_moves = False
    for number, bout in enumerate(bouts):
        has_moves = has_moves or (number == 0 and bout.games[0].moves is not None)
        for place, game in enumerate(bout.games):
            if has_moves and game.moves is None:
                continue
            for seat, name in enumerate(game.seating if is_opening(plan.terms, number) else ()):
                if game.decisions[seat] or any(each.seat == seat for each in game.forfeits):
                    played[name].append(_Question(number, place, game, seat))
            for forfeit in game.forfeits:
                if not _BY_CHANCE.search(forfeit.cause):
                    question = _Question(number, place, game, forfeit.seat)
                    failures.setdefault(game.seating[forfeit.seat], question)
    chosen = {name: _most_telling(plan, own) for name, own in played.items()}
    for name, failure in failures.items():
        if failure not in chosen.setdefault(name, []):
            chosen[name].append(failure)
    return chosen


def _most_telling(plan: Plan, questions: list[_Question]) -> list[_Question]:
    """The longest games, from different deals and seats where there are enough.

    A long game holds the most decisions, and the only ones that come late.
    """
    terms, chosen = plan.terms, list[_Question]()
    while questions and len(chosen) < _GAMES:
        deals, seats = {terms.deal_of(q.bout) for q in chosen}, {q.seat for q in chosen}
        merits = [
            (terms.deal_of(q.bout) not in deals, q.seat not in seats, q.game.decisions[q.seat])
            for q in questions
        ]
        chosen.append(questions.pop(merits.index(max(merits))))
    return sorted(chosen)  # One process can then play them all.


def _is_same(plan: Plan, name: str, questions: Sequence[_Question], is_inexact: bool) -> bool:
    answers = [(question, _changes(plan, question)) for question in questions]
    differing = [(question, changes) for question, changes in answers if changes]
    if len(differing) < len(answers) and all(changes[0].by_chance for _, changes in differing):
        return True
    if is_inexact and len(differing) <= len(answers) / 2:
        return False
    # Backwards, which shows up a bot that remembers its earlier games.
    if any(_changes(plan, question) != changes for question, changes in answers[::-1] * _REPEATS):
        return False
    question, (change, *_) = differing[0]
    raise _changed(plan, [name], question, f"at move {change.move + 1} it now {change.what}")


def _changes(plan: Plan, question: _Question) -> list[_Change]:
    """Shows a bot one stored game from its seat. The game goes on as it did, whatever it says."""
    terms, (number, _, played, seat) = plan.terms, question
    game, seed, moves = terms.game, terms.seed_of(number), played.moves or ()
    forfeit = next((f for f in played.forfeits if f.seat == seat and f.move <= len(moves)), None)
    own_seed, chance = derive(seed, "agent", seat), stream(seed, "chance")
    state = game.new_game(terms.rules) if terms.start is None else terms.start
    with dealing(Deal(terms.seed, terms.deal_of(number))):
        entrant = plan.entrants[played.seating[seat]]
        bot = seated(entrant.for_one_seat(), game, terms.rules, seat, own_seed, terms.move_seconds)
    asked = _Asked(bot, random.Random(own_seed), terms.move_seconds)
    changes: list[_Change] = []
    made = 0
    try:
        asked.get_ready()
        while state.to_move is not None and (made < len(moves) or forfeit):
            action = game.action_from_json(moves[made]) if made < len(moves) else None
            if state.to_move == seat and len(legal := game.legal_actions(state)) > 1:
                choice = asked.choose(game.view(state, seat), legal)
                if forfeit and made >= forfeit.move:
                    break
                if choice != action:
                    changes.append(_Change(made, "chooses another move", choice))
            if action is None:
                break
            events: list[object] = []
            state, made = game.apply(state, action, chance, on_event=events.append), made + 1
            asked.observe(game.redact(event, seat) for event in events)
    except Forfeited as fault:
        if not forfeit or made < forfeit.move:
            by_chance = bool(_BY_CHANCE.search(fault.cause))
            changes.append(_Change(made, f"forfeits: {fault.cause}", by_chance=by_chance))
        return changes
    except (FormatError, IllegalAction):
        raise _changed(plan, [], question, f"move {made + 1} cannot be played") from None
    finally:
        unseat(bot, None)
    if forfeit:
        by_chance = bool(_BY_CHANCE.search(forfeit.cause))
        changes.append(_Change(made, "plays on where it forfeited", by_chance=by_chance))
    return changes


class _Asked:
    """A bot, any failure of which raises `Forfeited`."""

    def __init__(self, bot: Any, rng: random.Random, seconds: float | None) -> None:
        self._bot, self._rng, self._seconds = bot, rng, seconds

    def get_ready(self) -> None:
        if isinstance(self._bot, Sitting):
            self._bot.get_ready()

    def observe(self, events: Iterable[object]) -> None:
        for event in events if hasattr(self._bot, "observe") else ():
            self._call(self._bot.observe, event)

    def choose(self, view: object, legal: Sequence[object]) -> object:
        if not is_among(choice := self._call(self._bot, view, legal, self._rng), legal):
            raise Forfeited(chose_illegally(choice))
        return choice

    def _call(self, function: Any, *arguments: object) -> object:
        try:
            return timed(self._bot, function, self._seconds)(*arguments)
        except (KeyboardInterrupt, Forfeited):
            raise
        except BaseException as error:
            raise Forfeited(raised(error)) from None


def _same_by_results(
    plan: Plan,
    questions: Mapping[str, Sequence[_Question]],
    trusted: Collection[str],
    inexact: Collection[str],
) -> set[str]:
    """A folder in format 1 has no moves. Whole games are played again, and must end alike."""
    games: dict[tuple[int, int], _Question] = {}
    for name, own in questions.items():
        for question in own:
            enough = sum(name in q.game.seating for q in games.values()) >= _GAMES
            is_fair = not _is_chancy(question.game) and not {*question.game.seating} & {*trusted}
            if is_fair and (not enough or question is own[-1]):
                games[question.bout, question.place] = question
    agreeing, differing = list[_Question](), list[_Question]()
    for _, question in sorted(games.items()):
        match, played = plan.play(question.bout, question.game.seating, "forfeit")
        if _end_alike(played, question.game):
            agreeing.append(question)
        elif not _is_chancy(played):
            differing.append(question)
            again = (plan.play(question.bout, played.seating, "forfeit") for _ in range(_REPEATS))
            if any(other.actions != match.actions for other, _ in again):
                return set()  # One of them does not repeat itself, and nothing shows which.
    cleared = {name for question in agreeing for name in question.game.seating}
    tables = [set(question.game.seating) for question in differing]
    if len(differing) <= len(agreeing) and all(table & {*inexact} for table in tables):
        return cleared.difference(*tables)
    suspects = set.intersection(*tables) or set.union(*tables)
    raise _changed(plan, sorted(suspects - cleared or suspects), differing[0], "the end differs")


def _is_chancy(game: Played) -> bool:
    return any(_BY_CHANCE.search(each.cause) for each in game.forfeits)


def _end_alike(one: Played, other: Played) -> bool:
    if not (one.forfeits and other.forfeits):
        ends = [(list(game.payoffs), game.decisions, len(game.forfeits)) for game in (one, other)]
        return ends[0] == ends[1]
    # In format 1, any game ended at its first forfeit. A process's failed move is not counted.
    seat = one.forfeits[0].seat
    return seat == other.forfeits[0].seat and abs(one.decisions[seat] - other.decisions[seat]) <= 1


def _changed(plan: Plan, names: Sequence[str], question: _Question, how: str) -> OtherTournament:
    who = " or ".join(map(shown, names)) or "the game's code"
    number = plan.terms.game_number(question.bout, question.place)
    advice = ". If a bot is the same but does not repeat itself, use --trust" if names else ""
    return OtherTournament(
        f"{who} has changed since the folder's games were played (game {number}: {how}); "
        f"run it as it was, or choose another folder{advice}"
    )
