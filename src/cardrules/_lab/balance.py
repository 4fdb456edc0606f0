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
from cardrules._lab.findings import finding
from cardrules._lab.running import Ending, checked_counts, fold, results_of
from cardrules._lab.sections import Section
from cardrules._lab.statistics import Estimate, Tally
from cardrules._lab.worth import Deals, Pars, worths
from cardrules._play.agent import Agent, AgentError, agent_name, check_agent
from cardrules._play.match import Match

Engine = Literal["python", "fast"]

_FAST_BATCH = 2_000

_COMMON_SECTIONS = (
    Section("seats", "Score by seat", is_score=True, noun="Seats"),
    Section("length", "Length of a game", is_share=False),
    Section("endings", "How games end"),
)
_FREE_CHOICE = Section(
    "seats_free_choice",
    "Score by seat, choosing freely",
    is_score=True,
    noun="Seats, choosing freely",
)
_WORTH = Section("card_worth", "Worth of being dealt it", is_share=False, noun="Cards")
# As if two more copies had been dealt, each half a payoff from par. It keeps a rare card honest.
_WORTH_DOUBT = 2 * 0.5**2


class Facts(NamedTuple):
    """What either engine tells of one game. `details` is the game's own."""

    payoffs: Sequence[float]
    steps: int
    rounds: int
    ending: Enum
    deals: Deals
    details: Any = None


# A section's key, a label, and the sum and number of the values that one game gave it.
Reading = tuple[str, str, float, float]


@attrs.frozen(kw_only=True)
class Study(Generic[R, S, V, A, E]):
    game: Game[R, S, V, A, E]
    sections: tuple[Section, ...]
    card_labels: Callable[[R], Sequence[str]]
    """One for each row of the card list."""
    label_order: Callable[[R], Iterable[str]]
    yardsticks: Callable[[R], Iterable[int]]
    """The rows that are as published. Unequal by design, they set the usual range of worth."""
    variants: Callable[[R], Sequence[R]] | None = None
    """For a game that opens with a choice: a rule set for each way of forcing it."""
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

        free_choice = (_FREE_CHOICE,) if self.variants else ()
        seats, *common = _COMMON_SECTIONS
        sections = (seats, *free_choice, *common, *self.sections, _WORTH)
        sheets = {name: _Sheet(self, named[name], sections) for name in named}
        entrant, ending = Entrant(agent_name(agent), agent), Ending("complete")
        for sheet in sheets.values():
            plan = sheet.plan
            each = -(-games // plan.forced)
            count = each * len(plan.turns)
            if engine == "fast":
                results = self._fast_games(plan, each, seed, agent, n_jobs)
            else:
                results = results_of(_GameJob(self, plan, seed, entrant), range(count), n_jobs)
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
            figures={name: sheet.figures() for name, sheet in sheets.items()},
            findings={name: sheet.findings() for name, sheet in sheets.items()},
        )

    def _named(self, rules: R | Mapping[str, R] | None) -> dict[str, R]:
        if not isinstance(rules, Mapping):
            one = rules_or_default(self.game, rules)
            return {"default" if one == self.game.rules_type() else "house": one}
        if not rules or not all(isinstance(name, str) for name in rules):
            raise ValueError(f"rules must map one or more names to rule sets, not {shown(rules)}")
        return {name: rules_or_default(self.game, one) for name, one in rules.items()}

    def _fast_games(
        self, plan: "_Plan[R]", each: int, seed: int, agent: Agent[V, A], threads: int
    ) -> Generator[tuple[int, Facts] | AgentError, None, None]:
        fast_facts = importlib.import_module(self.fast_module).fast_facts
        # Searching agents get small batches, so that progress shows and Ctrl-C is heard.
        size = 16 if hasattr(agent, "estimate") else _FAST_BATCH
        for start in range(0, each, size):
            for turn, rules in enumerate(plan.turns):
                batch_seed = plan.seed(seed, start, turn) >> 1
                for facts in fast_facts(rules, min(size, each - start), batch_seed, agent, threads):
                    yield turn, facts


class _Plan(NamedTuple, Generic[R]):
    """Rule sets that are played in turn. Those after the `forced` ones leave the choice free."""

    turns: Sequence[R]
    forced: int

    def seed(self, seed: int, cycle: int, turn: int) -> int:
        number = (
            cycle * self.forced + turn if turn < self.forced else -cycle * len(self.turns) - turn
        )
        return deal_seed(seed, number)


@attrs.frozen
class _GameJob(Generic[R, S, V, A, E]):
    study: Study[R, S, V, A, E]
    plan: _Plan[R]
    seed: int
    entrant: Entrant[Agent[V, A]]

    def __call__(self, number: int) -> tuple[int, Facts] | AgentError:
        cycle, turn = divmod(number, len(self.plan.turns))
        rules = self.plan.turns[turn]
        seated = [self.entrant.for_one_seat() for _ in range(rules.players)]
        match = Match(self.study.game, rules, self.plan.seed(self.seed, cycle, turn), seated)
        match.run()
        if match.forfeit is not None:  # A game that was cut short says nothing of the rules.
            return portable(match.error([self.entrant.name] * rules.players))
        return turn, self.study.facts(match)


class _Sheet:
    """One rule set's running totals."""

    def __init__(
        self, study: Study[Any, Any, Any, Any, Any], rules: Any, sections: Sequence[Section]
    ) -> None:
        self._study, self._rules, self._sections = study, rules, sections
        self._cards, self._pars = study.card_labels(rules), Pars()
        self._tallies: defaultdict[tuple[str, str], Tally] = defaultdict(Tally)
        forced = study.variants(rules) if study.variants else [rules]
        free = [rules] * -(-len(forced) // 4) if study.variants else []
        self.plan = _Plan([*forced, *free], len(forced))
        self.games = 0

    def add(self, played: tuple[int, Facts] | AgentError) -> None:
        if isinstance(played, AgentError):
            raise played
        turn, facts = played
        self.games += turn < self.plan.forced
        for section, label, total, count in self._readings(turn, facts):
            self._tallies[section, label].add(total, count)

    def _readings(self, turn: int, facts: Facts) -> Iterator[Reading]:
        is_forced = turn < self.plan.forced
        for seat, payoff in enumerate(facts.payoffs):
            yield "seats" if is_forced else _FREE_CHOICE.key, f"Seat {seat}", payoff, 1
        if not is_forced:
            return
        yield "length", "Rounds", facts.rounds, 1
        yield "length", "Moves", facts.steps, 1
        for ending in type(facts.ending):
            yield "endings", str(ending), ending is facts.ending, 1
        yield "endings", "Win shared", max(facts.payoffs) < 1, 1
        yield from self._study.readings(self.plan.turns[turn], facts)
        for kind, total, copies in worths(facts.deals, self._pars.above(turn, facts.payoffs)):
            yield _WORTH.key, self._cards[kind], total, copies

    def figures(self) -> dict[str, dict[str, Estimate]]:
        figures = {}
        for section in self._sections:
            tallies = {label: t for (key, label), t in self._tallies.items() if key == section.key}
            own = self._study.label_order(self._rules) if section in self._study.sections else ()
            labels = self._cards if section is _WORTH else [*own, *tallies]
            doubt = _WORTH_DOUBT if section is _WORTH else 0.0
            figures[section.key] = {
                label: tallies[label].share()
                if section.is_share
                else tallies[label].quantity(doubt)
                for label in labels
                if label in tallies
            }
        return figures

    def findings(self) -> tuple[str, ...]:
        figures = self.figures()
        usual = [self._cards[row] for row in self._study.yardsticks(self._rules)]
        return tuple(
            finding(section.noun, figures[section.key], 0, usual)
            if section is _WORTH
            else finding(section.noun, figures[section.key], 1 / self._rules.players)
            for section in self._sections
            if section.noun and figures[section.key]
        )
