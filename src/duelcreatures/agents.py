"""Players for any `Rules`, weakest first. `Expert` needs the `fast` extra."""

from typing import TYPE_CHECKING

from cardrules._agent import random_move
from cardrules._core.lazy import lazy_names as _lazy_names
from duelcreatures._heuristic import heuristic
from duelcreatures._search import Search

if TYPE_CHECKING:
    from duelcreatures._expert import Expert as Expert
else:
    __getattr__, _ = _lazy_names(__name__, {"duelcreatures._expert": ("Expert",)})

# Without Expert, so that `import *` works when its extra is missing.
__all__ = ["Search", "heuristic", "random_move"]
