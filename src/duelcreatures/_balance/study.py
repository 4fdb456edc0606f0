"""Balance reports: seats, length, endings, classes and their matchups."""

from collections.abc import Iterator, Mapping
from itertools import permutations, product

import attrs

from cardrules import Agent
from cardrules._lab.balance import Engine, Facts, Reading, Study
from cardrules._lab.balance_report import BalanceReport
from cardrules._lab.sections import VERSUS, Section
from cardrules._play.match import Match
from duelcreatures import GAME, Action, Event, HeroClass, Rules, State, View
from duelcreatures._engine.state import Draft
from duelcreatures._players.heuristic import heuristic


def _facts(match: Match[Rules, State, View, Action, Event]) -> Facts:
    end = match.state
    assert end.result is not None
    return Facts(end.result.payoffs, len(match.actions), Draft(end).round, end.result.reason)


def _readings(rules: Rules, facts: Facts) -> Iterator[Reading]:
    first, second = rules.classes
    if first is not second:  # A mirror match says nothing about a class.
        for own, other, payoff in zip((first, second), (second, first), facts.payoffs, strict=True):
            yield "classes", str(own), payoff, 1
            yield "matchups", f"{own}{VERSUS}{other}", payoff, 1


def _variants(rules: Rules) -> list[Rules]:
    """Every pair of classes that the rules allow, so that no agent's taste picks them."""
    choices = [list(HeroClass) if fixed is None else [fixed] for fixed in rules.classes]
    return [attrs.evolve(rules, classes=pair) for pair in product(*choices)]


_STUDY = Study(
    game=GAME,
    sections=(
        Section("classes", "Score against other classes", is_score=True),
        Section("matchups", "Row against column", is_grid=True),
    ),
    label_order=(*map(str, HeroClass), *(f"{a}{VERSUS}{b}" for a, b in permutations(HeroClass, 2))),
    variants=_variants,
    facts=_facts,
    readings=_readings,
    fast_module="duelcreatures._balance.compiled",
)


def balance(
    rules: Rules | Mapping[str, Rules] | None = None,
    *,
    games: int,
    seed: int,
    agent: Agent[View, Action] = heuristic,
    engine: Engine = "python",
    n_jobs: int = 1,
    progress: bool | None = None,
) -> BalanceReport:
    """Measure one rule set, or several by name, over `games` games each.

    `agent` plays every seat, and `games` is rounded up so that each pair of classes gets as many.
    `engine="fast"` uses the compiled kernels and the built-in agents.
    """
    return _STUDY.run(rules, games, seed, agent, engine, n_jobs, progress)
