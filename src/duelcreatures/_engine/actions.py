"""What a player can do: which actions are legal (DU3, DU5, DU7, DU10), and why others are not."""

from functools import lru_cache
from itertools import compress
from typing import SupportsIndex, TypeAlias, final

import attrs

from cardrules._core.checks import integer, not_an_action, shown
from cardrules._core.errors import IllegalAction
from duelcreatures._engine.cards import HeroClass, Lanes
from duelcreatures._engine.rules import MAX_LANES
from duelcreatures._engine.state import CHOOSE_PHASE, Draft, State


def _card_id(value: SupportsIndex) -> int:
    return integer("card_id", value)


def _lane(value: SupportsIndex) -> int:
    return integer("lane", value)


def _lane_or_hero(value: SupportsIndex | None) -> int | None:
    return None if value is None else integer("lane", value)


@final
@attrs.frozen(repr=False)
class ChooseClass:
    """The action that picks a class, which rolls the seat's army and deals its hand.

    Attributes:
        hero_class: The class. Anything but a `HeroClass` is a `TypeError`.
    """

    hero_class: HeroClass

    def __attrs_post_init__(self) -> None:
        if not isinstance(self.hero_class, HeroClass):
            raise TypeError(f"hero_class must be a HeroClass, not {shown(self.hero_class)}")

    def __repr__(self) -> str:
        return f"ChooseClass({self.hero_class!r})"


@final
@attrs.frozen
class Summon:
    """The action that pays for a creature in the hand, and puts it in an empty lane.

    NumPy's integers are taken, but a boolean or a float is a `TypeError`.

    Attributes:
        card_id: The creature's `id`.
        lane: The lane, counted from 0.
    """

    card_id: int = attrs.field(converter=_card_id)
    lane: int = attrs.field(converter=_lane)


@final
@attrs.frozen
class HeroAttack:
    """The action that pays hero mana for a hit by the hero.

    Attributes:
        lane: The lane of the enemy creature to hit, or `None` for the enemy hero, blocked or
            not.
    """

    lane: int | None = attrs.field(converter=_lane_or_hero)


@final
@attrs.frozen
class EndTurn:
    """The action that lets the seat's ready creatures attack, and passes the turn."""


Action: TypeAlias = ChooseClass | Summon | HeroAttack | EndTurn


_LANE_ATTACKS = tuple(HeroAttack(lane) for lane in range(MAX_LANES))
_ATTACK_HERO = HeroAttack(None)
_END_TURN = EndTurn()
_ONLY_END_TURN = (_END_TURN,)


def legal_actions(state: State) -> tuple[Action, ...]:
    """Each move that `state.to_move` may make, once. It is empty exactly when the game is over.

    The order is stable: summons by id and then lane, hero attacks by lane, the attack on the enemy
    hero, and `EndTurn`. Before the battle, the classes come in `HeroClass` order.
    """
    seat = state.to_move
    if seat is None:
        return ()
    if state._phase is CHOOSE_PHASE:
        return _choices(state.rules._open_classes(seat))
    actions: list[Action] = []
    mana, summons = state._mana, None
    for card in state._hands[seat]:
        if card.cost <= mana:
            if summons is None and (summons := _summons_into(state._lanes[seat])) is None:
                break
            actions += summons[card.id]
    if state._hero_mana[seat] >= state.rules.hero_attack_cost:
        actions += compress(_LANE_ATTACKS, state._lanes[1 - seat])
        actions.append(_ATTACK_HERO)
    if not actions:
        return _ONLY_END_TURN
    actions.append(_END_TURN)
    return tuple(actions)


@lru_cache(maxsize=64)
def _choices(classes: tuple[HeroClass, ...]) -> tuple[Action, ...]:
    return tuple(map(ChooseClass, classes))


class _Summons(dict[int, tuple[Action, ...]]):
    """By a card's id, its summons into one set of empty lanes. Each is built once."""

    def __init__(self, empty: int) -> None:
        self._lanes = [lane for lane in range(MAX_LANES) if empty >> lane & 1]

    def __missing__(self, card_id: int) -> tuple[Action, ...]:
        return self.setdefault(card_id, tuple([_summon(card_id, lane) for lane in self._lanes]))


_summon = lru_cache(maxsize=4096)(Summon)  # Shared, so that they stay in the processor's cache.
_summons_by_lanes = lru_cache(maxsize=256)(_Summons)


def _summons_into(lanes: Lanes) -> _Summons | None:
    empty, bit = 0, 1  # A bit for each empty lane makes a quick cache key.
    for card in lanes:
        if card is None:
            empty += bit
        bit += bit
    return _summons_by_lanes(empty) if empty else None


def refusal(game: Draft, action: object) -> IllegalAction:
    """Why `action` is no kind of move for this phase."""
    if type(action) not in (ChooseClass, Summon, HeroAttack, EndTurn):
        return not_an_action(action, "The Duel of Creatures")
    choosing = game._phase is CHOOSE_PHASE
    sentence = "You must choose a class first" if choosing else "The classes have been chosen"
    return IllegalAction(action, "wrong_phase", sentence, phase=game._phase)


def check_choice(game: Draft, seat: int, action: ChooseClass) -> None:
    rules, chosen, fixed = game.rules, action.hero_class, game.rules.classes[seat]
    if fixed is not None and chosen is not fixed:
        sentence = f"These rules make you the {rules.title(fixed)}"
        raise IllegalAction(action, "class_not_allowed", sentence, hero_class=fixed)
    if fixed is None and chosen not in rules.offered_classes:
        sentence = f"These rules do not offer the {rules.title(chosen)}"
        raise IllegalAction(action, "class_not_offered", sentence, hero_class=chosen)


def check_summon(game: Draft, seat: int, action: Summon) -> int:
    """Returns the card's place in the hand."""
    place, card_id = 0, action.card_id
    for card in game._hands[seat]:
        if card.id == card_id:
            break
        place += 1
    else:  # The same words wherever the card is, since that may be a secret.
        sentence = f"Creature {shown(action.card_id)} is not in your hand"
        raise IllegalAction(action, "not_in_hand", sentence, card_id=action.card_id)
    if not 0 <= action.lane < game.rules.lanes:
        raise _no_such_lane(game, action, action.lane)
    if game._field[seat][action.lane] is not None:
        raise IllegalAction(
            action, "lane_occupied", f"Your lane {action.lane} is occupied", lane=action.lane
        )
    if card.cost > game._mana:
        title = game.rules.title(card) if card.name else f"{card.tier} creature"
        sentence = f"{title} {card.id} costs {card.cost} mana; you have {game._mana}"
        raise IllegalAction(
            action,
            "not_enough_mana",
            sentence,
            tier=card.tier,
            card_id=card.id,
            cost=card.cost,
            mana=game._mana,
        )
    return place


def check_hero_attack(game: Draft, seat: int, action: HeroAttack) -> None:
    if action.lane is not None:
        if not 0 <= action.lane < game.rules.lanes:
            raise _no_such_lane(game, action, action.lane)
        if game._field[1 - seat][action.lane] is None:
            raise IllegalAction(
                action, "lane_empty", f"Lane {action.lane} has no enemy creature", lane=action.lane
            )
    cost, held = game.rules.hero_attack_cost, game._hero_mana[seat]
    if cost > held:
        sentence = f"A hero attack costs {cost} hero mana; you have {held}"
        raise IllegalAction(action, "not_enough_hero_mana", sentence, cost=cost, hero_mana=held)


def _no_such_lane(game: Draft, action: Action, lane: int) -> IllegalAction:
    sentence = f"There is no lane {shown(lane)}; lanes are 0 to {game.rules.lanes - 1}"
    return IllegalAction(action, "no_such_lane", sentence, lane=lane, lanes=game.rules.lanes)
