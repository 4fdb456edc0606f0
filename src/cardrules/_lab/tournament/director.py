"""A tournament from its arguments to its report."""

import contextlib
import itertools
from collections.abc import Collection, Generator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import attrs

from cardrules._core.checks import shown
from cardrules._core.game import A, E, R, S, V
from cardrules._core.seeds import checked_seed
from cardrules._formats.files import FilePath
from cardrules._formats.game import AnyGame, Game, rules_and_start
from cardrules._lab.entrant import Entrant, Limit, retire
from cardrules._lab.processes.python_agents import must_stay_here
from cardrules._lab.running import checked_counts, fold, results_of
from cardrules._lab.tournament.playing import Bout, Plan
from cardrules._lab.tournament.report import Report, report_of
from cardrules._lab.tournament.results import Results
from cardrules._lab.tournament.terms import Terms
from cardrules._play.agent import Agent, AgentError, check_agent, time_limit
from cardrules._play.match import OnError, check_on_error

if TYPE_CHECKING:
    from cardrules._lab.tournament.store import Store

# A process plays a deal only once, so each seat that a deal gives a bot takes another process.
_MOST_PROCESSES_FOR_A_DEAL = 32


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
    trust: Collection[str] = (),
    progress: bool | None = None,
) -> Report[R, S, V, A, E]:
    """Play `games` games, rounded up to whole rotations of the seats over shared deals.

    `lineup` names the agent in each seat, and `gauntlet` names one that meets each of the rest.
    With neither, all get an even share of the seats. Each seat of each game gets a fresh copy of
    its agent. `n_jobs` is joblib's, and changes no result. `start` and `on_error` are as in
    `play`. With `move_seconds`, your agents run in processes, and a slower one is stopped. With
    two agents, `stop_early` ends the run once one is shown to be better. `keep_records` keeps
    every game or, given a name, that agent's losses and forfeits.

    Ctrl-C returns the results so far. With `out`, they are also kept in that folder as they
    come, and the same call goes on where an earlier one stopped. It refuses an agent that now
    plays differently, unless `trust` names it.
    """
    plan = make_plan(
        game, agents, seed, rules, start, lineup, gauntlet, on_error, move_seconds, keep_records
    )
    return direct(plan, games, n_jobs, stop_early, out, trust, progress, records_in_report=True)


def make_plan(
    game: AnyGame,
    agents: Mapping[str, Agent[Any, Any]],
    seed: int,
    rules: object,
    start: object,
    lineup: Sequence[str] | None,
    gauntlet: str | None,
    on_error: OnError,
    move_seconds: float | None,
    keep_records: bool | str,
) -> Plan:
    rules, _ = rules_and_start(game, rules, start)
    _check_agents(agents)
    check_on_error(on_error)
    _check_names("keep_records", [keep_records] if isinstance(keep_records, str) else (), agents)
    if isinstance(lineup, str):
        raise ValueError(f"lineup must name an agent for each seat: {shown(lineup)}")
    terms = Terms(
        game=game,
        rules=rules,
        start=start,
        seed=(seed := checked_seed(seed)),
        names=tuple(agents),
        lineup=None if lineup is None else tuple(lineup),
        gauntlet=gauntlet,
        move_seconds=time_limit("move_seconds", move_seconds),
        keep_records=keep_records if isinstance(keep_records, str) else bool(keep_records),
        deal_bits=64 if seed.bit_length() <= 64 else 128,  # No deal is easier to guess than `seed`.
        own_deals=False,
    )
    limit = None
    if terms.move_seconds is not None:
        limit = Limit(game, terms.move_seconds, on_error == "raise", not must_stay_here())
    entrants = {name: Entrant(name, agent, limit) for name, agent in agents.items()}
    seats = terms.schedule.paired_seats()
    if sum(entrants[name].is_process for name in seats) > _MOST_PROCESSES_FOR_A_DEAL:
        terms = attrs.evolve(terms, own_deals=True)
    return Plan(terms, entrants, on_error)


def direct(
    plan: Plan,
    games: int,
    n_jobs: int,
    stop_early: bool,
    out: FilePath | None,
    trust: Collection[str],
    progress: bool | None,
    *,
    records_in_report: bool,
) -> Report[Any, Any, Any, Any, Any]:
    games, n_jobs = checked_counts(games, n_jobs)
    if stop_early and len(plan.entrants) != 2:
        raise ValueError(f"stop_early compares two agents, not {len(plan.entrants)}")
    trust = [trust] if isinstance(trust, str) else trust
    _check_names("trust", trust, plan.entrants)
    count, store = plan.terms.schedule.bouts_for(games), None
    with contextlib.ExitStack() as finish:
        # Ctrl-C cuts short the bots' last work, and does not cost the report.
        finish.callback(_retire_unless_interrupted, plan)
        if out is not None:
            from cardrules._lab.tournament.store import Store  # Pyodide has no SQLite.

            store = finish.enter_context(contextlib.closing(Store(out, plan)))
            plan = attrs.evolve(plan, terms=store.terms, keeps_moves=True)
            store.begin(count, bool(stop_early), _unchecked(plan, store, trust))
            if n_jobs != 1:
                retire(plan.entrants.values())
        results = Results(plan.terms, bool(stop_early), records_in_report)

        def take(bout: Bout | AgentError) -> bool:
            if isinstance(bout, AgentError):
                raise bout
            if store is not None:
                store.add(results.bouts, bout)
            return results.add(bout)

        bouts = _bouts(plan, store, results, count, n_jobs)
        each = plan.terms.schedule.games_per_bout
        ending = fold(bouts, take, count=count, games_each=each, progress=progress)
    return report_of(results, ending, () if store is None else store.unchecked)


def _retire_unless_interrupted(plan: Plan) -> None:
    with contextlib.suppress(KeyboardInterrupt):
        retire(plan.entrants.values())


def _unchecked(plan: Plan, store: "Store", trust: Collection[str]) -> set[str]:
    from cardrules._lab.tournament.checking import unchecked_bots

    if not store.count:
        return set()
    entrants = plan.entrants.items()
    timed = [name for name, one in entrants if "seconds" in one.settings(plan.terms.game)]
    inexact = [name for name, one in entrants if store.has_moved or one.searches(plan.terms.game)]
    return unchecked_bots(plan, store.bouts(with_records=False), {*trust, *timed}, inexact)


def _bouts(
    plan: Plan, store: "Store | None", results: Results, count: int, n_jobs: int
) -> Generator[Bout | AgentError, None, None]:
    if store is not None:
        stored = store.bouts(with_records=results.with_records)
        yield from itertools.islice(stored, min(count, store.count))
    yield from results_of(plan, range(results.bouts, count), n_jobs)


def _check_agents(agents: Mapping[str, Any]) -> None:
    if not isinstance(agents, Mapping) or not all(isinstance(name, str) for name in agents):
        raise TypeError(f"agents must map names to agents, not {shown(agents)}")
    if not agents:
        raise ValueError("agents is empty")
    for name, agent in agents.items():
        check_agent(name, agent)


def _check_names(option: str, names: Collection[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise ValueError(f"{option} names {shown(name)}, which is not one of {list(known)}")
