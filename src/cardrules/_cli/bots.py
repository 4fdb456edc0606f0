"""Agents by name: a level such as `search:500`, a user's Python bot, or `cmd:'node bot.js'`."""

import math
import os
import re
import shlex
import zlib
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from functools import partial

import attrs

from cardrules._cli import options
from cardrules._cli.frontend import AnyFrontend, CommandError
from cardrules._cli.user_bots import Source, UserBot, blame
from cardrules._core.checks import shown
from cardrules._core.names import spellings, suggestion
from cardrules._lab.processes.agent import ProcessAgent
from cardrules._lab.processes.python_bot import PythonBot
from cardrules._lab.processes.serving import Server
from cardrules._play.agent import AnyAgent
from cardrules._play.seat import Forfeited

__all__ = [
    "BOT_HELP",
    "PLAYOUTS",
    "Limits",
    "add_bot_options",
    "blame",
    "is_level",
    "make_agent",
    "split_label",
]

BOT_HELP = (
    "A bot is random, heuristic, search or expert; search:500 or search:0.1s sets the budget. "
    "In the Duel, expert@FILE plays with a network that you have trained. "
    "Your own is module:name or file.py:name, or in any language cmd:'node bot.js'."
)

PLAYOUTS = {"search": 400, "expert": 20_000}  # Each is a fraction of a second a move.

_SEARCHER = re.compile(r"(search|expert)(?::([0-9.+-][^@]*))?(?:@(.*))?", re.IGNORECASE | re.DOTALL)
_COMMAND = "cmd:"
# What follows the name may hold a "=" of its own.
_LABELLED_COMMAND = re.compile(r"([^/\\]+?)=(cmd:.*|(?i:search|expert)[^=@]*@.*)", re.DOTALL)
_LABELLED = re.compile(r"([^/\\]+)=(.+)")


@attrs.frozen
class Limits:
    """What the options say of the bots that run as processes."""

    move_seconds: float | None = None
    memory_mb: int | None = None
    logs: str | None = None
    start_seconds: float | None = None

    @staticmethod
    def of(args: Namespace) -> "Limits":
        for kind, seconds in (("move", args.move_seconds), ("start", args.start_seconds)):
            if seconds == 0:
                raise CommandError(f"--{kind}-seconds must be above 0")
        return Limits(args.move_seconds, args.memory_mb, args.logs, args.start_seconds)


_NO_LIMITS = Limits()


def add_bot_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("bots").add_argument
    add(
        "--isolate",
        action="store_true",
        help="run each of your Python bots as a process, so that its faults only lose its games; "
        "each option below does so too",
    )
    add(
        "--move-seconds",
        type=options.seconds,
        metavar="SECONDS",
        help="a slower bot is stopped, and forfeits",
    )
    add(
        "--start-seconds",
        type=options.seconds,
        metavar="SECONDS",
        help="a process's time to load and get ready (default: 120)",
    )
    add("--memory-mb", type=options.count, metavar="MB", help="a process that uses more forfeits")
    add("--logs", metavar="FOLDER", help="keep each process's standard error there")


def split_label(text: str) -> tuple[str | None, str]:
    """The name, if there is one, and the bot in `NAME=BOT`."""
    found = _LABELLED_COMMAND.fullmatch(text) or _LABELLED.fullmatch(text)
    is_labelled = found and not text.startswith(_COMMAND) and not _SEARCHER.fullmatch(text)
    return (found[1], found[2]) if found and is_labelled else (None, text)


def is_level(frontend: AnyFrontend, spec: str) -> bool:
    """Whether `spec` names one of the game's own agents, so that making it runs no other code."""
    return _plain_level(spec) in frontend.agents or _SEARCHER.fullmatch(spec) is not None


def make_agent(
    frontend: AnyFrontend,
    spec: str,
    *,
    isolate: bool = False,
    limits: Limits = _NO_LIMITS,
    name: str | None = None,
    contain: bool = False,
) -> AnyAgent:
    """A new agent, which shares no state with another. `name` is for its log.

    A user's Python bot is a process if it has a limit, with `isolate` or `contain`, or if its files
    would clash with another's. Only `isolate`, or a log, keeps what it prints from standard error.
    """
    if _plain_level(spec) in frontend.agents:
        return frontend.agents[_plain_level(spec)]
    if found := _SEARCHER.fullmatch(spec):
        level = found[1].lower()
        build = frontend.search if level == "search" else frontend.expert
        return build(**_budget(found[2] or str(PLAYOUTS[level])), **_network(frontend, found[3]))
    if spec.startswith(_COMMAND):
        words = _words(spec.removeprefix(_COMMAND))
        return _process(partial(ProcessAgent, words), name or spec, limits)
    text, _, attribute = spec.rpartition(":")
    if text and attribute:
        source = Source.of(text)
        is_asked_for = isolate or contain or limits != _NO_LIMITS
        if not (is_asked_for or source.would_clash()):
            return UserBot(source, attribute)
        load = partial(UserBot, source, attribute)
        server = Server(frontend.game, load, bool(limits.logs), names_line=True)
        echoes = not (isolate or limits.logs)
        make = partial(PythonBot, name or spec, server, raises=not is_asked_for, echoes=echoes)
        return _process(make, name or spec, limits)
    if spec.endswith(".py"):
        raise CommandError(f"say which bot in {spec} to use, as in {spec}:my_bot")
    known = spellings([*frontend.agents, *PLAYOUTS])
    raise CommandError(
        f"unknown bot {shown(spec)} (your own is module:name, file.py:name or cmd:'...'); "
        f"{suggestion(spec, known)}"
    )


def _words(command: str) -> list[str]:
    try:
        words = shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
    except ValueError as error:
        raise CommandError(f"cannot read the command {shown(command)}: {error}") from None
    if not words:
        raise CommandError("give a command after cmd:, as in cmd:'node bot.js'")
    return [os.path.expanduser(word) for word in words]


def _process(make: Callable[..., ProcessAgent], name: str, limits: Limits) -> ProcessAgent:
    log = None
    if limits.logs is not None:
        os.makedirs(limits.logs, exist_ok=True)
        log = os.path.join(limits.logs, _file_name(name) + ".log")
    try:
        agent = make(
            move_seconds=limits.move_seconds,
            memory_mb=limits.memory_mb,
            log=log,
            start_seconds=limits.start_seconds,
        )
    except (ValueError, Forfeited) as error:
        raise CommandError(str(error)) from None
    agent.__name__ = name
    return agent


def _file_name(name: str) -> str:
    """The name if it is plain. Otherwise a checksum keeps apart two that are made alike."""
    plain = re.sub(r"[^\w-]+", "_", name)[:50]
    return name if plain == name else f"{plain}-{zlib.crc32(ascii(name).encode()):08x}"


def _plain_level(spec: str) -> str:
    return spec.lower().removesuffix("_move")


def _budget(text: str) -> dict[str, float]:
    try:
        number = float(text[:-1]) if text.endswith("s") else int(text)
    except ValueError:
        number = 0
    if not 0 < number < math.inf:
        raise CommandError(f"a budget is a count (500) or seconds (0.1s), not {shown(text)}")
    return {"seconds" if text.endswith("s") else "iterations": number}


def _network(frontend: AnyFrontend, path: str | None) -> dict[str, object]:
    if path is None:
        return {}
    if frontend.load_network is None:
        raise CommandError(f"the players of {frontend.title} take no network, so leave out @{path}")
    if not path:
        raise CommandError("name a network after the @, as in expert@mine.json")
    return {"network": frontend.load_network(os.path.expanduser(path))}
