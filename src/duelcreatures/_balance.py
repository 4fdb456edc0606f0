"""What a balance report measures in this game, and how a card is tried."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from functools import lru_cache, partial
from itertools import permutations, product

import attrs

from cardrules import Agent, RuleTable
from cardrules._balance.figures import VERSUS, Deals, Facts, Section
from cardrules._balance.findings import Merits, beats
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
from cardrules._core.card_lists import table_of
from cardrules._play.match import Match
from duelcreatures import (
    GAME,
    Action,
    CardDesign,
    CardKind,
    ClassBonus,
    Ending,
    Event,
    HeroClass,
    Rules,
    State,
    Summon,
    Tier,
    TierStats,
    View,
)
from duelcreatures._engine.card_list import PLAIN_CLASS
from duelcreatures._engine.cards import STATS, TRIGGERS
from duelcreatures._engine.rules import DEFAULT_RULES
from duelcreatures._players.heuristic import heuristic

_TRIAL_COPIES = 2
_AT_THE_ENEMY = ("enemy_hero", "opposite", "enemies", "random_enemy")


def _deck(state: State, seat: int) -> list[int]:
    counts = Counter(card.kind for card in state._decks[seat])
    return [counts[name] for name in state.rules.card_list]


def _facts(match: Match[Rules, State, View, Action, Event]) -> Facts:
    end, rules = match.state, match.state.rules
    names = [*rules.card_list]
    deals, plays = Deals.none(2, len(names)), [[0] * len(names) for _ in range(2)]
    for before, action, after in match.steps():
        for seat, hero_class in enumerate(after._classes):
            if hero_class is not None and before._classes[seat] is None:
                army = [rules.army(hero_class).get(name, 0) for name in names]
                deals.add(seat, army, _deck(after, seat))
            elif len(after._decks[seat]) < len(before._decks[seat]):
                deals.add(seat, _deck(before, seat), _deck(after, seat))
        if isinstance(action, Summon):
            seat = before.to_move or 0
            card = next(card for card in before._hands[seat] if card.id == action.card_id)
            plays[seat][names.index(card.kind)] += 1
    drawn = [round(sum(copies)) for copies in zip(*deals.dealt, strict=True)]
    assert end.result is not None
    payoffs, ending = end.result.payoffs, end.result.reason
    return Facts(payoffs, len(match.actions), end._round, ending, deals, plays, drawn)


def _fast_engine() -> FastEngine[Rules]:
    from cardrules._fast.simulating import noted_games
    from duelcreatures import _kernels

    return partial(noted_games, _kernels, heuristic, Ending)


@lru_cache(maxsize=512)
def _class_labels(rules: Rules) -> Mapping[HeroClass | None, str]:
    classes = [*rules.class_bonuses]
    labels = unique_labels([*map(rules.title, classes)], [each.name.lower() for each in classes])
    return dict(zip(classes, labels, strict=True))


def _card_labels(rules: Rules) -> list[str]:
    return unique_labels([*map(rules.title, rules.card_list)], rules.card_list)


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


def _design(kind: CardKind) -> CardDesign:
    """All of a card that matters in play, so that two with the same design share a trial."""
    design = CardDesign(**attrs.asdict(kind, recurse=False))
    return attrs.evolve(design, title=None, count=0, health=_alive(kind.health))


def _alive(health: tuple[int, int]) -> tuple[int, int]:
    """Rules may leave it to the classes' bonuses to lift health above 0, and a trial has none."""
    return max(1, health[0]), max(1, health[1])


def _ordinary(rules: Rules) -> RuleTable[Tier, TierStats]:
    """The published tiers, unless the rules change all three, and so set a scale of their own."""
    published = DEFAULT_RULES.tiers
    own = {
        tier: attrs.evolve(row, count=published[tier].count, health=_alive(row.health))
        for tier, row in rules.tiers.items()
    }
    return published if any(own[tier] == published[tier] for tier in Tier) else table_of(own)


def _ordinary_kinds(rules: Rules) -> list[CardKind]:
    return [*Rules(tiers=_ordinary(rules)).card_list.values()]


def _trial(rules: Rules, card: CardKind) -> Trial[Rules]:
    """Two ordinary armies with no bonus, of which one has `card` in place of two middling ones."""
    army = dict(DEFAULT_RULES.army(PLAIN_CLASS))
    _, middle, _ = army
    army[middle] += max(0, rules.hand_size - DEFAULT_RULES.army_size) - _TRIAL_COPIES
    # The ordinary two are own cards as well, so that the same dice deal both armies alike.
    cards = {"ordinary": _design(_ordinary_kinds(rules)[1]), "tried": _design(card)}
    holder = HeroClass("holder")
    bonuses = dict.fromkeys(HeroClass, ClassBonus(deck=army | {"ordinary": _TRIAL_COPIES}))
    bonuses[holder] = ClassBonus(deck=army | {"tried": _TRIAL_COPIES})
    first = attrs.evolve(
        rules,
        tiers=_ordinary(rules),
        hero=attrs.evolve(rules.hero, health=_alive(rules.hero.health)),
        cards=cards,
        class_bonuses=bonuses,
        classes=(holder, PLAIN_CLASS),
    )
    second = attrs.evolve(first, classes=(PLAIN_CLASS, holder))
    return Trial((first, second), [*first.card_list].index("tried"))


def _yardsticks(rules: Rules) -> list[Trial[Rules]]:
    return [_trial(rules, kind) for kind in _ordinary_kinds(rules)]


def _candidates(rules: Rules) -> list[Candidate[Rules]]:
    tiers = [*map(_merits, _ordinary_kinds(rules))]
    ordinary = [one for one in tiers if not any(beats(one, other) for other in tiers)]
    most_mana = rules.max_mana + rules.second_seat_bonus
    return [
        Candidate(
            _trial(rules, kind),
            _merits(kind),
            is_ordinary=_merits(kind) in ordinary,
            is_too_dear=kind.cost > most_mana,
        )
        for kind in rules.card_list.values()
    ]


def _merits(kind: CardKind) -> Merits:
    merits = Counter[Hashable]({"cost": -kind.cost})
    merits.update({(stat, end): getattr(kind, stat)[end] for stat in STATS for end in (0, 1)})
    merits.update({word: -1 if word == "defender" else 1 for word in kind.keywords})
    for trigger in TRIGGERS:
        for effect in getattr(kind, trigger):
            helps = (effect.verb == "damage") == (effect.to in _AT_THE_ENEMY)
            merits[trigger, effect.verb, effect.to] += effect.amount if helps else -effect.amount
    return merits


_STUDY = Study(
    game=GAME,
    sections=(
        Section("classes", "Score against other classes", is_score=True, noun="Classes"),
        Section("matchups", "Row against column", grid_of="classes"),
    ),
    label_order=_label_order,
    readings=_readings,
    variants=_variants,
    card_labels=_card_labels,
    candidates=_candidates,
    yardsticks=_yardsticks,
    yardstick_noun="any ordinary tier",
    leeway=2,
    trial_section=Section(
        "deck_worth",
        "Score of an army with two copies",
        is_score=True,
        column="Deck worth",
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
    """Measure what a rule set does to the game, and judge its seats, classes and cards.

    Each kind of card also gets a trial of further games, on which its verdict rests.

    Args:
        rules: One rule set, or several by name. A lone one is named "default" in the report if
            it is the usual one, and otherwise "house".
        games: How many games to play under each rule set. It is rounded up so that every pair of
            classes that the rules allow gets as many. About a quarter as many again are played
            with the agent choosing its class.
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

            rules = {"usual": duelcreatures.Rules(), "house": duelcreatures.Rules(lanes=4)}
            print(duelcreatures.balance(rules, games=2000, seed=1, engine="fast"))
    """
    return _STUDY.run(rules, games, seed, agent, engine, n_jobs, progress)
