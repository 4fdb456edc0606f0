"""The processes that are kept between games: which may play next, and how many are kept."""

import contextlib
import math
import os
import random
import sys
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from typing import NamedTuple

from cardrules._lab.processes import protocol
from cardrules._lab.processes.conversation import Conversation, close_all
from cardrules._play.agent import Forfeited

_START_SECONDS = 60.0
_HURRIED_START_SECONDS = 10.0
_MOST_HANGS = 3
_MOST_IDLE = 256
_FILES_FOR_EACH, _FILES_FOR_OTHERS = 5, 96
_FULLEST_MEMORY_PERCENT = 85


class Deal(NamedTuple):
    tournament: int
    """Its seed."""
    number: int


DEAL: ContextVar[Deal | None] = ContextVar("deal", default=None)
"""What is being played, if a tournament will play it more than once."""


@contextlib.contextmanager
def dealing(deal: Deal) -> Iterator[None]:
    token = DEAL.set(deal)
    try:
        yield
    finally:
        DEAL.reset(token)


class Idle(NamedTuple):
    bot: Conversation
    deal: Deal | None
    """The last that it played."""
    only_seat: int | None
    """Its game may still be going on, so it must not be given another seat."""

    def may_play(self, deal: Deal | None, seat: int) -> bool:
        """It would know a rival's cards in a deal that it has seen, so it gets only later ones."""
        if deal and self.deal and deal.tournament == self.deal.tournament:
            return deal.number > self.deal.number
        return self.only_seat in (None, seat)


class Pool:
    """One agent's processes. They are stopped when this is dropped."""

    def __init__(self, start_seconds: float | None) -> None:
        self._start_seconds = start_seconds
        self._idle: list[Idle] = []
        self._hung_starts: float = 0
        self._hung_endings = 0
        self._lingers = False
        weakref.finalize(self, _close_idle, self._idle).atexit = False
        with _lock:
            _POOLS.add(self)

    def take(
        self,
        launch: Callable[[], Conversation],
        deal: Deal | None,
        seat: int,
        greeting: bytes,
        move_seconds: float | None,
    ) -> Conversation:
        """A process that has answered `greeting`."""
        usual = max(_HURRIED_START_SECONDS, move_seconds) if move_seconds else _START_SECONDS
        seconds = self._start_seconds or usual
        if (kept := self._pop(deal, seat)) is not None and self._wakes(kept, greeting, seconds):
            return kept
        hung = Forfeited(
            f"did not start: it was not ready within {seconds:g} s (see --start-seconds)"
        )
        if self._hung_starts >= _MOST_HANGS:
            raise hung
        _make_room()
        try:
            bot = _greeted(launch(), greeting, seconds)
        except TimeoutError:
            self._hung_starts += 1
            raise hung from None
        except Forfeited as fault:
            raise Forfeited(f"did not start: {fault.cause}") from None
        self._hung_starts = -math.inf  # It can start, so it will always be waited for.
        return bot

    def _wakes(self, kept: Conversation, greeting: bytes, seconds: float) -> bool:
        """What it did after its last game is no fault in this one, but must not stall the run."""
        if self._hung_endings >= _MOST_HANGS:
            kept.kill()
            return False
        try:
            _greeted(kept, greeting, seconds)
        except (Forfeited, TimeoutError) as fault:
            self._hung_endings += isinstance(fault, TimeoutError)
            return False
        self._hung_endings = 0
        return True

    def give_back(self, idle: Idle) -> None:
        with _lock:
            self._idle.append(idle)

    def _pop(self, deal: Deal | None, seat: int) -> Conversation | None:
        with _lock:
            for place, idle in enumerate(self._idle):
                if idle.may_play(deal, seat) and idle.bot.is_open:
                    return self._idle.pop(place).bot
        return None

    def __reduce__(self) -> tuple[type["Pool"], tuple[float | None]]:
        return Pool, (self._start_seconds,)


def close_pools(pools: Iterable[Pool]) -> None:
    closing: list[Idle] = []
    with _lock:
        for pool in pools:
            closing += pool._idle
            pool._idle.clear()
            pool._hung_starts = pool._hung_endings = 0
    _close_idle(closing)


def _close_idle(idle: list[Idle]) -> None:
    close_all(each.bot for each in idle)


def _make_room() -> None:
    """Before a process starts, stop another if files or memory are running short."""
    with _lock:
        owners = [pool for pool in _POOLS for _ in pool._idle]
    if owners and (len(owners) >= _most_idle() or _is_memory_short()):
        # Bots come round in a fixed order, so the longest idle is the very one that is due.
        pool = _CHOOSER.choice(owners)
        with _lock:
            bots = [pool._idle.pop().bot] if pool._idle else []
        if bots and pool._lingers:
            bots[0].kill()
        elif not close_all(bots):
            pool._lingers = True  # It ignores the end of its input, and is not waited for again.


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


def _greeted(bot: Conversation, greeting: bytes, seconds: float) -> Conversation:
    with killed_on_failure(bot):
        bot.forget_errors()
        bot.wants_rules = protocol.read_ready(bot.ask(greeting, seconds))
    return bot


@contextlib.contextmanager
def killed_on_failure(bot: Conversation) -> Iterator[None]:
    """Ctrl-C too: an answer that is still on its way would be taken for the next."""
    try:
        yield
    except BaseException:
        bot.kill()
        raise


_POOLS: weakref.WeakSet[Pool] = weakref.WeakSet()
_CHOOSER = random.Random(0)
_lock = threading.RLock()

if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
    )
