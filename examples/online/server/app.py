"""The web application: the pages' files, and one WebSocket for each visitor to a room."""

import asyncio
import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from starlette.applications import Starlette
from starlette.responses import FileResponse
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.websockets import WebSocket

from .connection import Connection
from .rooms import Rooms

EXAMPLES = Path(__file__).resolve().parents[2]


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
        await rooms.close()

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
