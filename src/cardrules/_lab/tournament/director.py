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
    """Play many games between named agents, and report how strong each is.

    Each deal, which is one seed, is played with the agents turned through the seats. Each seat of
    each game gets a deep copy of its agent. Ctrl-C returns the results so far.

    Args:
        game: Such as `duelcreatures.GAME`.
        agents: Each agent, by the name that the report is to use.
        games: How many games to play. It is rounded up to whole deals.
        seed: The same seed gives the same report, but for timings, limits and agents that do not
            repeat themselves.
        rules: As in `play`.
        start: As in `play`.
        lineup: The name of the agent for each seat. By default all get an even share of the seats:
            with two seats every pair meets, and with more the order changes for each deal.
        gauntlet: The name of one agent that meets each of the rest, who do not meet. At a larger
            table, one rival fills all the other seats.
        n_jobs: How many joblib workers play, or -1 for one on each core. It changes no result.
            Any number but 1 needs the `lab` extra, and agents that can be pickled. If a worker
            dies, you get a `RuntimeWarning` and the results so far.
        on_error: As in `play`. An agent that forfeits a game scores 0 in all of its seats.
        move_seconds: A slower agent is stopped, and forfeits. For that, each is pickled and plays
            in fresh processes. The games' `random_move` and `heuristic` are not timed.
        stop_early: For two agents, end the run once one is shown to be better.
        keep_records: `True` keeps every game, and an agent's name keeps those that it lost or
            forfeited. Without records, memory does not grow with `games`.
        out: A folder that keeps the results as they come. The same call then goes on where an
            earlier one stopped. Only `games`, `n_jobs`, `on_error` and `stop_early` may change,
            and each agent must still play as it did.
        trust: The names of agents that go on from `out` without that check.
        progress: Whether to show a progress bar. By default a terminal has one, with the `cli`
            extra.

    Raises:
        AgentError: An agent raised or moved illegally, and `on_error` is `"raise"`.
        TypeError: An agent cannot be copied, or cannot be pickled when it has to be.
        ValueError: An argument makes no sense, or `out` has another tournament's results.
        FormatError: `out` is damaged.
        OSError: `out` cannot be written, or another run is using it.

    Example:
        Two built-in players, over 200 games::

            from duelcreatures.agents import heuristic, random_move

            agents = {"heuristic": heuristic, "random": random_move}
            print(cardrules.tournament(duelcreatures.GAME, agents, games=200, seed=1))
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
    trust = [trust] if isinstance(trust, str) else trust
    check_names("trust", trust, schedule.names)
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
    referee = _referee(schedule, agents, on_error)
    folder = None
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
        standings = Standings(referee.schedule, stop_early)

        def rotations() -> Generator[Rotation | AgentError, None, None]:
            if folder:
                yield from folder.rotations(count, with_records)
            yield from results_of(referee, range(standings.rotations, count), n_jobs)

        def take(rotation: Rotation | AgentError) -> bool:
            if isinstance(rotation, AgentError):
                raise rotation
            if folder:
                folder.add(standings.rotations, rotation)
            if not with_records:
                rotation.records.clear()
            return standings.add(rotation)

        each = schedule.games_per_rotation
        ending = fold(rotations(), take, count=count, games_each=each, progress=progress)
    return report_of(standings, ending, folder.unchecked if folder else ())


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
