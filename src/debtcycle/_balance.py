"""What a balance report measures in this game, and how a card is tried."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from functools import lru_cache, partial

import attrs

from cardrules import Agent
from cardrules._balance.figures import Deals, Facts, Section
from cardrules._balance.findings import Merits
from cardrules._balance.report import BalanceReport
from cardrules._balance.study import (
    Candidate,
    Engine,
    FastEngine,
    Reading,
    Study,
    Trial,
    unique_labels,
)
from cardrules._play.match import Match
from debtcycle import (
    GAME,
    Action,
    CardDesign,
    Draw,
    Effect,
    Ending,
    Event,
    Play,
    Rules,
    State,
    View,
)
from debtcycle._engine.cards import PUBLISHED
from debtcycle._engine.effects import D10
from debtcycle._engine.state import DEBTS
from debtcycle._players.heuristic import heuristic

_TRIAL_COPIES = 5
_PUBLISHED_ROWS = {
    design.on_play: row for row, design in enumerate(PUBLISHED.values()) if design.on_play
}


def _lead(state: State, seat: int) -> int:
    return sum(state._debts) - state._debts[seat] * len(state._debts)


def _facts(match: Match[Rules, State, View, Action, Event]) -> Facts:
    end, rules = match.state, match.state.rules
    places = rules._places
    plays = [[0] * len(places) for _ in range(rules.players)]
    swings = [0] * len(places)
    deals = Deals.none(rules.players, len(places))
    for before, action, after in match.steps():
        seat = before.to_move or 0
        if isinstance(action, Draw):
            deals.add(seat, before._deck, after._deck)
        elif isinstance(action, Play):
            plays[seat][places[action.card]] += 1
            swings[places[action.card]] += _lead(after, seat) - _lead(before, seat)
    drawn = [had - left for had, left in zip(rules._deck, end._deck, strict=True)]
    drawn[DEBTS] = 0  # They reach no hand.
    assert end.result is not None
    payoffs, ending = end.result.payoffs, end.result.reason
    return Facts(payoffs, len(match.actions), end._round, ending, deals, plays, drawn, swings)


def _fast_engine() -> FastEngine[Rules]:
    from cardrules._fast.simulating import noted_games
    from debtcycle import _kernels

    return partial(noted_games, _kernels, heuristic, Ending)


@lru_cache(maxsize=8)
def _labels(rules: Rules) -> list[str]:
    names = [card.name.lower() for card in rules._kinds]
    return unique_labels([*map(rules.title, rules._kinds)], names)


def _readings(rules: Rules, facts: Facts) -> Iterator[Reading]:
    for name, swing, *by_seat in zip(_labels(rules), facts.swings, *facts.plays, strict=True):
        if any(by_seat):
            payoffs = [paid for paid, count in zip(facts.payoffs, by_seat, strict=True) if count]
            yield "card_swings", name, swing / (rules.players - 1), sum(by_seat)
            yield "card_scores", name, sum(payoffs), len(payoffs)


def _published_deck(rules: Rules, **cards: CardDesign) -> tuple[Rules]:
    return (attrs.evolve(rules, deck=Rules().deck, cards=cards),)


def _yardsticks(rules: Rules) -> list[Trial[Rules]]:
    turns = _published_deck(rules)
    return [Trial(turns, row) for row in range(len(PUBLISHED))]


def _candidates(rules: Rules) -> list[Candidate[Rules]]:
    """An own card joins the published deck, unless it is a published card by another name."""
    if not rules.cards:
        return []
    yardsticks, candidates = _yardsticks(rules), []
    for row, design in enumerate(rules.card_list.values()):
        like = row if row < len(PUBLISHED) else _PUBLISHED_ROWS.get(design.on_play)
        if like is None:
            tried = CardDesign(count=_TRIAL_COPIES, on_play=design.on_play)
            trial = Trial(_published_deck(rules, tried=tried), len(PUBLISHED))
        else:
            trial = yardsticks[like]
        candidates.append(Candidate(trial, _merits(design), is_ordinary=like is not None))
    return candidates


def _merits(design: CardDesign) -> Merits | None:
    """How much of each good thing a card does, on each face of the die."""
    if not any(map(_is_good, design.on_play)):
        return None
    merits = Counter[Hashable]()
    for effect in design.on_play:
        for roll in D10[: effect.odds]:
            merits[effect.verb, effect.to, roll] += effect.amount
            if not _is_good(effect):  # It counts both ways, so only the same amount matches it.
                merits[effect.verb, effect.to, -roll] -= effect.amount
    return merits


def _is_good(effect: Effect) -> bool:
    if effect.verb == "discard_debt":
        return effect.to == "self"
    return effect.verb in ("give_debt", "take_card") and effect.to != "self"


_STUDY = Study(
    game=GAME,
    sections=(
        Section("card_swings", "Debt lead gained by a play", is_share=False, column="Lead gained"),
        Section("card_scores", "Score of those who played it", is_score=True, column="Score"),
    ),
    label_order=_labels,
    readings=_readings,
    card_labels=_labels,
    candidates=_candidates,
    yardsticks=_yardsticks,
    yardstick_noun="any published card",
    leeway=1.5,
    trial_section=Section(
        "trial_worth",
        "Worth in the published deck",
        is_share=False,
        column="Trial worth",
        is_trial=True,
    ),
    facts=_facts,
    fast_engine=_fast_engine,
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
    """Measure what a rule set does to the game, and judge its seats and its own cards.

    Each own card also gets a trial of further games, on which its verdict rests.

    Args:
        rules: One rule set, or several by name. A lone one is named "default" in the report if
            it is the usual one, and otherwise "house".
        games: How many games to play under each rule set.
        seed: With the same arguments, it gives the same report, whatever `n_jobs` is.
        agent: Who plays every seat. Each seat of each game gets a copy of its own.
        engine: "python" takes any agent. "fast" needs the `fast` extra, and takes `random_move`,
            `heuristic` or an `Expert` with a budget in iterations. The two play the same rules
            with different random numbers.
        n_jobs: How many cores to use, or -1 for all. On the Python engine, more than one needs
            the `lab` extra.
        progress: Whether to show a bar. By default a terminal has one, with the `cli` extra.

    Returns:
        A `BalanceReport`. After Ctrl-C it has the results so far.

    Raises:
        ValueError: An argument is out of range, or the engine cannot run the agent.
        AgentError: The agent raised, or made an illegal move.

    Example:
        Compare a house rule with the usual game::

            rules = {"usual": debtcycle.Rules(), "house": debtcycle.Rules(starting_debt=3)}
            print(debtcycle.balance(rules, games=2000, seed=1, engine="fast"))
    """
    return _STUDY.run(rules, games, seed, agent, engine, n_jobs, progress)
