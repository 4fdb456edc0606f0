"""How long `review` of a Duel takes with the default analyst, and `estimate` beside a move.

python -m tests.benchmarks.review_speed [--seed 1000]
"""

import argparse
import random
import statistics
import time

import cardrules
import debtcycle
import duelcreatures

GAMES = 20
BUDGETS = {
    "Expert": [{"iterations": 20}, {}, {"iterations": 30_000}, {"seconds": 0.02}],
    "Search": [{"iterations": 20}, {}],
}


def timed(function, *arguments):
    started = time.process_time()
    return function(*arguments), time.process_time() - started


def time_reviews(first_seed):
    agents = duelcreatures.agents
    analyst = agents.Expert(iterations=3000)  # Building it compiles it.
    for name, agent in {"random": agents.random_move, "heuristic": agents.heuristic}.items():
        seeds = range(first_seed, first_seed + GAMES)
        records = [cardrules.play(duelcreatures.GAME, [agent] * 2, seed=seed) for seed in seeds]
        reviews, seconds = zip(*[timed(cardrules.review, r, analyst) for r in records], strict=True)
        print(
            f"{GAMES} games by {name}: median {statistics.median(seconds):.2f} s, "
            f"slowest {max(seconds):.2f} s, {sum(len(r.mistakes) for r in reviews)} mistakes"
        )


def time_estimates(game, rules, agent, seed):
    """A game's estimates over its moves: at the choices, and with the forced moves too."""
    rng, state = random.Random(seed), game.new_game(rules)
    moving = choices = everywhere = 0
    while state.result is None:
        question = game.view(state, state.to_move), game.legal_actions(state), rng
        action, seconds = timed(agent, *question)
        _, estimating = timed(agent.estimate, *question)
        moving, everywhere = moving + seconds, everywhere + estimating
        choices += estimating * (len(question[1]) > 1)
        state = game.apply(state, action, rng)
    return choices / moving, everywhere / moving


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1000)
    seed = parser.parse_args().seed
    time_reviews(seed)
    for game in (duelcreatures, debtcycle):
        for name, budgets in BUDGETS.items():
            for budget in budgets:
                agent = getattr(game.agents, name)(**budget)
                ratios = [time_estimates(game, game.Rules(), agent, seed + n) for n in range(3)]
                choices, everywhere = map(max, zip(*ratios, strict=True))
                print(f"{game.__name__} {agent}: {choices:.1f}x, or {everywhere:.1f}x with forced")
