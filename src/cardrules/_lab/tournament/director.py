"""A tournament from its arguments to its report."""

import contextlib
from collections.abc import Generator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from cardrules._core.checks import shown
from cardrules._core.game import A, E, R, S, V
from cardrules._core.seeds import checked_seed
from cardrules._formats.files import FilePath
from cardrules._formats.game import Game, rules_and_start
from cardrules._lab.entrant import Entrant
from cardrules._lab.report import Report
from cardrules._lab.running import checked_counts, fold, results_of
from cardrules._lab.tournament.playing import Bout, Plan, Played
from cardrules._lab.tournament.seating import Schedule, Seating
from cardrules._lab.tournament.standings import Standings
from cardrules._play.agent import Agent, AgentError, check_agent, time_limit
from cardrules._play.match import OnError, check_on_error
from cardrules._play.record import Record

if TYPE_CHECKING:
    from cardrules._lab.tournament.store import Store


def tournament(
    game: Game[R, S, V, A, E],
    agents: Mapping[str, Agent[V, A]],
    *,
    games: int,
    seed: int,
    rules: R | None = None,
    start: S | None = None,
    lineup: Sequence[str] | None = None,
    gauntlet: str | None = None,
    n_jobs: int = 1,
    on_error: OnError = "raise",
    move_seconds: float | None = None,
    stop_early: bool = False,
    keep_records: bool | str = False,
    out: FilePath | None = None,
    progress: bool | None = None,
) -> Report[R, S, V, A, E]:
    """Play `games` games, rounded up to whole rotations of the seats over shared deals.

    `lineup` names the agent in each seat, and `gauntlet` names one that meets each of the rest.
    With neither, all get an even share of the seats. Each seat of each game gets a fresh copy of
    its agent. `n_jobs` is joblib's, and changes no result. `start`, `on_error` and `move_seconds`
    are as in `play`. With two agents, `stop_early` ends the run once one is shown to be better.
    `keep_records` keeps every game or, given a name, that agent's losses and forfeits.

    Ctrl-C returns the results so far. With `out`, they are also kept in that folder as they
    come, and the same call goes on where an earlier one stopped.
    """
    plan = make_plan(
        game, agents, seed, rules, start, lineup, gauntlet, on_error, move_seconds, keep_records
    )
    return direct(plan, games, n_jobs, stop_early, out, progress, records_in_report=True)


def make_plan(
    game: Game[R, S, V, A, E],
    agents: Mapping[str, Agent[V, A]],
    seed: int,
    rules: R | None,
    start: S | None,
    lineup: Sequence[str] | None,
    gauntlet: str | None,
    on_error: OnError,
    move_seconds: float | None,
    keep_records: bool | str,
) -> Plan[R, S, V, A, E]:
    rules, _ = rules_and_start(game, rules, start)
    _check_agents(agents)
    check_on_error(on_error)
    if isinstance(keep_records, str) and keep_records not in agents:
        raise ValueError(
            f"keep_records names {shown(keep_records)}, which is not one of {list(agents)}"
        )
    return Plan(
        game=game,
        rules=rules,
        start=start,
        seed=checked_seed(seed),
        entrants={name: Entrant(name, agent) for name, agent in agents.items()},
        schedule=Schedule(list(agents), rules.players, lineup, gauntlet),
        lineup=None if lineup is None else tuple(lineup),
        gauntlet=gauntlet,
        on_error=on_error,
        move_seconds=time_limit("move_seconds", move_seconds),
        keep_records=keep_records if isinstance(keep_records, str) else bool(keep_records),
    )


def direct(
    plan: Plan[R, S, V, A, E],
    games: int,
    n_jobs: int,
    stop_early: bool,
    out: FilePath | None,
    progress: bool | None,
    *,
    records_in_report: bool,
) -> Report[R, S, V, A, E]:
    games, n_jobs = checked_counts(games, n_jobs)
    if stop_early and len(plan.entrants) != 2:
        raise ValueError(f"stop_early compares two agents, not {len(plan.entrants)}")
    count = plan.schedule.bouts_for(games)
    with contextlib.ExitStack() as finish:
        for entrant in plan.entrants.values():
            finish.callback(entrant.retire)
        store = None
        if out is not None:
            from cardrules._lab.tournament.store import Store  # Pyodide has no SQLite.

            store = finish.enter_context(contextlib.closing(Store(out, plan)))
        run = _Run(plan, store, bool(stop_early), records_in_report)
        each = plan.schedule.games_per_bout
        ending = fold(
            run.bouts(count, n_jobs), run.take, count=count, games_each=each, progress=progress
        )
    run.close_deal()
    # A gauntlet's rivals meet only the one agent, so their scores cannot be set beside its own.
    standings, ratings = run.standings.ranked(by_rating=plan.gauntlet is not None)
    return Report(
        game=plan.game,
        rules=plan.rules,
        seed=plan.seed,
        games=run.standings.games,
        stopped=ending.stopped,
        standings=standings,
        records=tuple(run.records),
        lineups=tuple(run.lineups),
        ratings=ratings,
        failure=ending.failure,
    )


def _check_agents(agents: Mapping[str, Any]) -> None:
    if not isinstance(agents, Mapping) or not all(isinstance(name, str) for name in agents):
        raise TypeError(f"agents must map names to agents, not {shown(agents)}")
    if not agents:
        raise ValueError("agents is empty")
    for name, agent in agents.items():
        check_agent(name, agent)


class _Run:
    """Stored bouts and new ones are counted alike, so a resumed run gives the same report."""

    def __init__(
        self,
        plan: Plan[Any, Any, Any, Any, Any],
        store: "Store | None",
        stop_early: bool,
        records_in_report: bool,
    ) -> None:
        self._plan, self._store = plan, store
        self._stop_early, self._records_in_report = stop_early, records_in_report
        self._stored = self._taken = 0
        self._deal: list[Played] = []
        self.standings = Standings(
            list(plan.entrants), plan.schedule, plan.rules.players, stop_early
        )
        self.records: list[Record[Any, Any, Any, Any, Any]] = []
        self.lineups: list[Seating] = []

    def bouts(self, count: int, n_jobs: int) -> Generator[Bout | AgentError, None, None]:
        if self._store is not None:
            for bout in self._store.bouts(count, with_records=self._records_in_report):
                self._stored += 1
                yield bout
        yield from results_of(self._plan, range(self._stored, count), n_jobs)

    def take(self, bout: Bout | AgentError) -> bool:
        """Returns whether the tournament is decided."""
        if isinstance(bout, AgentError):
            raise bout
        if self._store is not None and self._taken >= self._stored:
            self._store.add(self._taken, bout)
        self._taken += 1
        self._deal += bout.games
        if self._records_in_report:
            self.records += bout.records.values()
            self.lineups += (bout.games[place].seating for place in bout.records)
        if self._taken % self._plan.schedule.bouts_per_deal:
            return False
        self.close_deal()
        return self._stop_early and self.standings.has_a_winner()

    def close_deal(self) -> None:
        if self._deal:
            self.standings.add(self._deal)
            self._deal = []
