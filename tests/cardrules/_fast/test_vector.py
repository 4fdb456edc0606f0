import contextlib
import copy
import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import joblib
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import debtcycle
import duelcreatures
from cardrules import IllegalAction
from tests.cardrules._fast.waiting import ctrl_c_after, endless_duel
from tests.helpers import states_of
from tests.lockstep import SplitMix


def any_legal(batch, rng):
    return (batch.masks * rng.uniform(1, 2, batch.masks.shape)).argmax(axis=1)


def same(first, second):
    return all(np.array_equal(one, other) for one, other in zip(first, second, strict=True))


def play_on(env, steps):
    rng, batch = np.random.default_rng(0), env.observe()
    for _ in range(steps):
        batch = env.step(any_legal(batch, rng))
    return batch


@pytest.mark.parametrize("play_forced", [True, False])
@settings(max_examples=15)
@given(data=st.data(), seed=st.integers(0, 2**32))
def test_a_batch_shows_the_encoding_of_the_games_that_apply_plays(game, play_forced, data, seed):
    rules = data.draw(st.just(game.Rules()) | game.strategies.rules())
    env = game.fast.VectorEnv(2, seed=seed, rules=rules, play_forced=play_forced)
    batch, whim, encoding = env.reset(), np.random.default_rng(seed), env.encoding
    dice, state = SplitMix(int(env._boards["dice"]["word"][1])), game.new_game(rules)
    history = []

    def made(state, action):
        history.insert(0, (state.to_move, encoding.index(game.view(state, state.to_move), action)))
        return game.apply(state, action, dice)

    for _ in range(100):
        view, seat = game.view(state, state.to_move), whim.integers(rules.players)
        assert np.array_equal(env.observations(seat)[1], encoding.observe(game.view(state, seat)))
        seats, last = env.last_actions(seat)
        assert seats[1].tolist() == ([mover for mover, _ in history] + [-1] * 32)[:32]
        own = [index for mover, index in history[:32] if mover == seat]
        assert last[1, seats[1] == seat].tolist() == own
        assert env.get_state(1) == state
        assert batch.to_move[1] == state.to_move
        assert np.array_equal(batch.observations[1], encoding.observe(view))
        assert np.array_equal(batch.masks[1], encoding.mask(view, game.legal_actions(state)))

        actions = any_legal(batch, whim)
        batch = env.step(actions)
        state = made(state, encoding.action(view, actions[1]))
        while play_forced and len(forced := game.legal_actions(state)) == 1:
            state = made(state, forced[0])
        assert batch.done[1] == (state.result is not None)
        payoffs = state.result.payoffs if state.result else [0] * rules.players
        assert np.array_equal(batch.rewards[1], np.float32(payoffs))
        final = env.final_observations()[1]
        if state.result:
            history.clear()
            views = [game.view(state, seat) for seat in range(rules.players)]
            assert np.array_equal(final, [encoding.observe(view) for view in views])
            state = game.new_game(rules)
        else:
            assert not final.any()


def test_a_game_with_no_choice_in_it_still_takes_a_step_and_pays():
    deck = dict.fromkeys(debtcycle.Card, 0) | {debtcycle.Card.DEBT: 3}
    env = debtcycle.fast.VectorEnv(1, seed=0, rules=debtcycle.Rules(players=2, deck=deck))
    for _ in range(3):  # Seat 0 draws two of the debts, and seat 1 one.
        batch = env.step([0])
        assert (batch.done.tolist(), batch.rewards.tolist()) == ([True], [[0, 1]])


def test_hidden_cards_do_not_show_in_a_batch(game):
    env, differed = game.fast.VectorEnv(2, seed=0), 0
    for state in states_of(game, 3)[:-1]:
        twin = game.sample_state(game.view(state, state.to_move), random.Random(0))
        env.set_state(0, state)
        env.set_state(1, twin)
        assert (env.get_state(0), env.get_state(1)) == (state, twin)
        assert all(np.array_equal(*rows) for rows in env.observe())
        differed += twin != state
    assert differed > 10


@pytest.mark.parametrize("wrong", ["masked", -1, 10**6])
def test_an_illegal_action_names_its_game_and_changes_nothing(game, wrong):
    env, twin = game.fast.VectorEnv(5, seed=0), game.fast.VectorEnv(5, seed=0)
    batch = play_on(env, 6)
    play_on(twin, 6)
    actions = batch.masks.argmax(axis=1)
    actions[3] = batch.masks[3].argmin() if wrong == "masked" else wrong
    batch.masks[:] = 1  # The caller's copy has no say in what is legal.
    sent = actions.copy()
    with pytest.raises(IllegalAction, match=f"Action {actions[3]} is illegal in game 3") as caught:
        env.step(actions)
    assert caught.value.reason == "masked_out"
    assert np.array_equal(actions, sent)
    assert same(play_on(env, 50), play_on(twin, 50))


def test_rows_get_different_games_and_a_seed_repeats_them(game):
    env = game.fast.VectorEnv(8, seed=4)
    first = play_on(env, 20)
    assert len({env.get_state(row) for row in range(8)}) == 8
    env.reset()
    assert not same(play_on(env, 20), first)
    env.reset(seed=4)
    assert same(play_on(env, 20), first)


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda e: pickle.loads(pickle.dumps(e))]
)
def test_a_copy_plays_on_alike_and_apart(game, clone):
    env = game.fast.VectorEnv(3, seed=0)
    kept = play_on(env, 9)
    twin = clone(env)
    later = play_on(env, 60)
    assert same(twin.observe(), kept)
    assert same(play_on(twin, 60), later)


def states(env):
    return [env.get_state(row) for row in range(len(env))]


def midgame(game, rows, **options):
    env = game.fast.VectorEnv(rows, seed=0, **options)
    play_on(env, 12)
    return env


def test_a_batch_in_a_read_only_memory_map_steps_on_its_own_copy(game, tmp_path):
    env = midgame(game, 4)
    joblib.dump(env, tmp_path / "env")  # As joblib hands a large one to a worker.
    assert same(play_on(joblib.load(tmp_path / "env", mmap_mode="r"), 30), play_on(env, 30))


def test_a_batch_shares_no_memory_with_the_buffers_of_its_pickle(game):
    env, buffers = midgame(game, 4), []
    data = pickle.dumps(env, protocol=5, buffer_callback=buffers.append)
    frozen, kept = [bytes(each) for each in buffers], [bytearray(each) for each in buffers]
    later = play_on(env, 30)
    for given_buffers in (frozen, buffers):
        assert same(play_on(pickle.loads(data, buffers=given_buffers), 30), later)
        assert [bytes(each) for each in given_buffers] == kept != []


def test_the_arrays_that_a_batch_is_handed_or_hands_out_stay_the_callers(game):
    env, twin = midgame(game, 4), midgame(game, 4)
    given_arrays = env.policy_actions("heuristic"), np.ones(4, bool), np.arange(4)
    kept = [array.copy() for array in given_arrays]
    for array in given_arrays:
        array.flags.writeable = False
    for each in (env, twin):
        each.determinize(given_arrays[2])
        each.copy_rows(given_arrays[2], given_arrays[2])
        batch = each.step(given_arrays[0], active=given_arrays[1])
    assert same(given_arrays, kept)
    for array in batch:
        array[:] = 1
    assert np.array_equal(env.final_observations(), twin.final_observations())
    assert same(play_on(env, 30), play_on(twin, 30))


def test_threads_that_share_a_batch_leave_sound_games_in_it(game):
    env = game.fast.VectorEnv(2_000, seed=0)

    def meddle():
        for _ in range(20):
            with contextlib.suppress(IllegalAction):
                env.step(env.policy_actions("random"))
            env.determinize(np.arange(len(env)))

    with ThreadPoolExecutor(2) as pool:
        for meddling in [pool.submit(meddle) for _ in range(2)]:
            meddling.result()
    assert env.last_actions()[0][:, 0].max() >= 0
    for row in range(0, len(env), 20):
        game.GAME.check(env.get_state(row))


def test_numpy_scalars_act_as_ints_and_bools(game):
    env = game.fast.VectorEnv(np.int32(3), seed=np.uint64(0), play_forced=np.False_)
    env.reset(seed=np.int8(5))
    plain = game.fast.VectorEnv(3, seed=5, play_forced=False)
    assert same(play_on(env, 20), play_on(plain, 20))
    env.copy_rows(np.uint8(0), np.int16(1))
    assert env.get_state(np.int64(1)) == plain.get_state(0)


@pytest.mark.parametrize(
    ("source", "target"),
    [([0, 1], [4, 3]), (2, [0, 1, 2, 3]), ([0, 1, 2], [1, 2, 0]), ([1, 0], [0, 0]), ([], [])],
)
def test_rows_are_copied_as_numpy_would_assign_them(game, source, target):
    env = midgame(game, 5)
    before, order = states(env), np.arange(5)
    order[target] = order[source]
    histories = [part[order] for part in env.last_actions()]
    env.copy_rows(source, target)
    assert states(env) == [before[row] for row in order]
    assert same(env.last_actions(), histories)


def test_the_last_actions_show_a_policys_moves_and_start_afresh_with_a_new_state(game):
    rules = debtcycle.Rules(players=2) if game is debtcycle else game.Rules()
    env = game.fast.VectorEnv(3, seed=0, rules=rules, policies=["heuristic", None])
    start = game.new_game(rules)
    view = game.view(start, 0)
    opening = game.agents.heuristic(view, game.legal_actions(start), random.Random(0))
    seats, actions = env.last_actions()
    assert seats[:, :2].tolist() == [[0, -1]] * 3
    assert actions[:, :2].tolist() == [[env.encoding.index(view, opening), -1]] * 3
    env.set_state(1, env.get_state(0))
    assert env.last_actions()[0][:, 0].tolist() == [0, -1, 0]


def test_a_rivals_summon_tells_nothing_of_the_rest_of_its_hand():
    silver, gold, bronze = (duelcreatures.Tier[name] for name in ("SILVER", "GOLD", "BRONZE"))
    env, summons = duelcreatures.fast.VectorEnv(2, seed=0), []
    for row, hand in enumerate([[silver, gold], [bronze, silver]]):
        state = duelcreatures.position(round=1, hands=[hand, [bronze]])
        view = duelcreatures.view(state, 0)
        [card] = [card for card in view.hand if card.tier is silver]
        env.set_state(row, state)
        summons.append(env.encoding.index(view, duelcreatures.Summon(card.id, 3)))
    assert summons[0] != summons[1]
    assert env.step(summons).to_move.tolist() == [1, 1]  # Its mana is spent, so its turn ends.
    assert env.last_actions(0)[1][:, 1].tolist() == summons
    assert env.last_actions()[1][:, 1].tolist() == [summons[0]] * 2


def test_every_seat_of_every_row_has_the_win_chance_of_its_view(game):
    env = midgame(game, 3)
    env.set_state(2, game.new_game())
    seats = range(game.Rules().players)
    plain = [[game.agents.win_chance(game.view(s, seat)) for seat in seats] for s in states(env)]
    assert env.win_chances() == pytest.approx(np.array(plain), abs=0.002)
    assert np.array_equal(env.win_chances([1, 0, 1]), env.win_chances()[range(3), [1, 0, 1]])


def test_a_seat_may_be_asked_for_by_row_and_must_exist(game):
    env, seats = midgame(game, 3), [1, 0, 1]
    assert np.array_equal(env.observations(seats), env.observations()[range(3), seats])
    for wrong, error, message in [
        (-1, ValueError, "no seat -1"),
        ([0, 0, 8], ValueError, "no seat 8"),
        ([0, 1], ValueError, "must have shape"),
        (0.0, TypeError, "must be integers"),
        (True, TypeError, "must be integers"),
    ]:
        with pytest.raises(error, match=message):
            env.observations(wrong)


def test_a_copied_row_does_not_foretell_the_originals_luck(game):
    env = game.fast.VectorEnv(6, seed=0)
    env.copy_rows(0, np.arange(6))
    for _ in range(8):
        env.step(env.policy_actions("heuristic"))
    assert len(set(states(env))) == 6


def test_determinize_deals_what_sample_state_would_in_the_given_rows_alone(game):
    env = midgame(game, 4)
    expected, seen = states(env), env.observe()
    for row in (1, 3):
        dice = SplitMix(int(env._boards["dice"]["word"][row]))
        expected[row] = game.sample_state(game.view(expected[row], expected[row].to_move), dice)
    assert states(env) != expected
    env.determinize([1, 3])
    assert states(env) == expected
    assert same(env.observe(), seen)


def test_rows_that_are_not_active_stand_still_whatever_their_action(game):
    env, twin = midgame(game, 4), midgame(game, 4)
    before, actions = states(env), env.policy_actions("heuristic")
    active = np.array([True, False, True, False])
    batch = env.step(np.where(active, actions, -7), active=active)
    twin.step(actions)
    assert states(env) == [states(twin)[row] if active[row] else before[row] for row in range(4)]
    assert same(batch[:3], env.observe()[:3])


def test_policy_actions_are_the_agents_and_change_no_game(game):
    env, twin = midgame(game, 8), midgame(game, 8)
    for state, action in zip(states(env), env.policy_actions("heuristic"), strict=True):
        view = game.view(state, state.to_move)
        favourite = game.agents.heuristic(view, game.legal_actions(state), None)
        assert env.encoding.action(view, action) == favourite
    masks, taken = env.observe().masks, np.zeros_like(env.observe().masks)
    for _ in range(1_000):
        taken[range(8), env.policy_actions("random")] = 1
    assert np.array_equal(taken, masks)
    assert masks[range(8), env.policy_actions(game.agents.Expert(iterations=10))].all()
    assert same(play_on(env, 30), play_on(twin, 30))


@pytest.mark.parametrize("play_forced", [True, False])
def test_seats_with_a_policy_play_inside_the_batch_as_that_agent_would(game, play_forced):
    rules = game.Rules()
    policies = [None if seat == 1 else "heuristic" for seat in range(rules.players)]
    env = game.fast.VectorEnv(1, seed=0, play_forced=play_forced, policies=policies)
    dice, state = SplitMix(int(env._boards["dice"]["word"][0])), env.get_state(0)

    def until_asked(state, forced):
        while state.result is None:
            view, actions = game.view(state, state.to_move), game.legal_actions(state)
            if state.to_move == 1 and not (forced and len(actions) == 1):
                break
            state = game.apply(state, game.agents.heuristic(view, actions, None), dice)
        return state

    ended = 0
    while ended < 3:
        assert (env.get_state(0), state.to_move) == (state, 1)
        actions = env.policy_actions("random")
        batch = env.step(actions)
        state = game.apply(state, env.encoding.action(game.view(state, 1), actions[0]), dice)
        state = until_asked(state, play_forced)
        assert batch.done[0] == (state.result is not None)
        if state.result:
            assert np.array_equal(batch.rewards[0], np.float32(state.result.payoffs))
            state, ended = until_asked(game.new_game(rules), False), ended + 1


def test_an_expert_can_hold_a_seat_and_a_seed_repeats_its_games():
    expert = duelcreatures.agents.Expert(iterations=20)
    env = duelcreatures.fast.VectorEnv(4, seed=3, policies=[expert, None])
    twin, wins = pickle.loads(pickle.dumps(env)), np.zeros(2)
    assert same(twin.observe(), env.reset(seed=3))
    while wins.sum() < 12:
        batch = env.step(env.policy_actions("random"))
        assert same(batch, twin.step(twin.policy_actions("random")))
        assert (batch.to_move == 1).all()
        wins += batch.rewards.sum(axis=0)
    assert wins[0] > 2 * wins[1]


def test_rules_under_which_the_caller_never_moves_are_refused():
    deck = dict.fromkeys(debtcycle.Card, 0) | {debtcycle.Card.DEBT: 1}
    rules = debtcycle.Rules(players=2, deck=deck)
    with pytest.raises(ValueError, match="ends before any seat of yours moves"):
        debtcycle.fast.VectorEnv(1, seed=0, rules=rules, policies=["random", None])


def test_a_step_that_pauses_for_ctrl_c_goes_on_where_it_was():
    env = duelcreatures.fast.VectorEnv(60, seed=0, rules=endless_duel())
    env.step([0] * 60)
    batch = env.step([0] * 60)  # 1.2 million forced moves follow.
    assert batch.done.all()
    assert (batch.rewards == 0.5).all()
    assert (env.final_observations()[:, :, 0] == 10_000 * env.encoding.factors[0]).all()


def play_until_stopped(env):
    batch = env.reset()
    while True:
        batch = env.step(batch.masks.argmax(axis=1))


def test_ctrl_c_stops_a_step_in_which_an_expert_thinks():
    expert = debtcycle.agents.Expert(iterations=10**15)  # Its playouts never stop early.
    env = debtcycle.fast.VectorEnv(1, seed=0, policies=[None, *[expert] * 3], play_forced=False)
    with pytest.raises(KeyboardInterrupt), ctrl_c_after(0.1):
        play_until_stopped(env)
    assert env.reset().to_move.tolist() == [0]


def test_bad_arguments_are_named(game):
    env, states = game.fast.VectorEnv(2, seed=0), states_of(game, 0)
    first, rivals = states[0], ["random"] * (game.Rules().players - 1)

    def seated(policies):
        return game.fast.VectorEnv(1, seed=0, policies=policies)

    for use, error, message in [
        (lambda: game.fast.VectorEnv(0, seed=0), ValueError, "games must be at least 1"),
        (lambda: game.fast.VectorEnv(1, seed=0, play_forced="no"), TypeError, "play_forced"),
        (lambda: env.step([0]), ValueError, r"shape \(2,\), not \(1,\)"),
        (lambda: env.step([0.0, 0.0]), TypeError, "must be integers"),
        (lambda: env.step([False, False]), TypeError, "must be integers"),
        (lambda: env.step([0, 0], active=[0, 1]), TypeError, "active must be booleans"),
        (lambda: env.step([0, 0], active=[True]), ValueError, "active must have shape"),
        (lambda: env.copy_rows([0], [2]), IndexError, "no game 2"),
        (lambda: env.copy_rows([-1], [0]), IndexError, "no game -1"),
        (lambda: env.copy_rows([0, 1], [0]), ValueError, "source must have one row or 1"),
        (lambda: env.determinize([True, False]), TypeError, "rows must be row numbers"),
        (lambda: env.determinize([[0]]), ValueError, "flat array"),
        (lambda: env.determinize(np.uint64([2**64 - 1])), IndexError, "no game"),
        (lambda: env.policy_actions("greedy"), ValueError, "not 'greedy'"),
        (lambda: env.policy_actions(None), TypeError, "a policy must be"),
        (lambda: seated("random"), TypeError, "a list with one for each seat"),
        (lambda: seated([None]), ValueError, "but got 1 policies"),
        (lambda: seated([*rivals, "random"]), ValueError, "leave you a seat"),
        (lambda: seated([*rivals, None]).set_state(0, first), ValueError, "a policy plays"),
        (lambda: env.get_state(2), IndexError, "no game 2"),
        (lambda: env.set_state(0, "state"), TypeError, "state must be"),
        (lambda: env.set_state(0, states[-1]), ValueError, "the game is over"),
        (lambda: env.set_state(0, game.new_game(game.Rules(max_rounds=3))), ValueError, "plays"),
    ]:
        with pytest.raises(error, match=message):
            use()
