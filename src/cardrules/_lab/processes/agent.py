"""An agent that is another program."""

import copy
import os
import random
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Self, TypeVar

import attrs

from cardrules._core.checks import integer, shown
from cardrules._core.game import A, Result, V
from cardrules._formats.files import FilePath
from cardrules._formats.game import AnyGame, Game
from cardrules._lab.processes import protocol
from cardrules._lab.processes.pool import DEAL, Pool, close_pools
from cardrules._lab.processes.process import BotProcess, Options, memory_check
from cardrules._play.agent import time_limit
from cardrules._play.seat import Forfeited, RemotePlayer, SeatTaker, took_too_long

T = TypeVar("T")

_START_SECONDS = 120.0  # Enough to compile on an empty cache, on a busy machine.


class ProcessAgent(SeatTaker):
    """An agent that is another program, which speaks the bot protocol on its standard streams.

    A bot that hangs, crashes, answers junk or passes `memory_mb` is stopped and loses that game.
    Its standard error is appended to the file `log`. Processes start when they are needed, in
    the folder that is current now, and are kept for later games until `close` is called or the
    agent is dropped. This contains accidents, and is no sandbox against malice.
    """

    _is_served = False
    """Whether our own code answers for it, which outlasts an error and says when it is loading."""
    _raises = False
    """Whether its giving up is an error, which `on_error` decides."""

    def __init__(
        self,
        command: Sequence[FilePath],
        *,
        move_seconds: float | None = None,
        memory_mb: int | None = None,
        log: FilePath | None = None,
        start_seconds: float | None = None,
    ) -> None:
        self._pool = Pool()
        self._command = _checked_command(command)
        self._options = Options(
            time_limit("move_seconds", move_seconds),
            time_limit("start_seconds", start_seconds),
            _checked_memory(memory_mb),
            None if log is None else os.path.abspath(log),
            os.getcwd(),
        )
        self.__name__ = " ".join(map(os.path.basename, self._command))

    @property
    def command(self) -> tuple[str, ...]:
        return self._command

    @property
    def move_seconds(self) -> float | None:
        return self._options.move_seconds

    @property
    def start_seconds(self) -> float | None:
        return self._options.start_seconds

    @property
    def memory_mb(self) -> int | None:
        return self._options.memory_mb

    def __call__(self, view: Any, actions: Sequence[T], rng: random.Random) -> T:
        """One move, outside any game that we run. The bot is told of a new game, and no events."""
        player: _Player[object, T] = self._take_seat(
            _game_of(view), view.rules, view.seat, rng.getrandbits(128), None
        )
        try:
            return player(view, tuple(actions), rng)
        finally:
            player.leave(None)

    def close(self) -> None:
        """Stop the processes that are between games. The agent can still be used afterwards."""
        close_agents([self])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __del__(self) -> None:
        if hasattr(self, "_pool"):  # A call with the wrong arguments leaves none.
            self.close()

    def _take_seat(
        self, game: AnyGame, rules: object, seat: int, seed: int, move_seconds: float | None
    ) -> "_Player[Any, Any]":
        return _Player(self, game, rules, seat, seed, self._lower_limit(move_seconds))

    def _within(self, move_seconds: float) -> Self:
        """The same agent, with the same processes, held to this limit too."""
        twin = copy.copy(self)
        twin._options = attrs.evolve(self._options, move_seconds=self._lower_limit(move_seconds))
        return twin

    def _lower_limit(self, move_seconds: float | None) -> float | None:
        return min(filter(None, (self.move_seconds, move_seconds)), default=None)

    def _launch(self) -> BotProcess:
        return BotProcess(self.__name__, self._command, self._options)

    def __deepcopy__(self, memo: object) -> Self:
        return self  # Each seat gets a process of its own, so there is nothing to keep apart.

    def __repr__(self) -> str:
        given = {name: getattr(self._options, name) for name in (*LIMITS, "log")}
        words = [f", {name}={value!r}" for name, value in given.items() if value is not None]
        return f"ProcessAgent({list(self._command)!r}{''.join(words)})"


LIMITS = ("move_seconds", "start_seconds", "memory_mb")


def close_agents(agents: Iterable[object]) -> None:
    """Close those that are processes, side by side."""
    close_pools([agent._pool for agent in agents if isinstance(agent, ProcessAgent)])


def _checked_command(command: Sequence[FilePath]) -> tuple[str, ...]:
    if isinstance(command, str | bytes) or not isinstance(command, Sequence):
        raise TypeError(f'command must be a list, such as ["node", "bot.js"], not {shown(command)}')
    if not all(isinstance(word, str | os.PathLike) for word in command):
        raise TypeError(f"command must hold text or paths, not {shown(command)}")
    words = tuple(map(os.fsdecode, command))
    if not words or not words[0] or "\0" in "".join(words):
        raise ValueError(f"command must name a program, and hold no NUL: {shown(command)}")
    return words


def _checked_memory(memory_mb: int | None) -> int | None:
    if memory_mb is None:
        return None
    if (megabytes := integer("memory_mb", memory_mb)) < 1:
        raise ValueError(f"memory_mb must be at least 1, not {shown(megabytes)}")
    memory_check()
    return megabytes


def _game_of(view: object) -> AnyGame:
    """The `Game` that stands beside the view's class, or at the front of its package."""
    home = type(view).__module__
    for module in (sys.modules.get(home.partition(".")[0]), sys.modules.get(home)):
        for value in (getattr(module, "GAME", None), *getattr(module, "__dict__", {}).values()):
            if isinstance(value, Game) and value.view_type is type(view):
                return value
    raise TypeError(f"view must be a game's View, not {shown(view)}")


@attrs.define(eq=False, slots=False)
class _Player(RemotePlayer[V, A]):
    """One seat of one game, played by one process."""

    _agent: ProcessAgent
    _game: AnyGame
    _rules: object
    _seat: int
    _seed: int
    _seconds: float | None
    _events: list[object] = attrs.Factory(list)

    def __attrs_post_init__(self) -> None:
        self._messages = protocol.messages_for(self._game, self._rules)
        self._start_seconds = self._agent.start_seconds or max(_START_SECONDS, self._seconds or 0)
        self._deal = DEAL.get()
        self._bot: BotProcess | None = None

    def get_ready(self) -> BotProcess:
        try:
            while not (self._bot and self._bot.is_open):
                self._agent._pool.take(self._agent._launch, self._greet, self._deal, self._seat)
        except TimeoutError:
            cause = f"it was not ready within {self._start_seconds:g} s (see --start-seconds)"
            raise Forfeited(f"did not start: {cause}") from None
        except Forfeited as fault:
            self.leave(None)
            raise Forfeited(f"did not start: {fault.cause}") from None
        return self._bot

    def observe(self, event: object) -> None:
        self._events.append(event)

    def __call__(self, view: V, actions: tuple[A, ...], rng: random.Random) -> A:
        bot = self.get_ready()
        question = self._messages.move(view, actions, self._news(), self._seconds, bot.wants_rules)

        def exchange() -> int:
            if (line := bot.unasked()) is not None:
                protocol.refuse_unasked(line)
            line = bot.ask(question, self._seconds, self._start_seconds * self._agent._is_served)
            return protocol.read_action(line, len(actions))

        try:
            return actions[self._or_kill(bot, exchange)]
        except TimeoutError:
            raise took_too_long(self._seconds) from None

    def leave(self, result: Result | None) -> None:
        bot, self._bot = self._bot, None
        if bot and bot.is_open:
            if result is not None:
                bot.tell(self._messages.end(result, self._news()))
            self._agent._pool.give_back(bot, self._deal, self._seat if result is None else None)

    def _greet(self, bot: BotProcess) -> None:
        self._bot, self._told = bot, 0
        bot.forget_errors()
        greeting = self._messages.start(self._seat, self._seed)
        bot.wants_rules = self._or_kill(
            bot, lambda: protocol.read_ready(bot.ask(greeting, self._start_seconds))
        )

    def _or_kill(self, bot: BotProcess, exchange: Callable[[], T]) -> T:
        try:
            return exchange()
        except BaseException as error:
            if isinstance(error, protocol.GaveUp) and self._agent._is_served:
                error.is_error = self._agent._raises
            else:  # Ctrl-C too: an answer that is still on its way would be taken for the next.
                bot.kill()
            raise

    def _news(self) -> list[object]:
        news, self._told = self._events[self._told :], len(self._events)
        return news

    def __reduce__(self) -> tuple[object, ...]:
        """A copy starts a process of its own, and tells it the game so far."""
        return _Player, attrs.astuple(self, recurse=False)
