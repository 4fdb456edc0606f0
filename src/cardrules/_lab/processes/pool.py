"""The processes that are kept between games: which may play next, and how many are kept."""

import contextlib
import math
import random
import sys
from collections.abc import Callable, Collection, Iterator
from contextvars import ContextVar
from typing import NamedTuple

from cardrules._lab.processes.process import BotProcess, close_all
from cardrules._play.seat import Forfeited

_MOST_HANGS = 3
_MOST_IDLE = 256
_FILES_FOR_EACH, _FILES_FOR_OTHERS = 3, 96
_FULLEST_MEMORY_PERCENT = 85


class Deal(NamedTuple):
    tournament: int
    """Its seed."""
    number: int


DEAL: ContextVar[Deal | None] = ContextVar("deal", default=None)
"""What is being played, if a tournament will play it more than once."""


@contextlib.contextmanager
def dealing(tournament: int, number: int) -> Iterator[None]:
    """For the block in which a game's agents are seated."""
    token = DEAL.set(Deal(tournament, number))
    try:
        yield
    finally:
        DEAL.reset(token)


class _Idle(NamedTuple):
    pool: "Pool"
    deal: Deal | None
    """The last that it played."""
    only_seat: int | None
    """Its game may still be going on, so it must not be given another seat."""

    def may_play(self, deal: Deal | None, seat: int) -> bool:
        """It would know a rival's cards in a deal that it has seen, so it gets only later ones."""
        if deal and self.deal and deal.tournament == self.deal.tournament:
            return deal.number > self.deal.number
        return self.only_seat in (None, seat)


_IDLE: dict[BotProcess, _Idle] = {}
_CHOOSER = random.Random(0)


class Pool:
    """One agent's processes, and how they have behaved."""

    def __init__(self) -> None:
        self._hung_starts: float = 0
        self._hung_endings = 0
        self._lingers = False

    def take(
        self,
        launch: Callable[[], BotProcess],
        greet: Callable[[BotProcess], None],
        deal: Deal | None,
        seat: int,
    ) -> None:
        """Calls `greet` with a kept process or a new one, and raises what it does."""
        kept = self._pop(deal, seat)
        if kept and self._hung_endings >= _MOST_HANGS:
            kept.kill()
        elif kept:
            try:
                greet(kept)
                self._hung_endings = 0
                return
            except (Forfeited, TimeoutError) as fault:
                if kept.is_open:
                    raise
                # What it did after its last game is no fault in this one.
                self._hung_endings += isinstance(fault, TimeoutError)
        if self._hung_starts >= _MOST_HANGS:
            raise TimeoutError
        _make_room()
        try:
            greet(launch())
        except TimeoutError:
            self._hung_starts += 1
            raise
        self._hung_starts = -math.inf  # It can start, so it will always be waited for.

    def give_back(self, bot: BotProcess, deal: Deal | None, only_seat: int | None) -> None:
        _IDLE[bot] = _Idle(self, deal, only_seat)

    def _pop(self, deal: Deal | None, seat: int) -> BotProcess | None:
        for bot, idle in _IDLE.copy().items():
            is_free = idle.pool is self and bot.is_open and idle.may_play(deal, seat)
            if is_free and _claim(bot):
                return bot
        return None


def _claim(bot: BotProcess) -> _Idle | None:
    """Of several threads that want one process, only one gets it."""
    return _IDLE.pop(bot, None)


def close_pools(pools: Collection[Pool]) -> None:
    for pool in pools:
        pool._hung_starts = pool._hung_endings = 0
    close_all(bot for bot, idle in _IDLE.copy().items() if idle.pool in pools and _claim(bot))


def _make_room() -> None:
    """Before a process starts, stop another if files or memory are running short."""
    bots = list(_IDLE)
    if bots and (len(bots) >= _most_idle() or _is_memory_short()):
        # Bots come round in a fixed order, so the longest idle is the very one that is due.
        bot = _CHOOSER.choice(bots)
        if idle := _claim(bot):
            # One that ignores the end of its input is not waited for again.
            idle.pool._lingers = idle.pool._lingers or not close_all([bot])
            bot.kill()


def _most_idle() -> int:
    if sys.platform == "win32":
        return _MOST_IDLE
    import resource

    files = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    room = (files - _FILES_FOR_OTHERS) // _FILES_FOR_EACH
    return _MOST_IDLE if files == resource.RLIM_INFINITY else min(_MOST_IDLE, room)


def _is_memory_short() -> bool:
    with contextlib.suppress(ImportError):
        import psutil

        return bool(psutil.virtual_memory().percent > _FULLEST_MEMORY_PERCENT)
    return False
