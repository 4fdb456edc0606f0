"""Whether the bots that go on from a folder are those that began it, judged by what they play.

Each is shown a sample of its stored games, from as many deals as there are, and must choose as it
did. If it does not, it is shown some of them again: one that disagrees even with itself does not
repeat itself, and cannot be checked.
"""

import itertools
import random
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

import attrs

from cardrules._core.checks import shown
from cardrules._core.errors import FormatError, IllegalAction
from cardrules._core.seeds import stream
from cardrules._formats.game import AnyGame
from cardrules._lab.entrant import is_built_in
from cardrules._lab.processes.agent import LIMITS, ProcessAgent, dealing
from cardrules._lab.tournament.folder import Folder, OtherTournament
from cardrules._lab.tournament.playing import DEALS_WITH_MOVES, Outcome, Referee
from cardrules._play.agent import AnyAgent
from cardrules._play.match import agent_seed
from cardrules._play.seat import Forfeited, Seat

_SAMPLE = 24  # A change that shows in a fifth of the games is missed 5 times in 1,000.
_MOST_GAMES = 30
_REPEATED = 5


class _Game(NamedTuple):
    """A stored game, from one seat."""

    rotation: int
    place: int
    seat: int
    outcome: Outcome

    @property
    def name(self) -> str:
        return self.outcome.seating[self.seat]

    @property
    def forfeit(self) -> int | None:
        """The number of moves before the seat forfeited, if it did."""
        return next((each.move for each in self.outcome.forfeits if each.seat == self.seat), None)


def settings_of(agents: Mapping[str, AnyAgent], game: AnyGame) -> list[list[object]]:
    """Each bot's limits or budget, which change its results in ways that few games would show."""
    settings: list[list[object]] = []
    for name, agent in agents.items():
        budget = ("iterations", "seconds") if is_built_in(agent, game) else ()
        keys = LIMITS if isinstance(agent, ProcessAgent) else budget
        settings.append([name, {k: float(v) for k in keys if (v := getattr(agent, k, None))}])
    return settings


def unchecked_bots(
    referee: Referee, folder: Folder, agents: Mapping[str, AnyAgent], trust: Collection[str]
) -> set[str]:
    """Those of which nothing can be said. Raises `OtherTournament` if a bot has changed."""
    if not folder.count:
        return set()
    schedule = referee.schedule
    referee = attrs.evolve(referee, on_error="forfeit")
    first = folder.rotations(DEALS_WITH_MOVES * schedule.rotations_per_deal, with_records=False)
    games = [
        _Game(number, place, seat, outcome)
        for number, rotation in enumerate(first)
        for place, outcome in enumerate(rotation.games)
        for seat in range(schedule.rules.players)
    ]
    games = [g for g in games if g.outcome.decisions[g.seat] or g.forfeit is not None]
    if with_moves := [game for game in games if game.outcome.moves is not None]:
        games = with_moves
    unchecked = set(trust)
    inexact = set(agents if folder.has_moved else ())
    for name, agent in agents.items():
        if is_built_in(agent, schedule.game) and hasattr(agent, "estimate"):
            (unchecked if getattr(agent, "seconds", None) else inexact).add(name)
    own = {name: [g for g in games if g.name == name] for name in agents}
    unlucky = {name for name in agents if _is_unlucky(referee, name, own[name])}
    if not with_moves:
        return _unchecked_by_endings(referee, games, unchecked | inexact, unlucky)
    return {
        name
        for name in agents
        if name in unchecked or not _is_same(referee, own[name], name in unlucky, name in inexact)
    }


def _sample(referee: Referee, games: list[_Game]) -> list[_Game]:
    """The games of a deal share their luck, so no deal gives a second until each has given one."""
    shuffled = random.Random(0).sample(games, len(games))
    turns = defaultdict[int, Iterator[int]](itertools.count)
    shuffled.sort(key=lambda game: next(turns[referee.schedule.deal_of(game.rotation)]))
    return sorted(shuffled[:_SAMPLE])  # In the order of deals, so that one process can play many.


def _is_unlucky(referee: Referee, name: str, games: list[_Game]) -> bool:
    """A sound process may forfeit once, as when the machine is busy, and never again."""
    forfeits = sum(game.forfeit is not None for game in games)
    is_process = isinstance(referee.entrants[name].agent, ProcessAgent)
    return is_process and forfeits < min(len(games), 2 + len(games) // 100)


def _is_same(referee: Referee, games: list[_Game], is_unlucky: bool, is_inexact: bool) -> bool:
    """An inexact bot may differ in up to half of its games, by how its arithmetic rounds."""
    sample = _sample(referee, games)
    asked = []
    for game in sample:
        asked.append((game, [*_changes(referee, game, is_unlucky)]))
        differing = [pair for pair in asked if pair[1]]
        is_enough = len(asked) >= min(_REPEATED, len(sample))
        if is_enough and len(differing) > is_inexact * len(sample) / 2:
            break
    else:
        return bool(sample) and not differing
    again = (asked[-_REPEATED:] * _REPEATED)[: _MOST_GAMES - len(asked)]
    if any([*_changes(referee, game, is_unlucky)] != changes for game, changes in again):
        return False
    game, (change, *_) = differing[0]
    raise _changed(referee, [game.name], game, change)


def _changes(referee: Referee, stored: _Game, is_unlucky: bool) -> Iterator[str]:
    """Shows a bot one stored game from its seat. The game goes on as it did, whatever it says."""
    rotation, _, number, outcome = stored
    schedule = referee.schedule
    game = schedule.game
    seed = schedule.seed_of(rotation)
    moves = outcome.moves or ()
    forfeit = stored.forfeit
    agent = referee.entrants[stored.name].for_one_seat()
    with dealing(schedule.seed, schedule.deal_of(rotation)):
        seat = Seat(agent, game, schedule.rules, number, agent_seed(seed, number))
    rng = random.Random(seat.seed)
    chance = stream(seed, "chance")
    state = schedule.start or game.new_game(schedule.rules)
    made = 0
    try:
        seat.get_ready()
        while state.to_move is not None and (made < len(moves) or made == forfeit):
            action = game.action_from_json(moves[made]) if made < len(moves) else None
            if state.to_move == number and len(legal := game.legal_actions(state)) > 1:
                choice = seat.choose(game.view(state, number), legal, rng)
                if choice != action and made != forfeit:
                    yield f"at move {made + 1} it now chooses another move, {shown(choice)}"
            if made == forfeit:
                break
            events: list[object] = []
            state = game.apply(state, action, chance, on_event=events.append)
            made += 1
            for event in events if seat.observes else ():
                seat.tell(game.redact(event, number))
        if made == forfeit and not is_unlucky:
            yield f"at move {made + 1} it now plays on where it forfeited"
    except Forfeited as fault:
        if made != forfeit:
            yield f"at move {made + 1} it now forfeits: {fault.cause}"
    except (FormatError, IllegalAction):
        raise _changed(referee, [], stored, f"move {made + 1} cannot be played") from None
    finally:
        seat.leave(None)


def _unchecked_by_endings(
    referee: Referee, games: list[_Game], unchecked: set[str], unlucky: set[str]
) -> set[str]:
    """A folder in format 1 has no moves. Whole games are played again, and must end alike."""
    played = Counter[str]()
    cleared = set[str]()
    differing = []
    for game in {game[:2]: game for game in games}.values():
        seating = game.outcome.seating
        names = {*seating}
        is_fair = not (names & unchecked or any(map(game.outcome.forfeit_of, unlucky)))
        if is_fair and all(played[name] < _SAMPLE for name in names):
            played.update(names)
            match, outcome = referee.play(game.rotation, seating)
            if _ending(outcome) == _ending(game.outcome):
                cleared |= names
            elif referee.play(game.rotation, seating)[0].actions != match.actions:
                return {*referee.entrants}  # One does not repeat itself, and nothing shows which.
            else:
                differing.append(game)
    if not differing:
        return {*referee.entrants} - cleared
    suspects = {*referee.entrants}.intersection(*(game.outcome.seating for game in differing))
    raise _changed(referee, sorted(suspects or referee.entrants), differing[0], "the end differs")


def _ending(game: Outcome) -> object:
    """In format 1, any game ended at its first forfeit."""
    return game.forfeits[0].seat if game.forfeits else (list(game.payoffs), game.decisions)


def _changed(referee: Referee, names: list[str], game: _Game, how: str) -> OtherTournament:
    who = " or ".join(map(shown, names)) or "the game's code"
    number = referee.schedule.game_number(game.rotation, game.place)
    advice = ". If a bot is the same but does not repeat itself, use --trust" if names else ""
    return OtherTournament(
        f"{who} has changed since the folder's games were played (game {number}: {how}); "
        f"run it as it was, or choose another folder{advice}"
    )
