"""Bots that are programs of their own."""

import copy
import json
import os
import pickle
import random
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import debtcycle as dc
import duelcreatures as du
from cardrules import AgentError, ProcessAgent, Rewind, Table, play, tournament
from cardrules._lab.processes import conversation, keeper, launch, protocol, serving
from debtcycle.agents import random_move
from tests.cardrules._lab.support import bot, command, eventually, heard, is_running, survivors
from tests.helpers import ROOT, random_game

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="looks for processes in /proc")


def run(agent, games=2, **options):
    return tournament(du.GAME, {"it": agent, "rival": random_move}, games=games, seed=1, **options)


def test_a_process_is_told_what_its_seat_sees_and_nothing_else(game, tmp_path):
    players = game.Rules().players
    with bot("sound", tmp_path, move_seconds=60) as agent:
        record = play(game.GAME, [agent] * players, seed=123456789)
    assert (record.forfeit, survivors(tmp_path)) == (None, [])
    steps = list(record.replay())
    states = [record.first_state, *(step.state for step in steps)]
    seats = []
    for start, *moves, end in heard(tmp_path).values():
        seats.append(seat := start["seat"])
        assert (start["type"], start["protocol"], start["game"]) == ("start", 1, game.__name__)
        assert start["rules"] == game.to_data(record.rules)
        assert "123456789" not in str(start)
        asked = [s for s in states if s.to_move == seat and len(game.legal_actions(s)) > 1]
        assert [m["view"] for m in moves] == [game.to_data(game.view(s, seat)) for s in asked]
        assert [m["actions"] for m in moves] == [game.to_data(game.legal_actions(s)) for s in asked]
        assert {move["seconds"] for move in moves} == {60}
        events = [game.redact(event, seat) for step in steps for event in step.events]
        assert [e for message in (*moves, end) for e in message["events"]] == game.to_data(events)
        assert end["result"] == game.to_data(record.result)
    assert sorted(seats) == list(range(players))


def test_one_process_plays_every_game_and_is_gone_afterwards(tmp_path):
    agent = bot("sound", tmp_path)
    run(agent, games=6)
    [messages] = heard(tmp_path).values()
    assert [m["seat"] for m in messages if m["type"] == "start"] == [0, 1] * 3
    assert survivors(tmp_path) == []


@pytest.mark.parametrize(
    ("habit", "limits", "cause"),
    [
        ("hang", {"move_seconds": 0.05}, "took longer than 0.05 s"),
        ("breed", {"move_seconds": 0.05}, "took longer than 0.05 s"),
        ("exit", {}, "exited with status 0"),
        ("raise", {}, "exited with status 1: KeyError: 'oops'"),
        ("crash", {}, "was killed by signal SIGSEGV"),
        ("mute", {}, "closed its output"),
        ("flood", {}, "flooded its output: a line of over 65,536 bytes"),
        ("prints", {}, r"answered '\x1b[2J let me think', which is not a JSON object"),
        ("twice", {}, "answered when it was not asked"),
        ("gives_up", {}, "no model"),
        ("greedy", {"memory_mb": 60}, "used more than 60 MB of memory"),
        ("greedy_child", {"memory_mb": 60}, "used more than 60 MB of memory"),
    ],
)
def test_a_broken_bot_loses_each_game_with_the_cause_and_starts_afresh(
    habit, limits, cause, tmp_path
):
    report = run(bot(habit, tmp_path, **limits))
    assert report.standings["it"].forfeit_causes == {cause: 2}
    assert (report.standings["rival"].score, report.standings["rival"].forfeits) == (1, 0)
    assert sum(map(bool, heard(tmp_path).values())) == 2
    assert survivors(tmp_path) == []


def test_an_index_past_the_actions_is_not_played():
    record = play(du.GAME, [bot("illegal"), random_move], seed=1)
    assert record.forfeit.cause.endswith("which gives no index into its actions")


def test_a_tournaments_time_limit_stops_a_process_that_hangs():
    assert run(bot("hang", move_seconds=999), move_seconds=0.5).standings["it"].forfeits == 2


def test_a_program_that_is_not_there_loses():
    assert run(ProcessAgent(["./no-such-bot"])).standings["it"].forfeit_causes == {
        "did not start: cannot run ./no-such-bot: No such file or directory": 2
    }


def test_a_bot_that_never_gets_ready_is_waited_for_only_three_times(monkeypatch):
    started = []
    monkeypatch.setattr(conversation, "launch", lambda *a: started.append(a) or launch.launch(*a))
    causes = run(bot("never_ready", start_seconds=0.05), games=10).standings["it"].forfeit_causes
    cause = "did not start: it was not ready within 0.05 s (see --start-seconds)"
    assert (causes, len(started)) == ({cause: 10}, 3)


@pytest.mark.parametrize(
    ("habit", "limits"),
    [("slow_start", {"move_seconds": 2}), ("one_game", {}), ("sound", {"memory_mb": 60})],
)
def test_starting_slowly_and_ending_between_games_are_no_faults(habit, limits):
    assert run(bot(habit, **limits)).standings["it"].forfeits == 0


def test_standard_error_goes_to_a_log_of_limited_size(tmp_path, monkeypatch, capfd):
    monkeypatch.setattr(conversation, "LARGEST_LOG", 300_000)
    assert run(bot("loud", log=tmp_path / "log")).standings["it"].forfeits == 0
    text = (tmp_path / "log").read_text()
    assert text.startswith("thinking\n")
    assert 300_000 <= len(text) < 400_000
    assert capfd.readouterr() == ("", "")


def test_a_message_larger_than_the_pipe_cannot_hang_us():
    deaf = conversation.Conversation(command("never_ready"), None, None)
    with pytest.raises(TimeoutError):
        deaf.ask(b" " * 2**20, 0.05)
    deaf.kill()
    sound = conversation.Conversation(command("sound"), None, None)
    assert b"ready" in sound.ask(b" " * 2**20 + b'{"type": "start", "seed": 1}\n', 60)


def test_the_report_is_the_same_for_any_number_of_jobs(tmp_path):
    agents = {"a": bot("sound", tmp_path), "b": bot("raise", tmp_path), "c": random_move}
    alone = tournament(du.GAME, agents, games=12, seed=1)
    assert tournament(du.GAME, agents, games=12, seed=1, n_jobs=2) == alone
    assert survivors(tmp_path) == []


def test_it_is_an_ordinary_agent_that_pickles_and_never_holds_two_seats(game, tmp_path):
    original = bot("sound", tmp_path)
    agent = pickle.loads(pickle.dumps(copy.deepcopy(original)))
    assert repr(agent) == repr(original)
    rng, state = random.Random(1), game.new_game()
    while (seat := state.to_move) is not None:
        action = agent(game.view(state, seat), game.legal_actions(state), rng)
        state = game.apply(state, action, rng)
    seats = [{m["seat"] for m in own if m["type"] == "start"} for own in heard(tmp_path).values()]
    assert sorted(seats, key=min) == [{seat} for seat in range(game.Rules().players)]
    del agent
    assert survivors(tmp_path) == []


def test_at_a_table_a_broken_bot_resigns_and_the_rest_play_on(tmp_path):
    sound = bot("sound", tmp_path)
    table = Table(dc.GAME, seed=1, agents={0: sound, 1: bot("exit"), 2: sound, 3: random_move})
    table.advance()
    assert [(r.seat, r.cause) for r in table.resignations] == [(1, "exited with status 0")]
    assert table.result.payoffs[1] == 0
    sound.close()
    assert (len(heard(tmp_path)), survivors(tmp_path)) == (2, [])


def test_a_balance_report_never_counts_a_forfeited_game():
    with pytest.raises(AgentError, match="exited with status 0"):
        du.balance(games=1, seed=1, agent=bot("exit"))


def test_a_forked_child_neither_uses_nor_stops_our_process(tmp_path):
    agents = [bot("sound", tmp_path), random_move]
    record = play(du.GAME, agents, seed=1)
    [ours] = heard(tmp_path)
    if not (child := os.fork()):
        os._exit(play(du.GAME, agents, seed=1) != record)
    assert os.waitpid(child, 0)[1] == 0
    assert (len(heard(tmp_path)), is_running(ours)) == (2, True)
    agents[0].close()


HOST = """
import sys, cardrules, duelcreatures as du
agents = {"it": cardrules.ProcessAgent(sys.argv[2:]), "rival": du.agents.random_move}
print(cardrules.tournament(du.GAME, agents, games=8, seed=1, n_jobs=int(sys.argv[1])).stopped)
"""


@pytest.mark.parametrize("n_jobs", [1, 2])
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL], ids=lambda how: how.name)
def test_no_process_outlives_us(how, n_jobs, tmp_path):
    argv = [sys.executable, "-c", HOST, str(n_jobs), *command("breed", tmp_path)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(argv, text=True, start_new_session=True, **pipes) as host:
        eventually(lambda: len(survivors(tmp_path)) == 2 * n_jobs)
        family = keeper._descendants(host.pid)
        os.killpg(host.pid, how) if how == signal.SIGINT else host.kill()
        output = host.communicate(timeout=60)
    eventually(lambda: not survivors(tmp_path) and not any(map(is_running, family)))
    assert how == signal.SIGKILL or output == ("interrupted\n", "")


def test_the_way_that_windows_needs_plays_the_same(monkeypatch, tmp_path):
    habits = ("sound", "flood")
    expected = [run(bot(habit)) for habit in habits]
    monkeypatch.setattr(conversation, "launch", launch.RelayedProgram)
    assert run(bot("sound", tmp_path)) == expected[0]
    assert run(bot("flood", tmp_path)) == expected[1]
    [cause] = run(bot("raise", tmp_path)).standings["it"].forfeit_causes
    assert cause.startswith("exited with status 1")
    assert run(bot("hang", tmp_path, move_seconds=0.05)).standings["it"].forfeits == 2
    assert survivors(tmp_path) == []


def test_a_memory_limit_that_cannot_be_enforced_is_refused(monkeypatch):
    monkeypatch.setattr(keeper, "can_weigh", lambda: False)
    with pytest.raises(ValueError, match="cannot be enforced here"):
        bot("sound", memory_mb=100)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"command": "node bot.js"}, TypeError, "must be a list"),
        ({"command": ["node", 3]}, TypeError, "text or paths"),
        ({"command": []}, ValueError, "must name a program"),
        ({"move_seconds": 0}, ValueError, "move_seconds must be above 0"),
        ({"move_seconds": "1"}, TypeError, "move_seconds must be a number"),
        ({"start_seconds": float("nan")}, ValueError, "start_seconds must be above 0"),
        ({"memory_mb": 0}, ValueError, "at least 1"),
        ({"memory_mb": 1.5}, TypeError, "must be an integer"),
    ],
)
def test_a_bad_argument_is_named(arguments, error, message):
    with pytest.raises(error, match=message):
        ProcessAgent(**{"command": ["bot"]} | arguments)


def test_paths_and_numpys_numbers_are_taken():
    words = [Path(sys.executable), *command("sound")[1:]]
    agent = ProcessAgent(words, move_seconds=np.float32(60), memory_mb=np.int64(500))
    assert play(du.GAME, [agent, random_move], seed=1).forfeit is None


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_the_javascript_starter_bot_plays_both_games(game):
    starter = ProcessAgent(["node", ROOT / "examples/starter_bot.js"], memory_mb=300)
    report = tournament(game.GAME, {"js": starter, "random": random_move}, games=20, seed=1)
    assert (report.standings["js"].games, report.standings["js"].forfeits) == (20, 0)


def test_a_python_bot_in_a_process_gets_the_very_values_that_were_sent(game):
    got = []

    class Spy:
        observe = got.append

        def __call__(self, view, actions, rng):
            got.extend([view, actions])
            return actions[-1]

    rules, player, sent = game.Rules(max_rounds=9), serving._Player(game.GAME, Spy), []
    messages = protocol.Messages(game.GAME, rules)
    player.answer(json.loads(messages.start(0, 1)))
    for seed in range(3):
        for state, _, events, _ in random_game(game, seed, rules):
            view, actions = game.view(state, state.to_move), game.legal_actions(state)
            told = [*(game.redact(event, 0) for event in events), Rewind(1)]
            answer = player.answer(json.loads(messages.move(view, actions, told, None)))
            assert answer == {"action": len(actions) - 1}
            sent += [*told, view, actions]
    assert (got, repr(got)) == (sent, repr(sent))
