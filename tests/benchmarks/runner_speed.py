"""What `tournament` costs: beside a bare loop, on two cores, and as the games grow tenfold."""

import random
import resource
import statistics
import time

import cardrules
import debtcycle
import duelcreatures


def bare_loop(game, games):
    rng, agent = random.Random(1), game.agents.random_move
    for _ in range(games):
        state = game.new_game()
        while state.result is None:
            action = agent(game.view(state, state.to_move), game.legal_actions(state), rng)
            state = game.apply(state, action, rng)


def runner(game, games, n_jobs=1):
    agents = dict.fromkeys("ab", game.agents.random_move)
    cardrules.tournament(game.GAME, agents, games=games, seed=1, n_jobs=n_jobs, progress=False)


def seconds(job, *args):
    started = time.perf_counter()
    job(*args)
    return time.perf_counter() - started


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


if __name__ == "__main__":
    for game in (debtcycle, duelcreatures):
        ratios = [seconds(runner, game, 600) / seconds(bare_loop, game, 600) for _ in range(5)]
        print(f"{game.__name__}: the runner takes {statistics.median(ratios):.2f}x the bare loop")
    alone = seconds(runner, debtcycle, 20_000)
    print(f"20,000 games, one core: {alone:.1f} s, peak {peak_megabytes():.0f} MB")
    for games in (20_000, 200_000):  # The first of these includes starting the workers.
        took = seconds(runner, debtcycle, games, 2)
        print(
            f"{games:,} games, two cores: {took:.1f} s, {alone / 20_000 * games / took:.2f}x one, "
            f"peak {peak_megabytes():.0f} MB in the parent"
        )
