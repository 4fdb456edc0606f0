"""`out=`: results that outlast the run."""

import contextlib
import json
import os
import random
import signal
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from operator import itemgetter

import pytest

import debtcycle as dc
import duelcreatures as du
from cardrules import FormatError, Record, Report, tournament
from debtcycle.agents import heuristic, random_move
from tests.cardrules._lab.support import bot, own_rules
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
def test_more_games_extend_a_run_and_at_most_30_are_replayed(rules, tmp_path):
    MOVES.clear()
    whole = run(rules=rules, keep_records=True)
    moves = len(MOVES)
    MOVES.clear()
    options = {"rules": rules, "keep_records": True, "out": tmp_path / "new" / "folder"}
    short = run(games=18, **options)
    assert run(**options) == whole == Report.load(dc.GAME, options["out"])
    assert moves < len(MOVES) <= moves + 30 * 2 * rules.max_rounds  # A turn has two plays at most.
    assert run(games=18, **options) == short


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
    for move in (1, 100, 177):
        killed = run_python("-c", KILLED, move, 10**9, cwd=tmp_path, check=False)
        assert abs(killed.returncode) == 9  # Negative for a signal, but Windows has none.
    resumed = run_python("-c", KILLED, 0, 600, cwd=tmp_path)
    MOVES.clear()
    agents = {"a": heuristic, "b": random_move, "c": lambda v, a, r: MOVES.append(v) or a[0]}
    assert without_timings(resumed.stdout) == without_timings(run(agents, games=600).to_json())
    assert int(resumed.stderr) < len(MOVES) - 100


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


def test_own_cards_go_through_processes_workers_and_folders(game, tmp_path):
    agents = {"python": lambda v, a, r: r.choice(a), "program": bot("sound")}
    options = {"rules": own_rules(game), "keep_records": True}
    whole = run(agents, game.GAME, games=4, **options)
    assert {standing.forfeits for standing in whole.standings.values()} == {0}
    options |= {"out": tmp_path, "move_seconds": 60}
    run(agents, game.GAME, games=2, **options)
    report = run(agents, game.GAME, games=4, n_jobs=2, **options)
    assert (report, report.unchecked) == (whole, ())
    assert Report.load(game.GAME, tmp_path) == whole


def test_a_decided_run_stays_decided_where_it_was(tmp_path):
    agents = {"weak": random_move, "ok": du.agents.heuristic}
    options = {"games": 999, "rules": None, "stop_early": True, "out": tmp_path}
    first = run(agents, du.GAME, **options)
    assert (first.stopped, run(agents, du.GAME, **options)) == ("decided", first)
    assert Report.load(du.GAME, tmp_path) == first


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"seed": 2}, "another seed"),
        ({"rules": dc.Rules(players=2, max_rounds=4)}, "other rules"),
        ({"agents": {"heuristic": heuristic, "random": random_move}}, "other bots"),
        ({"agents": AGENTS | {"random": heuristic}}, "'random' has changed"),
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


HABITS = {}


def habitual(view, actions, rng):
    return HABITS["choose"](actions)


def go_on(game, folder, before, after, **options):
    """Plays a run, changes a global that the bot reads, and asks for more games."""
    agents = {"heuristic": game.agents.heuristic, "mine": habitual, "random": random_move}
    usual = {"rules": game.Rules(max_rounds=4), "out": folder}
    HABITS["choose"] = before
    run(agents, game.GAME, games=12, **usual)
    HABITS["choose"] = after
    return run(agents, game.GAME, games=18, **usual | options)


FIRST, LAST, FAILS = itemgetter(0), itemgetter(-1), itemgetter(999)


@pytest.mark.parametrize(
    ("before", "after", "how"),
    [
        (FIRST, LAST, "chooses another move"),
        (FIRST, FAILS, "forfeits: raised IndexError"),
        (FAILS, FIRST, "plays on where it forfeited"),
    ],
)
def test_a_bot_that_plays_differently_is_refused_by_name(game, before, after, how, tmp_path):
    with pytest.raises(ValueError, match=f"^'mine' has changed.* it now {how}"):
        go_on(game, tmp_path, before, after)
    assert Report.load(game.GAME, tmp_path).games == 12


def test_a_bot_that_plays_the_same_goes_on_whatever_its_code(game, tmp_path):
    report = go_on(game, tmp_path, FIRST, lambda actions: next(iter(actions)))
    assert (report.games, report.unchecked, "checked" in str(report)) == (18, (), False)


def test_a_bot_that_hangs_goes_on_hanging_but_not_mended(tmp_path):
    def league(agent, games):
        return run({"mine": agent, "b": random_move}, games=games, out=tmp_path, move_seconds=0.1)

    league(lambda *_: time.sleep(300), 2)
    with pytest.raises(ValueError, match="'mine' has changed"):
        league(random_move, 4)
    assert league(lambda *_: time.sleep(300), 4).standings["mine"].forfeits == 4


def test_a_change_that_shows_only_in_the_longest_game_is_refused(game, tmp_path):
    class Tiring:
        def __init__(self, after):
            self.after, self.moves = after, 0

        def __call__(self, view, actions, rng):
            self.moves += 1
            MOVES.append(self.moves)
            place = rng.randrange(len(actions))
            return actions[place - (self.moves > self.after)]

    def league(after):
        agents = {"mine": Tiring(after), "random": random_move}
        run(agents, game.GAME, games=24, rules=game.Rules(), out=tmp_path)

    MOVES.clear()
    league(after=999)
    with pytest.raises(ValueError, match="'mine' has changed"):
        league(after=max(MOVES) - 1)


def test_a_bot_that_passes_whenever_its_hero_has_the_lower_defence_is_refused_once_mended(tmp_path):
    def sulky(view, actions, rng):
        own, enemy = view.own.hero, view.enemy.hero
        gives_up = view.phase is du.Phase.BATTLE and own.defence < enemy.defence
        return actions[-1] if gives_up else du.agents.heuristic(view, actions, rng)

    for seed in range(6):
        options = {"rules": None, "seed": seed, "games": 24, "out": tmp_path / str(seed)}
        run({"mine": sulky, "rival": du.agents.heuristic}, du.GAME, **options)
        with pytest.raises(ValueError, match="'mine' has changed"):
            run(dict.fromkeys(["mine", "rival"], du.agents.heuristic), du.GAME, **options)


def test_a_change_that_shows_in_a_fifth_of_the_deals_is_caught_99_times_in_100(tmp_path):
    def changed_by(salt):
        """A seat's first number is the same in every game of a deal."""

        def choose(view, actions, rng, kept=[]):  # noqa: B006
            kept.append(random.Random(rng.random() + salt).random())
            return actions[-1 if kept[0] < 0.2 else 0]

        return choose

    rivals = {"a": random_move, "b": random_move}
    options = {"games": 180, "rules": dc.Rules(players=2, max_rounds=2), "out": tmp_path}
    run({"mine": lambda view, actions, rng: actions[0], **rivals}, **options)
    missed = 0
    for salt in range(200):
        with contextlib.suppress(ValueError):
            run({"mine": changed_by(salt), **rivals}, **options, trust=[*rivals])
            missed += 1
    assert missed <= 2


def test_a_process_that_was_once_unlucky_goes_on(tmp_path):
    def flaky(view, actions, rng):
        with contextlib.suppress(FileExistsError):
            (tmp_path / "failed").mkdir()
            os._exit(1)
        return actions[0]

    options = {"out": tmp_path / "out", "move_seconds": 60}
    assert run({"it": flaky, "b": random_move}, games=8, **options).standings["it"].forfeits == 1
    report = run({"it": flaky, "b": random_move}, games=10, **options)
    assert (report.standings["it"].forfeits, report.unchecked) == (1, ())


def test_a_bot_that_does_not_repeat_itself_or_is_trusted_goes_on_and_is_named(game, tmp_path):
    noise = random.Random(1).choice
    report = go_on(game, tmp_path / "noisy", noise, noise)
    assert (report.games, report.unchecked) == (18, ("mine",))
    assert "checked for changes when the run went on: mine." in str(report)
    assert json.loads(report.to_json())["unchecked"] == ["mine"]
    assert Report.load(game.GAME, tmp_path / "noisy").unchecked == ("mine",)
    assert go_on(game, tmp_path / "trusted", FIRST, LAST, trust=["mine"]).unchecked == ("mine",)


def test_a_budget_belongs_to_the_folder_and_one_in_seconds_cannot_be_checked(tmp_path):
    def league(games, **budget):
        return run({"it": dc.agents.Search(**budget), "b": random_move}, games=games, out=tmp_path)

    league(2, seconds=0.001)
    assert league(4, seconds=0.001).unchecked == ("it",)
    with pytest.raises(ValueError, match="other settings for 'it'"):
        league(6, seconds=0.002)


def test_on_another_processor_a_bot_may_differ_now_and_then_but_not_always(tmp_path, monkeypatch):
    def league(choose, games):
        return run({"mine": choose, "random": random_move}, games=games, out=tmp_path)

    def noting(view, actions, rng):
        MOVES.append(rng.random())
        return actions[0]

    def nearly(view, actions, rng):
        return actions[-1 if rng.random() == MOVES[0] else 0]

    league(noting, 8)
    MOVES.clear()
    league(noting, 8)  # So `nearly` differs in the first move that it is asked about.
    with pytest.raises(ValueError, match="'mine' has changed"):
        league(nearly, 10)
    monkeypatch.setenv("NUMBA_CPU_NAME", "another")
    with pytest.raises(ValueError, match="'mine' has changed"):
        league(lambda view, actions, rng: actions[-1], 10)
    assert league(nearly, 10).unchecked == ("mine",)


def test_a_folder_is_read_without_bots_whether_finished_or_in_use(tmp_path):
    code = "import cardrules, debtcycle as dc; r = cardrules.Report.load(dc.GAME, '.')"

    def reader(view, actions, rng):
        if len(list(tmp_path.glob("records/*"))) == 4:
            MOVES.append(
                run_python("-c", f"{code}; print(r.games, r.stopped)", cwd=tmp_path).stdout
            )
            raise KeyboardInterrupt
        return actions[0]

    MOVES.clear()
    cut = run({"a": reader, "b": random_move}, out=tmp_path, keep_records=True)
    assert (MOVES.pop(), Report.load(dc.GAME, tmp_path)) == ("4 interrupted\n", cut)
    agents = {"a": lambda view, actions, rng: actions[0], "b": random_move}
    whole = run(agents, games=6, out=tmp_path, keep_records=True)
    assert (whole.stopped, Report.load(dc.GAME, tmp_path)) == ("complete", whole)
    with pytest.raises(FormatError, match="is of 'debtcycle', not of duelcreatures"):
        Report.load(du.GAME, tmp_path)
    with pytest.raises(FileNotFoundError):
        Report.load(dc.GAME, tmp_path / "records")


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


@pytest.mark.parametrize("read", [lambda out: run(out=out), lambda out: Report.load(dc.GAME, out)])
def test_a_damaged_folder_is_let_go_of_while_its_error_is_still_held(read, tmp_path):
    """Windows would not let it be deleted."""
    run(out=tmp_path)
    with contextlib.closing(sqlite3.connect(tmp_path / "results.sqlite")) as db, db:
        db.execute("UPDATE bouts SET json = '[]' WHERE number = 1")
    with pytest.raises(FormatError, match="row 1 is missing or has changed") as _held:
        read(tmp_path)
    # SQLite removes its log when the last connection has closed.
    assert sorted(os.listdir(tmp_path)) == ["lock", "results.sqlite"]


def test_two_runs_cannot_share_a_folder(tmp_path):
    def intruder(view, actions, rng):
        run(out=tmp_path)

    with pytest.raises(RuntimeError) as caught:
        run({"a": intruder, "b": random_move}, out=tmp_path, on_error="raise")
    assert "another tournament is using it" in str(caught.value.__cause__)


def test_reading_a_folder_in_the_running_program_lets_no_second_run_in(tmp_path):
    argv = ["-m", "debtcycle", "tournament", "--out", tmp_path]

    def reader(view, actions, rng):
        with ThreadPoolExecutor() as pool:
            assert pool.submit(Report.load, dc.GAME, tmp_path).result().stopped == "interrupted"
        MOVES.append(run_python(*argv, check=False).stderr)
        raise KeyboardInterrupt

    run({"a": reader, "b": random_move}, out=tmp_path, on_error="raise")
    assert "another tournament is using it" in MOVES.pop()


def test_a_folder_that_cannot_be_written_is_read_and_left_alone(tmp_path, monkeypatch):
    whole = run(out=tmp_path)
    before = {path: path.stat().st_mtime_ns for path in (tmp_path, *tmp_path.iterdir())}
    monkeypatch.setattr(os, "access", lambda *_: False)  # Root may write anywhere.
    assert Report.load(dc.GAME, tmp_path) == whole
    assert {path: path.stat().st_mtime_ns for path in (tmp_path, *tmp_path.iterdir())} == before


def test_a_folder_stays_where_it_was_named_when_a_bot_changes_the_current_one(
    tmp_path, monkeypatch
):
    (tmp_path / "away").mkdir()
    monkeypatch.chdir(tmp_path)
    agents = {
        "a": lambda v, actions, r: os.chdir(tmp_path / "away") or actions[0],
        "b": random_move,
    }
    report = run(agents, games=4, out="out", keep_records=True)
    assert (Report.load(dc.GAME, tmp_path / "out"), os.listdir(tmp_path / "away")) == (report, [])
