"""Who sits where, and how a save remembers it."""

from collections.abc import Mapping, Sequence

from cardrules._cli.frontend import CommandError, Seat
from cardrules._core.checks import printable, shown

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
