from cardrules._rl.encoding import Encoding as Encoding
from debtcycle._adapters import encoding as encoding
from debtcycle._adapters import gymnasium_env as gymnasium_env
from debtcycle._adapters import openspiel_agent as openspiel_agent
from debtcycle._adapters import openspiel_game as openspiel_game
from debtcycle._adapters import pettingzoo_env as pettingzoo_env
from debtcycle._adapters import policy_agent as policy_agent
