import asyncio
import copy
import json
import pickle
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.envs.registration import EnvSpec
from gymnasium.utils.env_checker import check_env

import cardrules
import debtcycle
import duelcreatures
from cardrules._lab.processes.agent import ProcessAgent
from cardrules._play.seat import Forfeited, RemotePlayer, SeatTaker

both_games = pytest.mark.parametrize("game", [debtcycle, duelcreatures], ids=lambda g: g.__name__)
IDS = {debtcycle: "DebtCycle-v0", duelcreatures: "DuelCreatures-v0"}
ILLEGAL_AT_FIRST = 7


class Witness:
    """Plays its last legal action, and keeps what it is shown."""

    def __init__(self):
        self.views, self.events = [], []

    def __call__(self, view, actions, rng):
        self.views.append(view)
        return actions[-1]

    def observe(self, event):
        self.events.append(event)


class SharedWitness(Witness):
    def __deepcopy__(self, memo):
        return self


def play_out(env):
    """Each step as (legal indices, next observation, reward)."""
    steps, terminated = [], False
    while not terminated:
        legal = env.action_masks().nonzero()[0].tolist()
        observation, reward, terminated, truncated, info = env.step(legal[0])
        assert not truncated
        assert not info["illegal_action"]
        assert info["action_mask"].tolist() == env.action_masks().tolist()
        steps.append((legal, observation.tolist(), reward))
    return steps


def started(game, *args, seed=0, **options):
    env = game.envs.gymnasium_env(*args, **options)
    env.reset(seed=seed)
    return env


@both_games
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seat", [None, 1])
def test_gymnasiums_own_checks_pass_without_a_warning(game, seat):
    check_env(game.envs.gymnasium_env(opponent=game.agents.heuristic, seat=seat))


@both_games
def test_the_registered_id_takes_the_same_options(game):
    env = gymnasium.make(
        f"{game.__name__}.envs:{IDS[game]}", rules=game.Rules(max_rounds=2), seat=1
    )
    env.reset(seed=4)
    assert play_out(env) == play_out(started(game, game.Rules(max_rounds=2), seat=1, seed=4))


@both_games
def test_gymnasium_can_batch_the_environment(game):
    batch = gymnasium.make_vec(f"{game.__name__}.envs:{IDS[game]}", 3)
    _, info = batch.reset(seed=0)
    ended = 0
    for _ in range(120):
        _, rewards, terminated, _, info = batch.step(info["action_mask"].argmax(axis=1))
        ended += terminated.sum()
        assert rewards.min() >= 0
    assert ended >= 3


@both_games
@pytest.mark.parametrize("seat", [0, 1])
def test_the_learner_is_paid_its_payoff_whoever_ends_the_game(game, seat):
    paid = set()
    for seed in range(8):
        witness = SharedWitness()
        rules = game.Rules(max_rounds=2 + 3 * seed)
        *earlier, last = play_out(started(game, rules, witness, seat=seat, seed=seed))
        assert not any(reward for _, _, reward in earlier)
        assert last[2] == witness.events[-1].result.payoffs[seat]
        paid.add(last[2])
    assert len(paid) > 1


@both_games
def test_seats_are_drawn_at_random_unless_one_is_given(game):
    env = started(game)
    assert {env.reset()[1]["seat"] for _ in range(40)} == set(range(game.Rules().players))
    assert {env.reset(options={"seat": 1})[1]["seat"] for _ in range(9)} == {1}


@both_games
def test_a_mistyped_option_is_a_warning_with_the_nearest_word(game):
    with pytest.warns(UserWarning, match='no option "saet"; did you mean "seat"') as caught:
        game.envs.gymnasium_env().reset(options={"saet": 0})
    assert caught[0].filename == __file__


def test_the_first_move_is_presented_even_if_the_learner_never_has_a_choice():
    env = started(debtcycle, debtcycle.Rules.digital(4), seat=2)
    lengths = []
    for _ in range(60):
        env.reset()
        first, *later = play_out(env)
        assert first[0] == [0]
        assert all(len(legal) > 1 for legal, _, _ in later)
        lengths.append(len(later))
    assert min(lengths) == 0 < max(lengths)


def test_a_game_that_ends_before_the_learner_moves_is_paid_and_not_redealt():
    deck = {card: int(card is debtcycle.Card.DEBT) for card in debtcycle.Card}
    # Seat 0 draws the only card, a debt, so the other three share the win.
    [(_, _, reward)] = play_out(started(debtcycle, debtcycle.Rules(deck=deck), seat=2))
    assert reward == 1 / 3


def test_each_opponent_gets_its_own_seats_views_and_events():
    witnesses = {0: SharedWitness(), 2: SharedWitness()}
    play_out(started(debtcycle, debtcycle.Rules(players=3), [*witnesses.values()], seat=1))
    for seat, witness in witnesses.items():
        assert {view.seat for view in witness.views} == {seat}
        draws = [event for event in witness.events if isinstance(event, debtcycle.CardDrawn)]
        assert {d.seat for d in draws if d.card not in (None, debtcycle.Card.DEBT)} == {seat}


@both_games
def test_an_opponent_that_burns_random_numbers_changes_no_roll(game):
    def burner(view, actions, rng):
        rng.random()
        return actions[-1]

    assert play_out(started(game, None, burner)) == play_out(started(game, None, Witness()))


@both_games
def test_an_illegal_action_ends_the_episode_with_a_penalty_and_a_flag(game):
    env = started(game)
    _, reward, terminated, _, info = env.step(ILLEGAL_AT_FIRST)
    assert (reward, terminated, info["illegal_action"]) == (-1, True, True)
    assert not info["action_mask"].any()
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)


@both_games
def test_an_illegal_action_can_raise_instead_and_then_changes_nothing(game):
    env = started(game, on_illegal="raise")
    with pytest.raises(cardrules.IllegalAction, match="Action 7 is not legal"):
        env.step(ILLEGAL_AT_FIRST)
    with pytest.raises(ValueError, match="from 0 to"):
        env.step(99)
    assert play_out(env) == play_out(started(game))


def test_an_opponents_illegal_move_is_an_error_and_not_the_learners_penalty():
    env = started(duelcreatures, None, lambda view, actions, rng: duelcreatures.EndTurn(), seat=0)
    with pytest.raises(RuntimeError, match=r"seat 1 returned the illegal action EndTurn\(\)"):
        env.step(0)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)


@both_games
@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
@pytest.mark.parametrize("observing", [False, True])
def test_a_copy_made_mid_game_plays_on_as_the_original_does(game, duplicate, observing):
    env = started(game, None, Witness() if observing else game.agents.random_move)
    for _ in range(2):
        env.step(env.action_masks().argmax())
    twin = duplicate(env)
    assert play_out(twin) == play_out(env)
    assert duplicate(env).reset()[0].tolist() == env.reset()[0].tolist()


@both_games
def test_rendering_describes_the_learners_view(game):
    env = started(game, seat=0, render_mode="ansi")
    assert env.render() == game.describe(game.view(game.new_game(), 0))


@both_games
@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"seat": 9}, ValueError, "no seat 9"),
        ({"on_illegal": "ignore"}, ValueError, "on_illegal"),
        ({"opponent": "heuristic"}, TypeError, "callable"),
        ({"opponent": Witness}, TypeError, "is a class"),
        ({"opponent": [Witness()] * 5}, ValueError, "but got 5"),
        ({"rules": 4}, TypeError, "Rules"),
    ],
)
def test_a_bad_option_is_refused_by_name(game, options, error, words):
    with pytest.raises(error, match=words):
        game.envs.gymnasium_env(**options)


def test_an_observer_is_copied_for_each_seat_of_each_environment():
    observers = {}

    class Spy(Witness):
        def observe(self, event):
            observers[id(self)] = self
            super().observe(event)

    spy = Spy()
    batch = gymnasium.make_vec("debtcycle.envs:DebtCycle-v0", 2, opponent=spy, seat=0)
    _, info = batch.reset(seed=0)
    for _ in range(2):
        *_, info = batch.step(info["action_mask"].argmax(axis=1))
    assert (len(observers), spy.events) == (6, [])
    for observer in observers.values():
        draws = [event for event in observer.events if isinstance(event, debtcycle.CardDrawn)]
        assert [draw.seat for draw in draws[:4]] == [0, 1, 2, 3]
        assert len({d.seat for d in draws if d.card not in (None, debtcycle.Card.DEBT)}) <= 1


@both_games
def test_an_opponent_that_does_not_observe_is_shared_so_that_self_play_can_update_it(game):
    class Learner:
        moves = 0

        def __call__(self, view, actions, rng):
            self.moves += 1
            return actions[0]

    learner = Learner()
    play_out(started(game, None, learner))
    assert learner.moves


@both_games
@pytest.mark.parametrize("method", ["__call__", "observe"])
@pytest.mark.parametrize(
    ("thrown", "caught"),
    [
        (SystemExit, RuntimeError),
        (asyncio.CancelledError, RuntimeError),
        (KeyError, KeyError),
        (KeyboardInterrupt, KeyboardInterrupt),
    ],
)
def test_an_opponent_cannot_end_the_training_quietly(game, method, thrown, caught):
    def fail(*arguments):
        raise thrown

    env = game.envs.gymnasium_env(None, type("Broken", (Witness,), {method: fail})(), seat=0)
    words = rf"seat \d raised {thrown.__name__}" if caught is RuntimeError else None
    with pytest.raises(caught, match=words):  # noqa: PT012
        env.reset(seed=0)
        play_out(env)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)


class Guest(SeatTaker):
    """Stands for a bot's process: it notes each seat that it takes and how it leaves it."""

    def __init__(self, hangs=False):
        self.hangs, self.visits = hangs, []

    def __call__(self, view, actions, rng):
        raise AssertionError("only what is seated may be asked")

    def _take_seat(self, *details):
        self.visits.append(Visit(self.hangs))
        return self.visits[-1]


class Visit(RemotePlayer):
    def __init__(self, hangs):
        self.hangs, self.left = hangs, []

    def get_ready(self):
        pass

    def __call__(self, view, actions, rng):
        if self.hangs:
            raise Forfeited("took too long")
        return actions[0]

    def leave(self, result):
        self.left.append(result)


def test_an_opponent_leaves_its_seat_once_however_the_episode_ends():
    guest = Guest()
    env = started(duelcreatures, None, guest, seat=0)
    *_, (_, _, reward) = play_out(env)
    env.reset()
    env.reset()
    env.step(ILLEGAL_AT_FIRST)
    env.reset()
    env.close()
    [result], *dropped = (visit.left for visit in guest.visits)
    assert result.payoffs[0] == reward
    assert dropped == [[None]] * 3


LAST_ACTION_BOT = """
import json, sys
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        print(json.dumps({"ready": True}), flush=True)
    elif message["type"] == "move":
        print(json.dumps({"action": len(message["actions"]) - 1}), flush=True)
"""


@both_games
def test_another_program_can_be_the_opponent(game):
    with ProcessAgent([sys.executable, "-c", LAST_ACTION_BOT]) as bot:
        assert play_out(started(game, None, bot)) == play_out(started(game, None, Witness()))


@pytest.mark.parametrize("seat", [0, 1])
def test_a_process_that_forfeits_loses_the_episode_and_the_learner_is_told(seat):
    env = duelcreatures.envs.gymnasium_env(None, Guest(hangs=True), seat=seat)
    with pytest.warns(RuntimeWarning, match="took too long"):  # noqa: PT031
        _, info = env.reset(seed=0)
        _, reward, terminated, _, info = env.step(info["action_mask"].argmax())
    assert (reward, terminated) == (1, True)
    assert info["forfeit"] == cardrules.Forfeit(1 - seat, "took too long")
    record = cardrules.Record.from_json(duelcreatures.GAME, env.record().to_json())
    assert (record.forfeit, record.result.winners) == (info["forfeit"], (seat,))


def test_among_several_seats_one_that_forfeits_cannot_win_and_the_others_play_on():
    heuristic, rules = debtcycle.agents.heuristic, debtcycle.Rules(players=3)
    env = debtcycle.envs.gymnasium_env(
        rules, [Guest(hangs=True), heuristic], seat=0, render_mode="ansi"
    )
    rewards = []
    with pytest.warns(RuntimeWarning, match="took too long"):  # noqa: PT031
        for seed in range(20):
            _, info = env.reset(seed=seed)
            terminated = False
            while not terminated:  # The learner never plays a card.
                last = np.flatnonzero(info["action_mask"])[-1]
                _, reward, terminated, _, info = env.step(last)
            rewards.append(reward)
            assert "Seat 1 won" not in env.render()
    assert sum(rewards) < 5  # Were the win shared at a forfeit, it would be about 10.


@pytest.mark.filterwarnings("ignore:an opponent forfeited")
def test_an_observing_opponent_is_never_told_that_a_seat_won_after_it_forfeited():
    witness, rules = SharedWitness(), debtcycle.Rules(players=3, max_rounds=3)
    env = debtcycle.envs.gymnasium_env(rules, [Guest(hangs=True), witness], seat=0)
    overruled = 0
    for seed in range(20):
        env.reset(seed=seed)
        play_out(env)
        record = env.record()
        assert witness.events[-1].result == record.result
        overruled += record.result != record.state.result
    assert overruled


@both_games
@pytest.mark.parametrize("shape", [(), (1,), (1, 1)])
def test_an_action_may_come_in_an_array_of_one(game, shape):
    env, plain = started(game, seat=0), started(game, seat=0)
    assert np.array_equal(env.step(np.zeros(shape, int))[0], plain.step(0)[0])
    with pytest.raises(TypeError, match="an action index must be an integer"):
        env.step(np.zeros(2, int))


@both_games
def test_numpy_integers_act_as_plain_ones(game):
    env = started(game, seat=np.int8(1), seed=np.int64(4))
    assert play_out(env) == play_out(started(game, seat=1, seed=4))
    _, info = env.reset(seed=np.uint32(4), options={"seat": np.int64(0)})
    assert type(info["seat"]) is int
    assert json.loads(env.spec.to_json())["kwargs"]["seat"] == 1


@both_games
@pytest.mark.filterwarnings("error")
def test_gymnasium_can_collect_the_rendered_frames(game):
    env = gymnasium.make(f"{game.__name__}.envs:{IDS[game]}", render_mode="ansi_list", seat=0)
    env.reset(seed=0)
    env.step(0)
    first, second = env.render()
    assert first == game.describe(game.view(game.new_game(), 0)) != second


@both_games
@pytest.mark.parametrize("registered", [False, True])
@pytest.mark.parametrize("plain", [False, True])
def test_the_spec_goes_through_json_and_makes_the_same_environment(game, registered, plain):
    options = (
        {} if plain else {"rules": game.Rules(max_rounds=3), "opponent": game.agents.heuristic}
    )
    if registered:
        env = gymnasium.make(f"{game.__name__}.envs:{IDS[game]}", **options)
    else:
        env = game.envs.gymnasium_env(**options)
    spec = EnvSpec.from_json(env.spec.to_json())
    assert spec == env.spec
    twin = gymnasium.make(spec)
    env.reset(seed=2), twin.reset(seed=2)
    assert play_out(twin) == play_out(env)


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_a_vector_environments_mask_at_the_end_of_an_episode(mode):
    spec = duelcreatures.envs.gymnasium_env(seat=0).spec
    batch = gymnasium.make_vec(spec, vector_kwargs={"autoreset_mode": mode})
    _, info = batch.reset(seed=0)
    terminated = [False]
    while not terminated[0]:
        _, _, terminated, _, info = batch.step(info["action_mask"].argmax(axis=1))
    if mode == "NextStep":
        assert not info["action_mask"].any()
        _, reward, _, _, info = batch.step([ILLEGAL_AT_FIRST])
        assert reward == 0
    assert info["action_mask"][0].nonzero()[0].tolist() == [0, 1, 2, 3]  # The choice of class.
