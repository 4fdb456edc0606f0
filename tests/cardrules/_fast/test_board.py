"""Boards in a user's own code. The tests share a few compiled functions, which are slow to make."""

import copy
import pickle
import random
import shutil
from pathlib import Path

import attrs
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numba import TypingError, njit
from numba.core.runtime import _nrt_python, rtsys

import cardrules
import debtcycle
import duelcreatures
from cardrules import IllegalAction, InvalidState
from cardrules._fast.primitives import key_for
from debtcycle import fast  # Both games have the same functions.
from examples import compiled_bot
from tests.helpers import ROOT, run_python, states_of
from tests.lockstep import SplitMix

WILD = [-(2**63), -(2**31), -2, -1, 2**12, 2**13, 2**32, 2**63 - 1, 2**64 - 1]


@njit
def after(board, move, seed):
    twin = fast.copy(board, seed=seed)
    fast.step(twin, move)
    return twin


def board_at(game, step, seed=0):
    return game.fast.Board(states_of(game, 3)[step], seed=seed)


def played_out(board):
    while not fast.is_over(board):
        fast.step(board, fast.random_move(board))
    return board.get_state()


@settings(max_examples=15)
@given(data=st.data(), seed=st.integers(0, 2**32))
def test_a_board_plays_the_game_that_apply_plays_and_refuses_every_other_move(game, data, seed):
    rules = data.draw(st.just(game.Rules()) | game.strategies.rules())
    state, encoding = game.new_game(rules), game.envs.encoding(rules)
    board, dice = game.fast.Board(state, seed=seed), SplitMix(key_for(seed, "board"))
    chooser = random.Random(seed)
    for _ in range(60):
        assert board.get_state() == state
        seat = chooser.randrange(rules.players)
        assert np.array_equal(fast.observe(board, seat), encoding.observe(game.view(state, seat)))
        if chooser.random() < 0.2 or state.result is not None:
            chance = game.agents.win_chance(game.view(state, seat))
            assert fast.win_chance(board, seat) == pytest.approx(chance, abs=0.002)
        if state.result is not None:
            assert (fast.is_over(board), fast.to_move(board)) == (True, -1)
            assert fast.payoff(board, seat) == state.result.payoffs[seat]
            assert len(fast.legal_moves(board)) == 0
            break
        view, actions = game.view(state, state.to_move), game.legal_actions(state)
        moves = fast.legal_moves(board).tolist()
        assert (fast.is_over(board), fast.to_move(board)) == (False, state.to_move)
        assert moves == [encoding.index(view, action) for action in actions]
        favourite = game.agents.heuristic(view, actions, chooser)
        assert fast.heuristic_move(board) == board.move_of(favourite)
        for wrong in sorted({*range(-1, encoding.action_count + 1)} - {*moves}):
            with pytest.raises(IllegalAction):
                fast.step(board, wrong)
        move = fast.random_move(board)
        state = game.apply(state, board.action_of(move), dice)
        fast.step(board, move)


def test_compiled_code_takes_and_returns_boards_and_integers_of_any_width(game):
    board = board_at(game, 9)
    before, move = board.get_state(), fast.heuristic_move(board)
    twin, expected = after(board, move, 5), fast.copy(board, np.uint8(5))
    fast.step(expected, np.int16(move))
    assert type(twin) is game.fast.Board
    assert twin.get_state() == expected.get_state() != before == board.get_state()
    assert played_out(twin) == played_out(expected)


def test_compiled_code_that_takes_a_narrow_integer_is_widened_and_a_float_is_refused():
    board = board_at(debtcycle, 0)
    assert fast.to_move(after(board, np.int8(0), np.uint64(2**64 - 1))) == 1
    with pytest.raises(TypingError, match="step"):
        after(board, 0.0, 0)


def test_compiled_code_cannot_look_inside_a_board():
    with pytest.raises(TypingError, match="Unknown attribute 'parts'"):
        njit(lambda board: board.parts)(board_at(debtcycle, 0))


def test_a_board_cannot_be_frozen_into_compiled_code_whose_cache_would_not_name_it():
    board = board_at(debtcycle, 0)
    with pytest.raises(TypingError, match="as an argument"):
        njit(lambda: fast.to_move(board))()


def test_boards_are_freed(game):
    board = board_at(game, 9)
    move = fast.heuristic_move(board)
    after(board, move, 0)
    _nrt_python.memsys_enable_stats()
    try:
        before = rtsys.get_allocation_stats()
        for seed in range(50):
            fast.legal_moves(after(board, move, seed))
        now = rtsys.get_allocation_stats()
    finally:
        _nrt_python.memsys_disable_stats()
    assert now.mi_alloc - before.mi_alloc == now.mi_free - before.mi_free > 0


@pytest.mark.parametrize("step", [0, 9, -1])
def test_no_wild_move_or_seat_changes_a_board(game, step):
    board = board_at(game, step)
    before = pickle.dumps(board)
    for wild in WILD:
        with pytest.raises(IllegalAction) as caught:
            fast.step(board, wild)
        assert caught.value.reason == ("game_over" if step == -1 else "masked_out")
    for seat in (*WILD, game.Rules().players):
        for use in (fast.observe, fast.determinize, fast.payoff, fast.win_chance):
            with pytest.raises(ValueError, match="no such seat"):
                use(board, seat)
    assert pickle.dumps(board) == before


def test_a_refusal_reaches_the_caller_of_compiled_code(game):
    with pytest.raises(IllegalAction, match="not among the board's legal_moves"):
        after(board_at(game, 9), 2**40, 0)


def test_bad_arguments_are_named(game):
    board, over = board_at(game, 9), board_at(game, -1)
    other = duelcreatures if game is debtcycle else debtcycle
    view = game.view(states_of(game, 3)[9], 0)
    for use, error, message in [
        (lambda: game.fast.Board(states_of(other, 0)[0], seed=0), TypeError, "View or State"),
        (lambda: game.fast.Board(view, seed=None), TypeError, "seed must be an integer"),
        (lambda: game.fast.Board(attrs.evolve(view, round=-4), seed=0), InvalidState, "round"),
        (lambda: fast.step(view, 0), TypeError, "board must be a Board"),
        (lambda: fast.step(board, 1.0), TypeError, "move must be an integer"),
        (lambda: fast.copy(board, 2**64), ValueError, "seed must fit in 64 bits"),
        (lambda: fast.payoff(board, 0), ValueError, "not over"),
        (lambda: fast.random_move(over), ValueError, "the game is over"),
        (lambda: fast.heuristic_move(over), ValueError, "the game is over"),
        (lambda: over.action_of(0), ValueError, "the game is over"),
        (lambda: board.action_of(-1), ValueError, "an action index"),
        (lambda: board.move_of("pass"), ValueError, "has no index"),
    ]:
        with pytest.raises(error, match=message):
            use()


def test_a_fresh_deal_keeps_the_seats_view_and_changes_the_rest(game):
    state = states_of(game, 3)[20]
    for seat in range(state.rules.players):
        view, dealt, chances = game.view(state, seat), set(), set()
        board = game.fast.Board(state, seed=seat)
        for seed in range(10):
            fast.determinize(board, seat)
            dealt |= {board.get_state(), game.fast.Board(view, seed=seed).get_state()}
            chances.add(fast.win_chance(board, seat))
        assert {game.view(world, seat) for world in dealt} == {view}
        assert len(chances) == 1
        assert len(dealt) > 10


def test_the_luck_of_a_copy_comes_from_its_seed_alone(game):
    first, second = board_at(game, 9, seed=1), board_at(game, 9, seed=2)
    assert played_out(fast.copy(first, 7)) == played_out(fast.copy(second, 7))
    assert len({played_out(fast.copy(first, seed)) for seed in range(10)}) == 10


def test_a_pickled_board_plays_on_alike_and_in_memory_of_its_own(game):
    board, buffers = board_at(game, 9), []
    data = pickle.dumps(board, protocol=5, buffer_callback=buffers.append)
    frozen = [bytes(buffer) for buffer in buffers]
    kept = [bytearray(buffer) for buffer in frozen]
    twins = [pickle.loads(data, buffers=frozen), copy.copy(board), copy.deepcopy(board)]
    assert {played_out(twin) for twin in twins} == {played_out(board)}
    assert frozen == kept != []


USERS_BOT = """
import random
from numba import njit
import debtcycle as game
from debtcycle import fast

@njit(cache=True)
def winnings(board):
    return fast.payoff(board, 0) + fast.payoff(board, 1)

state = game.new_game(game.Rules(players=2))
while state.result is None:
    state = game.apply(state, game.legal_actions(state)[0], random.Random(0))
print(winnings(fast.Board(state, seed=0)), len(winnings.stats.cache_hits))
"""


def test_a_users_cached_function_lasts_until_an_upgrade_changes_a_rule(tmp_path):
    for package in (cardrules, debtcycle):
        source = Path(package.__file__).parent
        shutil.copytree(source, tmp_path / source.name, ignore=shutil.ignore_patterns("*.nb?"))
    (tmp_path / "bot.py").write_text(USERS_BOT)

    def run():
        done = run_python("bot.py", cwd=tmp_path, NUMBA_CACHE_DIR=str(tmp_path / "cache"))
        return done.stdout, "debtcycle.fast: compiling payoff" in done.stderr

    assert [run(), run()] == [("1.0 0\n", True), ("1.0 1\n", False)]
    rules = tmp_path / "debtcycle" / "_kernels" / "step.py"
    rules.write_text(rules.read_text().replace("return 1 / sharing", "return 30 / sharing"))
    assert run() == ("30.0 0\n", True)


def test_the_example_bot_is_short_and_beats_the_heuristic(monkeypatch):
    assert len((ROOT / "examples" / "compiled_bot.py").read_text().splitlines()) < 80
    monkeypatch.setattr(compiled_bot, "WORLDS", 1)
    agents = {"bot": compiled_bot.searcher, "heuristic": duelcreatures.agents.heuristic}
    report = cardrules.tournament(duelcreatures.GAME, agents, games=60, seed=2)
    assert report.standings["bot"].score > 0.5
