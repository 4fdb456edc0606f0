"""Lists of effects: their order, whom each reaches, and what each verb does (DU17, DU18)."""

from bisect import insort
from collections.abc import Callable
from typing import TypeAlias, cast

from cardrules._core.chance import Source, pick_index, take
from duelcreatures._engine import events
from duelcreatures._engine.cards import BY_ID, Effect, Stat, Target, Trigger
from duelcreatures._engine.events import Log
from duelcreatures._engine.state import Draft, put
from duelcreatures._engine.wounds import (
    BY_EFFECT,
    change_stat,
    wound_creature,
    wound_hero,
)

Place: TypeAlias = tuple[int, int | None]  # A seat, and a lane or `None` for its hero.


def _creatures(game: Draft, seat: int) -> list[Place]:
    return [(seat, lane) for lane, card in enumerate(game.field[seat]) if card is not None]


def _own_hero(game: Draft, seat: int, lane: int | None, rng: Source) -> list[Place]:
    return [(seat, None)]


def _enemy_hero(game: Draft, seat: int, lane: int | None, rng: Source) -> list[Place]:
    return [(1 - seat, None)]


def _self(game: Draft, seat: int, lane: int | None, rng: Source) -> list[Place]:
    """DU17: the creature, if it is alive. Nothing can have taken its lane since."""
    return [place for place in _creatures(game, seat) if place[1] == lane]


def _opposite(game: Draft, seat: int, lane: int | None, rng: Source) -> list[Place]:
    """DU17: the enemy creature in its lane."""
    return _self(game, 1 - seat, lane, rng)


def _neighbours(game: Draft, seat: int, lane: int | None, rng: Source) -> list[Place]:
    """DU17: its owner's creatures in the two lanes beside it."""
    beside = () if lane is None else (lane - 1, lane + 1)
    return [place for place in _creatures(game, seat) if place[1] in beside]


def _allies(game: Draft, seat: int, lane: int | None, rng: Source) -> list[Place]:
    """DU17: its owner's other creatures."""
    return [place for place in _creatures(game, seat) if place[1] != lane]


def _enemies(game: Draft, seat: int, lane: int | None, rng: Source) -> list[Place]:
    return _creatures(game, 1 - seat)


def _random_enemy(game: Draft, seat: int, lane: int | None, rng: Source) -> list[Place]:
    """DU17: a pick among the occupied lanes. With none there is no pick."""
    foes = _creatures(game, 1 - seat)
    return foes and [foes[pick_index(rng, "target lane", [place[1] for place in foes])]]


TARGETS: dict[Target, Callable[[Draft, int, int | None, Source], list[Place]]] = {
    "own_hero": _own_hero,
    "enemy_hero": _enemy_hero,
    "self": _self,
    "opposite": _opposite,
    "neighbours": _neighbours,
    "allies": _allies,
    "enemies": _enemies,
    "random_enemy": _random_enemy,
}


def trigger(
    game: Draft, seat: int, lane: int | None, name: str, when: Trigger, rng: Source, log: Log
) -> None:
    """DU18: a creature's list, or with no lane the class's, and then the deaths that it caused."""
    _run_list(game, seat, lane, name, when, rng, log)
    work_off_deaths(game, rng, log)


def work_off_deaths(game: Draft, rng: Source, log: Log) -> None:
    """DU18: the queued `on_death` lists, oldest first. Each aims from where its creature died."""
    while game.dying:
        (seat, lane, name), game.dying = game.dying[0], game.dying[1:]
        _run_list(game, seat, lane, name, "on_death", rng, log)


def _run_list(
    game: Draft, seat: int, lane: int | None, name: str, when: Trigger, rng: Source, log: Log
) -> None:
    """DU18: a list runs to its end. Each effect finds its targets when it begins."""
    if log is not None:
        log.append(events.Triggered(seat, lane, when, name))
    rules = game.rules
    own = rules._bonuses[game.classes[seat]].on_turn if lane is None else rules._effects[when][name]
    for effect in own:
        for place in TARGETS[effect.to or "own_hero"](game, seat, lane, rng):
            _VERBS[effect.verb](game, place, effect, rng, log)


def draw_cards(game: Draft, seat: int, count: int, rng: Source, log: Log) -> None:
    deck, hand = [*game.decks[seat]], [*game.hands[seat]]
    for card in take(rng, "card", deck, BY_ID, count):
        insort(hand, card, key=BY_ID)
        if log is not None:
            log.append(events.CardDrawn(seat, card))
    game.decks = put(game.decks, seat, tuple(deck))
    game.hands = put(game.hands, seat, tuple(hand))


def _damage(game: Draft, place: Place, effect: Effect, rng: Source, log: Log) -> None:
    """DU17: defence does not count."""
    seat, lane = place
    if lane is not None and (card := game.field[seat][lane]) is not None:
        wound_creature(game, seat, lane, card, effect.amount, BY_EFFECT, log)
    else:
        wound_hero(game, seat, effect.amount, BY_EFFECT, log)


def _stat(game: Draft, place: Place, effect: Effect, rng: Source, log: Log) -> None:
    """DU17: the stat that the verb names changes for good."""
    change_stat(game, *place, cast(Stat, effect.verb), effect.amount, log)


def _draw(game: Draft, place: Place, effect: Effect, rng: Source, log: Log) -> None:
    """DU17: the owner stops at `hand_size` or an empty deck, unhurt."""
    seat = place[0]
    room = game.rules.hand_size - len(game.hands[seat])
    draw_cards(game, seat, min(effect.amount, room, len(game.decks[seat])), rng, log)


def _mana(game: Draft, place: Place, effect: Effect, rng: Source, log: Log) -> None:
    """DU17: only in the owner's turn."""
    if place[0] == game.to_move:
        game.mana += effect.amount
        if log is not None:
            log.append(events.ManaGained(place[0], effect.amount, game.mana))


def _hero_mana(game: Draft, place: Place, effect: Effect, rng: Source, log: Log) -> None:
    """DU17: in either turn."""
    seat = place[0]
    game.hero_mana = put(game.hero_mana, seat, game.hero_mana[seat] + effect.amount)
    if log is not None:
        log.append(events.HeroManaGained(seat, effect.amount, game.hero_mana[seat]))


_VERBS: dict[str, Callable[[Draft, Place, Effect, Source, Log], None]] = {
    "damage": _damage,
    "health": _stat,
    "attack": _stat,
    "defence": _stat,
    "draw": _draw,
    "mana": _mana,
    "hero_mana": _hero_mana,
}
