from cardrules._rl.encoding import Encoding as Encoding
from duelcreatures._adapters import encoding as encoding
from duelcreatures._adapters import gymnasium_env as gymnasium_env
from duelcreatures._adapters import openspiel_agent as openspiel_agent
from duelcreatures._adapters import openspiel_game as openspiel_game
from duelcreatures._adapters import pettingzoo_env as pettingzoo_env
from duelcreatures._adapters import policy_agent as policy_agent
