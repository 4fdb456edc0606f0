"""Whom an effect reaches, from lane 0 up (DU17). A class aims from no lane."""

from collections.abc import Callable
from typing import TypeAlias

from cardrules._core.chance import Source, pick_index
from duelcreatures._engine.designs import Target
from duelcreatures._engine.state import Draft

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
