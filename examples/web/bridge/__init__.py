"""The Python half of the page: JSON requests in, JSON replies out, by the public API alone."""

import json
from collections.abc import Mapping
from typing import Any

import cardrules

from . import debt, duel
from .session import Data, Frontend, Session

__all__ = ["Bridge"]

_FRONTENDS: Mapping[str, Frontend[Any, Any, Any]] = {
    frontend.game.name: frontend for frontend in (debt.FRONTEND, duel.FRONTEND)
}


class Bridge:
    """Holds a session for each game. `handle` is the one function that the worker calls."""

    def __init__(self) -> None:
        self._sessions: dict[str, Session[Any, Any, Any]] = {}

    def handle(self, request: str) -> str:
        """Answer with `{"reply": ...}`, or `{"error": {"kind": ..., "message": ...}}`."""
        try:
            return json.dumps({"reply": self._dispatch(json.loads(request))})
        except cardrules.IllegalAction as error:
            return _failure("refused", error)
        except cardrules.FormatError as error:
            return _failure("unreadable", error)
        except ValueError as error:
            return _failure("invalid", error)

    def _dispatch(self, request: object) -> Data:
        match request:
            case {"game": str(game)} if game not in _FRONTENDS:
                raise ValueError(f"there is no game called {game!r}")
            case {"do": "start", "game": str(game), "options": dict(options)}:
                self._sessions[game] = Session.start(_FRONTENDS[game], options)
            case {"do": "resume", "game": str(game), "save": str(save)}:
                self._sessions[game] = Session.resume(_FRONTENDS[game], save)
            case {"game": str(game)} if game not in self._sessions:
                raise ValueError("no game has been started")
            case {"do": "submit", "game": str(game), "action": dict(action)}:
                self._sessions[game].submit(action)
            case {"do": "advance", "game": str(game)}:
                self._sessions[game].advance()
            case {"do": "undo", "game": str(game)}:
                self._sessions[game].undo()
            case {"do": "hint", "game": str(game)}:
                return self._sessions[game].hint()
            case _:
                raise ValueError("the request was not understood")
        return self._sessions[game].snapshot()


def _failure(kind: str, error: Exception) -> str:
    return json.dumps({"error": {"kind": kind, "message": str(error)}})
