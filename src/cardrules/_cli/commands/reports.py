"""What `tournament` and `balance` share: their options, and getting a report out."""

import contextlib
import json
import warnings
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterator, Mapping
from typing import Protocol

from cardrules import AgentError
from cardrules._cli import options
from cardrules._cli.display.streams import bots_print_to_stderr, command_line, explain, say, warn
from cardrules._cli.frontend import AnyFrontend
from cardrules._cli.outputs import STDOUT, Output
from cardrules._cli.saves import SaveSlot
from cardrules._cli.user_bots import reloading_explained
from cardrules._core.checks import shown
from cardrules._formats.files import write_file

_MOST_JOBS = 1024
_CSV_BEGINNINGS = (b'"agent","score","low","high",', b'"rules","section","label","mean",')


class _Exportable(Protocol):
    @property
    def stopped(self) -> str: ...
    @property
    def failure(self) -> str | None: ...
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


def report_outputs(args: Namespace) -> list[Output]:
    return [Output(path, "a report", _is_report) for path in (args.json, args.csv)]


def _is_report(content: bytes) -> bool:
    with contextlib.suppress(ValueError, TypeError, KeyError, RecursionError):
        found = json.loads(content)
        return found["type"] in ("Report", "BalanceReport") and "stopped" in found
    return content.startswith(_CSV_BEGINNINGS)


@contextlib.contextmanager
def playing(frontend: AnyFrontend) -> Iterator[None]:
    """Bots run in here. The game in which one fails is saved, for its author to step through."""
    try:
        with bots_print_to_stderr(), reloading_explained(), warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*the report has the results so far")  # We say so.
            yield
    except AgentError as error:
        name = frontend.game.name
        with contextlib.suppress(OSError):
            path = SaveSlot(f"{name}-failure").save(error.record.to_json())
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
        if path not in (None, STDOUT)
    }
    status = 130 if report.stopped == "interrupted" else 0
    if report.failure is not None:
        warn(f"Stopped, because {report.failure}. With --isolate, a bot cannot cause that.")
        status = 1
    for path, write in {**writers, **(more or {})}.items():
        try:
            write(path)
        except OSError as error:
            warn(f"Not written: {explain(error)}")
            status = 1
    say(texts[STDOUT]().rstrip("\n") if STDOUT in texts else str(report))
    return status
