"""An agent that is another program."""

import os
import random
import sys
from collections.abc import Iterable, Sequence
from typing import Any, Self, TypeVar

import attrs

from cardrules._core.checks import integer, shown
from cardrules._core.result import Result
from cardrules._formats.files import FilePath
from cardrules._formats.game import AnyGame, Game
from cardrules._lab.processes import launch, protocol
from cardrules._lab.processes.conversation import Conversation
from cardrules._lab.processes.pool import DEAL, Deal, Idle, Pool, close_pools, killed_on_failure
from cardrules._play.agent import Forfeited, Sitter, Sitting, time_limit, took_too_long

T = TypeVar("T")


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

    _echoes = False
    """Whether its standard error is passed on to ours."""
    _raises = False
    """Whether giving up is an error, which `on_error` decides."""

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
        self._pool = Pool(self._settings.start_seconds)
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
        game, seed = _game_of(view), rng.getrandbits(128)
        sitting = _Seat(self, game, known.rules, known.seat, seed, self.move_seconds, None)
        try:
            action: T = sitting(view, tuple(actions), rng)
        finally:
            sitting.leave(None)
        return action

    def close(self) -> None:
        """Stop the processes that are between games. The agent can still be used afterwards."""
        close_agents([self])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _sit(
        self, game: AnyGame, rules: object, seat: int, seed: int, move_seconds: float | None
    ) -> Sitting:
        limits = [limit for limit in (self._settings.move_seconds, move_seconds) if limit]
        return _Seat(self, game, rules, seat, seed, min(limits, default=None), DEAL.get())

    def _launch(self) -> launch.Program:
        return launch.launch(self.command, self.memory_mb)

    def _converse(self) -> Conversation:
        log = self._settings.log
        return Conversation(self.__name__, self._launch, self.memory_mb, log, self._echoes)

    def __deepcopy__(self, memo: object) -> Self:
        return self  # Each seat gets a process of its own, so there is nothing to keep apart.

    def __repr__(self) -> str:
        options = attrs.asdict(self._settings, filter=lambda _, value: value is not None)
        words = [repr(list(options.pop("command"))), *(f"{k}={v!r}" for k, v in options.items())]
        return f"ProcessAgent({', '.join(words)})"


def close_agents(agents: Iterable[object]) -> None:
    """Close those that are processes, side by side."""
    close_pools(agent._pool for agent in agents if isinstance(agent, ProcessAgent))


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
    launch.check_can_weigh()
    return megabytes


def _game_of(view: object) -> AnyGame:
    """The `Game` that stands beside the view's class, or at the front of its package."""
    home = type(view).__module__
    for module in (sys.modules.get(home.partition(".")[0]), sys.modules.get(home)):
        for value in (getattr(module, "GAME", None), *getattr(module, "__dict__", {}).values()):
            if isinstance(value, Game) and value.view_type is type(view):
                return value
    raise TypeError(f"view must be a game's View, not {shown(view)}")


class _Seat(Sitting):
    """One seat of one game, played by one process."""

    keeps_time = True

    def __init__(
        self,
        agent: ProcessAgent,
        game: AnyGame,
        rules: object,
        seat: int,
        seed: int,
        seconds: float | None,
        deal: Deal | None,
    ) -> None:
        self._made_from = (agent, game, rules, seat, seed, seconds, deal)
        self._agent, self._seat, self._seconds, self._deal = agent, seat, seconds, deal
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
        question = self._messages.move(view, actions, self._news(), self._seconds, bot.wants_rules)
        with killed_on_failure(bot):
            if (line := bot.unasked()) is not None:
                protocol.refuse_unasked(line)
            try:
                return actions[protocol.read_action(bot.ask(question, self._seconds), len(actions))]
            except TimeoutError:
                raise Forfeited(took_too_long(self._seconds or 0)) from None
            except protocol.GaveUp as fault:
                fault.is_error = self._agent._raises
                raise

    def leave(self, result: Result | None) -> None:
        bot, self._bot = self._bot, None
        if bot is not None and bot.is_open:
            if result is not None:
                bot.tell(self._messages.end(result, self._news()))
            only_seat = self._seat if result is None else None
            self._agent._pool.give_back(Idle(bot, self._deal, only_seat))

    def _running(self) -> Conversation:
        if self._bot is None or not self._bot.is_open:
            self._bot = self._agent._pool.take(
                self._agent._converse, self._deal, self._seat, self._greeting, self._seconds
            )
            self._told = 0
        return self._bot

    def _news(self) -> list[object]:
        news, self._told = self._events[self._told :], len(self._events)
        return news

    def __reduce__(self) -> tuple[type["_Seat"], tuple[Any, ...], dict[str, Any]]:
        """A copy starts a process of its own, and tells it the game so far."""
        return _Seat, self._made_from, {"_events": self._events}
