"""What a rule set does to a game. Each game says what else to measure in a `Study`."""

import importlib
from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from enum import Enum
from typing import Any, Generic, Literal, NamedTuple

import attrs

from cardrules._core.checks import shown
from cardrules._core.game import A, E, R, S, V
from cardrules._core.seeds import checked_seed
from cardrules._formats.game import Game, rules_or_default
from cardrules._lab.balance_report import BalanceReport
from cardrules._lab.entrant import Entrant, deal_seed, portable, retire
from cardrules._lab.running import Ending, checked_counts, fold, results_of
from cardrules._lab.sections import Section
from cardrules._lab.statistics import Estimate, Tally
from cardrules._play.agent import Agent, AgentError, agent_name, check_agent
from cardrules._play.match import Match

Engine = Literal["python", "fast"]

_FAST_BATCH = 2_000

_COMMON_SECTIONS = (
    Section("seats", "Score by seat", is_score=True),
    Section("length", "Length of a game", is_share=False),
    Section("endings", "How games end"),
)


class Facts(NamedTuple):
    """What either engine tells of one game. `details` is the game's own."""

    payoffs: Sequence[float]
    steps: int
    rounds: int
    ending: Enum
    details: Any = None


# A section's key, a label, and the sum and number of the values that one game gave it.
Reading = tuple[str, str, float, int]


@attrs.frozen(kw_only=True)
class Study(Generic[R, S, V, A, E]):
    game: Game[R, S, V, A, E]
    sections: tuple[Section, ...]
    label_order: tuple[str, ...]
    variants: Callable[[R], Sequence[R]]
    """The rule sets that are played in turn to measure this one."""
    facts: Callable[[Match[R, S, V, A, E]], Facts]
    readings: Callable[[R, Facts], Iterable[Reading]]
    fast_module: str
    """Has `fast_facts(rules, games, seed, agent, threads) -> Iterable[Facts]`."""

    def run(
        self,
        rules: R | Mapping[str, R] | None,
        games: int,
        seed: int,
        agent: Agent[V, A],
        engine: Engine,
        n_jobs: int,
        progress: bool | None,
    ) -> BalanceReport:
        named = self._named(rules)
        games, n_jobs = checked_counts(games, n_jobs)
        check_agent(agent_name(agent), agent)
        seed = checked_seed(seed)
        if engine not in ("python", "fast"):
            raise ValueError(f'engine must be "python" or "fast", not {shown(engine)}')

        sections = (*_COMMON_SECTIONS, *self.sections)
        sheets = {name: _Sheet(self) for name in named}
        entrant, ending = Entrant(agent_name(agent), agent), Ending("complete")
        for name, sheet in sheets.items():
            variants = self.variants(named[name])
            each = -(-games // len(variants))
            count = each * len(variants)
            if engine == "fast":
                results = self._fast_games(variants, each, seed, agent, n_jobs)
            else:
                job = _GameJob(self, variants, seed, entrant)
                results = results_of(job, range(count), n_jobs)
            try:
                ending = fold(results, sheet.add, count=count, games_each=1, progress=progress)
            finally:
                retire([entrant])
            if ending.stopped == "interrupted":
                break
        return BalanceReport(
            game=self.game,
            sections=sections,
            rules=named,
            engine=engine,
            agent=agent_name(agent),
            seed=seed,
            games={name: sheet.games for name, sheet in sheets.items()},
            stopped=ending.stopped,
            failure=ending.failure,
            figures={name: sheet.figures(sections) for name, sheet in sheets.items()},
        )

    def _named(self, rules: R | Mapping[str, R] | None) -> dict[str, R]:
        if not isinstance(rules, Mapping):
            one = rules_or_default(self.game, rules)
            return {"default" if one == self.game.rules_type() else "house": one}
        if not rules or not all(isinstance(name, str) for name in rules):
            raise ValueError(f"rules must map one or more names to rule sets, not {shown(rules)}")
        return {name: rules_or_default(self.game, one) for name, one in rules.items()}

    def _fast_games(
        self, variants: Sequence[R], each: int, seed: int, agent: Agent[V, A], threads: int
    ) -> Generator[tuple[R, Facts] | AgentError, None, None]:
        fast_facts = importlib.import_module(self.fast_module).fast_facts
        # Searching agents get small batches, so that progress shows and Ctrl-C is heard.
        size = 16 if hasattr(agent, "estimate") else _FAST_BATCH
        for start in range(0, each, size):
            for number, rules in enumerate(variants, start * len(variants)):
                batch_seed = deal_seed(seed, number) >> 1
                for facts in fast_facts(rules, min(size, each - start), batch_seed, agent, threads):
                    yield rules, facts


@attrs.frozen
class _GameJob(Generic[R, S, V, A, E]):
    study: Study[R, S, V, A, E]
    variants: Sequence[R]
    seed: int
    entrant: Entrant[Agent[V, A]]

    def __call__(self, number: int) -> tuple[R, Facts] | AgentError:
        rules = self.variants[number % len(self.variants)]
        seated = [self.entrant.for_one_seat() for _ in range(rules.players)]
        match = Match(self.study.game, rules, deal_seed(self.seed, number), seated)
        match.run()
        if match.forfeit is not None:  # A game that was cut short says nothing of the rules.
            return portable(match.error([self.entrant.name] * rules.players))
        return rules, self.study.facts(match)


class _Sheet:
    """One rule set's running totals."""

    def __init__(self, study: Study[Any, Any, Any, Any, Any]) -> None:
        self._study = study
        self._tallies: defaultdict[tuple[str, str], Tally] = defaultdict(Tally)
        self.games = 0

    def add(self, played: tuple[Any, Facts] | AgentError) -> None:
        if isinstance(played, AgentError):
            raise played
        rules, facts = played
        self.games += 1
        for section, label, total, count in (*_common(facts), *self._study.readings(rules, facts)):
            self._tallies[section, label].add(total, count)

    def figures(self, sections: Sequence[Section]) -> dict[str, dict[str, Estimate]]:
        rank = {label: place for place, label in enumerate(self._study.label_order)}
        ordered = sorted(self._tallies.items(), key=lambda pair: rank.get(pair[0][1], -1))
        return {
            section.key: {
                label: tally.share() if section.is_share else tally.quantity()
                for (key, label), tally in ordered
                if key == section.key
            }
            for section in sections
        }


def _common(facts: Facts) -> Iterator[Reading]:
    for seat, payoff in enumerate(facts.payoffs):
        yield "seats", f"Seat {seat}", payoff, 1
    yield "length", "Rounds", facts.rounds, 1
    yield "length", "Moves", facts.steps, 1
    for ending in type(facts.ending):
        yield "endings", str(ending), ending is facts.ending, 1
    yield "endings", "Win shared", max(facts.payoffs) < 1, 1
