from cardrules._play.agent import random_move as random_move
from debtcycle._compiled import Expert as Expert
from debtcycle._players.heuristic import heuristic as heuristic
from debtcycle._players.search import Search as Search
from debtcycle._players.search import win_chance as win_chance
