"""Whom an effect reaches (DC6, DC14)."""

from collections.abc import Callable, Sequence

from cardrules._core.chance import Source, pick_index
from debtcycle._engine.designs import Target
from debtcycle._engine.events import Log, TargetRolled
from debtcycle._engine.rules import Rules
from debtcycle._engine.state import Draft


def target_die(rules: Rules) -> range:
    """DC6: the top face lands on the player, unless the rules stop one short."""
    return range(1, rules.players + 1 if rules.self_target else rules.players)


def target_of(seat: int, roll: int, direction: int, rules: Rules) -> int:
    """DC6: the roll counts seats in the current direction."""
    return (seat + roll * direction) % rules.players


def _self(game: Draft, seat: int, rng: Source, log: Log) -> Sequence[int]:
    return (seat,)


def _rolled(game: Draft, seat: int, rng: Source, log: Log) -> Sequence[int]:
    """DC6, with a new roll for each effect."""
    faces = target_die(game.rules)
    roll = faces[pick_index(rng, "target roll", faces)]
    target = target_of(seat, roll, game.direction, game.rules)
    if log is not None:
        log.append(TargetRolled(seat, roll, target))
    return (target,)


def _next(game: Draft, seat: int, rng: Source, log: Log) -> Sequence[int]:
    """DC14: the next seat in the current direction, whether or not it has had its turn."""
    return (target_of(seat, 1, game.direction, game.rules),)


def _others(game: Draft, seat: int, rng: Source, log: Log) -> Sequence[int]:
    """DC14: every other seat, from the next one on."""
    return [target_of(seat, n, game.direction, game.rules) for n in range(1, game.rules.players)]


def _everyone(game: Draft, seat: int, rng: Source, log: Log) -> Sequence[int]:
    """DC14: the player, then the others."""
    return (seat, *_others(game, seat, rng, log))


def _fewest_debts(game: Draft, seat: int, rng: Source, log: Log) -> Sequence[int]:
    """DC14: of the others with the fewest debts, the first."""
    return (min(_others(game, seat, rng, log), key=game.debts.__getitem__),)


TARGETS: dict[Target, Callable[[Draft, int, Source, Log], Sequence[int]]] = {
    "self": _self,
    "rolled": _rolled,
    "next": _next,
    "others": _others,
    "everyone": _everyone,
    "fewest_debts": _fewest_debts,
}
