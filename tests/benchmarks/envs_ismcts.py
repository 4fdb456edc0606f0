"""The Duel: Search and Expert against OpenSpiel's Python ISMCTS, at equal time a move.

    python tests/benchmarks/envs_ismcts.py Search Expert

Both seats get the same class, a quarter of the games for each: ISMCTS would spend a whole move's
time on the chance nodes of an army or two, and choose its class blind. Each deal is played from
both seats. Times are wall-clock means over real choices, and include the adapter.
"""

import argparse
import math
from functools import partial
from time import perf_counter

from open_spiel.python.algorithms import ismcts, mcts

import cardrules
import duelcreatures as duel
from duelcreatures import agents

FINAL_CHOICES = {
    "value": ismcts.ISMCTSFinalPolicyType.MAX_VALUE,
    "visits": ismcts.ISMCTSFinalPolicyType.MAX_VISIT_COUNT,
}


class OutOfTime(Exception):
    pass


class TimedISMCTS(ismcts.ISMCTSBot):
    """OpenSpiel's bot with random rollouts, stopped by the clock in place of a count."""

    moves = simulations = 0

    def __init__(self, game, seat, rng, *, seconds, uct_c, final):
        evaluator = mcts.RandomRolloutEvaluator(random_state=rng)
        super().__init__(game, evaluator, uct_c, 10**9, random_state=rng, final_policy_type=final)
        self.deadline = perf_counter() + seconds
        self.begun = 0

    def sample_root_state(self, state):
        # It always finishes the simulation that it is in, and needs two to have a move at all.
        if self.begun >= 2 and perf_counter() >= self.deadline:
            raise OutOfTime
        self.begun += 1
        return super().sample_root_state(state)

    def run_search(self, state):
        try:
            return super().run_search(state)
        except OutOfTime:
            TimedISMCTS.moves += 1
            TimedISMCTS.simulations += self.begun
            return self.get_final_policy(state, self._root_node)


def wilson(score: float, games: int) -> str:
    z2 = 1.96**2 / games
    middle, half = score + z2 / 2, math.sqrt(z2 * score * (1 - score) + z2**2 / 4)
    return f"{(middle - half) / (1 + z2):.3f} to {(middle + half) / (1 + z2):.3f}"


def match(name: str, args: argparse.Namespace) -> None:
    ours = getattr(agents, name)
    ours = ours(seconds=args.seconds) if isinstance(ours, type) else ours
    bot = partial(
        TimedISMCTS, seconds=args.seconds, uct_c=args.uct_c, final=FINAL_CHOICES[args.final]
    )
    players = {name: ours, "ISMCTS": duel.envs.openspiel_agent(bot)}
    TimedISMCTS.moves = TimedISMCTS.simulations = 0
    standings = [
        cardrules.tournament(
            duel.GAME,
            players,
            games=args.games // len(duel.HeroClass),
            seed=args.seed + each.value,
            rules=duel.Rules(classes=(each, each)),
        ).standings
        for each in duel.HeroClass
    ]
    games = sum(table[name].games for table in standings)
    score = sum(table[name].score for table in standings) / len(standings)
    print(f"{name} scored {score:.3f} ({wilson(score, games)}) in {games} games against ISMCTS")
    for player in players:
        seconds = sum(table[player].seconds_per_move for table in standings) / len(standings)
        print(f"  {player}: {seconds * 1000:.1f} ms a move")
    print(f"  ISMCTS: {TimedISMCTS.simulations / TimedISMCTS.moves:.0f} simulations a move")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument(
        "agents", nargs="+", choices=["Search", "Expert", "heuristic", "random_move"]
    )
    parser.add_argument("--seconds", type=float, default=0.05, help="for each move")
    parser.add_argument("--games", type=int, default=120)
    parser.add_argument("--seed", type=int, default=6000)
    parser.add_argument("--uct-c", type=float, default=0.7)
    parser.add_argument("--final", choices=FINAL_CHOICES, default="visits")
    args = parser.parse_args()
    for name in args.agents:
        match(name, args)


if __name__ == "__main__":
    main()
