"""What a game hands to the shared command, and what the command hands back to be drawn."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Mapping, Sized
from enum import Enum, auto
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, Protocol, TypeAlias, TypeVar

import attrs

from cardrules import Agent, Game, Result, Table
from cardrules._core.checks import printable

if TYPE_CHECKING:
    from rich.console import RenderableType

    from cardrules import BalanceReport, Search


class SomeRules(attrs.AttrsInstance, Protocol):
    """All that the shared command knows of a game's rules."""

    @property
    def players(self) -> int: ...
    @property
    def cards(self) -> Sized: ...


class SomeView(Protocol):
    """All that it knows of a view. Of an action or an event it knows nothing."""

    rules: SomeRules
    result: Result | None


R = TypeVar("R", bound=SomeRules)
V = TypeVar("V")
A = TypeVar("A")
E = TypeVar("E")


class CommandError(Exception):
    """What a person asked for cannot be done. The message is all that they need to see."""


class Beat(Enum):
    """Where an event's sentence goes in the narration."""

    SILENT = auto()
    HEADING = auto()
    NEW_LINE = auto()
    SAME_LINE = auto()


class Entry(NamedTuple):
    """A card or class in full. `key` is its name or, for one in sight, its number."""

    key: str
    title: str
    text: str


@attrs.frozen
class Player:
    """Who sits in a seat. `level` names a bot, and is `None` for a person."""

    name: str
    level: str | None
    colour: str


Players: TypeAlias = list[Player]

LONGEST_NAME = 12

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


def seated(seats: int, names: Mapping[int, str], levels: Mapping[int, str]) -> Players:
    """A player in each seat. One with no name is called after its colour, unless that is taken."""
    taken = {name.casefold() for name in names.values()}
    players = []
    for seat, (called, colour) in zip(range(seats), _COLOURS.items(), strict=False):
        name = names.get(seat, f"Seat {seat}" if called.casefold() in taken else called)
        level = levels.get(seat)
        players.append(Player(printable(name)[:LONGEST_NAME], level and printable(level), colour))
    return players


@attrs.frozen
class Scene(Generic[V, A]):
    """All that a board is drawn from. `legal` is empty unless the viewer is to move."""

    view: V
    players: Players
    legal: tuple[A, ...] = ()
    result: Result | None = None
    """Unlike the view's own result, this one knows of resignations."""
    resigned: frozenset[int] = frozenset()


class Subcommand(NamedTuple):
    name: str
    summary: str
    configure: Callable[[ArgumentParser, "SomeFrontend"], None]
    run: Callable[["SomeFrontend", Namespace], int]


@attrs.frozen(kw_only=True)
class Frontend(Generic[R, V, A, E]):
    """One game's part of the command. What needs an extra is a function, called when wanted."""

    game: Game[R, Any, V, A, E]
    title: str
    presets: Mapping[str, Callable[[], R]]
    subcommands: tuple[Subcommand, ...] = ()
    """Those that only this game has."""

    options: Mapping[str, str]
    """A comment for each option in a printed rules file."""
    own_card: str
    """An example of an own card, for the end of that file."""
    how_to_play: Callable[[R], str]
    card_list: Callable[[R], list[Entry]]
    cards_in_sight: Callable[[V], list[Entry]]

    describe: Callable[..., str]
    """The game's `describe(value, rules, names=)`."""
    beat: Callable[[E], Beat]
    asides: Mapping[type, str] = attrs.Factory(dict)
    """Shorter words for the events whose own sentence would repeat the one before."""
    board: Callable[[Scene[V, A], int], "RenderableType"]
    """Draws a scene, given the width."""

    prompt: Callable[[V, tuple[A, ...]], str]
    """A line or two on what can be typed now."""
    help: str
    ending: A
    """The move that ends a turn, which `preview` shows unless it is given another."""
    ritual: A | None = None
    """A forced move that a lone player at a terminal makes with Enter, to set the game's pace."""

    agents: Mapping[str, Agent[V, A]]
    search: Callable[..., "Search[R, Any, V, A, E]"]
    expert: Callable[..., Agent[V, A]]
    balance: Callable[..., "BalanceReport"]
    load_network: Callable[[str], object] | None = None
    """For the bot `expert@FILE`, in a game whose players take a `network`."""

    @property
    def seats_vary(self) -> bool:
        return hasattr(attrs.fields(self.game.rules_type), "players")


SomeFrontend: TypeAlias = Frontend[SomeRules, SomeView, object, object]
SomeTable: TypeAlias = Table[SomeRules, Any, SomeView, object, object]
SomeScene: TypeAlias = Scene[SomeView, object]
