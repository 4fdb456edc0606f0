"""Balance reports: seats, length, endings, classes, their matchups, and what each card is worth."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import permutations, product

import attrs

from cardrules import Agent
from cardrules._lab.balance import Engine, Facts, Reading, Study
from cardrules._lab.balance_report import BalanceReport
from cardrules._lab.sections import VERSUS, Section, labels_for
from cardrules._lab.worth import Deals
from cardrules._play.match import Match
from duelcreatures import GAME, Action, Event, HeroClass, Rules, State, View
from duelcreatures._engine.published import TIERS
from duelcreatures._engine.state import Draft
from duelcreatures._players.heuristic import heuristic


def _deck(state: State, seat: int) -> list[int]:
    counts = Counter(card.kind for card in Draft(state).decks[seat])
    return [counts[name] for name in state.rules.card_list]


def _facts(match: Match[Rules, State, View, Action, Event]) -> Facts:
    end, rules = match.state, match.state.rules
    deals = Deals.none(2, len(rules.card_list))
    for before, _, after in match.steps():
        old, new = Draft(before), Draft(after)
        for seat, hero_class in enumerate(new.classes):
            if hero_class is not None and old.classes[seat] is None:
                army = [rules.army(hero_class).get(name, 0) for name in rules.card_list]
                deals.add(seat, army, _deck(after, seat))
            elif len(new.decks[seat]) < len(old.decks[seat]):
                deals.add(seat, _deck(before, seat), _deck(after, seat))
    assert end.result is not None
    moves, rounds = len(match.actions), Draft(end).round
    return Facts(end.result.payoffs, moves, rounds, end.result.reason, deals)


@lru_cache(maxsize=512)
def _class_labels(rules: Rules) -> Mapping[HeroClass | None, str]:
    names = [each.name.lower() for each in rules.class_bonuses]
    return labels_for({each: rules.title(each) for each in rules.class_bonuses}, names)


def _card_labels(rules: Rules) -> list[str]:
    titles = {name: rules.title(name) for name in rules.card_list}
    return [*labels_for(titles, rules.card_list).values()]


def _published_tiers(rules: Rules) -> list[int]:
    return [row for row, (tier, stats) in enumerate(TIERS.items()) if rules.tiers[tier] == stats]


def _label_order(rules: Rules) -> list[str]:
    labels = _class_labels(rules).values()
    return [*labels, *(own + VERSUS + other for own, other in permutations(labels, 2))]


def _readings(rules: Rules, facts: Facts) -> Iterator[Reading]:
    first, second = map(_class_labels(rules).__getitem__, rules.classes)
    if first != second:  # A mirror match says nothing about a class.
        for own, other, payoff in zip((first, second), (second, first), facts.payoffs, strict=True):
            yield "classes", own, payoff, 1
            yield "matchups", own + VERSUS + other, payoff, 1


def _variants(rules: Rules) -> list[Rules]:
    """Every pair of classes that the rules allow, so that no agent's taste picks them."""
    pairs = product(rules._open_classes(0), rules._open_classes(1))
    return [attrs.evolve(rules, classes=pair) for pair in pairs]


_STUDY = Study(
    game=GAME,
    sections=(
        Section("classes", "Score against other classes", is_score=True, noun="Classes"),
        Section("matchups", "Row against column", grid_of="classes"),
    ),
    card_labels=_card_labels,
    label_order=_label_order,
    yardsticks=_published_tiers,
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
    About a quarter as many again are played with the agent choosing its class.
    `engine="fast"` uses the compiled kernels and the built-in agents.
    """
    return _STUDY.run(rules, games, seed, agent, engine, n_jobs, progress)
