"""Train The Debt Cycle's `win_chance` on games between heuristics. Needs the `fast` extra.

    python -m tools.train_debt_cycle --out src/debtcycle/_players/network.json

It learns by TD(lambda): an estimate is moved towards later ones, and the last towards the result.
It starts from nothing, and takes two minutes on two AMD EPYC cores.
"""

import argparse
import random
from pathlib import Path

import attrs
import numpy as np

from cardrules._fast.compiling import entry, template
from cardrules._fast.kernels import NOBODY, game
from cardrules._fast.network import Mind, Workspace
from cardrules._fast.primitives import Dice, below
from cardrules._fast.structs import zeros
from cardrules._lab.running import progress_bar
from cardrules._learning import (
    Optimiser,
    add_gradient,
    as_weights,
    falling_rate,
    no_weights,
    stored_weights,
)
from debtcycle import Card, CardDesign, Effect, Rules
from debtcycle import _kernels as kernels
from debtcycle._players.search import Network

_RIVALS = ("rolled", "rolled", "next", "others", "everyone", "fewest_debts")
_ANYONE = ("self",) * 4 + _RIVALS


def _effect(rng):
    amount = rng.choice((1, 1, 1, 2, 2, 2, 3, 3, 4)) if rng.random() < 0.97 else rng.randint(5, 30)
    keys = rng.choice(
        [{"give_debt": amount, "to": rng.choice(_RIVALS)}] * 3
        + [{"discard_debt": amount, "to": rng.choice(_ANYONE)}] * 4
        + [{"draw": amount, "to": rng.choice(_ANYONE)}] * 3
        + [{"swap_debts": True, "to": rng.choice(_RIVALS)}] * 2
        + [{"take_card": amount, "to": rng.choice(_RIVALS)}] * 2
        + [{"reverse": True}, {"extra_plays": amount}]
    )
    return Effect(**keys, odds=rng.randint(1, 9) if rng.random() < 0.25 else None)


def _design(rng, most):
    while True:
        effects = [_effect(rng) for _ in range(rng.choice((1, 1, 1, 1, 2, 2, 2, 3, 3, 5)))]
        if sum(effect.verb == "extra_plays" for effect in effects) <= 1:
            return CardDesign(count=rng.randint(1, most), on_play=effects)


def with_own_cards(rules, rng):
    kinds, most = rng.choice((1, 2, 3, 4, 5, 6, 8, 12, 20)), rng.choice((4, 8, 8, 15))
    return attrs.evolve(rules, cards={f"own_{n}": _design(rng, most) for n in range(kinds)})


def _house_rules(players, rng):
    deck, lot = dict(Rules().deck), rng.random()
    if lot < 0.5:
        deck = {card: rng.randint(card is Card.DEBT, n * 3 // 2) for card, n in deck.items()}
    if lot < 0.1:
        deck = dict.fromkeys(deck, 0) | {Card.DEBT: rng.randint(1, 40)}
    return Rules(
        players=players,
        deck=deck,
        starting_debt=rng.randint(1, 8) if rng.random() < 0.9 else rng.randint(9, 40),
        max_rounds=rng.choice((None, 10, 15, 20, rng.randint(1, 20))),
        must_play=rng.random() < 0.3,
        self_target=rng.random() < 0.7,
        lost_gamble_draws=rng.choice((0, 0, 0, 0, 1, 1, 2, 3)),
        reverse_restarts=rng.random() < 0.3,
    )


def practice(rng):
    """Three in ten are a preset as it stands, at any size of table. Most others have own cards."""
    players, lot = rng.choice((2, 2, 2, 3, 3, 4, 4, 4, 4, 5, 6, 7, 8)), rng.random()
    preset = Rules(players=players) if rng.random() < 0.8 else Rules.digital(players)
    if lot < 0.6:
        return preset if lot < 0.3 else with_own_cards(preset, rng)
    rules = _house_rules(players, rng)
    return rules if lot < 0.7 else with_own_cards(rules, rng)


BATCH = 256  # games for each step of the weights
LONGEST = 1_000  # moves; the network's own estimate stands in for the rest of a longer game
_GAMES_A_RULE_SET = 100
_MOST_RULE_SETS = 15_000
_STRIDE = 20  # the most moves from one position that is studied to the next
_TRACE_DECAY = 0.6


@template
def study_games(rule_sets, dice, boards, work, weights, gradient):
    """Adds a batch's gradient."""
    mind = Mind(weights, work)
    for _ in range(BATCH):
        rules = rule_sets[below(dice, len(rule_sets))]
        # Some games open at random, so that it also meets the positions that weaker play reaches.
        careless = below(dice, 60) if below(dice, 4) == 0 else 0
        index = _play(boards, rules, dice, careless)
        seat, looked = below(dice, rules.players), min(1, below(dice, 8))
        target = game.judge(boards[index], rules, seat, looked, mind)
        index -= 1 + below(dice, _STRIDE // 2)
        work.tracing = 1
        while index >= careless:
            estimate = game.judge(boards[index], rules, seat, looked, mind)
            add_gradient(gradient, mind, estimate - target)
            target = estimate + _TRACE_DECAY * (target - estimate)
            index -= 1 + below(dice, _STRIDE)
        work.tracing = 0


@template
def _play(boards, rules, dice, careless):
    """Leaves each position in `boards`, and returns the number of moves."""
    boards[0].dice.word = below(dice, 2**53)
    game.start(boards[0], rules)
    for length in range(LONGEST):
        board = boards[length]
        if board.to_move == NOBODY:
            return length
        if length < careless:
            move = game.random_move(board, rules, dice)
        else:
            move = game.heuristic_move(board, rules)
        boards[length + 1] = board
        game.step(boards[length + 1], rules, move)
    return LONGEST


def train(games, rate, seed):
    rng, count = random.Random(seed), min(games // _GAMES_A_RULE_SET, _MOST_RULE_SETS)
    rule_sets = np.concatenate([kernels.pack_rules(practice(rng)) for _ in range(count)])
    weights, gradient = no_weights(2)
    optimiser = Optimiser(weights, gradient)
    optimiser.randomise(np.random.default_rng(seed))
    dice = zeros(Dice, 1)[0]
    dice["word"] = seed
    room = zeros(kernels.Board, LONGEST + 1), zeros(Workspace, 1)[0]
    steps = games // BATCH
    with progress_bar(steps * BATCH, None) as advance:
        for step in range(1, steps + 1):
            entry(study_games, kernels)(
                rule_sets, dice, *room, as_weights(weights), as_weights(gradient)
            )
            optimiser.step(falling_rate(rate, step / steps))
            advance(BATCH)
    return weights


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--games", type=int, default=2_000_000)
    parser.add_argument(
        "--rate", type=float, default=0.003, help="the optimiser's, before it falls"
    )
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--out", type=Path, required=True, help="where to write the weights")
    args = parser.parse_args()
    if args.games < BATCH or args.seed < 0:
        parser.error(f"--games must be at least {BATCH}, and --seed at least 0")
    Network(stored_weights(train(args.games, args.rate, args.seed))).save(args.out)


if __name__ == "__main__":
    main()
