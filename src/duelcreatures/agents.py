"""Players for any `Rules`, weakest first. `Expert` needs the `fast` extra."""

from typing import TYPE_CHECKING

from cardrules._core.lazy import lazy_names as _lazy_names
from cardrules._play.agent import random_move
from duelcreatures._players.chances import win_chance
from duelcreatures._players.heuristic import heuristic
from duelcreatures._players.search import DuelSearch as Search

if TYPE_CHECKING:
    from duelcreatures._fast.expert import Expert as Expert
else:
    __getattr__, _ = _lazy_names(__name__, {"duelcreatures._fast.expert": ("Expert",)})

# Without Expert, so that `import *` works when its extra is missing.
__all__ = ["Search", "heuristic", "random_move", "win_chance"]
