"""How long `review` of a Duel takes with `Expert`, and what it finds in each player's games."""

import statistics
import time

import cardrules
import duelcreatures
from duelcreatures import agents

GAMES = 20
TARGET_SECONDS = 2

if __name__ == "__main__":
    expert = agents.Expert()  # Building it compiles it.
    players = {"random": agents.random_move, "heuristic": agents.heuristic, "Expert": expert}
    for name, agent in players.items():
        seconds, reviews = [], []
        for seed in range(GAMES):
            record = cardrules.play(duelcreatures.GAME, [agent, agent], seed=1000 + seed)
            started = time.process_time()
            reviews.append(cardrules.review(record, expert))
            seconds.append(time.process_time() - started)
        losses = [decision.loss for review in reviews for decision in review.decisions]
        print(
            f"{GAMES} games by {name}: median {statistics.median(seconds):.2f} s, "
            f"slowest {max(seconds):.2f} s (target {TARGET_SECONDS} s); {len(losses)} decisions, "
            f"{sum(len(review.mistakes) for review in reviews)} mistakes, "
            f"average loss {statistics.mean(losses):.2%}"
        )
