"""A tournament from its arguments to its report."""

import contextlib
from collections.abc import Collection, Generator, Mapping, Sequence

import attrs

from cardrules._core.checks import shown
from cardrules._core.game import A, E, R, S, V
from cardrules._core.seeds import checked_seed
from cardrules._formats.files import FilePath
from cardrules._formats.game import Game, rules_and_start
from cardrules._lab.entrant import Entrant, retire, under_limit
from cardrules._lab.processes.agent import ProcessAgent
from cardrules._lab.running import checked_counts, fold, results_of
from cardrules._lab.tournament.playing import Referee, Rotation, Schedule, check_names
from cardrules._lab.tournament.report import AnyReport, Report, report_of
from cardrules._lab.tournament.standings import Standings
from cardrules._play.agent import Agent, AgentError, AnyAgent, check_agent, time_limit
from cardrules._play.match import OnError, check_on_error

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
    `play`. With `move_seconds`, your agents are pickled and play in fresh processes, and a slower
    one is stopped. With two agents, `stop_early` ends the run once one is shown to be better.
    `keep_records` keeps every game or, given a name, that agent's losses and forfeits.

    Ctrl-C returns the results so far. With `out`, they are also kept in that folder as they
    come, and the same call goes on where an earlier one stopped. It refuses an agent that now
    plays differently, unless `trust` names it.
    """
    _check_agents(agents)
    check_on_error(on_error)
    if isinstance(lineup, str):
        raise ValueError(f"lineup must name an agent for each seat: {shown(lineup)}")
    schedule = Schedule(
        game=game,
        rules=rules_and_start(game, rules, start)[0],
        start=start,
        seed=checked_seed(seed),
        names=tuple(agents),
        lineup=None if lineup is None else list(lineup),
        gauntlet=gauntlet,
        move_seconds=time_limit("move_seconds", move_seconds),
        keep_records=keep_records if isinstance(keep_records, str) else bool(keep_records),
    )
    if isinstance(keep_records, str):
        check_names("keep_records", [keep_records], schedule.names)
    check_names("trust", trust := [trust] if isinstance(trust, str) else trust, schedule.names)
    if stop_early and len(agents) != 2:
        raise ValueError(f"stop_early compares two agents, not {len(agents)}")
    games, n_jobs = checked_counts(games, n_jobs)
    return direct(schedule, agents, games, n_jobs, on_error, bool(stop_early), out, trust, progress)


def direct(
    schedule: Schedule,
    agents: Mapping[str, AnyAgent],
    games: int,
    n_jobs: int,
    on_error: OnError,
    stop_early: bool,
    out: FilePath | None,
    trust: Collection[str],
    progress: bool | None = None,
    *,
    with_records: bool = True,
) -> AnyReport:
    """Without `with_records`, the games that are kept go only to the folder."""
    referee, folder = _referee(schedule, agents, on_error), None
    count = schedule.rotations_for(games)
    with contextlib.ExitStack() as finish:
        finish.callback(_retire_unless_interrupted, referee)
        if out is not None:
            # Pyodide has no SQLite unless it is asked for.
            from cardrules._lab.tournament.folder import Folder
            from cardrules._lab.tournament.resuming import settings_of, unchecked_bots

            folder = Folder(out, referee.schedule, settings_of(agents, schedule.game))
            finish.callback(folder.close)
            referee = attrs.evolve(referee, schedule=folder.schedule, keeps_moves=True)
            folder.begin(count, stop_early, unchecked_bots(referee, folder, agents, trust))
        if n_jobs != 1:  # Each worker starts processes of its own.
            retire(referee.entrants.values())
        standings = Standings(referee.schedule, stop_early, with_records)

        def rotations() -> Generator[Rotation | AgentError, None, None]:
            if folder is not None:
                yield from folder.rotations(count, with_records)
            yield from results_of(referee, range(standings.rotations, count), n_jobs)

        def take(rotation: Rotation | AgentError) -> bool:
            if isinstance(rotation, AgentError):
                raise rotation
            if folder is not None:
                folder.add(standings.rotations, rotation)
            return standings.add(rotation)

        each = schedule.games_per_rotation
        ending = fold(rotations(), take, count=count, games_each=each, progress=progress)
    return report_of(standings, ending, () if folder is None else folder.unchecked)


def _referee(schedule: Schedule, agents: Mapping[str, AnyAgent], on_error: OnError) -> Referee:
    """Each agent is put where its limit can hold it, and the deals are made to suit."""
    entrants = {name: Entrant(name, agent) for name, agent in agents.items()}
    if seconds := schedule.move_seconds:
        for name, entrant in entrants.items():
            entrants[name] = under_limit(entrant, schedule.game, seconds, on_error == "raise")
    seats = [name for circle in schedule.fixed_rotations for seats in circle for name in seats]
    processes = sum(isinstance(entrants[name].agent, ProcessAgent) for name in seats)
    schedule = attrs.evolve(
        schedule,
        deal_bits=64 if schedule.seed.bit_length() <= 64 else 128,  # As hard to guess as the seed.
        own_deals=schedule.rotations_per_deal > 1 and processes > _MOST_PROCESSES_FOR_A_DEAL,
    )
    return Referee(schedule, entrants, on_error)


def _retire_unless_interrupted(referee: Referee) -> None:
    """Ctrl-C cuts short the bots' last work, and does not cost the report."""
    with contextlib.suppress(KeyboardInterrupt):
        retire(referee.entrants.values())


def _check_agents(agents: Mapping[str, object]) -> None:
    if not isinstance(agents, Mapping) or not all(isinstance(name, str) for name in agents):
        raise TypeError(f"agents must map names to agents, not {shown(agents)}")
    if not agents:
        raise ValueError("agents is empty")
    for name, agent in agents.items():
        check_agent(name, agent)
