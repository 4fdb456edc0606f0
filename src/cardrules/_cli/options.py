"""Options that several subcommands share: the rules that they ask for, and the files to write."""

import io
import math
import os
import secrets
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import attrs

from cardrules import load_rules
from cardrules._cli.frontend import AnyFrontend, CommandError
from cardrules._core.checks import shown
from cardrules._core.errors import needs_extra
from cardrules._formats.files import write_file

if TYPE_CHECKING:
    from matplotlib.figure import Figure


_LONGEST_WAIT = 3600
_SEED_BITS = 256


def count(text: str, least: int = 1) -> int:
    try:
        if int(text) >= least:
            return int(text)
    except ValueError:
        pass
    raise ArgumentTypeError(f"must be a whole number, at least {least}, not {shown(text)}")


def whole(text: str) -> int:
    return count(text, 0)


def seed(text: str) -> int:
    try:
        if int(text).bit_length() <= _SEED_BITS:
            return int(text)
    except ValueError:
        pass
    raise ArgumentTypeError(f"must be an integer of up to {_SEED_BITS} bits, not {shown(text)}")


def seconds(text: str) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not 0 <= number <= _LONGEST_WAIT:
        raise ArgumentTypeError(f"must be from 0 to {_LONGEST_WAIT} seconds, not {shown(text)}")
    return number


def add_rules_options(parser: ArgumentParser, frontend: AnyFrontend, several: bool = False) -> None:
    group = parser.add_argument_group("rules")
    again = "; repeat it to compare" if several else ""
    action = "append" if several else "store"
    group.add_argument(
        "--preset",
        choices=list(frontend.presets),
        type=str.lower,
        action=action,
        help=f"the rule set to start from{again}",
    )
    group.add_argument(
        "--rules",
        metavar="FILE",
        action=action,
        help=f"house rules in TOML or JSON, laid over the preset{again}",
    )
    if frontend.seats_vary:
        group.add_argument("--players", type=count, metavar="N", help="the number of seats")
    parser.set_defaults(players=None)


def add_screen_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("display")
    group.add_argument(
        "--delay",
        type=seconds,
        metavar="SECONDS",
        help="the pause after a move (default: 0.6 on a terminal, else 0)",
    )
    group.add_argument("--plain", action="store_true", help="scroll, and never redraw the screen")


def build_rules(
    frontend: AnyFrontend,
    preset: str | None,
    path: str | None,
    players: int | None,
    usual_players: int | None = None,
) -> Any:
    """The preset, then the file, then `players`. `usual_players` holds if neither of those says."""
    rules = _seating(frontend, frontend.presets[preset or "default"](), usual_players)
    if path is not None:
        rules = load_rules(frontend.game, path, base=rules)
    return _seating(frontend, rules, players)


def chosen_rules(frontend: AnyFrontend, args: Namespace, usual_players: int | None = None) -> Any:
    return build_rules(frontend, args.preset, args.rules, args.players, usual_players)


def _seating(frontend: AnyFrontend, rules: Any, players: int | None) -> Any:
    if players is None or players == rules.players:
        return rules
    if not frontend.seats_vary:
        raise CommandError(f"{frontend.title} seats {rules.players}, not {players}")
    return attrs.evolve(rules, players=players)


def check_stored_rules(frontend: AnyFrontend, args: Namespace, stored: Any, path: str) -> None:
    """A stored game has its own rules, so the options can only confirm them."""
    if args.preset is None and args.rules is None:
        asked = _seating(frontend, stored, args.players)
    else:
        asked = chosen_rules(frontend, args, stored.players)
    names = [field.name for field in attrs.fields(type(stored))]
    if differing := [name for name in names if getattr(asked, name) != getattr(stored, name)]:
        raise CommandError(
            f"{path} was played under other rules ({', '.join(differing)}); "
            "leave out the rules options to use its own"
        )


def check_seat(seat: int | None, players: int) -> None:
    if seat is not None and seat >= players:
        raise CommandError(f"there is no seat {seat}; seats are 0 to {players - 1}")


def seed_or_new(given: int | None) -> int:
    """A new seed is long, or a bot could try each in turn and so learn every deal."""
    return secrets.randbits(128) if given is None else given


STDOUT = "-"
PLOT_KINDS = (".png", ".svg", ".pdf")

_PLOT_MARK = "The --plot option of cardrules"
_LARGEST_EARLIER_OUTPUT = 32 * 2**20


@attrs.frozen
class Output:
    """A file to be written, or `None` if its option was not given."""

    path: str | None
    kind: str
    """What it will hold, such as "a report"."""
    is_earlier: Callable[[bytes], bool]
    """Whether a file's content is an earlier output of this kind, and so may be replaced."""


def check_outputs(outputs: Iterable[Output], inputs: Iterable[str | None] = ()) -> None:
    """Fail now, and not after the games have been played."""
    used = [os.path.realpath(path) for path in inputs if path]
    for output in outputs:
        if (path := output.path) is None:
            continue
        if os.path.realpath(path) in used:
            raise CommandError(f"{path} is named twice; give each output a file of its own")
        used.append(os.path.realpath(path))
        if path != STDOUT:
            check_writable(path)
            if not _may_replace(Path(path), output):
                raise taken(path, output.kind)


def check_writable(path: str) -> None:
    folder = os.path.dirname(path) or "."
    if not path or os.path.isdir(path):
        raise CommandError(f"cannot write {shown(path)}: give a file's name")
    if not os.path.isdir(folder):
        raise CommandError(f"cannot write {path}: there is no folder {folder}")
    if not os.access(path if os.path.exists(path) else folder, os.W_OK):
        raise CommandError(f"cannot write {path}: permission denied")


def taken(path: object, kind: str) -> CommandError:
    return CommandError(f"{path} already exists, and is not {kind}; choose another name")


def plot_output(path: str | None) -> Output:
    if path is not None:
        if Path(path).suffix.lower() not in PLOT_KINDS:
            raise CommandError(f"a plot's name must end in {', '.join(PLOT_KINDS)}: {path}")
        with needs_extra("lab", "Plotting"):
            import matplotlib  # noqa: F401  Missed now, and not after the work has been done.
    return Output(path, "one of our plots", lambda content: _PLOT_MARK.encode() in content)


def save_plot(figure: "Figure", path: str) -> None:
    """It is signed, since a later command may replace it but not a figure of the user's own."""
    drawn = io.BytesIO()
    figure.savefig(drawn, format=Path(path).suffix[1:].lower(), metadata={"Creator": _PLOT_MARK})
    write_file(path, drawn.getvalue())


def _may_replace(path: Path, output: Output) -> bool:
    if not path.is_file():  # It is new, or a pipe or a device, which keeps nothing.
        return True
    size = path.stat().st_size
    return size == 0 or (size <= _LARGEST_EARLIER_OUTPUT and output.is_earlier(path.read_bytes()))
