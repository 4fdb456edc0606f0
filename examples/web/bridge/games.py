"""The games that the page can show, by name."""

from collections.abc import Mapping
from typing import Any

from .debt import DebtCycle
from .duel import Duel
from .frontend import Frontend

FRONTENDS: Mapping[str, Frontend[Any, Any, Any, Any]] = {
    frontend.game.name: frontend for frontend in (DebtCycle(), Duel())
}
