"""`out=`: results that outlast the run."""

import contextlib
import functools
import json
import os
import signal
import sqlite3

import pytest

import debtcycle as dc
import duelcreatures as du
from cardrules import FormatError, ProcessAgent, Record, tournament
from cardrules._lab.tournament.identity import fingerprint
from debtcycle.agents import heuristic, random_move
from tests.helpers import run_python

QUICK = dc.Rules(players=2, max_rounds=3)
MOVES = []


def counted(view, actions, rng):
    MOVES.append(view)
    return None if rng.random() < 0.05 else actions[0]


AGENTS = {"heuristic": heuristic, "random": random_move, "counted": counted}


def run(agents=AGENTS, game=dc.GAME, **options):
    usual = {"games": 60, "seed": 1, "rules": QUICK, "on_error": "forfeit"}
    return tournament(game, agents, **usual | options)


@pytest.mark.parametrize("rules", [QUICK, dc.Rules(max_rounds=3)])
def test_more_games_extend_a_run_and_no_game_is_played_twice(rules, tmp_path):
    MOVES.clear()
    whole = run(rules=rules, keep_records=True)
    moves = len(MOVES)
    MOVES.clear()
    options = {"rules": rules, "keep_records": True, "out": tmp_path / "new" / "folder"}
    short = run(games=18, **options)
    assert run(**options) == run(**options) == whole
    assert run(games=18, **options) == short
    assert len(MOVES) == moves


KILLED = """
import itertools, os, sys, threading, cardrules, debtcycle as dc

def doomed(view, actions, rng):
    if next(moves) == int(sys.argv[1]):
        threading.Timer(0.001, os.kill, [os.getpid(), 9]).start()
    return actions[0]

moves, rules = itertools.count(1), dc.Rules(players=2, max_rounds=3)
agents = {"a": dc.agents.heuristic, "b": dc.agents.random_move, "c": doomed}
games = int(sys.argv[2])
print(cardrules.tournament(dc.GAME, agents, games=games, seed=1, rules=rules, out="out").to_json())
print(next(moves), file=sys.stderr)
"""


def without_timings(text):
    report = json.loads(text)
    for standing in report["standings"].values():
        del standing["seconds_per_move"]
    return report


def test_a_run_that_is_killed_at_any_moment_goes_on_to_the_same_report(tmp_path):
    for move in (1, 100, 157):
        killed = run_python("-c", KILLED, move, 10**9, cwd=tmp_path, check=False)
        assert killed.returncode == -signal.SIGKILL
    resumed = run_python("-c", KILLED, 0, 600, cwd=tmp_path)
    MOVES.clear()
    agents = {"a": heuristic, "b": random_move, "c": lambda v, a, r: MOVES.append(v) or a[0]}
    assert without_timings(resumed.stdout) == without_timings(run(agents, games=600).to_json())
    assert int(resumed.stderr) < len(MOVES) - 200


def test_ctrl_c_in_the_middle_of_a_deal_loses_nothing(tmp_path):
    def impatient(view, actions, rng):
        MOVES.append(view)
        if len(MOVES) == 12:
            signal.raise_signal(signal.SIGINT)
        return actions[0]

    MOVES.clear()
    agents = {"heuristic": heuristic, "random": random_move, "impatient": impatient}
    cut = run(agents, out=tmp_path)
    assert (cut.stopped, cut.games % 6 > 0) == ("interrupted", True)
    assert run(agents, out=tmp_path) == run(agents)


def test_a_decided_run_stays_decided_where_it_was(tmp_path):
    agents = {"weak": random_move, "ok": du.agents.heuristic}
    options = {"games": 999, "rules": None, "stop_early": True, "out": tmp_path}
    first = run(agents, du.GAME, **options)
    assert (first.stopped, run(agents, du.GAME, **options)) == ("decided", first)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"seed": 2}, "another seed"),
        ({"rules": dc.Rules(players=2, max_rounds=4)}, "other rules"),
        ({"agents": {"heuristic": heuristic, "random": random_move}}, "other bots"),
        ({"agents": AGENTS | {"random": heuristic}}, "'random' have changed"),
        ({"gauntlet": "random"}, "another gauntlet"),
        ({"move_seconds": 9}, "another move_seconds"),
        ({"keep_records": True}, "another keep_records"),
        ({"game": du.GAME, "rules": None}, "another game"),
    ],
)
def test_another_tournament_is_refused_and_changes_nothing(change, message, tmp_path):
    run(games=6, out=tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(ValueError, match=message):
        run(out=tmp_path, **change)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_bots_are_told_apart_by_their_code_and_settings(tmp_path):
    def nth(n):
        return lambda view, actions, rng: actions[n]

    def bots():
        yield from (nth(0), nth(1), lambda v, a, r: a[0], lambda v, a, r: a[-1])
        yield from (functools.partial(counted, n) for n in (1, 2))
        yield from (du.agents.Search(iterations=n) for n in (10, 20))
        yield from (ProcessAgent(["node", script, tmp_path / "notes"], memory_mb=None),)
        yield from (ProcessAgent(["node", script], move_seconds=n) for n in (1, 2))

    script = tmp_path / "bot.js"
    script.write_text("1")
    marks = [fingerprint(bot) for bot in bots()]
    (tmp_path / "notes").write_text("played")
    assert (len(set(marks)), [fingerprint(bot) for bot in bots()]) == (len(marks), marks)
    script.write_text("2")
    assert [fingerprint(bot) in marks for bot in bots()] == [True] * 8 + [False] * 3


def test_an_object_is_told_apart_by_its_slots_and_by_every_method():
    def bot(depth, choose):
        class Base:
            __slots__ = ("depth",)
            pick = staticmethod(choose)

        class Bot(Base):
            __slots__ = ()

            def __call__(self, view, actions, rng):
                return self.pick(actions)

        made = Bot()
        made.depth = depth
        return fingerprint(made)

    first, last = (lambda actions: actions[0]), (lambda actions: actions[-1])
    assert bot(1, first) == bot(1, first)
    assert len({bot(1, first), bot(2, first), bot(1, last)}) == 3


def test_a_built_in_bot_is_the_same_in_another_process_and_after_it_has_played(game):
    made = "[a.heuristic, a.random_move, a.Search(iterations=2), a.Search(method='tree')]"
    bots = eval(made, {"a": game.agents})
    run(dict(zip("abc", bots, strict=False)), game.GAME, games=1, rules=game.Rules(max_rounds=1))
    code = (
        f"from {game.__name__} import agents as a\n"
        f"from {fingerprint.__module__} import fingerprint\nprint(*map(fingerprint, {made}))"
    )
    assert run_python("-c", code).stdout.split() == [fingerprint(bot) for bot in bots]


def test_one_bots_losses_and_forfeits_are_kept_as_files(tmp_path):
    everything = run(keep_records=True)
    lost = [
        record
        for record, names in zip(everything.records, everything.lineups, strict=True)
        if "counted" in names and record.result.payoffs[names.index("counted")] == 0
    ]
    report = run(keep_records="counted", out=tmp_path)
    files = sorted((tmp_path / "records").iterdir())
    assert [Record.load(dc.GAME, file) for file in files] == list(report.records) == lost
    forfeits = sum(".forfeit" in file.name for file in files)
    assert 0 < forfeits == report.standings["counted"].forfeits < len(files)


def test_a_bots_name_cannot_lead_a_record_out_of_the_folder(tmp_path):
    agents = dict.fromkeys(["../../up", "\0\ud800" + "é" * 300], random_move)
    run(agents, games=2, keep_records=True, out=tmp_path)
    assert len(os.listdir(tmp_path / "records")) == 2


def test_files_that_are_not_ours_are_left_alone(tmp_path):
    (tmp_path / "records").mkdir()
    (tmp_path / "records" / "000001-a-b.json").write_text("mine")
    with pytest.raises(ValueError, match="files from something else"):
        run(out=tmp_path, keep_records=True)
    path = tmp_path / "results.sqlite"
    with contextlib.closing(sqlite3.connect(path)) as db:
        db.execute("CREATE TABLE marks (pupil, mark)")
    for content in (path.read_bytes(), b"my notes\n" * 100):
        path.write_bytes(content)
        with pytest.raises(FormatError, match="not a tournament's results"):
            run(out=tmp_path)
        assert path.read_bytes() == content


def test_two_runs_cannot_share_a_folder(tmp_path):
    def intruder(view, actions, rng):
        run(out=tmp_path)

    with pytest.raises(RuntimeError) as caught:
        run({"a": intruder, "b": random_move}, out=tmp_path, on_error="raise")
    assert "another tournament is using it" in str(caught.value.__cause__)
