"""OpenSpiel's Deep CFR, which reads only the tensor, on the manual's tiny Debt Cycle.

It needs the `train` group and `dm-tree`.
"""

import torch
from open_spiel.python import policy
from open_spiel.python.algorithms.exploitability import exploitability
from open_spiel.python.pytorch.deep_cfr import DeepCFRSolver

import debtcycle
from debtcycle import Card

deck = dict.fromkeys(Card, 0) | {Card.DEBT: 2, Card.STEAL_1: 2, Card.GAMBLE_50: 2, Card.DISCARD: 2}
rules = debtcycle.Rules(players=2, deck=deck, starting_debt=1, max_rounds=1)
tiny = debtcycle.envs.openspiel_game(rules)
torch.set_num_threads(1)
print(f"Random play: {exploitability(tiny, policy.UniformRandomPolicy(tiny)):.4f}")
for iterations in (2, 20):
    solver = DeepCFRSolver(
        tiny,
        policy_network_layers=(64,),
        advantage_network_layers=(64,),
        num_iterations=iterations,
        num_traversals=50,
        learning_rate=1e-2,
        batch_size_advantage=32,
        batch_size_strategy=32,
        memory_capacity=10_000,
        policy_network_train_steps=400,
        advantage_network_train_steps=60,
    )
    solver.solve()
    learnt = policy.tabular_policy_from_callable(tiny, solver.action_probabilities)
    # The solver leaves some of the probability on illegal actions.
    learnt.action_probability_array /= learnt.action_probability_array.sum(axis=1, keepdims=True)
    print(f"After {iterations} iterations: {exploitability(tiny, learnt):.4f}")
