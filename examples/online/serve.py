"""Serve both games for play with friends: python examples/online/serve.py"""

import argparse
import contextlib
import gc
import logging
import socket
import sqlite3
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "web"))  # for `bridge`, which the two examples share

try:
    import attrs
    import uvicorn
    import websockets  # noqa: F401  Without it uvicorn would start, and refuse every socket.
    from server.app import create_app
    from server.messages import MAX_GREETING_BYTES
    from server.room import Limits
    from server.rooms import Rooms
    from server.store import Store
except ModuleNotFoundError as error:
    sys.exit(f"error: {error}; first run: pip install . starlette uvicorn websockets orjson")


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description="Serve both games for play with friends.",
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    add, usual = parser.add_argument, Limits()
    add("--host", default="127.0.0.1", help="0.0.0.0 lets other machines in")
    add("--port", type=int, default=8001, help="0 is any free one")
    add("--database", type=Path, default=HERE / "rooms.sqlite", help="where the rooms are kept")
    add("--keep-hours", type=float, default=usual.keep_hours, help="how long an idle room lasts")
    add("--max-rooms", type=int, default=usual.max_rooms, help="how many rooms there may be")
    add("--rooms-per-address", type=int, default=usual.rooms_per_address, help="and from one maker")
    add("--away-seconds", type=float, default=usual.away_seconds, help="the wait for a leaver")
    add("--work-seconds", type=float, default=usual.work_seconds, help="for a file or a computer")
    arguments = parser.parse_args()
    for name in attrs.fields_dict(Limits):
        if not getattr(arguments, name) > 0:
            parser.error(f"--{name.replace('_', '-')} must be more than 0")
    return arguments


def main() -> None:
    arguments = _arguments()
    logging.basicConfig(format="%(asctime)s %(message)s")
    host, port = arguments.host, arguments.port
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except (OSError, OverflowError) as error:
        sys.exit(f"error: cannot listen on {host}, port {port} ({error}); see --host and --port")
    # asyncio sets this only on sockets that it made. Without it a second message waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    try:
        store = Store(arguments.database)
    except (OSError, sqlite3.Error) as error:
        sys.exit(f"error: cannot use {arguments.database} ({error}); see --database")
    limits = Limits(**{name: getattr(arguments, name) for name in attrs.fields_dict(Limits)})
    config = uvicorn.Config(
        create_app(Rooms(store, limits)),
        log_level="warning",
        ws_max_size=MAX_GREETING_BYTES,
        ws_per_message_deflate=False,  # Every room would wait while one's long update is packed.
        timeout_graceful_shutdown=2,
    )
    address = f"{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
    print(f"Play at http://{address}/ (Ctrl-C stops the server)", flush=True)
    gc.freeze()  # The collector's pauses are shorter if it skips the imported modules.
    gc.set_threshold(10_000, 10, 100)  # A full collection walks every room, and stops them all.
    with contextlib.suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


if __name__ == "__main__":
    main()
