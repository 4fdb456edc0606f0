"""A Duel player of release 1.0.0 as a bot process. `duel_strength.py` runs it on that source."""

import json
import random
import sys

import duelcreatures as du

name, _, seconds = sys.argv[1].partition(":")
if name == "heuristic":
    bot = du.agents.heuristic
else:
    bot = du.agents.Expert(seconds=float(seconds.removesuffix("s")) if seconds else None)
assert not hasattr(du.agents, "win_chance"), "this is not the released source"

for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        rng = random.Random(message["seed"])
        print(json.dumps({"ready": True}), flush=True)
    elif message["type"] == "move":
        document = json.dumps({"game": du.GAME.name, "format": 1} | message["view"])
        actions = tuple(du.action_from_json(json.dumps(each)) for each in message["actions"])
        choice = bot(du.from_json(document, du.View), actions, rng)
        print(json.dumps({"action": actions.index(choice)}), flush=True)
