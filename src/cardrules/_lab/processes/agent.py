"""An agent that is another program: the seats that it takes, and the processes that it keeps."""

import contextlib
import copy
import math
import os
import random
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextvars import ContextVar
from typing import Any, NamedTuple, Self

import attrs

from cardrules._core.checks import integer, shown
from cardrules._core.game import A, Result, V
from cardrules._formats.files import FilePath
from cardrules._formats.game import AnyGame, Game
from cardrules._lab.processes import protocol
from cardrules._lab.processes.process import BotProcess, check_can_run, close_all, memory_check
from cardrules._play.agent import time_limit
from cardrules._play.seat import Forfeited, RemotePlayer, SeatTaker, took_too_long

LIMITS = ("move_seconds", "start_seconds", "memory_mb")

_START_SECONDS = 120.0  # Enough to compile on an empty cache, on a busy machine.
_MOST_HANGS = 3
_MOST_IDLE = 256
_FILES_FOR_EACH = 3
_FILES_FOR_OTHERS = 96
_FULLEST_MEMORY_PERCENT = 85


class ProcessAgent(SeatTaker):
    """An agent that is another program, which speaks the bot protocol on its standard streams.

    It works with `play`, `tournament` and `Table`, may fill several seats, and can be pickled. A
    bot that hangs, crashes, answers junk or passes a limit is stopped, and forfeits that game
    whatever `on_error` says. This contains accidents, and is no sandbox against malice.

    Processes start when they are needed. They are kept for later games until a tournament ends,
    or you call `close`, leave a `with` block or drop the agent. None outlives your program, even
    if that is killed. The one exception is on Unix systems other than Linux, where a child that
    leaves the bot's process group is not stopped.

    Attributes:
        command: The program and its arguments. No shell reads them. It runs in the folder that
            was current when the agent was made.
        move_seconds: The time for a move, or `None` for no limit. It leaves out any pause of the
            run, as by Ctrl-Z, and on Linux any wait for a free processor. If `play` or
            `tournament` has a limit too, the lower one holds.
        memory_mb: The most memory that the bot and its children may have in use, in MiB. What
            they share counts once. Except on Linux, it needs the `lab` extra.
        log: A file to which the bot's standard error is added, until that holds 64 MiB.
        start_seconds: The time to load and get ready. `None` means 120 s, or `move_seconds` if
            that is more.

    Raises:
        TypeError: `command` is not a list of text or paths, or a limit is not a number.
        ValueError: `command` is empty, or a limit is not above 0.
        RuntimeError: The program is frozen, and has not called `freeze_support` or asks
            `sys.executable` to run Python code.

    Example:
        A bot in JavaScript against a built-in one::

            with cardrules.ProcessAgent(["node", "bot.js"], move_seconds=1) as bot:
                agents = [bot, duelcreatures.agents.heuristic]
                record = cardrules.play(duelcreatures.GAME, agents, seed=1)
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
        self._history = _History()
        self.command = _checked_command(command)
        self.move_seconds = time_limit("move_seconds", move_seconds)
        self.start_seconds = time_limit("start_seconds", start_seconds)
        self.memory_mb = _checked_memory(memory_mb)
        self.log = None if log is None else os.path.abspath(log)
        self._folder = os.getcwd()
        self.__name__ = " ".join(map(os.path.basename, self.command))

    def __call__(self, view: Any, actions: Sequence[A], rng: random.Random) -> A:
        """One move, outside any game that we run. The bot is told of a new game, and no events."""
        player: _Player[object, A] = self._take_seat(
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
        if hasattr(self, "_history"):  # A call with the wrong arguments leaves none.
            self.close()

    def __deepcopy__(self, memo: object) -> Self:
        return self  # Each seat gets a process of its own, so there is nothing to keep apart.

    def __repr__(self) -> str:
        words = [f", {key}={value!r}" for key in (*LIMITS, "log") if (value := getattr(self, key))]
        return f"ProcessAgent({list(self.command)!r}{''.join(words)})"

    def _take_seat(
        self, game: AnyGame, rules: object, seat: int, seed: int, move_seconds: float | None
    ) -> "_Player[Any, Any]":
        return _Player(self, game, rules, seat, seed, self._lower_limit(move_seconds))

    def _within(self, move_seconds: float) -> Self:
        """The same agent, with the same processes, held to this limit too."""
        twin = copy.copy(self)
        twin.move_seconds = self._lower_limit(move_seconds)
        return twin

    def _lower_limit(self, move_seconds: float | None) -> float | None:
        return min(filter(None, (self.move_seconds, move_seconds)), default=None)

    def _launch(self) -> BotProcess:
        return BotProcess(self.__name__, self.command, self._folder, self.memory_mb, self.log)


def _checked_command(command: Sequence[FilePath]) -> tuple[str, ...]:
    if isinstance(command, str | bytes) or not isinstance(command, Sequence):
        raise TypeError(f'command must be a list, such as ["node", "bot.js"], not {shown(command)}')
    if not all(isinstance(word, str | os.PathLike) for word in command):
        raise TypeError(f"command must hold text or paths, not {shown(command)}")
    words = tuple(map(os.fsdecode, command))
    if not words or not words[0] or "\0" in "".join(words):
        raise ValueError(f"command must name a program, and hold no NUL: {shown(command)}")
    check_can_run(*words)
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
    for module in map(sys.modules.get, (home.partition(".")[0], home)):
        for value in (getattr(module, "GAME", None), *getattr(module, "__dict__", {}).values()):
            if isinstance(value, Game) and value.view_type is type(view):
                return value
    raise TypeError(f"view must be a game's View, not {shown(view)}")


class _Deal(NamedTuple):
    tournament: int
    """Its seed."""
    number: int


_DEAL = ContextVar[_Deal | None]("deal", default=None)
"""What is being played, if a tournament will play it more than once."""


@contextlib.contextmanager
def dealing(tournament: int, number: int) -> Iterator[None]:
    """For the block in which a game's agents are seated."""
    token = _DEAL.set(_Deal(tournament, number))
    try:
        yield
    finally:
        _DEAL.reset(token)


class _History:
    """How one agent's processes have behaved."""

    hung_starts: float = 0
    hung_endings = 0
    lingers = False
    """Whether one has ignored the end of its input."""


class _Idle(NamedTuple):
    """What is known of a process that is between games."""

    history: _History
    """Its agent's. The agent itself is not held, so that it can be dropped."""
    deal: _Deal | None
    """The last that it played."""
    only_seat: int | None
    """Its game may still be going on, so it must not be given another seat."""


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
        self._deal = _DEAL.get()
        self._bot: BotProcess | None = None

    def __reduce__(self) -> tuple[object, ...]:
        """A copy starts a process of its own, and tells it the game so far."""
        return _Player, attrs.astuple(self, recurse=False)

    def get_ready(self) -> BotProcess:
        try:
            while not (self._bot and self._bot.is_open):
                self._take_process(self._agent._history)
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
        question = self._messages.move(view, actions, self._news(), self._seconds, self._has_rules)
        try:
            with self._stopping_on_failure(bot):
                if (line := bot.unasked()) is not None:
                    protocol.refuse_unasked(line)
                line = bot.ask(
                    question, self._seconds, self._start_seconds * self._agent._is_served
                )
                return actions[protocol.read_action(line, len(actions))]
        except TimeoutError:
            raise took_too_long(self._seconds) from None

    def leave(self, result: Result | None) -> None:
        bot, self._bot = self._bot, None
        if bot and bot.is_open:
            if result:
                bot.tell(self._messages.end(result, self._news()))
            _IDLE[bot] = _Idle(self._agent._history, self._deal, None if result else self._seat)

    def _take_process(self, history: _History) -> None:
        """Greets a kept process, or else a new one."""
        kept = next(_claimed(self._may_have), None)
        if kept and history.hung_endings >= _MOST_HANGS:
            kept.kill()
        elif kept:
            try:
                self._greet(kept)
                history.hung_endings = 0
                return
            except (Forfeited, TimeoutError) as fault:
                if kept.is_open:
                    raise
                # What it did after its last game is no fault in this one.
                history.hung_endings += isinstance(fault, TimeoutError)
        if history.hung_starts >= _MOST_HANGS:
            raise TimeoutError
        _make_room()
        try:
            self._greet(self._agent._launch())
        except TimeoutError:
            history.hung_starts += 1
            raise
        history.hung_starts = -math.inf  # It can start, so it will always be waited for.

    def _may_have(self, idle: _Idle) -> bool:
        if idle.history is not self._agent._history:
            return False
        # It would know a rival's cards in a deal that it has seen, so it gets only later ones.
        if self._deal and idle.deal and self._deal.tournament == idle.deal.tournament:
            return self._deal > idle.deal
        return idle.only_seat in (None, self._seat)

    def _greet(self, bot: BotProcess) -> None:
        self._bot = bot
        self._told = 0
        bot.forget_errors()
        with self._stopping_on_failure(bot):
            line = bot.ask(self._messages.start(self._seat, self._seed), self._start_seconds)
            self._has_rules = protocol.read_ready(line)

    @contextlib.contextmanager
    def _stopping_on_failure(self, bot: BotProcess) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            if isinstance(error, protocol.GaveUp) and self._agent._is_served:
                error.is_error = self._agent._raises
            else:  # Ctrl-C too: an answer that is still on its way would be taken for the next.
                bot.kill()
            raise

    def _news(self) -> list[object]:
        news = self._events[self._told :]
        self._told += len(news)
        return news


_IDLE: dict[BotProcess, _Idle] = {}
_CHOOSER = random.Random(0)


def _claimed(is_wanted: Callable[[_Idle], bool]) -> Iterator[BotProcess]:
    """Takes idle processes. Of several threads that want one, only one gets it."""
    for bot, idle in _IDLE.copy().items():
        if is_wanted(idle) and _IDLE.pop(bot, None) is not None and bot.is_open:
            yield bot


def close_agents(agents: Iterable[object]) -> None:
    """Close those that are processes, side by side."""
    histories = [agent._history for agent in agents if isinstance(agent, ProcessAgent)]
    for history in histories:
        history.hung_starts = history.hung_endings = 0
    close_all(_claimed(lambda idle: idle.history in histories))


def _make_room() -> None:
    """Before a process starts, stop another if files or memory are running short."""
    bots = list(_IDLE)
    if bots and (len(bots) >= _MOST_IDLE or _are_files_short(len(bots)) or _is_memory_short()):
        # Bots come round in a fixed order, so the longest idle is the very one that is due.
        bot = _CHOOSER.choice(bots)
        if idle := _IDLE.pop(bot, None):
            idle.history.lingers = idle.history.lingers or not close_all([bot])
            bot.kill()


def _are_files_short(bots: int) -> bool:
    needed = _FILES_FOR_OTHERS + _FILES_FOR_EACH * (bots + 1)
    return sys.platform != "win32" and 0 < os.sysconf("SC_OPEN_MAX") < needed


def _is_memory_short() -> bool:
    with contextlib.suppress(ImportError):
        import psutil

        return bool(psutil.virtual_memory().percent > _FULLEST_MEMORY_PERCENT)
    return False
