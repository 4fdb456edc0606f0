"""What a game hands to the shared command, and who sits where."""

import random
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Mapping, Sequence
from enum import Enum, auto
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, Protocol, TypeAlias, TypeVar

import attrs

from cardrules import Agent, Game, Result, Table
from cardrules._core.checks import printable, shown

if TYPE_CHECKING:
    from rich.console import RenderableType

    from cardrules import BalanceReport


R = TypeVar("R")
V = TypeVar("V")
A = TypeVar("A")
E = TypeVar("E")
V_contra = TypeVar("V_contra", contravariant=True)

AnyTable: TypeAlias = Table[Any, Any, Any, Any, Any]


class CommandError(Exception):
    """What a person asked for cannot be done. The message is all that they need to see."""


class Beat(Enum):
    """Where an event's sentence goes in the narration."""

    SILENT = auto()
    HEADING = auto()
    NEW_LINE = auto()
    SAME_LINE = auto()


@attrs.frozen
class Seat:
    """Who sits in a seat. `level` is `None` for a person."""

    name: str
    level: str | None
    colour: str


@attrs.frozen
class Scene(Generic[V, A]):
    """All that a board is drawn from. `legal` is empty unless the viewer is to move."""

    view: V
    seats: tuple[Seat, ...]
    legal: tuple[A, ...] = ()
    result: Result | None = None
    """Unlike the view's own result, this one knows of resignations."""
    resigned: frozenset[int] = frozenset()

    def standing(self, seat: int) -> str:
        """A word for a seat that has won or left."""
        if self.result is not None and seat in self.result.winners:
            return "WINNER" if len(self.result.winners) == 1 else "TIED"
        return "RESIGNED" if seat in self.resigned else ""


@attrs.frozen
class Entry:
    """A card or class in full. `key` is its name or, for one in sight, its number."""

    key: str
    title: str
    text: str


class Searcher(Protocol[V_contra, A]):
    def __call__(self, view: V_contra, actions: tuple[A, ...], rng: random.Random, /) -> A: ...
    def estimate(
        self, view: V_contra, actions: Sequence[A], rng: random.Random, /
    ) -> dict[A, float]: ...


@attrs.frozen(kw_only=True)
class Controls(Generic[V, A]):
    """How moves are typed."""

    parse: Callable[[V, str], A]
    text: Callable[[V, A], str]
    prompt: Callable[[V, tuple[A, ...]], str]
    """A line or two on what can be typed now."""
    help: str
    ending: A
    """The move that ends a turn, which `preview` shows unless it is given another."""
    rituals: tuple[A, ...] = ()
    """Forced moves that a lone player at a terminal makes with Enter, to set the game's pace."""


class Subcommand(NamedTuple):
    summary: str
    configure: Callable[[ArgumentParser, "AnyFrontend"], None]
    run: Callable[["AnyFrontend", Namespace], int]


@attrs.frozen(kw_only=True)
class Frontend(Generic[R, V, A, E]):
    """One game's part of the command. What needs an extra is a function, called when wanted."""

    game: Game[Any, Any, V, A, E]
    title: str
    presets: Mapping[str, Callable[[], R]]
    options: Mapping[str, str]
    """A comment for each option in a printed rules file."""
    own_card: str
    """An example of an own card, for the end of that file."""
    describe: Callable[..., str]
    """The game's `describe(value, rules, names=)`."""
    how_to_play: Callable[[R], str]
    card_list: Callable[[R], list[Entry]]
    cards_in_sight: Callable[[V], list[Entry]]
    beat: Callable[[E], Beat]
    asides: Mapping[type, str] = attrs.Factory(dict)
    """Shorter words for the events whose own sentence would repeat the one before."""
    controls: Controls[V, A]
    board: Callable[[Scene[V, A], int, bool], "RenderableType"]
    """Draws a scene, given the width and whether only ASCII can be shown."""
    agents: Mapping[str, Agent[V, A]]
    search: Callable[..., Searcher[V, A]]
    expert: Callable[..., Agent[V, A]]
    balance: Callable[..., "BalanceReport"]
    load_network: Callable[[str], object] | None = None
    """For the bot `expert@FILE`, in a game whose players take a `network`."""
    subcommands: Mapping[str, Subcommand] = attrs.Factory(dict)
    """Those that only this game has."""

    @property
    def seats_vary(self) -> bool:
        return "players" in attrs.fields_dict(self.game.rules_type)


AnyFrontend: TypeAlias = Frontend[Any, Any, Any, Any]


LONGEST_NAME = 12

# A computer is called after its colour.
_COLOURS = {
    "Green": "green",
    "Red": "red",
    "Blue": "bright_blue",
    "Yellow": "yellow",
    "Purple": "magenta",
    "Teal": "cyan",
    "Orange": "dark_orange",
    "Pink": "hot_pink",
}


def seated(names: Sequence[str | None], levels: Sequence[str | None]) -> tuple[Seat, ...]:
    """A seat for each name and level. One with no name is given one that is not in use."""
    taken = {name.casefold() for name in names if name}
    palette = list(_COLOURS.items())
    seats = []
    for number, (name, level) in enumerate(zip(names, levels, strict=True)):
        called, colour = palette[number % len(palette)]
        if called.casefold() in taken:
            called = f"Seat {number}"
        seats.append(Seat(name or called, level and printable(level), colour))
    return tuple(seats)


def labelled(
    names: Sequence[str | None], bots: Sequence[tuple[str | None, str] | None]
) -> tuple[Seat, ...]:
    """The same, where a bot may bring a name. One that fills several seats names the first."""
    names = list(names)
    labels = [bot[0] if bot else None for bot in bots]
    for label in dict.fromkeys(filter(None, labels)):
        names[labels.index(label)] = label
    if any(labels):
        checked_names([name for name in names if name])
    return seated(names, [bot[1] if bot else None for bot in bots])


def checked_names(names: Sequence[str]) -> list[str]:
    people = [name.strip() for name in names]
    for name in people:
        if not (0 < len(name) <= LONGEST_NAME and name.isprintable()):
            raise CommandError(
                f"a name is 1 to {LONGEST_NAME} printable characters, not {shown(name)}"
            )
    if len({name.casefold() for name in people}) < len(people):
        raise CommandError("each player needs a name of their own")
    return people


def to_notes(seats: Sequence[Seat]) -> dict[str, str]:
    notes = {f"name.{number}": seat.name for number, seat in enumerate(seats)}
    return notes | {f"level.{n}": seat.level for n, seat in enumerate(seats) if seat.level}


def from_notes(notes: Mapping[str, str], players: int) -> tuple[Seat, ...] | None:
    """The seats in a save's notes, or `None` if another program wrote it."""
    if not all(notes.get(f"name.{number}") for number in range(players)):
        return None
    names = [printable(notes[f"name.{number}"])[:LONGEST_NAME] for number in range(players)]
    return seated(names, [notes.get(f"level.{number}") or None for number in range(players)])
