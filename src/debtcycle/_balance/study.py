"""Balance reports: seats, length, endings, and what each card is worth."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from cardrules import Agent
from cardrules._lab.balance import Engine, Facts, Reading, Study
from cardrules._lab.balance_report import BalanceReport
from cardrules._lab.sections import Section, labels_for
from cardrules._lab.worth import Deals
from cardrules._play.match import Match
from debtcycle import GAME, Action, Card, Draw, Event, Play, Rules, State, View
from debtcycle._engine.state import Draft
from debtcycle._players.heuristic import heuristic


class CardFacts(NamedTuple):
    plays: Sequence[Sequence[int]]
    """Times played, by seat and then by card."""
    swings: Sequence[float]
    """By card: the summed change in its player's lead, the others' mean debt less their own."""


def _lead(state: State, seat: int) -> float:
    debts = Draft(state).debts
    return (sum(debts) - debts[seat]) / (len(debts) - 1) - debts[seat]


def _facts(match: Match[Rules, State, View, Action, Event]) -> Facts:
    end, places = match.state, match.state.rules._places
    plays = [[0] * len(places) for _ in range(end.rules.players)]
    swings = [0.0] * len(places)
    deals = Deals.none(end.rules.players, len(places))
    for before, action, after in match.steps():
        seat = before.to_move or 0
        if isinstance(action, Draw):
            deals.add(seat, Draft(before).deck, Draft(after).deck)
        elif isinstance(action, Play):
            plays[seat][places[action.card]] += 1
            swings[places[action.card]] += _lead(after, seat) - _lead(before, seat)
    assert end.result is not None
    details = CardFacts(plays, swings)
    moves, rounds = len(match.actions), Draft(end).round
    return Facts(end.result.payoffs, moves, rounds, end.result.reason, deals, details)


@lru_cache(maxsize=8)
def _labels(rules: Rules) -> list[str]:
    names = [card.name.lower() for card in rules._kinds]
    return [*labels_for({card: rules.title(card) for card in rules._kinds}, names).values()]


def _readings(rules: Rules, facts: Facts) -> Iterator[Reading]:
    cards: CardFacts = facts.details
    for name, swing, *by_seat in zip(_labels(rules), cards.swings, *cards.plays, strict=True):
        if any(by_seat):
            payoffs = [paid for paid, count in zip(facts.payoffs, by_seat, strict=True) if count]
            yield "card_swings", name, swing, sum(by_seat)
            yield "card_scores", name, sum(payoffs), len(payoffs)


_STUDY = Study(
    game=GAME,
    sections=(
        Section("card_swings", "Debt lead gained by a play", is_share=False),
        Section("card_scores", "Score of those who played it", is_score=True),
    ),
    card_labels=_labels,
    label_order=_labels,
    yardsticks=lambda rules: range(len(Card)),
    facts=_facts,
    readings=_readings,
    fast_module="debtcycle._balance.compiled",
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

    `agent` plays every seat. `engine="fast"` uses the compiled kernels and the built-in agents.
    """
    return _STUDY.run(rules, games, seed, agent, engine, n_jobs, progress)
