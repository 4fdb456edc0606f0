"""The Debt Cycle: how much one Expert gains at a table of heuristic players.

    python tests/benchmarks/fast_edge.py --players 4 --iterations 1000 --games 8000

A match would need a great many games to show so small a gain. By the performance difference lemma,
it equals the sum, over the Expert's moves, of what each gains on the heuristic's move if the
heuristic plays on. Fresh playouts from the true state measure that without bias, and with little
of the game's luck.
"""

import argparse

import numpy as np

from cardrules._fast.compiling import entry, template
from cardrules._fast.dice import key_for, next_word, set_stream
from cardrules._fast.kernels import NOBODY, game
from cardrules._fast.search import BOARDS, ROOT, Search, play_out, search_on
from cardrules._fast.structs import zeros
from debtcycle import Rules, _kernels

PLAYOUTS, SPARE = 1_000, BOARDS


@template
def gain_of(search, boards, rules, move, usual):
    seat, trial, gain = boards[ROOT].to_move, boards[SPARE], 0.0
    for _ in range(PLAYOUTS):
        luck = int(next_word(search.dice) >> np.uint64(1))
        for first, sign in ((move, 1), (usual, -1)):
            boards[SPARE] = boards[ROOT]
            play_out(search, trial, rules, first, luck, 0)
            gain += sign * game.payoff(trial, rules, seat)
    return gain / PLAYOUTS


@template
def play_games(search, boards, rules, key, iterations, gains):
    board = boards[ROOT]
    for number in range(len(gains)):
        set_stream(board.dice, key, 2 * number)
        set_stream(search.dice, key, 2 * number + 1)
        game.start(board, rules)
        while board.to_move != NOBODY:
            move = usual = game.heuristic_move(board, rules)
            count = game.list_moves(board, rules, search.moves)
            if count > 1 and board.to_move == number % rules.players:
                search.playouts = 0
                search_on(search, boards, rules, count, iterations, iterations, 0.0)
                move = search.arms[0].move
            if move != usual:
                gains[number] += gain_of(search, boards, rules, move, usual)
            game.step(board, rules, move)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--players", type=int, default=2)
    parser.add_argument("--iterations", type=int, default=1_000)
    parser.add_argument("--games", type=int, default=8_000)
    parser.add_argument("--seed", type=int, default=770_000)
    args = parser.parse_args()
    # `play_out` plays the Expert's seat by the rollout policy, and the lemma needs the heuristic.
    assert _kernels.rollout_move is _kernels.heuristic_move
    gains = np.zeros(args.games - args.games % args.players)
    options = _kernels.pack_rules(Rules(players=args.players))[0]
    scratch = zeros(Search, 1)[0], zeros(_kernels.Board, BOARDS + 1)
    entry(play_games, _kernels)(
        *scratch, options, key_for(args.seed, "edge"), args.iterations, gains
    )
    score = 1 / args.players + gains.mean()
    error = 1.96 * gains.std(ddof=1) / len(gains) ** 0.5
    print(f"{score:.5f} [{score - error:.5f}, {score + error:.5f}] in {len(gains):,} games")


if __name__ == "__main__":
    main()
