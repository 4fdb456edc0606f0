"""What PettingZoo, Gymnasium and OpenSpiel need to know beyond the rules and the encoding."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import attrs

from cardrules._core.chance import Rng, pick_index
from cardrules._rl.adapters import Adapters
from cardrules._rl.facts import GameFacts, TreeSize
from debtcycle._engine.cards import DEBT, Card, extension
from debtcycle._engine.events import CardDrawn, CardPlayed, CardTaken, Event, Passed
from debtcycle._engine.positions import most_plays
from debtcycle._engine.rules import MAX_PLAYERS, Rules
from debtcycle._game.game import GAME

if TYPE_CHECKING:
    from debtcycle._encoding import DebtEncoding


def _encoding(rules: Rules | None) -> "DebtEncoding":
    from debtcycle._encoding import DebtEncoding  # It needs NumPy.

    return DebtEncoding(GAME, rules)


def _tree_size(rules: Rules) -> TreeSize:
    cards = picks = sum(row.count for row in rules.card_list.values())
    rounds = min(rules.max_rounds or cards, cards // rules.players + 1)
    draws = turns = rounds * rules.players
    for row in rules.card_list.values():  # Each card is drawn and played at most once.
        for effect in row.on_play:
            taken = min((effect.take_card or 0) * (rules.players - 1), cards)
            picks += row.count * ((effect.odds is not None) + (effect.to == "rolled") + taken)
            if effect.reverse and rules.reverse_restarts:  # DC9: the others move again.
                turns += row.count * (rules.players - 1)
    # No die is wider than the published list of kinds.
    return TreeSize(draws + turns + min(cards, turns * most_plays(rules)), picks, len(rules._kinds))


@attrs.define(eq=False)
class _Drawn:
    """One card, followed from hand to hand, and the kinds that it may be."""

    kinds: frozenset[Card]


def _sample_secrets(rules: Rules, events: Sequence[Event], rng: Rng) -> list[Card] | None:
    """Each card that was drawn or taken, in order. `None` if this try led to a contradiction."""
    any_action = frozenset(rules._kinds) - {DEBT}
    extensions = frozenset(card for card, row in rules.card_list.items() if extension(row))
    picks: list[_Drawn] = []
    hands: list[list[_Drawn]] = [[] for _ in range(rules.players)]
    for event in events:
        match event:
            case CardDrawn(seat, card):
                picks.append(_Drawn(any_action if card is None else frozenset([card])))
                hands[seat] += [] if card is DEBT else [picks[-1]]
            case CardPlayed(seat, card) if not _removed(hands[seat], card, rng):
                return None
            case CardTaken(seat, target, card):
                if not (taken := _removed(hands[target], card, rng)):
                    return None
                picks.append(taken)
                hands[seat].append(taken)
            case Passed(seat) if rules.must_play:  # DC5, DC10: it had nothing playable.
                for held in hands[seat]:
                    held.kinds &= extensions

    left, dealt = {card: row.count for card, row in rules.card_list.items()}, {}
    for drawn in sorted(dict.fromkeys(picks), key=lambda drawn: len(drawn.kinds)):
        weights = [count * (card in drawn.kinds) for card, count in left.items()]
        if not any(weights):
            return None
        dealt[drawn] = rules._kinds[pick_index(rng, "card", rules._kinds, weights)]
        left[dealt[drawn]] -= 1
    return [dealt[drawn] for drawn in picks]


def _removed(hand: list[_Drawn], card: Card | None, rng: Rng) -> _Drawn | None:
    """Any card, or the one that is surest to be `card`, which it then is."""
    fitting = [held for held in hand if card is None or card in held.kinds]
    if not fitting:
        return None
    if card is not None:
        fewest = min(len(held.kinds) for held in fitting)
        fitting = [held for held in fitting if len(held.kinds) == fewest]
    hand.remove(held := fitting[pick_index(rng, "draw", fitting)])
    if card is not None:
        held.kinds = frozenset([card])
    return held


_FACTS = GameFacts(
    game=GAME,
    title="The Debt Cycle",
    gymnasium_id="DebtCycle-v0",
    most_players=MAX_PLAYERS,
    encoding=_encoding,
    tree_size=_tree_size,
    public_picks=frozenset(["target roll", "gamble roll"]),
    sample_secrets=_sample_secrets,
)
ADAPTERS = Adapters(_FACTS)

encoding = ADAPTERS.encoding
pettingzoo_env = ADAPTERS.pettingzoo_env
gymnasium_env = ADAPTERS.gymnasium_env
openspiel_game = ADAPTERS.openspiel_game
policy_agent = ADAPTERS.policy_agent
openspiel_agent = ADAPTERS.openspiel_agent
