"""Options that several subcommands share: numbers, the rules to play by, and the files to write."""

import contextlib
import io
import json
import math
import os
import secrets
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import attrs

from cardrules import load_rules
from cardrules._cli.frontend import CommandError, SomeFrontend, SomeRules
from cardrules._cli.streams import explain, warn
from cardrules._core.checks import shown
from cardrules._core.errors import needs_extra
from cardrules._formats.files import MAX_BYTES, write_file

if TYPE_CHECKING:
    from matplotlib.figure import Figure

STDOUT = "-"
PLOT_KINDS = (".png", ".svg", ".pdf")

_PLOT_MARK = "The --plot option of cardrules"
_CSV_BEGINNINGS = (b'"agent","score","low","high",', b'"rules","section","label","mean",')


def number(
    kind: type[float], is_allowed: Callable[[float], bool], expected: str
) -> Callable[[str], float]:
    """An option's `type`, which says what was `expected` when it refuses a value."""

    def parse(text: str) -> float:
        with contextlib.suppress(ValueError):
            if is_allowed(found := kind(text)):
                return found
        raise ArgumentTypeError(f"must be {expected}, not {shown(text)}")

    return parse


count = number(int, lambda n: n >= 1, "a whole number, at least 1")
whole = number(int, lambda n: n >= 0, "a whole number, at least 0")
positive = number(float, lambda n: 0 < n < math.inf, "a number above 0")
_seed = number(int, lambda n: abs(n) < 2**256, "an integer of up to 256 bits")
_delay = number(float, lambda n: 0 <= n <= 3600, "from 0 to 3600 seconds")


def add_seed_option(parser: ArgumentParser, explanation: str) -> None:
    parser.add_argument("--seed", type=_seed, help=explanation)


def seed_or_new(given: int | None) -> int:
    """A new seed is long, or a bot could try each in turn and so learn every deal."""
    return secrets.randbits(128) if given is None else given


def add_seat_option(parser: ArgumentParser, explanation: str) -> None:
    parser.add_argument("--seat", type=whole, metavar="N", help=f"{explanation}, counted from 0")


def check_seat(seat: int | None, rules: SomeRules) -> None:
    if seat is not None and seat >= rules.players:
        raise CommandError(f"there is no seat {seat}; seats are 0 to {rules.players - 1}")


def add_screen_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("display").add_argument
    add(
        "--delay",
        type=_delay,
        metavar="SECONDS",
        help="the pause after a move (default: 0.6 on a terminal, else 0)",
    )
    add("--plain", action="store_true", help="scroll, and never redraw the screen")


def add_rules_options(
    parser: ArgumentParser, frontend: SomeFrontend, several: bool = False
) -> None:
    add = parser.add_argument_group("rules").add_argument
    again = "; repeat it to compare" if several else ""
    action = "append" if several else "store"
    add(
        "--preset",
        choices=frontend.presets,
        type=str.lower,
        action=action,
        help=f"the rule set to start from{again}",
    )
    add(
        "--rules",
        metavar="FILE",
        action=action,
        help=f"house rules in TOML or JSON, laid over the preset{again}",
    )
    if frontend.seats_vary:
        add("--players", type=count, metavar="N", help="the number of seats")
    parser.set_defaults(players=None)


def chosen_rules(
    frontend: SomeFrontend, args: Namespace, usual_players: int | None = None
) -> SomeRules:
    """`--preset`, then `--rules`, then `--players`. `usual_players` holds if those do not say."""
    rules = _seating(frontend, frontend.presets[args.preset or "default"](), usual_players)
    if args.rules is not None:
        rules = load_rules(frontend.game, args.rules, base=rules)
    return _seating(frontend, rules, args.players)


def check_stored_rules(
    frontend: SomeFrontend, args: Namespace, stored: SomeRules, path: str
) -> None:
    """A stored game has its own rules, so the options can only confirm them."""
    if args.preset is None and args.rules is None:
        asked = _seating(frontend, stored, args.players)
    else:
        asked = chosen_rules(frontend, args, stored.players)
    names = [field.name for field in attrs.fields(frontend.game.rules_type)]
    if differing := [name for name in names if getattr(asked, name) != getattr(stored, name)]:
        raise CommandError(
            f"{path} was played under other rules ({', '.join(differing)}); "
            "leave out the rules options to use its own"
        )


def _seating(frontend: SomeFrontend, rules: SomeRules, players: int | None) -> SomeRules:
    if players in (None, rules.players):
        return rules
    if not frontend.seats_vary:
        raise CommandError(f"{frontend.title} seats {rules.players}, not {players}")
    return attrs.evolve(rules, players=players)  # type: ignore[misc]  # It takes no protocol.


def check_outputs(
    inputs: Iterable[str | None], reports: Iterable[str | None] = (), plot: str | None = None
) -> None:
    """Fail now, and not after the games have been played. `None` is a file that was not named."""
    if plot is not None:
        if Path(plot).suffix.lower() not in PLOT_KINDS:
            raise CommandError(f"a plot's name must end in {', '.join(PLOT_KINDS)}: {plot}")
        with needs_extra("lab", "Plotting"):
            import matplotlib  # noqa: F401
    used = [os.path.realpath(path) for path in inputs if path]
    for path in (*reports, plot):
        if path is None:
            continue
        if os.path.realpath(path) in used:
            raise CommandError(f"{path} is named twice; give each output a file of its own")
        used.append(os.path.realpath(path))
        if path != STDOUT:
            check_writable(path)
            _check_replaceable(path, is_plot=path == plot)


def check_writable(path: str) -> None:
    folder = os.path.dirname(path) or "."
    if not path or os.path.isdir(path):
        raise CommandError(f"cannot write {shown(path)}: give a file's name")
    if not os.path.isdir(folder):
        raise CommandError(f"cannot write {path}: there is no folder {folder}")
    if not os.access(path if os.path.exists(path) else folder, os.W_OK):
        raise CommandError(f"cannot write {path}: permission denied")


def _check_replaceable(path: str, *, is_plot: bool) -> None:
    """Only an earlier output of the same kind may go. A pipe or a device keeps nothing."""
    if os.path.isfile(path):
        with open(path, "rb") as file:
            content = file.read(MAX_BYTES)
        if content and not (_PLOT_MARK.encode() in content if is_plot else _is_report(content)):
            raise taken(path, "one of our plots" if is_plot else "a report")


def _is_report(content: bytes) -> bool:
    if json_type(content) in ("Report", "BalanceReport"):
        return "stopped" in json.loads(content)
    return content.startswith(_CSV_BEGINNINGS)


def json_type(content: bytes) -> object:
    """What one of our documents says that it is, or `None`."""
    with contextlib.suppress(ValueError, RecursionError, TypeError, KeyError):
        return json.loads(content)["type"]
    return None


def taken(path: object, kind: str) -> CommandError:
    return CommandError(f"{path} already exists, and is not {kind}; choose another name")


def write_output(path: str, content: str | bytes) -> bool:
    """A failure is told and not raised, so that the other outputs are still made."""
    try:
        write_file(path, content)
    except OSError as error:
        warn(f"Not written: {explain(error)}")
        return False
    return True


def write_plot(path: str, figure: "Figure") -> bool:
    """It is signed, since a later command may replace it but not a figure of the user's own."""
    drawn = io.BytesIO()
    figure.savefig(drawn, format=Path(path).suffix[1:].lower(), metadata={"Creator": _PLOT_MARK})
    return write_output(path, drawn.getvalue())
