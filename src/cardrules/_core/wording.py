"""English that both games' descriptions share."""

from collections.abc import Sequence

from cardrules._core.result import Result


class Names:
    """What to call each seat. Sentences are in the past tense, so that "You" fits them too."""

    def __init__(self, names: Sequence[str] | None) -> None:
        self._names = names or ()

    def subject(self, seat: int) -> str:
        return self._names[seat] if 0 <= seat < len(self._names) else f"Seat {seat}"

    def object(self, seat: int) -> str:
        name = self.subject(seat)
        return name.lower() if name in ("You", f"Seat {seat}") else name

    def possessive(self, seat: int) -> str:
        name = self.object(seat)
        return "your" if name == "you" else f"{name}'s"

    def owner(self, seat: int) -> str:
        """`possessive` for the start of a sentence."""
        name = self.subject(seat)
        return "Your" if name == "You" else f"{name}'s"

    def winners(self, result: Result) -> str:
        first, *others = result.winners
        if not others:
            return f"{self.subject(first)} won"
        *most, last = self.subject(first), *map(self.object, others)
        return f"{', '.join(most)} and {last} shared the win"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def printable(text: str) -> str:
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
