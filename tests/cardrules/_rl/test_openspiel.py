import copy
import pickle
import random
import subprocess
import sys
from collections import Counter, defaultdict
from urllib.parse import quote

import attrs
import numpy as np
import pyspiel
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from open_spiel.python import observation, policy, rl_environment
from open_spiel.python.algorithms import (
    cfr,
    exploitability,
    external_sampling_mccfr,
    generate_playthrough,
    ismcts,
    mcts,
)
from open_spiel.python.bots.policy import PolicyBot
from open_spiel.python.bots.uniform_random import UniformRandomBot

import cardrules
import debtcycle
import duelcreatures
from debtcycle import Card
from duelcreatures._engine import turns

both_games = pytest.mark.parametrize("game", [debtcycle, duelcreatures], ids=lambda g: g.__name__)
seeded = settings(max_examples=12, derandomize=True, deadline=None, database=None)
READINGS = (
    "information_state_string",
    "information_state_tensor",
    "observation_string",
    "observation_tensor",
)
WIDE_DIE = duelcreatures.Rules(hero=duelcreatures.HeroStats(health=(1, 300)), max_rounds=2)


def deck(**counts):
    return {card: counts.get(card.name.lower(), 0) for card in Card}


def walk(state, rng):
    """Play at random, yielding the one state before each step and at the end."""
    while not state.is_terminal():
        yield state
        state.apply_action(rng.choice(state.legal_actions()))
    yield state


def decision(spiel, number, seed=0):
    states = walk(spiel.new_initial_state(), random.Random(seed))
    return [s.clone() for s in states if s.is_player_node()][number]


def after(spiel, *names):
    """The state after the actions and chance outcomes with these names."""
    state = spiel.new_initial_state()
    for name in names:
        [action] = [a for a in state.legal_actions() if state.action_to_string(a).endswith(name)]
        state.apply_action(action)
    return state


def ismcts_bot(spiel, seat, rng):
    evaluator = mcts.RandomRolloutEvaluator(random_state=rng)
    bot = ismcts.ISMCTSBot(spiel, evaluator, 1.0, 4, random_state=rng)
    bot.set_resampler(lambda state, player: state.resample_from_infostate(player, rng.random))
    return bot


@pytest.mark.parametrize(
    ("game", "rules"),
    [
        (debtcycle, debtcycle.Rules()),
        (debtcycle, debtcycle.Rules.digital(3)),
        (debtcycle, debtcycle.Rules(players=2, max_rounds=None, deck=deck(debt=9, draw_4=5))),
        (duelcreatures, duelcreatures.Rules()),
        (duelcreatures, WIDE_DIE),
    ],
)
def test_openspiels_own_checks_pass_with_serialization(game, rules):
    spiel = game.envs.openspiel_game(rules)
    pyspiel.random_sim_test(spiel, num_sims=2, serialize=True, verbose=False)
    assert pyspiel.load_game(str(spiel)).encoding.rules == rules


def test_plain_options_are_parameters_of_the_registered_game():
    debtcycle.envs.openspiel_game()
    spiel = pyspiel.load_game("python_debtcycle(players=3,must_play=True)")
    assert spiel.num_players() == 3
    assert spiel.encoding.rules == debtcycle.Rules(players=3, must_play=True)
    with pytest.raises(cardrules.InvalidRules, match="players"):
        pyspiel.load_game("python_debtcycle(players=9)")


@both_games
@seeded
@given(data=st.data(), seed=st.integers(0, 2**32))
def test_a_game_keeps_within_the_sizes_that_it_declares(game, data, seed):
    spiel = game.envs.openspiel_game(data.draw(game.strategies.rules()))
    rng = random.Random(seed)
    assert_within_bounds(spiel, lambda state: rng.choice(state.legal_actions()))


def assert_within_bounds(spiel, choose):
    state, picks = spiel.new_initial_state(), 0
    while not state.is_terminal():
        legal = state.legal_actions()
        picks += state.is_chance_node()
        most = (
            spiel.max_chance_outcomes() if state.is_chance_node() else spiel.num_distinct_actions()
        )
        assert max(legal) < most
        state.apply_action(choose(state))
    assert picks <= spiel.max_chance_nodes_in_history()
    assert len(state.history()) - picks <= spiel.max_game_length()
    assert len(state.history()) <= min(spiel.max_history_length(), spiel.max_move_number())
    assert tuple(state.returns()) == state.view(None).result.payoffs
    assert (
        spiel.min_utility() <= min(state.returns()) <= max(state.returns()) <= spiel.max_utility()
    )
    assert sum(state.returns()) == pytest.approx(spiel.utility_sum())
    assert spiel.get_type().min_num_players <= spiel.num_players()
    assert spiel.num_players() <= spiel.get_type().max_num_players


def drawn_out_debt_cycles():
    """Few rounds, and only the cards that make a game longer."""
    some = st.integers(0, 40)
    return st.builds(
        debtcycle.Rules,
        players=st.integers(2, 8),
        deck=st.builds(
            deck, reverse=st.integers(1, 40), double_turns=some, draw_4=some, gamble_30=some
        ),
        starting_debt=st.just(99),
        max_rounds=st.sampled_from([1, 2, None]),
        lost_gamble_draws=st.integers(0, 3),
        reverse_restarts=st.booleans(),
    )


def drawn_out_duels():
    """Nobody falls, and every card and every point of hero mana can be spent."""
    return st.builds(
        duelcreatures.Rules,
        hero=st.just(duelcreatures.HeroStats(health=(9000, 9030))),
        hand_size=st.integers(1, 20),
        lanes=st.integers(1, 32),
        starting_mana=st.just(999),
        max_mana=st.just(999),
        hero_attack_cost=st.integers(1, 2),
        max_rounds=st.integers(1, 20),
    )


@pytest.mark.parametrize(
    ("game", "long_games"), [(debtcycle, drawn_out_debt_cycles), (duelcreatures, drawn_out_duels)]
)
@settings(seeded, max_examples=25)
@given(data=st.data(), seed=st.integers(0, 2**32))
def test_a_game_that_is_drawn_out_on_purpose_keeps_within_its_sizes(game, long_games, data, seed):
    spiel, rng = game.envs.openspiel_game(data.draw(long_games())), random.Random(seed)
    # The last action passes or ends the turn.
    assert_within_bounds(
        spiel, lambda state: rng.choice(state.legal_actions()[:-1] or state.legal_actions())
    )


@seeded
@given(players=st.integers(2, 8), rounds=st.integers(1, 3), spare=st.integers(1, 20))
@example(players=8, rounds=1, spare=12)
def test_the_declared_length_counts_the_turns_that_a_reverse_gives_back(players, rounds, spare):
    def stall(state):
        """The last seat that can play a Reverse does, so that all the others move again."""
        view = state.view(None)
        return state.legal_actions()[-1 if any(view.hand_sizes[n] for n in view.waiting) else 0]

    cards = deck(reverse=players * rounds + spare)
    rules = debtcycle.Rules(players=players, max_rounds=rounds, reverse_restarts=True, deck=cards)
    assert_within_bounds(debtcycle.envs.openspiel_game(rules), stall)


def test_a_draw_is_a_chance_node_with_the_decks_odds():
    state = after(debtcycle.envs.openspiel_game(), "Draw()")
    odds = {state.action_to_string(action): p for action, p in state.chance_outcomes()}
    assert odds == {f"card: {card}": n / 120 for card, n in debtcycle.Rules().deck.items()}


@both_games
def test_chance_nodes_multiply_out_to_the_exact_outcomes(game):
    def leaves(state, chance, odds):
        if not state.is_chance_node():
            odds[game.from_json(str(state), game.State)] += chance
        else:
            for outcome, p in state.chance_outcomes():
                leaves(state.child(outcome), chance * p, odds)
        return odds

    spiel, widest = game.envs.openspiel_game(), 0
    for number in range(4, 12):
        state = decision(spiel, number)
        plain = game.from_json(str(state), game.State)
        exact = game.outcomes(plain, game.legal_actions(plain)[-1])
        found = leaves(state.child(state.legal_actions()[-1]), 1.0, defaultdict(float))
        assert found == pytest.approx({key: float(p) for key, p in exact.items()})
        widest = max(widest, len(exact))
    assert widest > 5


@both_games
def test_an_information_state_only_grows_and_the_tensor_is_the_encoding(game):
    spiel, known, keys = game.envs.openspiel_game(), [], set()
    for state in walk(spiel.new_initial_state(), random.Random(2)):
        if not state.is_chance_node():
            now, key = state.events(1), state.information_state_string(1)
            assert now[: len(known)] == known
            assert key not in keys
            assert len(key) < 40
            known = now
            keys.add(key)
            assert state.observation_tensor(1) == spiel.encoding.observe(state.view(1)).tolist()


def test_an_army_is_not_rolled_again_for_each_of_its_dice(monkeypatch):
    rolls, roll = [], turns.roll_creatures
    monkeypatch.setattr(turns, "roll_creatures", lambda *given: rolls.append(1) or roll(*given))
    state = duelcreatures.envs.openspiel_game().new_initial_state().child(0)
    nodes = 0
    while state.is_chance_node():
        state.apply_action(0)
        nodes += 1
    assert nodes == 3 * 21 + 6  # Three dice for the hero and each creature, and then the hand.
    assert 0 < len(rolls) <= 2 + 6


def test_a_drawn_action_card_is_known_only_to_its_holder():
    spiel = debtcycle.envs.openspiel_game()
    one, other = (after(spiel, "Draw()", card) for card in ("Reverse", "Discard"))
    for read in READINGS:
        assert getattr(one, read)(1) == getattr(other, read)(1)
        assert getattr(one, read)(0) != getattr(other, read)(0)


@both_games
@seeded
@given(data=st.data(), seed=st.integers(0, 2**32))
def test_a_resampled_state_is_a_real_history_that_the_seat_cannot_tell_apart(game, data, seed):
    spiel, rng = game.envs.openspiel_game(data.draw(game.strategies.rules())), random.Random(seed)
    states = [s.clone() for s in walk(spiel.new_initial_state(), rng) if not s.is_chance_node()]
    for state in (rng.choice(states), states[-1]):
        seat = rng.randrange(spiel.num_players())
        twin = state.resample_from_infostate(seat, rng.random)
        for read in READINGS:  # So none of them holds anything that the seat cannot know.
            assert getattr(twin, read)(seat) == getattr(state, read)(seat)
        assert twin.view(seat) == state.view(seat)
        replayed = spiel.new_initial_state()
        for step in twin.full_history():
            assert replayed.current_player() == step.player
            replayed.apply_action(step.action)
        assert str(replayed) == str(twin)


@both_games
def test_resampling_varies_and_owes_nothing_to_the_true_hidden_cards(game):
    state = decision(game.envs.openspiel_game(), 12)
    twins = [state.resample_from_infostate(0, random.Random(n).random) for n in range(8)]
    assert len({str(twin) for twin in twins}) > 4
    again = [twin.resample_from_infostate(0, random.Random(0).random) for twin in twins]
    assert {tuple(twin.history()) for twin in again} == {tuple(twins[0].history())}


def test_a_hidden_card_is_resampled_at_its_odds_in_the_deck():
    rules = debtcycle.Rules(players=2, deck=deck(debt=5, reverse=2, discard=3))
    state = after(debtcycle.envs.openspiel_game(rules), "Draw()", "Reverse", "Draw()", "Reverse")
    sampler = random.Random(0).random
    hands = Counter(state.resample_from_infostate(0, sampler).view(1).hand for _ in range(800))
    assert hands == pytest.approx({(Card.REVERSE,): 200, (Card.DISCARD,): 600}, abs=45)


def test_resampling_remembers_what_a_forced_pass_gave_away():
    cards = deck(debt=9, double_turns=3, draw_2=1, reverse=20)
    spiel = debtcycle.envs.openspiel_game(debtcycle.Rules(players=2, must_play=True, deck=cards))
    first_round = ["Draw()", "Draw x2", "Draw()", "Debt", "Play(Card.DRAW_2)", "roll: 1"]
    # Seat 1 is made to draw two Double Turns. It plays one, and may not play the other.
    doubles = ["Double Turns", "Double Turns", "Play(Card.DOUBLE_TURNS)", "Pass()"]
    state, sampler = after(spiel, *first_round, *doubles), random.Random(0).random
    hands = {state.resample_from_infostate(0, sampler).view(1).hand for _ in range(20)}
    assert hands == {(Card.DOUBLE_TURNS,)}


@both_games
def test_a_state_from_a_view_keeps_a_seats_memory_when_it_is_resampled(game):
    spiel, rng = game.envs.openspiel_game(), random.Random(0)
    view = decision(spiel, 8).view(0)
    state = spiel.state_from_view(view, rng)
    assert (state.view(0), state.history()) == (view, [])
    for later in walk(state, rng):
        if later.is_player_node():
            twin = later.resample_from_infostate(0, rng.random)
            for read in READINGS:
                assert getattr(twin, read)(0) == getattr(later, read)(0)
            assert twin.view(0) == later.view(0)


@both_games
@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda s: pickle.loads(pickle.dumps(s))])
def test_a_copy_of_any_node_is_equal_and_apart(game, duplicate):
    spiel = duplicate(game.envs.openspiel_game(game.Rules(max_rounds=2)))
    for number, state in enumerate(walk(spiel.new_initial_state(), random.Random(1))):
        if number % 9 == 0 or state.is_terminal():
            twin, before = duplicate(state), str(state)
            assert (str(twin), twin.history()) == (before, state.history())
            assert twin.information_state_string(0) == state.information_state_string(0)
            assert list(walk(twin, random.Random(0)))[-1].is_terminal()
            assert str(state) == before


@both_games
def test_a_pickled_state_loads_in_a_new_process_which_then_exits_cleanly(game):
    state = decision(game.envs.openspiel_game(game.Rules(max_rounds=7)), 6)
    code = "import pickle, sys; print(pickle.load(sys.stdin.buffer).information_state_string(0))"
    done = subprocess.run(
        [sys.executable, "-c", code], input=pickle.dumps(state), capture_output=True, check=True
    )
    assert done.stdout.decode().splitlines() == state.information_state_string(0).splitlines()


@both_games
def test_what_the_tree_does_not_offer_is_refused_and_changes_nothing(game):
    spiel = game.envs.openspiel_game()
    state = spiel.new_initial_state()
    with pytest.raises(cardrules.IllegalAction, match="Action 7"):
        state.apply_action(7)
    state.apply_action(0)
    with pytest.raises(cardrules.ChanceError, match="not 99"):
        state.apply_action(99)
    with pytest.raises(ValueError, match="chance node"):
        state.resample_from_infostate(0, random.Random(0).random)
    assert state.history() == [0]
    public = pyspiel.IIGObservationType(True, False, pyspiel.PrivateInfoType.NONE)
    assert observation.make_observation(spiel, public) is None


@both_games
def test_openspiels_ismcts_plays_a_whole_game(game):
    spiel, rng = game.envs.openspiel_game(game.Rules(max_rounds=4)), np.random.RandomState(0)
    evaluator = mcts.RandomRolloutEvaluator(random_state=rng)
    bots = [UniformRandomBot(seat, rng) for seat in range(spiel.num_players())]
    bots[1] = ismcts.ISMCTSBot(spiel, evaluator, 1.0, 4, random_state=rng)
    state = spiel.new_initial_state()
    while not state.is_terminal():
        actor = None if state.is_chance_node() else bots[state.current_player()]
        state.apply_action(actor.step(state) if actor else rng.choice(state.legal_actions()))
    assert sum(state.returns()) == pytest.approx(1)


@both_games
def test_openspiels_rl_environment_plays_a_whole_game(game):
    env = rl_environment.Environment(game.envs.openspiel_game())
    env.seed(0)
    step = env.reset()
    while not step.last():
        step = env.step([step.observations["legal_actions"][step.current_player()][0]])
    assert sum(step.rewards) == pytest.approx(1)


@both_games
def test_a_wrapped_bot_pickles_and_plays_the_same_game_from_a_seed(game):
    rules, agent = game.Rules(max_rounds=3), game.envs.openspiel_agent(ismcts_bot)
    others = [game.agents.random_move] * (rules.players - 1)
    first, second = (
        cardrules.play(game.GAME, [*others, each], seed=5, rules=rules)
        for each in (agent, pickle.loads(pickle.dumps(agent)))
    )
    assert first.moves == second.moves


@both_games
def test_a_wrapped_bot_is_shown_a_sample_of_its_view(game):
    class Peeker:
        def step(self, state):
            shown.append(state)
            return state.legal_actions()[-1]

    shown, agent = [], game.envs.openspiel_agent(Peeker())
    true = game.from_json(str(decision(game.envs.openspiel_game(), 12)), game.State)
    view, legal = game.view(true, true.to_move), game.legal_actions(true)
    assert {agent(view, legal, random.Random(seed)) for seed in range(8)} == {legal[-1]}
    assert {state.view(true.to_move) for state in shown} == {view}
    assert len({str(state) for state in shown}) > 4
    for wrong in (Peeker, "ismcts"):
        with pytest.raises(TypeError, match="OpenSpiel bot"):
            game.envs.openspiel_agent(wrong)


@both_games
def test_a_ready_made_bot_plays_in_a_tournament(game):
    rules = game.Rules(max_rounds=2)
    bot = ismcts_bot(game.envs.openspiel_game(rules), 0, np.random.RandomState(0))
    agents = {"bot": game.envs.openspiel_agent(bot), "random": game.agents.random_move}
    standing = cardrules.tournament(game.GAME, agents, games=2, seed=0, rules=rules).standings[
        "bot"
    ]
    assert (standing.forfeits, standing.games >= 2) == (0, True)


@both_games
@seeded
@given(data=st.data())
def test_a_game_is_what_its_parameters_say_whichever_one_is_changed(game, data):
    rules = data.draw(game.strategies.rules())
    spiel = game.envs.openspiel_game(rules)
    name, parameters = spiel.get_type().short_name, spiel.get_parameters()
    assert pyspiel.load_game(str(spiel)).encoding.rules == rules
    for option in parameters.keys() - {"rules"}:
        assert parameters[option] == (
            -1 if getattr(rules, option) is None else getattr(rules, option)
        )
        usual = {option: getattr(game.Rules(), option)}
        try:
            wanted = attrs.evolve(rules, **usual)
        except cardrules.InvalidRules:
            with pytest.raises(ValueError, match=option):
                pyspiel.load_game(name, parameters | usual)
        else:
            assert pyspiel.load_game(name, parameters | usual).encoding.rules == wanted


def test_a_whole_rule_set_as_a_parameter_holds_and_the_game_says_so():
    debtcycle.envs.openspiel_game()
    rules = debtcycle.Rules(players=2, max_rounds=None)
    text = quote(debtcycle.to_json(rules), safe="")
    # The second is how release 1.0.0 wrote this game's name.
    for given_ in (f"rules={text}", f"max_rounds=10,players=2,rules={text}"):
        spiel = pyspiel.load_game(f"python_debtcycle({given_})")
        assert spiel.encoding.rules == rules
        assert [spiel.get_parameters()[name] for name in ("players", "max_rounds")] == [2, -1]
    with pytest.raises(cardrules.FormatError, match="JSON"):
        pyspiel.load_game("python_debtcycle(rules=digital)")


@both_games
def test_openspiel_can_write_a_playthrough(game):
    spiel = game.envs.openspiel_game(game.Rules(max_rounds=1))
    assert "IsTerminal() = True" in generate_playthrough.playthrough(str(spiel), None, seed=0)


@both_games
def test_a_pickled_game_is_the_registered_one_and_a_repr_holds_no_card(game):
    spiel = game.envs.openspiel_game()
    assert pickle.loads(pickle.dumps(spiel)) is spiel
    state = decision(spiel, 12)
    twin = state.resample_from_infostate(np.int64(0), random.Random(0).random)
    assert str(twin) != str(state)
    assert repr(twin) == repr(state)


def information(state):
    return state.information_state_string(), state.information_state_tensor()


class Diarist:
    """An OpenSpiel bot that notes each information state that it is asked about."""

    def __init__(self):
        self.asked = []

    def step(self, state):
        self.asked.append(information(state))
        return state.legal_actions()[0]


def information_states(game, record):
    """OpenSpiel's own key and tensor at each real choice of a recorded game."""
    spiel, strings = game.envs.openspiel_game(record.rules), []
    state = spiel.new_initial_state()
    for move in record.moves:
        if len(state.legal_actions()) > 1:
            strings.append(information(state))
        state.apply_action(spiel.encoding.index(state.view(move.seat), move.action))
        for answer in move.chance:
            name = Card[answer.upper()] if isinstance(answer, str) else answer
            state.apply_action(
                state.string_to_action(f"{state.action_to_string(0).split(':')[0]}: {name}")
            )
    return strings


@both_games
def test_a_wrapped_bot_gets_the_information_states_of_the_real_game_in_every_seat(game):
    bot, rules = Diarist(), game.Rules(max_rounds=4)
    agent = game.envs.openspiel_agent(bot)
    for seed in range(2):
        bot.asked.clear()
        record = cardrules.play(game.GAME, [agent] * rules.players, seed=seed, rules=rules)
        assert bot.asked == information_states(game, record) != []


def test_a_wrapped_bot_forgets_moves_that_were_taken_back():
    bot, elf = Diarist(), duelcreatures.ChooseClass(duelcreatures.HeroClass.ELF)
    agents = {1: duelcreatures.envs.openspiel_agent(bot)}
    table = cardrules.Table(duelcreatures.GAME, seed=1, agents=agents, allow_undo=True)
    for _ in range(2):
        table.submit(0, elf)
        table.advance()
        played = table.record()
        table.undo()
    assert bot.asked[0] == bot.asked[1]
    assert bot.asked[0] == information_states(duelcreatures, played)[1]


def test_a_wrapped_bot_in_a_loop_of_ones_own_starts_each_game_afresh():
    bot, game = Diarist(), duelcreatures
    agent, rng = game.envs.openspiel_agent(bot), random.Random(0)
    for _ in range(2):
        state = game.new_game(game.Rules(max_rounds=1))
        while state.result is None:
            legal = game.legal_actions(state)
            action = agent(game.view(state, 0), legal, rng) if state.to_move == 0 else legal[-1]
            state = game.apply(
                state, action, rng, on_event=lambda e: agent.observe(game.redact(e, 0))
            )
    assert (
        bot.asked.count(information(game.envs.openspiel_game(state.rules).new_initial_state())) == 2
    )


def test_a_policy_that_mccfr_trained_is_played_and_a_bot_in_the_wrong_seat_is_named():
    # Each seat draws a Discard, and wins by playing it before the other can.
    rules = debtcycle.Rules(players=2, starting_debt=1, max_rounds=1, deck=deck(discard=3))
    solver = external_sampling_mccfr.ExternalSamplingSolver(debtcycle.envs.openspiel_game(rules))
    for _ in range(400):
        solver.iteration()
    trained = debtcycle.envs.openspiel_agent(
        lambda spiel, seat, rng: PolicyBot(seat, rng, solver.average_policy())
    )
    games = [cardrules.play(debtcycle.GAME, [trained] * 2, seed=n, rules=rules) for n in range(40)]
    assert sum(record.moves[2].action != debtcycle.Pass() for record in games) >= 37

    for_seat_1 = PolicyBot(1, np.random.RandomState(0), solver.average_policy())
    with pytest.raises(cardrules.AgentError, match="for seat 1 is playing seat 0"):
        cardrules.play(
            debtcycle.GAME, [debtcycle.envs.openspiel_agent(for_seat_1)] * 2, seed=0, rules=rules
        )


def recalled(state, seat):
    """The tensor's latest moves, as (mover, move)."""
    observer = observation.make_observation(state.get_game(), observation.INFO_STATE_OBS_TYPE)
    observer.set_from(state, seat)
    assert observer.tensor.tolist() == state.information_state_tensor(seat)
    assert observer.dict["seat"].nonzero()[1].tolist() == [seat]
    return [
        *zip(observer.dict["movers"].nonzero()[1], observer.dict["moves"].nonzero()[1], strict=True)
    ]


def test_the_tensor_is_the_observation_and_then_the_last_sixteen_moves():
    spiel, moves = duelcreatures.envs.openspiel_game(), []
    state, rng = spiel.new_initial_state(), random.Random(0)
    while not state.is_terminal():
        index, seat = rng.choice(state.legal_actions()), state.current_player()
        if state.is_player_node():
            assert recalled(state, 1) == moves[:16]
            assert state.information_state_tensor(1)[:111] == state.observation_tensor(1)
            if index >= 4:  # A summon shows its lane, and not its slot in the hand.
                moves.insert(0, (seat, (index - 4) % 5 if index < 34 else index - 29))
        state.apply_action(index)
    assert len(moves) > 16


def test_the_tensor_recalls_plays_and_passes_but_no_draw():
    spiel = debtcycle.envs.openspiel_game(debtcycle.Rules(players=2))
    state = after(spiel, "Draw()", "Discard", "Draw()", "Reverse", "Play(Card.DISCARD)", "Pass()")
    assert recalled(state, 0) == [(1, 0), (0, Card.DISCARD.value)]


def test_a_solver_that_reads_only_the_tensor_lowers_its_exploitability(monkeypatch):
    cards = deck(debt=2, steal_1=2, gamble_50=2, discard=2)
    rules = debtcycle.Rules(players=2, deck=cards, starting_debt=1, max_rounds=1)
    tiny = debtcycle.envs.openspiel_game(rules)
    by_true_key = policy.TabularPolicy(tiny)
    assert exploitability.exploitability(tiny, by_true_key) > 0.05
    with monkeypatch.context() as patch:
        kind = type(tiny.new_initial_state())
        patch.setattr(
            kind, "information_state_string", lambda *of: str(kind.information_state_tensor(*of))
        )
        solver = cfr.CFRPlusSolver(tiny)
        for _ in range(10):
            solver.evaluate_and_update_policy()
        trained = solver.average_policy()
        for row, state in zip(
            by_true_key.action_probability_array, by_true_key.states, strict=True
        ):
            row[:] = trained.policy_for_key(state.information_state_string())
    assert exploitability.exploitability(tiny, by_true_key) < 0.01
