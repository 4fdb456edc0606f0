"""The web application: the pages' files, and one WebSocket for each visitor to a room."""

import asyncio
import mimetypes
import secrets
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

import orjson
from starlette.applications import Starlette
from starlette.responses import FileResponse
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.websockets import WebSocket, WebSocketDisconnect, WebSocketState

from .messages import Create, Enter, Message, Ping, Refusal, Request, parse
from .room import Client, Room, key_of
from .rooms import Rooms

EXAMPLES = Path(__file__).resolve().parents[2]
GREETING_SECONDS = 10
BURST = 60
MESSAGES_A_SECOND = 20
POLICY_VIOLATION = 1008


class Hangup(Refusal):
    """A refusal after which the connection is closed."""


class Connection:
    """Each message after the greeting gets one answer, `Done` or `Refused`, in order."""

    def __init__(self, socket: WebSocket, rooms: Rooms) -> None:
        self._socket, self._rooms = socket, rooms
        self._allowance, self._heard = float(BURST), time.monotonic()

    async def run(self) -> None:
        await self._socket.accept()
        with suppress(WebSocketDisconnect):
            try:
                room, token = await self._greeting()
                with room.visit(key_of(token)) as client:
                    await self._send({"type": "Welcome", "room": room.id, "token": token})
                    await self._converse(room, client)
            except Refusal as refusal:
                await self._hang_up(refusal)

    async def _greeting(self) -> tuple[Room, str]:
        """Whoever has no seat gets a new token now, so that it is theirs before they sit."""
        try:
            message = await asyncio.wait_for(self._receive(), GREETING_SECONDS)
        except TimeoutError:
            raise Refusal("too_slow", "No greeting came") from None
        fresh = secrets.token_urlsafe(32)
        match message:
            case Create():
                address = self._socket.client.host if self._socket.client else ""
                return self._rooms.create(message, key_of(fresh), address), fresh
            case Enter(room_id, token):
                room = self._rooms.find(room_id)
                return room, fresh if room.seat_of(key_of(token)) is None else token
        raise Refusal("malformed", "The first message is Create or Enter")

    async def _converse(self, room: Room, client: Client) -> None:
        pushing = asyncio.create_task(self._push(room, client))
        try:
            while True:
                answer = await self._answer(room, client)
                await self._send_news(room, client)  # A move is shown before it is acknowledged.
                await self._send(answer)
        finally:
            pushing.cancel()

    async def _answer(self, room: Room, client: Client) -> dict[str, Any]:
        try:
            match await self._receive():
                case Request() as request:
                    room.handle(client, request)
                case Ping():
                    pass
                case _:
                    raise Refusal("malformed", "This connection is in a room already")
        except Hangup:
            raise
        except Refusal as refusal:
            return {"type": "Refused", "reason": refusal.reason, "message": refusal.message}
        return {"type": "Done"}

    async def _push(self, room: Room, client: Client) -> None:
        """Nothing is queued for a slow client: when it can take more, it gets all that is new."""
        with suppress(WebSocketDisconnect):
            while await client.news.wait() and not room.closed:
                await self._send_news(room, client)
            await self._hang_up(Refusal("no_room", "This room has expired"))

    async def _send_news(self, room: Room, client: Client) -> None:
        if client.news.is_set():
            client.news.clear()
            await self._send(room.update_for(client))

    async def _receive(self) -> Message:
        frame = await self._socket.receive()
        if frame["type"] == "websocket.disconnect":
            raise WebSocketDisconnect(frame["code"])
        now = time.monotonic()
        self._allowance = min(BURST, self._allowance + (now - self._heard) * MESSAGES_A_SECOND) - 1
        self._heard = now
        if self._allowance < 0:
            raise Hangup("too_fast", "Too many messages")
        return parse(frame.get("text") or "")

    async def _send(self, message: dict[str, Any]) -> None:
        if self._socket.application_state is not WebSocketState.CONNECTED:
            raise WebSocketDisconnect
        await self._socket.send_text(orjson.dumps(message).decode())

    async def _hang_up(self, refusal: Refusal) -> None:
        await self._send({"type": "Goodbye", "reason": refusal.reason, "message": refusal.message})
        await self._socket.close(POLICY_VIOLATION)


def create_app(rooms: Rooms) -> Starlette:
    async def visit(socket: WebSocket) -> None:
        # A browser lets any site open a WebSocket to this machine, but says which site it is.
        origin = socket.headers.get("origin")
        if origin is None or origin.partition("://")[2] == socket.headers.get("host"):
            await Connection(socket, rooms).run()
        else:
            await socket.close()

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        expiring = asyncio.create_task(rooms.keep_expiring())
        yield
        expiring.cancel()
        rooms.close()

    mimetypes.add_type("text/javascript", ".js")  # Some systems say text/plain.
    return Starlette(
        lifespan=lifespan,
        routes=[
            Route("/", lambda request: FileResponse(EXAMPLES / "online/page/index.html")),
            WebSocketRoute("/socket", visit),
            Mount("/online/page", StaticFiles(directory=EXAMPLES / "online/page")),
            Mount("/web/page", StaticFiles(directory=EXAMPLES / "web/page")),
        ],
    )
