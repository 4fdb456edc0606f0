"""Players for any `Rules`, weakest first. `Expert` and `train` need the `fast` extra."""

from typing import TYPE_CHECKING

from cardrules._core.lazy import lazy_names as _lazy_names
from cardrules._play.agent import random_move
from duelcreatures._players.chances import Network, win_chance
from duelcreatures._players.heuristic import heuristic
from duelcreatures._players.search import DuelSearch as Search

if TYPE_CHECKING:
    from duelcreatures._fast.expert import Expert as Expert
    from duelcreatures._training.train import train as train
else:
    __getattr__, _ = _lazy_names(
        __name__,
        {"duelcreatures._fast.expert": ("Expert",), "duelcreatures._training.train": ("train",)},
    )

# Without those two, so that `import *` works when their extra is missing.
__all__ = ["Network", "Search", "heuristic", "random_move", "win_chance"]
