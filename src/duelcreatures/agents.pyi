from cardrules._play.agent import random_move as random_move
from duelcreatures._compiled import Expert as Expert
from duelcreatures._players.chances import Network as Network
from duelcreatures._players.chances import win_chance as win_chance
from duelcreatures._players.heuristic import heuristic as heuristic
from duelcreatures._players.search import Search as Search
from duelcreatures._training import train as train
