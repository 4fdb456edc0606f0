"""The encoding, as `fast` asks for it."""

from cardrules._rl.adapters import Adapters
from debtcycle._encoding import DebtEncoding
from debtcycle._game.game import GAME

ADAPTERS = Adapters(GAME, "DebtCycle-v0", lambda: DebtEncoding)
