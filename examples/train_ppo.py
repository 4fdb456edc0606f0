"""Train sb3-contrib's MaskablePPO on the Duel, then score it against two bots.

    pip install '.[rl]' sb3-contrib
    python examples/train_ppo.py --minutes 5

It saves duel_ppo.zip. From the same folder, `examples/train_ppo.py:agent` is then an agent.
It also saves a game that the policy lost, which `duelcreatures review lost.json` explains.
"""

import argparse
import statistics
import time
from functools import cache, partial
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.vec_env import DummyVecEnv

import cardrules
import duelcreatures as duel
from duelcreatures import agents, envs

MODEL = Path("duel_ppo.zip")
LOST_GAME = Path("lost.json")
SAME_CLASS = [duel.Rules(classes=(each, each)) for each in duel.HeroClass]
OPPONENTS = {"random": agents.random_move, "heuristic": agents.heuristic}
COPIES = 8  # Of each class and opponent, so that one pass of the network serves 64 games.


class Deadline(BaseCallback):
    """Stops training by the clock, and lowers the learning rate on the way."""

    def __init__(self, seconds: float) -> None:
        super().__init__()
        self.seconds = seconds
        self.end = time.monotonic() + seconds

    def share_left(self) -> float:
        return max(0.0, (self.end - time.monotonic()) / self.seconds)

    def _on_training_start(self) -> None:
        self.model.lr_schedule = lambda _: 1e-3 * self.share_left()

    def _on_step(self) -> bool:
        return self.share_left() > 0


def train(minutes: float, seed: int) -> MaskablePPO:
    games = DummyVecEnv(
        [
            partial(envs.gymnasium_env, rules, opponent, on_illegal="raise")
            for rules in SAME_CLASS
            for opponent in OPPONENTS.values()
            for _ in range(COPIES)
        ]
    )
    model = MaskablePPO(
        "MlpPolicy",
        games,
        n_steps=64,
        batch_size=512,
        n_epochs=4,
        gamma=1.0,
        ent_coef=0.01,
        policy_kwargs={"net_arch": [128, 128], "activation_fn": torch.nn.ReLU},
        seed=seed,
        device="cpu",
    )
    return model.learn(10**9, callback=Deadline(minutes * 60))


def best_action(
    model: MaskablePPO, observation: NDArray[np.float32], mask: NDArray[np.int8]
) -> int:
    return int(model.predict(observation, action_masks=mask, deterministic=True)[0])


@cache
def saved_model() -> MaskablePPO:
    if not MODEL.exists():
        raise FileNotFoundError(f"no {MODEL} here; train one first")
    return MaskablePPO.load(MODEL, device="cpu")


def saved_policy(observation: NDArray[np.float32], mask: NDArray[np.int8]) -> int:
    return best_action(saved_model(), observation, mask)


agent = envs.policy_agent(saved_policy)


def score(opponent: cardrules.Agent[duel.View, duel.Action], seat: int, seeds: range) -> str:
    """The saved policy's mean payoff in same-class games, with its 95% interval."""
    lineup = [agent, opponent] if seat == 0 else [opponent, agent]
    records = (
        cardrules.play(duel.GAME, lineup, seed=seed, rules=SAME_CLASS[seed % len(SAME_CLASS)])
        for seed in seeds
    )
    payoffs = [record.result.payoffs[seat] for record in records if record.result]
    mean, margin = statistics.fmean(payoffs), 1.96 * statistics.stdev(payoffs) / len(payoffs) ** 0.5
    return f"{mean:.3f} ({max(0, mean - margin):.3f} to {min(1, mean + margin):.3f})"


def save_a_lost_game(seeds: range) -> None:
    """From seat 0, which has the advantage, so that there are likely to be mistakes in it."""
    env = envs.gymnasium_env(SAME_CLASS[0], agents.heuristic, seat=0)
    for seed in seeds:
        observation, info = env.reset(seed=seed)
        terminated = False
        while not terminated:
            action = saved_policy(observation, info["action_mask"])
            observation, reward, terminated, _, info = env.step(action)
        if reward == 0:
            env.record().save(LOST_GAME)
            print(f"To see why it lost a game: duelcreatures review {LOST_GAME}")
            return


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--minutes", type=float, default=5, help="how long to train")
    parser.add_argument("--games", type=int, default=1000, help="for each seat and opponent")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    if not args.minutes > 0 or args.games < 2 or args.seed < 0:
        parser.error("give minutes above 0, at least 2 games, and a seed of 0 or more")

    torch.set_num_threads(1)  # The network is too small to gain from more.
    torch.distributions.Distribution.set_default_validate_args(False)
    model = train(args.minutes, args.seed)
    model.save(MODEL)
    print(f"Trained for {model.num_timesteps:,} steps; saved {MODEL}", flush=True)

    # Training deals come from 63-bit random seeds, so these small ones are fresh.
    seeds = range(args.seed * args.games, (args.seed + 1) * args.games)
    for name, opponent in OPPONENTS.items():
        for seat in (0, 1):
            print(f"Seat {seat} against {name}, {args.games} games: {score(opponent, seat, seeds)}")
    save_a_lost_game(range(1000))


if __name__ == "__main__":
    main()
