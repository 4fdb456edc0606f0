"""The worker's way in: a JSON request, and a JSON reply."""

import json
from typing import Any

import cardrules

from .frontend import Data, Frontend
from .games import FRONTENDS
from .messages import refusal
from .session import Session


class Bridge:
    """Holds a session for each game. `handle` is the one function that the worker calls."""

    def __init__(self) -> None:
        self._sessions: dict[str, Session[Any, Any, Any, Any]] = {}

    def handle(self, text: str) -> str:
        """Answer with `{"reply": ...}`, or `{"error": {"kind": ..., "message": ...}}`."""
        try:
            request = json.loads(text)
            frontend = _frontend_for(request)
            try:
                return json.dumps({"reply": self._dispatch(frontend, request)})
            except cardrules.IllegalAction as error:
                return _failure("refused", refusal(frontend, error))
        except cardrules.FormatError as error:
            return _failure("unreadable", str(error))
        except ValueError as error:
            return _failure("invalid", str(error))

    def _dispatch(self, frontend: Frontend[Any, Any, Any, Any], request: Data) -> object:
        game = frontend.game.name
        match request:
            case {"do": "guide"}:
                return consult(request)
            case {"do": "start", "options": dict(options)}:
                self._sessions[game] = Session.start(frontend, options)
            case {"do": "resume", "save": str(save)}:
                self._sessions[game] = Session.resume(frontend, save)
            case _ if game not in self._sessions:
                raise ValueError("no game has been started")
            case {"do": "submit", "action": dict(action), "version": int(version)}:
                self._sessions[game].submit(action, version)
            case {"do": "advance", "forced": bool(forced)}:
                self._sessions[game].advance(forced=forced)
            case {"do": "undo"}:
                self._sessions[game].undo()
            case {"do": "hint"}:
                return self._sessions[game].hint()
            case {"do": "review"}:
                return self._sessions[game].review()
            case _:
                raise ValueError("the request was not understood")
        return self._sessions[game].news()


def consult(request: object) -> Data:
    """Answer a question of the menu's, which needs no game. Raises `ValueError`."""
    frontend = _frontend_for(request)
    match request:
        case {"do": "guide", "options": dict(options), **rest}:
            # A file that has just been opened changes only the form's fields that it names.
            fields, usual = rest.get("fields"), {"rules": next(iter(frontend.presets))}
            base = frontend.rules(fields | usual) if isinstance(fields, dict) else None
            rules = frontend.rules(options, base)
            title = str(options.get("title", ""))
            return {"guide": frontend.guide(rules), "options": frontend.options(rules, title)}
    raise ValueError("the request was not understood")


def _frontend_for(request: object) -> Frontend[Any, Any, Any, Any]:
    match request:
        case {"game": str(game)} if game in FRONTENDS:
            return FRONTENDS[game]
    raise ValueError(f"a request must name its game: {' or '.join(FRONTENDS)}")


def _failure(kind: str, message: str) -> str:
    return json.dumps({"error": {"kind": kind, "message": message}})
