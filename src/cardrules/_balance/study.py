"""What a rule set does to a game. Each game says what else to measure in a `Study`.

A card is judged by a trial of its own, among ordinary cards and with a set number of copies. So
its verdict depends neither on its count nor on what other cards the rules have.
"""

from bisect import bisect
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import accumulate
from typing import Generic, Literal, NamedTuple, TypeAlias

import attrs

from cardrules._balance.figures import CardTallies, Facts, RuleSetFigures, Section
from cardrules._balance.findings import (
    CardFigures,
    Finding,
    Merits,
    Scale,
    judge_cards,
    judge_scores,
)
from cardrules._balance.report import BalanceReport
from cardrules._core.checks import printable, shown
from cardrules._core.errors import needs_extra
from cardrules._core.game import A, E, R, S, V
from cardrules._core.seeds import checked_seed, derive
from cardrules._formats.game import Game, rules_or_default
from cardrules._lab.entrant import Entrant, portable, retire
from cardrules._lab.running import checked_counts, fold, results_of
from cardrules._lab.statistics import Estimate, Tally
from cardrules._play.agent import Agent, AgentError, agent_name, check_agent
from cardrules._play.match import Match

Engine = Literal["python", "fast"]
Reading: TypeAlias = tuple[str, str, float, float]
"""A section's key, a label, and the sum and number of the values that one game gave it."""
FastEngine: TypeAlias = Callable[[int, R, int, int, object, int], Iterable[Facts]]
"""Takes how many kinds of card there are, the rules, the games, a seed, the agent and threads."""
_Outcome: TypeAlias = tuple[int, int, Facts] | AgentError
"""A series, the turn of its rule sets, and a game's facts."""

_FAST_BATCH, _SEARCHING_BATCH = 2_000, 32  # Small, so that progress shows and Ctrl-C is heard.
_LEAST_TRIAL, _MOST_TRIAL = 100, 20_000
_PLAYED_AT_ALL = 0.05

_SEATS = Section("seats", "Score by seat", is_score=True, noun="Seats")
_FREE_CHOICE = Section(
    "seats_free_choice",
    "Score by seat, choosing freely",
    is_score=True,
    noun="Seats, choosing freely",
)
_LENGTH = Section("length", "Length of a game", is_share=False)
_ENDINGS = Section("endings", "How games end")
_PLAY_RATE = Section("play_rate", "Share of the copies dealt that were played", column="Played")
_WORTH = Section("card_worth", "Worth of being dealt it", is_share=False, column="When dealt")

_BOT_ADVICE = (
    "The bot may be the reason, since {} can misplay a card or a deck. To find out, run this again "
    'with "--bot expert --engine fast --jobs all", or in Python with agent=Expert(iterations=500).'
)


class Trial(NamedTuple, Generic[R]):
    """Rule sets in which the card at `row` of the card list is tried.

    With one, all draw from one deck, and the card's worth is that of being dealt it. With two, the
    card is in seat 0's deck and then in seat 1's, and its worth is that seat's score.
    """

    turns: tuple[R, ...]
    row: int


class Candidate(NamedTuple, Generic[R]):
    """A card to judge."""

    trial: Trial[R]
    merits: Merits | None
    """`None` if it cannot be compared with others."""
    is_ordinary: bool
    """Whether it is a yardstick, under any name."""
    is_too_dear: bool = False


@attrs.frozen(kw_only=True)
class Study(Generic[R, S, V, A, E]):
    game: Game[R, S, V, A, E]
    sections: tuple[Section, ...]
    label_order: Callable[[R], Iterable[str]]
    readings: Callable[[R, Facts], Iterable[Reading]]
    variants: Callable[[R], Sequence[R]] | None = None
    """For a game that opens with a choice: a rule set for each way of forcing it."""
    card_labels: Callable[[R], Sequence[str]]
    candidates: Callable[[R], Sequence[Candidate[R]]]
    """One for each row of the card list, or none if there is nothing to judge."""
    yardsticks: Callable[[R], Sequence[Trial[R]]]
    """The trials of ordinary cards. Unequal by design, they set the usual range of worth."""
    yardstick_noun: str
    leeway: float
    trial_section: Section
    facts: Callable[[Match[R, S, V, A, E]], Facts]
    fast_engine: Callable[[], FastEngine[R]]
    """Imports it, which needs the extra."""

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
        entrant = Entrant(agent_name(agent), agent)
        check_agent(entrant.name, agent)
        seed = checked_seed(seed)
        if engine not in ("python", "fast"):
            raise ValueError(f'engine must be "python" or "fast", not {shown(engine)}')

        studies = {name: _RulesStudy(self, one, games) for name, one in named.items()}
        tried = dict.fromkeys(trial.turns for each in studies.values() for trial in each.trials)
        size = _trial_games(games, len(tried), agent, engine)
        trials = {turns: _TrialTally(turns, size) for turns in tried}
        tallies: list[_RulesStudy[R, S, V, A, E] | _TrialTally[R]]
        tallies = [*studies.values(), *trials.values()]
        schedule = [tally.series for tally in tallies]

        def take(outcome: _Outcome) -> None:
            if isinstance(outcome, AgentError):
                raise outcome
            place, turn, facts = outcome
            tallies[place].add(turn, facts)

        starts = [0, *accumulate(series.cycles * len(series.turns) for series in schedule)]
        if engine == "fast":
            results = self._fast_games(schedule, seed, agent, n_jobs)
        else:
            job = partial(self._python_game, schedule, starts, seed, entrant)
            results = results_of(job, range(starts[-1]), n_jobs)
        try:
            ending = fold(results, take, count=starts[-1], games_each=1, progress=progress)
        finally:
            retire([entrant])

        tried_cards = (self.trial_section,) if trials else ()
        seats = (_SEATS, _FREE_CHOICE) if self.variants else (_SEATS,)
        sections = (*tried_cards, _PLAY_RATE, _WORTH, *seats, *self.sections, _LENGTH, _ENDINGS)
        figures = {name: each.figures(sections, trials) for name, each in studies.items()}
        findings = {
            name: each.findings(sections, figures[name], trials) for name, each in studies.items()
        }
        return BalanceReport(
            game=self.game,
            sections=sections,
            marks={name: found["Cards"].marks for name, found in findings.items() if found},
            rules=named,
            engine=engine,
            agent=entrant.name,
            seed=seed,
            games={name: each.games for name, each in studies.items()},
            stopped=ending.stopped,
            failure=ending.failure,
            figures=figures,
            findings={name: _with_advice(found, agent) for name, found in findings.items()},
        )

    def _named(self, rules: R | Mapping[str, R] | None) -> dict[str, R]:
        if not isinstance(rules, Mapping):
            one = rules_or_default(self.game, rules)
            return {"default" if one == self.game.rules_type() else "house": one}
        if not rules or not all(isinstance(name, str) for name in rules):
            raise ValueError(f"rules must map one or more names to rule sets, not {shown(rules)}")
        return {name: rules_or_default(self.game, one) for name, one in rules.items()}

    def _python_game(
        self,
        schedule: Sequence["_Series[R]"],
        starts: Sequence[int],
        seed: int,
        entrant: Entrant[Agent[V, A]],
        number: int,
    ) -> _Outcome:
        """`starts` has the number of each series' first game."""
        place = bisect(starts, number) - 1
        series = schedule[place]
        cycle, turn = divmod(number - starts[place], len(series.turns))
        rules = series.turns[turn]
        seated = [entrant.for_one_seat() for _ in range(rules.players)]
        match = Match(self.game, rules, series.seed(seed, cycle, turn), seated)
        match.run()
        if match.forfeit is not None:  # A game that was cut short says nothing of the rules.
            return portable(match.error([entrant.name] * rules.players))
        return place, turn, self.facts(match)

    def _fast_games(
        self, schedule: Sequence["_Series[R]"], seed: int, agent: Agent[V, A], threads: int
    ) -> Generator[_Outcome, None, None]:
        with needs_extra("fast", 'engine="fast"'):
            play = self.fast_engine()
        size = _SEARCHING_BATCH if _searches(agent) else _FAST_BATCH
        for place, series in enumerate(schedule):
            for start in range(0, series.cycles, size):
                games = min(size, series.cycles - start)
                for turn, rules in enumerate(series.turns):
                    kinds = len(self.card_labels(rules))
                    own_seed = series.seed(seed, start, turn) >> 1
                    for facts in play(kinds, rules, games, own_seed, agent, threads):
                        yield place, turn, facts


def unique_labels(titles: Sequence[str], names: Iterable[str]) -> list[str]:
    """The titles, with the name added where two are the same."""
    counts = Counter(titles)
    pairs = zip(titles, names, strict=True)
    return [title if counts[title] == 1 else f"{title} ({name})" for title, name in pairs]


def _searches(agent: object) -> bool:
    return hasattr(agent, "estimate")


def _trial_games(games: int, trials: int, agent: object, engine: Engine) -> int:
    """Where games are dear, the trials share an allowance, so that many cards take no longer."""
    most = min(games, _MOST_TRIAL)
    if _searches(agent):
        allowance = games * 3 // 4
    elif engine == "python":
        allowance = games * 2
    else:
        return most
    return min(most, max(_LEAST_TRIAL, allowance // max(1, trials)))


def _with_advice(findings: Mapping[str, Finding], agent: object) -> tuple[str, ...]:
    texts = {noun: finding.text for noun, finding in findings.items()}
    doubtful = [noun for noun, finding in findings.items() if finding.rests_on_play]
    if doubtful and not _searches(agent):
        texts[doubtful[-1]] += " " + _BOT_ADVICE.format(printable(agent_name(agent)))
    return tuple(texts.values())


class _Series(NamedTuple, Generic[R]):
    """Rule sets that are played in turn. Those after the `forced` ones leave the choice free."""

    turns: Sequence[R]
    cycles: int
    forced: int | None
    """`None` in a trial."""

    def seed(self, seed: int, cycle: int, turn: int) -> int:
        if self.forced is None:  # Both seats get the same luck, and much of it cancels.
            seed, deal = derive(seed, "trial"), cycle
        elif turn < self.forced:
            deal = cycle * self.forced + turn
        else:
            deal = -cycle * len(self.turns) - turn
        return derive(seed, "deal", deal) >> 64


class _TrialTally(Generic[R]):
    """The running totals of the trials that share these rule sets."""

    def __init__(self, turns: tuple[R, ...], games: int) -> None:
        self.series = _Series(turns, -(-games // len(turns)), None)
        self.cards = CardTallies()
        self._score = Tally()
        self._as_seat_0: deque[float] = deque()

    def add(self, turn: int, facts: Facts) -> None:
        self.cards.add_plays(facts)
        if len(self.series.turns) == 1:
            self.cards.add_deals(turn, facts)
        elif turn == 0:
            self._as_seat_0.append(facts.payoffs[0])
        else:
            self._score.add(self._as_seat_0.popleft() + facts.payoffs[1], 2)

    def worth(self, row: int) -> Estimate | None:
        score = self._score.share()
        return score if score.count else self.cards.worths().get(row)


_Trials: TypeAlias = Mapping[tuple[R, ...], _TrialTally[R]]


class _RulesStudy(Generic[R, S, V, A, E]):
    """One rule set's running totals, and what they come to."""

    def __init__(self, study: Study[R, S, V, A, E], rules: R, games: int) -> None:
        self._study, self._rules = study, rules
        self._labels = study.card_labels(rules)
        self._cards = CardTallies()
        self._candidates = dict(zip(self._labels, study.candidates(rules), strict=False))
        self._yardsticks = study.yardsticks(rules) if self._candidates else ()
        self.trials = [*self._yardsticks, *(card.trial for card in self._candidates.values())]
        self._tallies = defaultdict[str, dict[str, Tally]](lambda: defaultdict(Tally))
        forced = study.variants(rules) if study.variants else [rules]
        free = [rules] * -(-len(forced) // 4) if study.variants else []
        self._forced = len(forced)
        self.series = _Series([*forced, *free], -(-games // len(forced)), len(forced))
        self.games = 0

    def add(self, turn: int, facts: Facts) -> None:
        seats = _SEATS if turn < self._forced else _FREE_CHOICE
        for seat, payoff in enumerate(facts.payoffs):
            self._tallies[seats.key][f"Seat {seat}"].add(payoff)
        if seats is _SEATS:
            self.games += 1
            self._cards.add_plays(facts)
            self._cards.add_deals(turn, facts)
            for section, label, total, count in self._readings(turn, facts):
                self._tallies[section][label].add(total, count)

    def _readings(self, turn: int, facts: Facts) -> Iterator[Reading]:
        yield _LENGTH.key, "Rounds", facts.rounds, 1
        yield _LENGTH.key, "Moves", facts.steps, 1
        for ending in type(facts.ending):
            yield _ENDINGS.key, str(ending), ending is facts.ending, 1
        yield _ENDINGS.key, "Win shared", max(facts.payoffs) < 1, 1
        yield from self._study.readings(self.series.turns[turn], facts)

    def figures(self, sections: Iterable[Section], trials: _Trials[R]) -> RuleSetFigures:
        study, figures = self._study, {}
        for section in sections:
            tallies = self._tallies[section.key]
            order = study.label_order(self._rules) if section in study.sections else ()
            figures[section.key] = {
                label: tallies[label].share() if section.is_share else tallies[label].quantity()
                for label in [*order, *tallies]
                if label in tallies
            }
        by_row = {_WORTH: self._cards.worths(), _PLAY_RATE: self._cards.play_rates()}
        for section, rows in by_row.items():
            figures[section.key] = {self._labels[row]: found for row, found in rows.items()}
        for label, card in self._candidates.items():
            if worth := trials[card.trial.turns].worth(card.trial.row):
                figures[study.trial_section.key][label] = worth
        return figures

    def findings(
        self,
        sections: Iterable[Section],
        figures: RuleSetFigures,
        trials: _Trials[R],
    ) -> dict[str, Finding]:
        study, even = self._study, 1 / self._rules.players
        findings = {
            section.noun: judge_scores(section.noun, figures[section.key], even)
            for section in sections
            if section.noun and figures[section.key]
        }
        rates = figures[_PLAY_RATE.key]
        cards = [
            CardFigures(
                label=label,
                worth=figures[study.trial_section.key].get(label),
                play_rate=trials[card.trial.turns].cards.play_rates().get(card.trial.row),
                is_played=label in rates and rates[label].interval[0] > _PLAYED_AT_ALL,
                merits=card.merits,
                is_ordinary=card.is_ordinary,
                is_yardstick=card.trial in self._yardsticks,
                is_too_dear=card.is_too_dear,
            )
            for label, card in self._candidates.items()
        ]
        usual = [found for turns, row in self._yardsticks if (found := trials[turns].worth(row))]
        offset = 0 if study.trial_section.is_score else even
        scale = Scale(usual, offset, study.leeway, study.yardstick_noun)
        return findings | {"Cards": judge_cards(cards, scale)} if self.games else findings
