"""Bots that are programs of their own."""

import copy
import gc
import json
import os
import pickle
import random
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

import debtcycle as dc
import duelcreatures as du
from cardrules import AgentError, ProcessAgent, Rewind, Table, play, tournament
from cardrules._core.seeds import derive
from cardrules._lab.processes import process, protocol, serving
from debtcycle.agents import random_move
from tests.cardrules._lab.support import (
    SCRIPT,
    bot,
    command,
    descendants,
    eventually,
    heard,
    is_running,
    own_rules,
    survivors,
)
from tests.helpers import ROOT, not_on_windows, random_game, run_python

NO_FORK = not_on_windows("Windows has no fork")
NO_CTRL_C = not_on_windows("Windows cannot send Ctrl-C to one group of processes")


def run(agent, games=2, **options):
    return tournament(du.GAME, {"it": agent, "rival": random_move}, games=games, seed=1, **options)


def test_a_process_is_told_what_its_seat_sees_and_nothing_else(game, tmp_path):
    players = (rules := own_rules(game)).players
    with bot("sound", tmp_path, move_seconds=60) as agent:
        record = play(game.GAME, [agent] * players, seed=123456789, rules=rules)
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


def test_a_process_plays_many_deals_but_none_twice(game, tmp_path):
    agents = {"it": bot("sound", tmp_path), "a": random_move, "b": random_move}
    rules = game.Rules(max_rounds=1)
    report = tournament(game.GAME, agents, games=24, seed=1, rules=rules, keep_records=True)
    deals = {
        str(derive(record.seed, "agent", seat)): record.seed
        for record in report.records
        for seat in range(rules.players)
    }
    met = [
        [deals[m["long_seed"]] for m in own if m["type"] == "start"]
        for own in heard(tmp_path).values()
    ]
    assert sum(map(len, met)) == sum(names.count("it") for names in report.lineups)
    assert [len(set(own)) for own in met] == [len(own) for own in met]
    assert (len(met), survivors(tmp_path)) == (4, [])


CROWD = """
import sys, cardrules, duelcreatures as du
if sys.platform != "win32":
    import resource
    resource.setrlimit(resource.RLIMIT_NOFILE, (120, 120))
agents = {str(n): cardrules.ProcessAgent(sys.argv[1:]) for n in range(16)}
options = {"rules": du.Rules(max_rounds=1), "gauntlet": "0", "keep_records": True}
report = cardrules.tournament(du.GAME, agents, games=1, seed=1, **options)
forfeits = sum(standing.forfeits for standing in report.standings.values())
print(report.games, len({record.seed for record in report.records}), forfeits)
"""


def test_a_large_field_has_a_deal_for_each_pairing_and_fits_in_few_open_files():
    assert run_python("-c", CROWD, *command("sound")).stdout.split() == ["30", "15", "0"]


@pytest.mark.parametrize("options", [{}, {"n_jobs": 2, "games": 999, "stop_early": True}])
def test_bots_have_time_for_their_last_work_and_do_it_side_by_side(options, tmp_path):
    agents = {"it": bot("saves", tmp_path), "rival": du.agents.heuristic}
    tournament(du.GAME, agents, **{"games": 2, "seed": 1} | options)
    assert len(list(tmp_path.glob("done-*"))) == len(list(tmp_path.glob("saving-*"))) >= 2


def test_a_bot_that_is_waited_for_is_named_and_one_that_never_ends_is_stopped(
    monkeypatch, capsys, tmp_path
):
    monkeypatch.setattr(process, "SECONDS_OF_SILENCE", 0.1)
    monkeypatch.setattr(process, "SECONDS_TO_END", 0.3)
    run(bot("slow_start"), games=1)
    assert "slow_start to answer. It has 120 s." in capsys.readouterr().err
    run(bot("lingers", tmp_path), games=1)
    assert ("to end. It has 0.3 s." in capsys.readouterr().err, survivors(tmp_path)) == (True, [])


# It stops itself in the middle of the built-in player's first move.
PAUSED = """
import os, signal, sys, cardrules, duelcreatures as du

def pause(frame, event, _):
    if frame.f_code.co_name == "random_move":
        sys.setprofile(None)
        open("paused", "w").close()
        os.kill(os.getpid(), signal.SIGSTOP)

sys.setprofile(pause)
agents = {"it": cardrules.ProcessAgent(sys.argv[1:]), "rival": du.agents.random_move}
rules = du.Rules(max_rounds=1)
report = cardrules.tournament(du.GAME, agents, games=2, seed=1, rules=rules, move_seconds=1)
print([standing.forfeits for standing in report.standings.values()])
"""


@not_on_windows("Windows has no SIGSTOP")
def test_nobody_forfeits_because_the_run_was_paused(tmp_path):
    argv = [sys.executable, "-c", PAUSED, *command("slow_once", tmp_path)]
    with subprocess.Popen(argv, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as host:
        eventually((tmp_path / "thinking").exists)
        family = [host.pid, *descendants(host.pid)]
        for pid in family:
            os.kill(pid, signal.SIGSTOP)
        (tmp_path / "go-on").touch()
        time.sleep(1.1)
        for pid in family:
            os.kill(pid, signal.SIGCONT)
            time.sleep(0.03)
        eventually((tmp_path / "paused").exists)
        time.sleep(1.1)
        eventually(lambda: host.send_signal(signal.SIGCONT) or host.poll() is not None)
        assert host.stdout.read() == "[0, 0]\n"


@pytest.mark.parametrize(("ran", "queued", "late"), [(0.1, 1.9, False), (0, 0, True), (2, 2, True)])
def test_time_in_the_queue_for_a_processor_is_not_the_bots(ran, queued, late, monkeypatch):
    watch = process.Stopwatch()
    usage = iter([{"thread": (5, 5)}, {"thread": (5 + ran, 5 + queued)}])
    monkeypatch.setattr(process, "_usage", lambda pid: next(usage))
    watch.waited = 2
    assert watch.has_passed(1, pid=0) == late


@pytest.mark.parametrize(
    ("habit", "limits", "cause"),
    [
        ("hang", {"move_seconds": 0.05}, "took longer than 0.05 s"),
        ("breed", {"move_seconds": 0.05}, "took longer than 0.05 s"),
        ("exit", {}, "exited with status 0"),
        ("raise", {}, "exited with status 1: KeyError: 'oops'"),
        (
            "crash",
            {},
            "exited with status 11" if os.name == "nt" else "was killed by signal SIGSEGV",
        ),
        ("mute", {}, "closed its output"),
        ("flood", {}, "flooded its output: a line of over 65,536 bytes"),
        ("prints", {}, r"answered '\x1b[2J let me think', which is not a JSON object"),
        ("twice", {}, "answered when it was not asked"),
        ("gives_up", {}, "no model"),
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


WEIGHED = """
import sys, cardrules, duelcreatures as du
bot = cardrules.ProcessAgent(sys.argv[1:], memory_mb=100)
report = cardrules.tournament(du.GAME, {"it": bot, "rival": du.agents.random_move}, games=2, seed=1)
print(report.standings["it"].forfeit_causes)
"""


@pytest.mark.parametrize("habit", ["greedy", "greedy_child"])
def test_a_bot_that_uses_too_much_memory_loses_each_game(habit, tmp_path):
    """From a small program, since Wine gives a starting process the size of whoever asks."""
    printed = run_python("-c", WEIGHED, *command(habit, tmp_path)).stdout
    assert (printed, survivors(tmp_path)) == ("{'used more than 100 MB of memory': 2}\n", [])


def test_an_index_past_the_actions_is_not_played():
    record = play(du.GAME, [bot("illegal"), random_move], seed=1)
    assert record.forfeit.cause.endswith("which gives no index into its actions")


def test_a_tournaments_time_limit_stops_a_process_that_hangs():
    assert run(bot("hang", move_seconds=999), move_seconds=0.5).standings["it"].forfeits == 2


def test_a_program_that_is_not_there_loses():
    with pytest.raises(FileNotFoundError) as missing:
        subprocess.run(["./no-such-bot"])
    assert run(ProcessAgent(["./no-such-bot"])).standings["it"].forfeit_causes == {
        f"did not start: cannot run ./no-such-bot: {missing.value.strerror}": 2
    }


def test_a_bot_that_never_gets_ready_is_waited_for_only_three_times(monkeypatch):
    started, start = [], ProcessAgent._launch
    monkeypatch.setattr(ProcessAgent, "_launch", lambda self: started.append(1) or start(self))
    causes = run(bot("never_ready", start_seconds=0.05), games=10).standings["it"].forfeit_causes
    cause = "did not start: it was not ready within 0.05 s (see --start-seconds)"
    assert (causes, len(started)) == ({cause: 10}, 3)


def test_a_bot_that_hangs_after_each_game_plays_all_and_is_waited_for_three_times(monkeypatch):
    greeted, ask = [], process.BotProcess.ask

    def silent_after_a_game(self, message, *limits):
        if message.startswith(b'{"type":"start"'):
            greeted.append(self)
            if greeted.count(self) > 1:
                raise TimeoutError
        return ask(self, message, *limits)

    monkeypatch.setattr(process.BotProcess, "ask", silent_after_a_game)
    report = run(bot("sound"), games=8, rules=du.Rules(max_rounds=1))
    assert (report.standings["it"].forfeits, len(greeted)) == (0, 8 + 3)


@pytest.mark.parametrize(
    ("habit", "limits"),
    [
        ("slow_start", {"move_seconds": 0.4}),
        ("one_game", {}),
        pytest.param("pool", {"memory_mb": 90}, marks=NO_FORK),
    ],
)
def test_a_slow_start_an_end_between_games_and_shared_memory_are_no_faults(habit, limits):
    assert run(bot(habit, **limits), games=4).standings["it"].forfeits == 0


def test_standard_error_goes_to_a_log_of_limited_size(tmp_path, monkeypatch, capfd):
    monkeypatch.setattr(process, "LARGEST_LOG", 300_000)
    assert run(bot("loud", log=tmp_path / "log")).standings["it"].forfeits == 0
    text = (tmp_path / "log").read_bytes()
    assert text.splitlines()[0] == b"thinking"
    assert 300_000 <= len(text) < 400_000
    assert capfd.readouterr() == ("", "")


def test_a_message_larger_than_the_pipe_cannot_hang_us():
    deaf = bot("never_ready")._launch()
    with pytest.raises(TimeoutError):
        deaf.ask(b" " * 2**20, 0.05)
    deaf.kill()
    sound = bot("sound")._launch()
    assert b"ready" in sound.ask(b" " * 2**20 + b'{"type": "start", "seed": 1}\n', 60)


def test_the_report_is_the_same_for_any_number_of_jobs(tmp_path):
    agents = {"a": bot("sound", tmp_path), "b": bot("raise", tmp_path), "c": random_move}
    options = {"games": 6, "seed": 1, "rules": du.Rules(max_rounds=3), "keep_records": True}
    assert tournament(du.GAME, agents, **options, n_jobs=2) == tournament(
        du.GAME, agents, **options
    )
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


def test_an_agent_that_is_dropped_stops_at_once_even_if_its_rival_forfeited(tmp_path):
    gc.disable()
    try:
        play(du.GAME, [bot("sound", tmp_path), bot("exit")], seed=1)
        assert (len(heard(tmp_path)), survivors(tmp_path)) == (1, [])
    finally:
        gc.enable()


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


@NO_FORK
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
@pytest.mark.parametrize("how", [pytest.param("Ctrl-C", marks=NO_CTRL_C), "kill"])
def test_no_process_outlives_us(how, n_jobs, tmp_path):
    argv = [sys.executable, "-c", HOST, str(n_jobs), *command("breed", tmp_path)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(argv, text=True, start_new_session=True, **pipes) as host:
        eventually(lambda: sum(map(bool, heard(tmp_path).values())) == n_jobs)
        eventually(lambda: len(survivors(tmp_path)) == 2 * n_jobs)
        family = descendants(host.pid)
        host.kill() if how == "kill" else os.killpg(host.pid, signal.SIGINT)
        output = host.communicate(timeout=60)
    eventually(lambda: not survivors(tmp_path) and not any(map(is_running, family)))
    assert how == "kill" or output == ("interrupted\n", "")


def test_a_child_of_a_bot_that_crashes_is_stopped_too(tmp_path):
    assert play(du.GAME, [bot("orphans", tmp_path), random_move], seed=1).forfeit.seat == 0
    assert (len(heard(tmp_path)), survivors(tmp_path)) == (2, [])


def test_without_proc_memory_is_weighed_by_psutil(monkeypatch):
    monkeypatch.setattr(os.path, "exists", lambda path: False)
    is_too_heavy, code = process.memory_check(), "kept = b'x' * 2**26; print(flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    launch = "import subprocess, sys; subprocess.run([sys.executable, '-c', sys.argv[1]])"
    with subprocess.Popen([sys.executable, "-c", launch, code], **pipes) as parent:
        parent.stdout.readline()
        assert (is_too_heavy(parent.pid, 60), is_too_heavy(parent.pid, 150)) == (True, False)
        parent.communicate(b"\n")


def test_a_command_keeps_its_meaning_when_the_current_folder_changes(tmp_path, monkeypatch):
    monkeypatch.chdir(SCRIPT.parent)
    agent = ProcessAgent([sys.executable, SCRIPT.name, "sound"])
    monkeypatch.chdir(tmp_path)
    assert run(agent).standings["it"].forfeits == 0


def test_a_memory_limit_that_cannot_be_enforced_is_refused(monkeypatch):
    monkeypatch.setattr(os.path, "exists", lambda path: False)  # There is no /proc.
    monkeypatch.setitem(sys.modules, "psutil", None)
    with pytest.raises(ImportError, match='A memory limit on this system needs the "lab" extra'):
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
    agent = ProcessAgent(words, move_seconds=np.float32(60), memory_mb=np.int64(50_000))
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

    rules, player, sent = own_rules(game), serving.Server(game.GAME, Spy, tracebacks=True), []
    messages = protocol.Messages(game.GAME, rules)
    player.answer(json.loads(messages.start(0, 1)))
    for seed in range(3):
        for state, _, events, _ in random_game(game, seed, rules):
            view, actions = game.view(state, state.to_move), game.legal_actions(state)
            told = [*(game.redact(event, 0) for event in events), Rewind(1)]
            answer = player.answer(json.loads(messages.move(view, actions, told, None, False)))
            assert answer == {"action": len(actions) - 1}
            sent += [*told, view, actions]
    assert (got, repr(got)) == (sent, repr(sent))


@NO_CTRL_C
def test_after_ctrl_c_the_workers_bots_still_do_their_last_work(tmp_path):
    argv = [sys.executable, "-c", HOST.replace("games=8", "games=10**6"), "2"]
    pipes = {"stdout": subprocess.PIPE, "start_new_session": True}
    with subprocess.Popen([*argv, *command("saves", tmp_path)], **pipes) as host:
        eventually(lambda: sum(p.stat().st_size > 10**5 for p in tmp_path.glob("[0-9]*")) >= 4)
        os.killpg(host.pid, signal.SIGINT)
        assert host.stdout.read() == b"interrupted\n"
    assert len(list(tmp_path.glob("done-*"))) == len(list(tmp_path.glob("[0-9]*")))
