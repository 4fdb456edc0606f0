"""An agent that is another program."""

import math
import os
import random
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple, Self, TypeVar

import attrs

from cardrules._core.checks import integer, shown
from cardrules._core.result import Result
from cardrules._formats.files import FilePath
from cardrules._formats.game import AnyGame, Game
from cardrules._lab.processes import keeper, protocol
from cardrules._lab.processes.conversation import Conversation
from cardrules._play.agent import Forfeited, Sitter, Sitting, time_limit, took_too_long

T = TypeVar("T")

_START_SECONDS = 60.0
_HURRIED_START_SECONDS = 10.0
_MOST_HUNG_STARTS = 3


@attrs.frozen
class _Settings:
    command: tuple[str, ...]
    move_seconds: float | None
    start_seconds: float | None
    memory_mb: int | None
    log: str | None


class ProcessAgent(Sitter):
    """An agent that is another program, which speaks the bot protocol on its standard streams.

    A bot that hangs, crashes, answers junk or passes `memory_mb` is stopped and loses that game.
    Its standard error is appended to the file `log`. Processes start when they are needed, and
    are kept for later games until `close` is called or the agent is dropped. This contains
    accidents, and is no sandbox against malice.
    """

    def __init__(
        self,
        command: Sequence[FilePath],
        *,
        move_seconds: float | None = None,
        memory_mb: int | None = None,
        log: FilePath | None = None,
        start_seconds: float | None = None,
    ) -> None:
        self._settings = _Settings(
            _checked_command(command),
            time_limit("move_seconds", move_seconds),
            time_limit("start_seconds", start_seconds),
            _checked_memory(memory_mb),
            None if log is None else os.path.abspath(log),
        )
        self._pool = _Pool(self._settings)
        self.__name__ = " ".join(map(os.path.basename, self.command))

    @property
    def command(self) -> tuple[str, ...]:
        return self._settings.command

    @property
    def move_seconds(self) -> float | None:
        return self._settings.move_seconds

    @property
    def start_seconds(self) -> float | None:
        return self._settings.start_seconds

    @property
    def memory_mb(self) -> int | None:
        return self._settings.memory_mb

    def __call__(self, view: object, actions: Sequence[T], rng: random.Random) -> T:
        """One move, outside any game that we run. The bot is told of a new game, and no events."""
        known: Any = view
        sitting = self._sit(_game_of(view), known.rules, known.seat, rng.getrandbits(64), None)
        try:
            action: T = sitting(view, tuple(actions), rng)
        finally:
            sitting.leave(None)
        return action

    def close(self) -> None:
        """Stop the processes that are between games. The agent can still be used afterwards."""
        self._pool.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _sit(
        self, game: AnyGame, rules: object, seat: int, seed: int, move_seconds: float | None
    ) -> Sitting:
        limits = [limit for limit in (self._settings.move_seconds, move_seconds) if limit]
        return _Seat(self._pool, game, rules, seat, seed, min(limits, default=None))

    def __deepcopy__(self, memo: object) -> Self:
        return self  # Each seat gets a process of its own, so there is nothing to keep apart.

    def __repr__(self) -> str:
        options = attrs.asdict(self._settings, filter=lambda _, value: value is not None)
        words = [repr(list(options.pop("command"))), *(f"{k}={v!r}" for k, v in options.items())]
        return f"ProcessAgent({', '.join(words)})"


def _checked_command(command: Sequence[FilePath]) -> tuple[str, ...]:
    if isinstance(command, str | bytes) or not isinstance(command, Sequence):
        raise TypeError(f'command must be a list, such as ["node", "bot.js"], not {shown(command)}')
    if not all(isinstance(word, str | os.PathLike) for word in command):
        raise TypeError(f"command must hold text or paths, not {shown(command)}")
    words = tuple(os.fsdecode(word) for word in command)
    if not words or not words[0] or any("\0" in word for word in words):
        raise ValueError(f"command must name a program, and hold no NUL: {shown(command)}")
    return words


def _checked_memory(memory_mb: int | None) -> int | None:
    if memory_mb is None:
        return None
    if (megabytes := integer("memory_mb", memory_mb)) < 1:
        raise ValueError(f"memory_mb must be at least 1, not {shown(megabytes)}")
    if not keeper.can_weigh():
        raise ValueError("a memory limit cannot be enforced here: it needs Linux and its /proc")
    return megabytes


def _game_of(view: object) -> AnyGame:
    """The `Game` that stands beside the view's class, or at the front of its package."""
    home = type(view).__module__
    for module in (sys.modules.get(home.partition(".")[0]), sys.modules.get(home)):
        for value in (getattr(module, "GAME", None), *getattr(module, "__dict__", {}).values()):
            if isinstance(value, Game) and value.view_type is type(view):
                return value
    raise TypeError(f"view must be a game's View, not {shown(view)}")


class _Idle(NamedTuple):
    bot: Conversation
    only_seat: int | None
    """Its game may still be going on, so it must not be given another seat."""


class _Pool:
    """One agent's processes that are between games."""

    def __init__(self, settings: _Settings) -> None:
        self._settings = settings
        self._idle: list[_Idle] = []
        self._lock = threading.Lock()
        self._hung_starts: float = 0

    def take(self, seat: int, greeting: bytes, move_seconds: float | None) -> Conversation:
        """A process that has answered `greeting`."""
        settings = self._settings
        usual = max(_HURRIED_START_SECONDS, move_seconds) if move_seconds else _START_SECONDS
        seconds = settings.start_seconds or usual
        if (kept := self._pop(seat)) is not None:
            try:
                return _greeted(kept, greeting, seconds)
            except (Forfeited, TimeoutError):
                pass  # What it did after its last game is no fault in this one.
        hung = Forfeited(
            f"did not start: it was not ready within {seconds:g} s (see --start-seconds)"
        )
        if self._hung_starts >= _MOST_HUNG_STARTS:
            raise hung
        try:
            bot = Conversation(settings.command, settings.memory_mb, settings.log)
            _greeted(bot, greeting, seconds)
        except TimeoutError:
            self._hung_starts += 1
            raise hung from None
        except Forfeited as fault:
            raise Forfeited(f"did not start: {fault.cause}") from None
        self._hung_starts = -math.inf  # It can start, so it will always be waited for.
        return bot

    def give_back(self, bot: Conversation, only_seat: int | None) -> None:
        with self._lock:
            self._idle.append(_Idle(bot, only_seat))

    def close(self) -> None:
        with self._lock:
            closing, self._idle, self._hung_starts = self._idle, [], 0
        for idle in closing:
            idle.bot.close()

    def _pop(self, seat: int) -> Conversation | None:
        with self._lock:
            for idle in self._idle:
                if idle.only_seat in (None, seat) and idle.bot.is_open:
                    self._idle.remove(idle)
                    return idle.bot
        return None

    def __reduce__(self) -> tuple[type["_Pool"], tuple[_Settings]]:
        return _Pool, (self._settings,)


def _greeted(bot: Conversation, greeting: bytes, seconds: float) -> Conversation:
    with _killed_on_failure(bot):
        bot.forget_errors()
        protocol.read_ready(bot.ask(greeting, seconds))
    return bot


@contextmanager
def _killed_on_failure(bot: Conversation) -> Iterator[None]:
    """Ctrl-C too: an answer that is still on its way would be taken for the next."""
    try:
        yield
    except BaseException:
        bot.kill()
        raise


class _Seat(Sitting):
    """One seat of one game, played by one process."""

    keeps_time = True

    def __init__(
        self, pool: _Pool, game: AnyGame, rules: object, seat: int, seed: int, seconds: float | None
    ) -> None:
        self._made_from = (pool, game, rules, seat, seed, seconds)
        self._pool, self._seat, self._seconds = pool, seat, seconds
        self._messages = protocol.messages_for(game, rules)
        self._greeting = self._messages.start(seat, seed)
        self._bot: Conversation | None = None
        self._events: list[object] = []
        self._told = 0

    def get_ready(self) -> None:
        self._running()

    def observe(self, event: object) -> None:
        self._events.append(event)

    def __call__(self, view: Any, actions: tuple[Any, ...], rng: random.Random) -> Any:
        bot = self._running()
        question = self._messages.move(view, actions, self._news(), self._seconds)
        with _killed_on_failure(bot):
            if (line := bot.unasked()) is not None:
                protocol.refuse_unasked(line)
            try:
                answer = bot.ask(question, self._seconds)
            except TimeoutError:
                raise Forfeited(took_too_long(self._seconds or 0)) from None
            return actions[protocol.read_action(answer, len(actions))]

    def leave(self, result: Result | None) -> None:
        bot, self._bot = self._bot, None
        if bot is not None and bot.is_open:
            if result is not None:
                bot.tell(self._messages.end(result, self._news()))
            self._pool.give_back(bot, self._seat if result is None else None)

    def _running(self) -> Conversation:
        if self._bot is None or not self._bot.is_open:
            self._bot = self._pool.take(self._seat, self._greeting, self._seconds)
            self._told = 0
        return self._bot

    def _news(self) -> list[object]:
        news, self._told = self._events[self._told :], len(self._events)
        return news

    def __reduce__(self) -> tuple[type["_Seat"], tuple[Any, ...], dict[str, Any]]:
        """A copy starts a process of its own, and tells it the game so far."""
        return _Seat, self._made_from, {"_events": self._events}
