"""Players for any `Rules`, weakest first. `Expert` needs the `fast` extra."""

from typing import TYPE_CHECKING

from cardrules._core.lazy import lazy_names as _lazy_names
from cardrules._play.agent import random_move
from debtcycle._players.chances import win_chance
from debtcycle._players.heuristic import heuristic
from debtcycle._players.search import DebtCycleSearch as Search

if TYPE_CHECKING:
    from debtcycle._fast.expert import Expert as Expert
else:
    __getattr__, _ = _lazy_names(__name__, {"debtcycle._fast.expert": ("Expert",)})

# Without Expert, so that `import *` works when its extra is missing.
__all__ = ["Search", "heuristic", "random_move", "win_chance"]
