"""Who is in a room, and the room's own time."""

import asyncio
from collections.abc import Collection
from time import monotonic

import attrs

_TICK_SECONDS = 0.25


class Uptime:
    """The seconds for which the server has been running. A pause adds only half of one."""

    def __init__(self) -> None:
        self._seconds, self._read_at = 0.0, monotonic()

    def __call__(self) -> float:
        now = monotonic()
        self._seconds += min(now - self._read_at, 2 * _TICK_SECONDS)
        self._read_at = now
        return self._seconds

    async def keep_counting(self) -> None:
        while True:
            self()
            await asyncio.sleep(_TICK_SECONDS)


uptime = Uptime()


@attrs.define(eq=False)
class Client:
    """One connection, and how much of the game it has been sent."""

    key: str
    live: bool = False
    """Whether it answers each `Pulse`, and says when it is `Ready`."""
    quiet: bool = False
    news: asyncio.Event = attrs.Factory(asyncio.Event)
    story: tuple[int, int | None] | None = None
    """The match and the seat that `cursor` is for."""
    cursor: int = 0
    shown: object = None


class Presence:
    """Time stands still in an empty room or a paused server, so an outage runs down no clock."""

    def __init__(self) -> None:
        self.clients: set[Client] = set()
        self.here: frozenset[str] = frozenset()
        """The keys of those who are here."""
        self._left_at: dict[str, float] = {}
        self._time, self._counted_at = 0.0, uptime()

    def now(self) -> float:
        return self._time + (uptime() - self._counted_at if self.here else 0)

    def left_at(self, key: str) -> float:
        return self._left_at.get(key, 0)

    def recount(self, members: Collection[str]) -> None:
        """Call it when a client comes, goes or falls quiet. Only `members` are remembered."""
        self._time, self._counted_at = self.now(), uptime()
        self._left_at = {k: self._time if k in self.here else self.left_at(k) for k in members}
        self.here = frozenset(client.key for client in self.clients if not client.quiet)
