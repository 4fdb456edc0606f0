"""Steps a second of random masked play in our PettingZoo environments and in Texas Hold'em.

    python tests/benchmarks/envs_speed.py

A step is one `env.step` with an action. Forced moves that an environment plays itself are not
counted; resets and the last `step(None)` of each agent are timed but not counted.
"""

import argparse
import random
import statistics
import time

import numpy as np
import pettingzoo

import debtcycle
import duelcreatures

TARGET = 4
PEER = "texas_holdem_v4"


def by_space(env, agent, mask, rng):
    return env.action_space(agent).sample(mask)


def by_index(env, agent, mask, rng):
    """As PettingZoo's own performance_benchmark chooses."""
    return rng.choice(np.flatnonzero(mask).tolist())


SAMPLERS = {
    "action_space.sample(mask)": by_space,
    "random.choice among the mask's indices": by_index,
}


def steps_a_second(env, sample, seconds: float) -> float:
    rng, steps, started = random.Random(0), 0, time.process_time()
    while (spent := time.process_time() - started) < seconds:
        env.reset()
        for agent in env.agent_iter():
            observation, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.step(None)
            else:
                env.step(sample(env, agent, observation["action_mask"], rng))
                steps += 1
    return steps / spent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seconds", type=float, default=1, help="CPU time of each trial")
    parser.add_argument("--trials", type=int, default=5)
    args = parser.parse_args()
    envs = {
        PEER: pettingzoo.make("aec", f"classic/{PEER}"),
        "debtcycle": debtcycle.envs.pettingzoo_env(),
        "duelcreatures": duelcreatures.envs.pettingzoo_env(),
    }
    for env in envs.values():
        env.reset(seed=0)
    for label, sample in SAMPLERS.items():
        print(f"Choosing by {label}; median of {args.trials} trials, target {TARGET}x")
        trials = [
            {name: steps_a_second(env, sample, args.seconds) for name, env in envs.items()}
            for _ in range(args.trials)
        ]
        for name in envs:
            speed = statistics.median(trial[name] for trial in trials)
            ratio = statistics.median(trial[name] / trial[PEER] for trial in trials)
            print(f"  {name:16}{speed:9,.0f} steps/s {ratio:6.1f}x")


if __name__ == "__main__":
    main()
