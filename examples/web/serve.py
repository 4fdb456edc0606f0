"""Build the browser frontend and serve it on this machine: python examples/web/serve.py"""

import argparse
import contextlib
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from assemble import BuildError, assemble

HOST = "127.0.0.1"

# Some systems map these to text/plain, which browsers refuse to run.
_TYPES = {".js": "text/javascript", ".mjs": "text/javascript", ".wasm": "application/wasm"}


class _Handler(SimpleHTTPRequestHandler):
    extensions_map = SimpleHTTPRequestHandler.extensions_map | _TYPES

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")  # so that a rebuild shows at once
        super().end_headers()

    def handle(self) -> None:
        with contextlib.suppress(ConnectionError):  # a tab was closed in mid-download
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        """Requests are not worth a line each."""


class _Server(ThreadingHTTPServer):
    request_queue_size = 64  # A browser asks for all the modules at once.
    allow_reuse_address = sys.platform != "win32"  # There it would share a taken port.


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65_535:
        raise argparse.ArgumentTypeError(f"must be a number from 0 to 65535, not {text!r}")
    return int(text)


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description="Build the browser frontend and serve it.")
    parser.add_argument("--port", type=_port, default=8000, help="default 8000; 0 is any free one")
    parser.add_argument("--build-only", action="store_true", help="build the site and stop")
    parser.add_argument(
        "--out",
        type=Path,
        default=Path(__file__).resolve().with_name("dist"),
        help="the folder for the site (default: dist, beside this script)",
    )
    return parser.parse_args()


def _serve(site: Path, port: int) -> None:
    try:  # before the build, so that a taken port is reported at once
        server = _Server((HOST, port), partial(_Handler, directory=str(site)))
    except OSError as error:
        sys.exit(f"error: cannot use port {port} ({error.strerror}); choose another with --port")
    with server:
        assemble(site)
        print(f"Play at http://{HOST}:{server.server_port}/ (Ctrl-C stops the server)", flush=True)
        with contextlib.suppress(KeyboardInterrupt):
            server.serve_forever()


def main() -> None:
    arguments = _arguments()
    try:
        if arguments.build_only:
            assemble(arguments.out)
            print(f"The site is in {arguments.out}")
        else:
            _serve(arguments.out, arguments.port)
    except (BuildError, OSError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit("The build was interrupted.")


if __name__ == "__main__":
    main()
