"""The encoding, as `fast` asks for it."""

from cardrules._rl.adapters import Adapters
from duelcreatures._encoding import DuelEncoding
from duelcreatures._game.game import GAME

ADAPTERS = Adapters(GAME, "DuelCreatures-v0", lambda: DuelEncoding)
