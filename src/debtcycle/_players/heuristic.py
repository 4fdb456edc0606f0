"""A player that judges each card by what it would do now."""

import random
from collections.abc import Sequence
from functools import lru_cache

import attrs

from debtcycle._engine.actions import Action, Play
from debtcycle._engine.cards import extension
from debtcycle._engine.rules import Rules
from debtcycle._engine.state import DEBTS, pile_of
from debtcycle._engine.views import View
from debtcycle._players.worth import (
    NO_CARD,
    Options,
    Position,
    best_card,
    coded,
    gain,
    outlook,
    position_of,
)

_MOST_WORTH = 2.0  # that one kind can add to the worth of a usual card


def heuristic(view: View, actions: Sequence[Action], rng: random.Random) -> Action:
    """Play the card that gains most on the rivals, and take risks only when time is short.

    It is an `Agent`. It judges a card by its effects, so it plays any card list, and it never uses
    `rng`.
    """
    if len(actions) == 1:
        return actions[0]
    rules, places = options_of(view.rules), view.rules._places
    by_kind = {places[one.card] if isinstance(one, Play) else NO_CARD: one for one in actions}
    playable = sum([1 << kind for kind in by_kind if kind != NO_CARD])
    at, hand = position_of(view, rules, view.seat or 0), pile_of(view.hand, view.rules)
    return by_kind[best_card(rules, at, hand, playable, NO_CARD in by_kind)]


@lru_cache(maxsize=64)
def options_of(rules: Rules) -> Options:
    # Every option is passed on, so one that `Options` lacks is an error and never ignored.
    options = attrs.asdict(rules, recurse=False) | {"max_rounds": rules.max_rounds or 0}
    del options["deck"], options["cards"]
    designs, copies = list(rules.card_list.values()), rules._deck
    numbers = Options(
        **options,
        kind_count=len(designs),
        kinds=tuple(map(coded, designs)),
        extending=sum([1 << kind for kind, row in enumerate(designs) if extension(row)]),
        debt_share=copies[DEBTS] / sum(copies),
        usual_worth=0.0,
    )
    debt = rules.starting_debt
    start = Position(debt, debt, debt, debt, debt, rival_cards=0.0, spare=0.0, in_need=False)
    gains = [gain(numbers, outlook(numbers, start, kind)) for kind in range(len(designs))]
    total = sum([n * min(max(0.0, one), _MOST_WORTH) for n, one in zip(copies, gains, strict=True)])
    return numbers._replace(usual_worth=total / max(1, sum(copies) - copies[DEBTS]))
