"""Many games between named agents."""

import traceback
from collections.abc import Mapping, Sequence
from typing import Any, Generic, NamedTuple

import attrs

from cardrules._core.checks import shown
from cardrules._core.game import A, E, R, S, V
from cardrules._core.seeds import checked_seed, derive
from cardrules._formats.game import Game, rules_or_default
from cardrules._lab.report import Report
from cardrules._lab.running import check_counts, fold, results_of
from cardrules._lab.seating import Schedule
from cardrules._lab.standings import Ledger, Played
from cardrules._play.agent import Agent, AgentError, check_agent
from cardrules._play.copies import fresh_copy
from cardrules._play.match import Match, OnError, check_policy
from cardrules._play.record import Record


def tournament(
    game: Game[R, S, V, A, E],
    agents: Mapping[str, Agent[V, A]],
    *,
    games: int,
    seed: int,
    rules: R | None = None,
    lineup: Sequence[str] | None = None,
    n_jobs: int = 1,
    on_error: OnError = "raise",
    move_seconds: float | None = None,
    stop_early: bool = False,
    keep_records: bool = False,
    progress: bool | None = None,
) -> Report[R, S, V, A, E]:
    """Play `games` games, rounded up to whole rotations of the seats over shared deals.

    `lineup` names the agent in each seat; without it, all get an even share of the seats. Each
    seat of each game gets a fresh copy of its agent. `n_jobs` is joblib's, and changes no
    result. `on_error` and `move_seconds` are as in `play`. With two agents, `stop_early` ends
    the run once one is shown to be better. Ctrl-C returns the results so far.
    """
    rules = rules_or_default(game, rules)
    _check_agents(agents, stop_early)
    check_counts(games, n_jobs)
    check_policy(on_error, move_seconds)
    seed = checked_seed(seed)
    schedule = Schedule(list(agents), rules.players, lineup)
    rotations = -(-games // (schedule.games_per_deal * schedule.deals_per_rotation))
    deals = rotations * schedule.deals_per_rotation
    job = _DealJob(game, rules, seed, dict(agents), schedule, on_error, move_seconds, keep_records)

    ledgers = {name: Ledger(name, rules.players, stop_early) for name in agents}
    records: list[Record[R, S, V, A, E]] = []
    lineups: list[tuple[str, ...]] = []
    played = 0

    def take(deal: _Deal | AgentError) -> bool:
        nonlocal played
        if isinstance(deal, AgentError):
            raise deal
        for name in {name for one in deal.games for name in one.seating}:
            ledgers[name].add(deal.games)
        played += len(deal.games)
        if keep_records:
            records.extend(deal.records)
            lineups.extend(one.seating for one in deal.games)
        even = 1 / rules.players
        return stop_early and any(own.score().interval[0] > even for own in ledgers.values())

    stopped = fold(
        results_of(job, deals, n_jobs),
        take,
        count=deals,
        games_each=schedule.games_per_deal,
        progress=progress,
    )
    standings = [(name, ledger.standing()) for name, ledger in ledgers.items()]
    standings.sort(key=lambda pair: -pair[1].score if pair[1].games else 1)
    return Report(
        game, rules, seed, played, stopped, dict(standings), tuple(records), tuple(lineups)
    )


def _check_agents(agents: Mapping[str, Any], stop_early: bool) -> None:
    if not isinstance(agents, Mapping) or not all(isinstance(name, str) for name in agents):
        raise TypeError(f"agents must map names to agents, not {shown(agents)}")
    if not agents:
        raise ValueError("agents is empty")
    if stop_early and len(agents) != 2:
        raise ValueError(f"stop_early compares two agents, not {len(agents)}")
    for name, agent in agents.items():
        check_agent(name, agent)


class _Deal(NamedTuple):
    games: list[Played]
    records: list[Record[Any, Any, Any, Any, Any]]


@attrs.frozen
class _DealJob(Generic[R, S, V, A, E]):
    """Plays any one deal, from nothing but its number."""

    game: Game[R, S, V, A, E]
    rules: R
    seed: int
    agents: Mapping[str, Agent[V, A]]
    schedule: Schedule
    on_error: OnError
    move_seconds: float | None
    keep_records: bool

    def __call__(self, number: int) -> _Deal | AgentError:
        seed = deal_seed(self.seed, number)
        deal = _Deal([], [])
        for seating in self.schedule.seatings(number, seed):
            seated = [fresh_copy(self.agents[name], name) for name in seating]
            match = Match(self.game, self.rules, seed, seated, self.move_seconds)
            payoffs = match.run().payoffs
            if self.on_error == "raise" and (error := match.failure(seating)):
                return portable(error)
            forfeit = None if match.forfeit is None else match.forfeit.seat
            deal.games.append(Played(seating, payoffs, forfeit, match.decisions, match.seconds))
            if self.keep_records:
                deal.records.append(match.record())
        return deal


def deal_seed(seed: int, number: int) -> int:
    return derive(seed, "deal", number) >> 64


def portable(error: AgentError) -> AgentError:
    """An error to return, not raise, so that the first in order wins whatever `n_jobs` is."""
    if error.__cause__ is not None:  # Pickling drops the cause, but keeps a note.
        where = traceback.format_tb(error.__cause__.__traceback__)[-1]
        error.add_note(f"The agent raised at:\n{where.rstrip()}")
    return error
