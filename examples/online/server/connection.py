"""One visitor's WebSocket."""

import asyncio
import secrets
import time
from contextlib import suppress
from typing import Any

import orjson
from starlette.requests import HTTPConnection
from starlette.websockets import WebSocket, WebSocketDisconnect, WebSocketState

from .messages import MAX_BYTES, Create, Enter, Ping, Pulse, Refusal, Request, parse
from .presence import Client
from .room import Room, key_of
from .rooms import Rooms

GREETING_SECONDS = 10
PULSE_SECONDS = 1.5
SILENCE_SECONDS = 4
SHORTEST_TOKEN = 43
BURST = 60
MESSAGES_A_SECOND = 20
POLICY_VIOLATION = 1008
TOO_BIG = 1009


def address_of(request: HTTPConnection) -> str:
    """Behind a proxy that it trusts, uvicorn takes this from `X-Forwarded-For`."""
    return request.client.host if request.client else ""


class Connection:
    """Each message after the greeting, but a `Pulse`, gets `Done` or `Refused`, in order."""

    def __init__(self, socket: WebSocket, rooms: Rooms) -> None:
        self._socket, self._rooms = socket, rooms
        self._allowance, self._heard = float(BURST), time.monotonic()
        self._sent = self._heard
        self._updating = asyncio.Lock()

    async def run(self) -> None:
        await self._socket.accept()
        with suppress(WebSocketDisconnect):
            try:
                room, token, live = await self._greeting()
                client = Client(key_of(token), live)
                with room.visit(client):
                    await self._send({"type": "Welcome", "room": room.id, "token": token})
                    await self._converse(room, client)
            except Refusal as refusal:
                await self._hang_up(refusal)

    async def _greeting(self) -> tuple[Room, str, bool]:
        """A token is its holder's before they sit, so that all their tabs are one person."""
        try:
            message = parse(await asyncio.wait_for(self._receive(), GREETING_SECONDS))
        except TimeoutError:
            raise Refusal("too_slow", "No greeting came") from None
        if not isinstance(message, Create | Enter):
            raise Refusal("malformed", "The first message is Create or Enter")
        token = message.token if len(message.token) >= SHORTEST_TOKEN else secrets.token_urlsafe(32)
        if isinstance(message, Enter):
            return await self._rooms.find(message.room), token, message.live
        address = address_of(self._socket)
        return await self._rooms.create(message, key_of(token), address), token, message.live

    async def _converse(self, room: Room, client: Client) -> None:
        tasks = [asyncio.create_task(self._push(room, client))]
        if client.live:
            tasks.append(asyncio.create_task(self._pulse()))
        try:
            while True:
                if answer := await self._answer(room, client, await self._listen(room, client)):
                    await self._send_news(room, client)  # A move is shown before its answer.
                    await self._send(answer)
        finally:
            for task in tasks:
                task.cancel()

    async def _listen(self, room: Room, client: Client) -> str:
        """A network that has gone quiet closes no socket, so silence counts as being away."""

        def set_quiet(quiet: bool) -> None:
            if client.live and client.quiet != quiet:
                client.quiet = quiet
                room.recount()

        timer = asyncio.get_running_loop().call_later(SILENCE_SECONDS, set_quiet, True)
        try:
            text = await self._receive()
        finally:
            timer.cancel()
        if len(text.encode()) > MAX_BYTES:
            await self._socket.close(TOO_BIG)
            raise WebSocketDisconnect
        set_quiet(False)
        return text

    async def _answer(self, room: Room, client: Client, text: str) -> dict[str, Any] | None:
        try:
            match parse(text):
                case Request() as request:
                    await room.handle(client, request)
                case Pulse():
                    return None
                case Ping():
                    client.news.set()
                case _:
                    raise Refusal("malformed", "This connection is in a room already")
        except Refusal as refusal:
            return {"type": "Refused", "reason": refusal.reason, "message": refusal.message}
        return {"type": "Done"}

    async def _push(self, room: Room, client: Client) -> None:
        """Nothing is queued for a slow client: when it can take more, it gets all that is new."""
        with suppress(WebSocketDisconnect):
            try:
                while await client.news.wait() and not room.closed:
                    await self._send_news(room, client)
                raise Refusal("no_room", "This room has expired")
            except Refusal as refusal:
                await self._hang_up(refusal)

    async def _pulse(self) -> None:
        """Fills each silence. The server does it, since a browser slows a hidden tab's timers."""
        pulsed = 0.0
        with suppress(WebSocketDisconnect):
            while True:
                due = max(pulsed, min(self._sent, self._heard)) + PULSE_SECONDS
                if due <= time.monotonic():
                    await self._send({"type": "Pulse"})
                    pulsed = self._sent
                else:
                    await asyncio.sleep(due - time.monotonic())

    async def _send_news(self, room: Room, client: Client) -> None:
        async with self._updating:
            if client.news.is_set():
                client.news.clear()
                await self._send(await room.update_for(client))

    async def _receive(self) -> str:
        frame = await self._socket.receive()
        if frame["type"] == "websocket.disconnect":
            raise WebSocketDisconnect(frame["code"])
        now = time.monotonic()
        self._allowance = min(BURST, self._allowance + (now - self._heard) * MESSAGES_A_SECOND) - 1
        self._heard = now
        if self._allowance < 0:
            raise Refusal("too_fast", "Too many messages")
        return frame.get("text") or ""

    async def _send(self, message: dict[str, Any]) -> None:
        if self._socket.application_state is not WebSocketState.CONNECTED:
            raise WebSocketDisconnect
        self._sent = time.monotonic()
        await self._socket.send_text(orjson.dumps(message).decode())

    async def _hang_up(self, refusal: Refusal) -> None:
        await self._send({"type": "Goodbye", "reason": refusal.reason, "message": refusal.message})
        await self._socket.close(POLICY_VIOLATION)
