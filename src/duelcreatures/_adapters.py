"""What PettingZoo, Gymnasium and OpenSpiel need to know beyond the rules and the encoding."""

from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import TYPE_CHECKING

from cardrules._core.chance import Rng, pick_index
from cardrules._rl.adapters import Adapters
from cardrules._rl.facts import GameFacts, TreeSize
from duelcreatures._engine.armies import army_designs, roll_creatures
from duelcreatures._engine.cards import STATS, Creature, Effect
from duelcreatures._engine.events import CardDrawn, ClassChosen, Event, Summoned
from duelcreatures._engine.rules import Rules
from duelcreatures._game.game import GAME

if TYPE_CHECKING:
    from duelcreatures._encoding import DuelEncoding


_ROLLS = attrgetter(*STATS)


def _encoding(rules: Rules | None) -> "DuelEncoding":
    from duelcreatures._encoding import DuelEncoding  # It needs NumPy.

    return DuelEncoding(GAME, rules)


def _tree_size(rules: Rules) -> TreeSize:
    income = rules.max_rounds * max(bonus.hero_mana for bonus in rules.class_bonuses.values())
    hero_mana = income + _most_from_effects(rules, lambda effect: effect.hero_mana or 0)
    # A seat chooses a class, ends each turn, summons each card and spends its hero mana.
    decisions = 1 + rules.max_rounds + rules.army_size + hero_mana // rules.hero_attack_cost
    picks = len(STATS) * (1 + rules.army_size) + rules.army_size
    picks += _most_from_effects(rules, lambda effect: effect.to == "random_enemy")
    rows = (rules.hero, *rules.card_list.values())
    ranges = [getattr(row, stat) for row in rows for stat in STATS]
    widest = max(rules.army_size, *[high - low + 1 for low, high in ranges])
    return TreeSize(2 * decisions, 2 * picks, widest)


def _most_from_effects(rules: Rules, amount: Callable[[Effect], int]) -> int:
    """A bound on the sum of `amount` over all of one seat's effects in a game."""
    cards = rules.card_list.values()
    once = max(sum(map(amount, (*card.on_summon, *card.on_death))) for card in cards)
    of_a_lane = max(sum(map(amount, card.on_turn)) for card in cards)
    of_the_class = max(sum(map(amount, bonus.on_turn)) for bonus in rules.class_bonuses.values())
    return rules.army_size * once + rules.max_rounds * (rules.lanes * of_a_lane + of_the_class)


def _sample_secrets(rules: Rules, events: Sequence[Event], rng: Rng) -> list[int | None]:
    events = [event for event in events if type(event) in (ClassChosen, CardDrawn, Summoned)]
    seen: dict[int, Creature] = {
        event.creature.id: event.creature
        for event in events
        if isinstance(event, CardDrawn | Summoned) and event.creature is not None
    }
    answers: list[int | None] = []
    # For each seat, the places in `answers` of the hidden cards that it holds.
    hidden: tuple[list[int], list[int]] = ([], [])
    unseen: tuple[list[int], list[int]] = ([], [])
    for event in events:
        match event:
            case ClassChosen(seat, hero_class, hero):
                answers += _ROLLS(hero)
                designs = army_designs(rules, seat, hero_class)
                rolled = roll_creatures(
                    [design for design in designs if design.id not in seen], rng
                )
                unseen[seat].extend(card.id for card in rolled)
                cards = seen | {card.id: card for card in rolled}
                answers += [roll for design in designs for roll in _ROLLS(cards[design.id])]
            case CardDrawn(seat, creature):
                if creature is None:
                    hidden[seat].append(len(answers))
                answers.append(None if creature is None else creature.id)
            case Summoned(seat, creature) if held := hidden[seat]:
                answers[held.pop(pick_index(rng, "draw", held))] = creature.id

    for places, ids in zip(hidden, unseen, strict=True):
        for place in places:
            answers[place] = ids.pop(pick_index(rng, "card", ids))
    return answers


_FACTS = GameFacts(
    game=GAME,
    title="The Duel of Creatures",
    gymnasium_id="DuelCreatures-v0",
    most_players=2,
    encoding=_encoding,
    tree_size=_tree_size,
    public_picks=frozenset(["target lane"]),
    sample_secrets=_sample_secrets,
)
ADAPTERS = Adapters(_FACTS)

encoding = ADAPTERS.encoding
pettingzoo_env = ADAPTERS.pettingzoo_env
gymnasium_env = ADAPTERS.gymnasium_env
openspiel_game = ADAPTERS.openspiel_game
policy_agent = ADAPTERS.policy_agent
openspiel_agent = ADAPTERS.openspiel_agent
