"""The web application: the pages' files, the menu's questions, and a WebSocket for each visitor."""

import asyncio
import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

import bridge
import orjson
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.websockets import WebSocket

from .connection import Connection, address_of
from .messages import MAX_QUESTION_BYTES, Refusal
from .presence import uptime
from .rooms import Rooms

EXAMPLES = Path(__file__).resolve().parents[2]


def _is_from_our_page(request: HTTPConnection) -> bool:
    """A browser lets any site send to this machine, but says which site it is."""
    origin = request.headers.get("origin")
    return origin is None or origin.partition("://")[2] == request.headers.get("host")


async def _question_in(request: Request) -> tuple[object, dict[str, str]]:
    """What is asked of `bridge.consult`, and the options in it."""
    if not _is_from_our_page(request):
        raise Refusal("forbidden", "This server answers only its own page")
    body = bytearray()
    try:
        async for part in request.stream():
            body += part
            if len(body) > MAX_QUESTION_BYTES:
                raise Refusal("too_big", "That is too large to be a rules file")
        question = orjson.loads(body)
        return question, dict(question.get("options", {}))
    except (ValueError, TypeError, AttributeError, ClientDisconnect):
        raise Refusal("malformed", "A question is a JSON object") from None


def _answer(question: object) -> bytes:
    return orjson.dumps(bridge.consult(question))


def _refused(request: Request, refusal: Exception) -> Response:
    assert isinstance(refusal, Refusal)
    # With an error status a browser would log each slip in a rules file as the page's own fault.
    status = 200 if refusal.reason == "bad_settings" else 400
    return JSONResponse({"error": {"reason": refusal.reason, "message": refusal.message}}, status)


def create_app(rooms: Rooms) -> Starlette:
    async def visit(socket: WebSocket) -> None:
        if _is_from_our_page(socket):
            await Connection(socket, rooms).run()
        else:
            await socket.close()

    async def library(request: Request) -> Response:
        question, options = await _question_in(request)
        answer = await rooms.read_rules(partial(_answer, question), options, address_of(request))
        return Response(answer, media_type="application/json")

    async def cards(request: Request) -> Response:
        room = await rooms.find(request.path_params["room"])
        return Response(await room.guide(), media_type="application/json")

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        tasks = [*map(asyncio.create_task, (rooms.keep_expiring(), uptime.keep_counting()))]
        yield
        for task in tasks:
            task.cancel()
        await rooms.close()

    mimetypes.add_type("text/javascript", ".js")  # Some systems say text/plain.
    return Starlette(
        lifespan=lifespan,
        exception_handlers={Refusal: _refused},
        routes=[
            Route("/", lambda request: FileResponse(EXAMPLES / "online/page/index.html")),
            Route("/library", library, methods=["POST"]),
            Route("/cards/{room}", cards),
            WebSocketRoute("/socket", visit),
            Mount("/online/page", StaticFiles(directory=EXAMPLES / "online/page")),
            Mount("/web/page", StaticFiles(directory=EXAMPLES / "web/page")),
        ],
    )
