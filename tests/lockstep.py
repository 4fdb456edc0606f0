"""Plays the kernels and the Python rules side by side, on the same random numbers."""

import random

import numpy as np

from cardrules._fast.compiling import entry, template
from cardrules._fast.kernels import NOBODY, options_for

game = None  # Each copy of the template below gets one game's kernels here.

_START, _STEP, _REDEAL, _LOOK = range(4)
_WORD = 2**64


class SplitMix:
    """The kernels' generator, written again from its definition as a plain rng."""

    def __init__(self, word):
        self.word = word

    @classmethod
    def stream(cls, key, number):
        return cls(cls((key + number * 0x9E3779B97F4A7C15) % _WORD).next_word())

    def next_word(self):
        z = self.word = (self.word + 0x9E3779B97F4A7C15) % _WORD
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % _WORD
        z = (z ^ z >> 27) * 0x94D049BB133111EB % _WORD
        return z ^ z >> 31

    def random(self):
        return (self.next_word() >> 11) / 2**53


@template
def probe(board, rules, order, argument, moves, payoffs):
    """Carries out one order. Returns the number of legal moves and the heuristic's choice."""
    if order == _START:
        game.start(board, rules)
    elif order == _STEP:
        game.step(board, rules, argument)
    elif order == _REDEAL:
        game.redeal(board, rules, argument)
    if board.to_move != NOBODY:
        return game.list_moves(board, rules, moves), game.heuristic_move(board, rules)
    for seat in range(rules.players):
        payoffs[seat] = game.payoff(board, rules, seat)
    return 0, 0


def play_in_lockstep(package, kernels, heuristic, rules, seed):
    """Asserts agreement at every step of one game, and returns the number of steps."""
    chooser, dice = random.Random(seed), SplitMix(seed % _WORD)
    greed = chooser.choice([0, 0.5, 0.95])
    options, run = options_for(kernels, rules)[0], entry(probe, kernels)
    moves, payoffs = np.zeros(kernels.MOST_MOVES, np.int64), np.zeros(rules.players)

    def packed(state):
        boards = kernels.pack_state(state)
        boards["dice"]["word"] = dice.word
        return boards

    def agree(boards, order, argument, state, rng):
        count, choice = run(boards[0], options, order, argument, moves, payoffs)
        assert kernels.unpack_state(boards[0], rules) == state
        assert int(boards["dice"]["word"][0]) == rng.word
        return moves[:count].tolist(), choice

    state = package.new_game(rules)
    # A board that has been used, so that `start` has to clear it.
    boards = packed(package.apply(state, package.legal_actions(state)[0], chooser))
    listed, choice = agree(boards, _START, 0, state, dice)
    steps = 0
    while state.result is None:
        actions, view = package.legal_actions(state), package.view(state, state.to_move)
        assert listed == [kernels.pack_action(rules, action) for action in actions]
        favourite = heuristic(view, actions, chooser)
        assert choice == listed[actions.index(favourite)]
        if chooser.random() < 0.05:
            viewer, twin = chooser.randrange(rules.players), SplitMix(dice.word)
            sample = package.sample_state(package.view(state, viewer), twin)
            agree(boards.copy(), _REDEAL, viewer, sample, twin)
        if chooser.random() < 0.02:
            boards = packed(state)
            agree(boards, _LOOK, 0, state, dice)
        action = favourite if chooser.random() < greed else chooser.choice(actions)
        state = package.apply(state, action, dice)
        listed, choice = agree(boards, _STEP, kernels.pack_action(rules, action), state, dice)
        steps += 1
    assert listed == []
    assert tuple(payoffs) == state.result.payoffs
    assert kernels.unpack_state(packed(state)[0], rules) == state
    return steps
