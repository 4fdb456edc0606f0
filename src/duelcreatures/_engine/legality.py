"""Which actions are legal (DU3, DU5, DU7, DU10), and why the others are not."""

from functools import lru_cache

from cardrules._core.checks import not_an_action, shown
from cardrules._core.errors import IllegalAction
from duelcreatures._engine.actions import Action, ChooseClass, EndTurn, HeroAttack, Summon
from duelcreatures._engine.cards import HeroClass, Lanes
from duelcreatures._engine.rules import MAX_LANES
from duelcreatures._engine.state import CHOOSE_PHASE, Draft, State

_LANE_ATTACKS = tuple(HeroAttack(lane) for lane in range(MAX_LANES))
_ATTACK_HERO = HeroAttack(None)
_ONLY_END_TURN: tuple[Action, ...] = (EndTurn(),)


def legal_actions(state: State) -> tuple[Action, ...]:
    """The moves open to `state.to_move`. None once the game is over.

    The order is summons by id and lane, hero attacks by lane, the hero as target, `EndTurn`.
    """
    seat = state.to_move
    if seat is None:
        return ()
    if state._phase is CHOOSE_PHASE:
        fixed = state.rules.classes[seat]
        return _choices(state.rules.offered_classes if fixed is None else (fixed,))
    actions = _summons(state, seat)
    if state._hero_mana[seat] >= state.rules.hero_attack_cost:
        enemies = state._lanes[1 - seat]
        actions += (*[_LANE_ATTACKS[n] for n, foe in enumerate(enemies) if foe], _ATTACK_HERO)
    return actions + _ONLY_END_TURN


@lru_cache(maxsize=64)
def _choices(classes: tuple[HeroClass, ...]) -> tuple[Action, ...]:
    return tuple(map(ChooseClass, classes))


def _summons(state: State, seat: int) -> tuple[Action, ...]:
    summons: tuple[Action, ...] = ()
    mana, empty = state._mana, None
    for card in state._hands[seat]:
        if card.cost <= mana:
            if empty is None and not (empty := _empty_lanes(state._lanes[seat])):
                break
            summons += _summons_of(card.id, empty)
    return summons


def _empty_lanes(lanes: Lanes) -> int:
    """A bit for each, which makes a quick cache key."""
    empty, bit = 0, 1
    for card in lanes:
        if card is None:
            empty += bit
        bit += bit
    return empty


@lru_cache(maxsize=4096)
def _summons_of(card_id: int, empty: int) -> tuple[Action, ...]:
    return tuple([Summon(card_id, lane) for lane in range(MAX_LANES) if empty >> lane & 1])


def check_action(game: Draft, seat: int, action: object) -> None:
    """Raise `IllegalAction` unless `seat`, which is to move, may take `action`."""
    if game.phase is CHOOSE_PHASE:
        _check_choice(game, seat, action)
    elif type(action) is Summon:
        _check_summon(game, seat, action)
    elif type(action) is HeroAttack:
        _check_hero_attack(game, seat, action)
    elif type(action) is ChooseClass:
        raise IllegalAction(action, "wrong_phase", "The classes have been chosen", phase=game.phase)
    elif type(action) is not EndTurn:
        raise not_an_action(action, "The Duel of Creatures")


def _check_choice(game: Draft, seat: int, action: object) -> None:
    if type(action) in (Summon, HeroAttack, EndTurn):
        raise IllegalAction(
            action, "wrong_phase", "You must choose a class first", phase=game.phase
        )
    if type(action) is not ChooseClass:
        raise not_an_action(action, "The Duel of Creatures")
    rules, chosen, fixed = game.rules, action.hero_class, game.rules.classes[seat]
    if fixed is not None and chosen is not fixed:
        sentence = f"These rules make you the {rules.title(fixed)}"
        raise IllegalAction(action, "class_not_allowed", sentence, hero_class=fixed)
    if fixed is None and chosen not in rules.offered_classes:
        sentence = f"These rules do not offer the {rules.title(chosen)}"
        raise IllegalAction(action, "class_not_offered", sentence, hero_class=chosen)


def _check_summon(game: Draft, seat: int, action: Summon) -> None:
    for card in game.hands[seat]:
        if card.id == action.card_id:
            break
    else:  # The same words wherever the card is, since that may be a secret.
        sentence = f"Creature {shown(action.card_id)} is not in your hand"
        raise IllegalAction(action, "not_in_hand", sentence, card_id=action.card_id)
    _check_lane(game, action, action.lane)
    if game.lanes[seat][action.lane] is not None:
        raise IllegalAction(
            action, "lane_occupied", f"Your lane {action.lane} is occupied", lane=action.lane
        )
    if card.cost > game.mana:
        title = game.rules.title(card) if card.name else f"{card.tier} creature"
        sentence = f"{title} {card.id} costs {card.cost} mana; you have {game.mana}"
        raise IllegalAction(
            action,
            "not_enough_mana",
            sentence,
            tier=card.tier,
            card_id=card.id,
            cost=card.cost,
            mana=game.mana,
        )


def _check_hero_attack(game: Draft, seat: int, action: HeroAttack) -> None:
    if action.lane is not None:
        _check_lane(game, action, action.lane)
        if game.lanes[1 - seat][action.lane] is None:
            raise IllegalAction(
                action, "lane_empty", f"Lane {action.lane} has no enemy creature", lane=action.lane
            )
    cost, held = game.rules.hero_attack_cost, game.hero_mana[seat]
    if cost > held:
        sentence = f"A hero attack costs {cost} hero mana; you have {held}"
        raise IllegalAction(action, "not_enough_hero_mana", sentence, cost=cost, hero_mana=held)


def _check_lane(game: Draft, action: Action, lane: int) -> None:
    if not 0 <= lane < game.rules.lanes:
        sentence = f"There is no lane {shown(lane)}; lanes are 0 to {game.rules.lanes - 1}"
        raise IllegalAction(action, "no_such_lane", sentence, lane=lane, lanes=game.rules.lanes)
