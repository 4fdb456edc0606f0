"""What `tournament` and `balance` share: their options, and getting a report out."""

import contextlib
import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Protocol

from cardrules import AgentError
from cardrules._cli.commands import options
from cardrules._cli.display.streams import command_line, explain, say, warn
from cardrules._cli.frontend import AnyFrontend, CommandError
from cardrules._cli.saves import SaveSlot
from cardrules._core.checks import shown
from cardrules._formats.files import write_file

_STDOUT = "-"
_MOST_JOBS = 1024


class _Exportable(Protocol):
    @property
    def stopped(self) -> str: ...
    def to_json(self) -> str: ...
    def to_csv(self) -> str: ...


def _jobs(text: str) -> int:
    number = -1 if text in ("all", "-1") else options.count(text)
    if number > _MOST_JOBS:
        raise ArgumentTypeError(f"must be at most {_MOST_JOBS}, not {shown(text)}")
    return number


def add_report_options(parser: ArgumentParser, games: int) -> None:
    add = parser.add_argument
    add("--games", type=options.count, default=games, metavar="N", help="default: %(default)s")
    add("--seed", type=options.seed, help="the same seed gives the same report")
    add("--jobs", type=_jobs, default=1, metavar="N", help="how many cores to use, or all")
    add("--json", metavar="FILE", help="write the report as JSON; - is standard output")
    add("--csv", metavar="FILE", help="write the report as CSV; - is standard output")


def check_outputs(outputs: Sequence[str | None], inputs: Sequence[str | None]) -> None:
    used = [os.path.realpath(path) for path in inputs if path]
    for path in outputs:
        if path is not None:
            if os.path.realpath(path) in used:
                raise CommandError(f"{path} is named twice; give each output a file of its own")
            used.append(os.path.realpath(path))
            options.check_writable(None if path == _STDOUT else path)


@contextlib.contextmanager
def keeping_failures(frontend: AnyFrontend) -> Iterator[None]:
    """Save the game in which a bot failed, so that its author can step through it."""
    try:
        yield
    except AgentError as error:
        name = frontend.game.name
        with contextlib.suppress(OSError):
            path = SaveSlot(f"{name}-failure").save(error.record)
            warn(f"To see the game that failed: {command_line(name, 'replay', str(path))}")
        raise


def deliver(
    report: _Exportable,
    args: Namespace,
    more: Mapping[str, Callable[[str], object]] | None = None,
) -> int:
    """Write the files, then print. Whichever of them fails, the others are still made."""
    texts = {args.json: report.to_json, args.csv: report.to_csv}
    writers: dict[str, Callable[[str], object]] = {
        path: lambda path: write_file(path, texts[path]())
        for path in texts
        if path not in (None, _STDOUT)
    }
    status = 130 if report.stopped == "interrupted" else 0
    for path, write in {**writers, **(more or {})}.items():
        try:
            write(path)
        except OSError as error:
            warn(f"Not written: {explain(error)}")
            status = 1
    say(texts[_STDOUT]().rstrip("\n") if _STDOUT in texts else str(report))
    return status
