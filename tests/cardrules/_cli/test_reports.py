"""`tournament` and `balance`, and the bots that users bring to them."""

import csv
import json
import re
from pathlib import Path

import pytest

import cardrules
import debtcycle
import duelcreatures
from cardrules._cli.options import check_outputs, write_plot
from tests.cli_support import console, run  # noqa: F401

pytestmark = pytest.mark.usefixtures("console")

BOTS = """
class Counter:
    seen = 0
    def observe(self, event):
        self.seen += 1
    def __call__(self, view, actions, rng):
        assert self.seen, "was not told of events"
        return actions[self.seen % len(actions)]

counter = Counter()
first = lambda view, actions, rng: actions[0]
number = 3
calls = []

def bad(view, actions, rng):
    raise ValueError("oops")

def interrupts(view, actions, rng):
    calls.append(view)
    if len(calls) > 300:
        raise KeyboardInterrupt
    return actions[0]
"""


@pytest.fixture(autouse=True)
def bots(console):  # noqa: F811
    Path("bots.py").write_text(BOTS)


def report_of(game, *argv):
    done = run(game, *argv, "--json", "-")
    assert done.out, done.err
    return json.loads(done.out)


def scores(report):
    return {name: standing["score"] for name, standing in report["standings"].items()}


def test_the_command_reports_what_the_library_does(game):
    agents = {"heuristic": game.agents.heuristic, "random": game.agents.random_move}
    expected = cardrules.tournament(game.GAME, agents, games=8, seed=5)
    found = report_of(game, "tournament", "--games", 8, "--seed", 5)
    assert scores(found) == {name: s.score for name, s in expected.standings.items()}


def test_a_bot_named_for_several_seats_gets_them():
    bots = ["heuristic", "random", "random"]
    report = report_of(debtcycle, "tournament", *bots, "--games", 30, "--seed", 1)
    assert report["rules"]["players"] == 3
    assert scores(report)["heuristic"] + 2 * scores(report)["random"] == pytest.approx(1)


def test_users_bots_play_the_same_in_parallel_workers():
    Path("other").mkdir()
    Path("other/bots.py").write_text("from beside import last as first")
    Path("other/beside.py").write_text("def last(view, actions, rng): return actions[-1]")
    Path("a_module_of_bots.py").write_text(BOTS)
    bots = ["bots.py:first", "other/bots.py:first", "bots.py:counter", "a_module_of_bots:Counter"]
    options = ["tournament", *bots, "--games", 24, "--seed", 1]
    alone = scores(report_of(debtcycle, *options))
    assert alone["bots.py:first"] != alone["other/bots.py:first"]
    assert scores(report_of(debtcycle, *options, "--jobs", 2)) == alone


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("bots.py:frist", "did you mean 'first'"),
        ("bots.py", "as in bots.py:my_bot"),
        ("bots.py:number", "must be a callable"),
        ("missing.py:bot", "there is no file missing.py"),
        ("no_such_module_of_bots:bot", "No module named"),
        ("broken.py:bot", r"NameError.*broken.py, line 2"),
        ("a=random a=heuristic", "two different bots are called 'a'"),
        ("random random heuristic", "one for each of the 2 seats"),
        ("random --stop-early", "compares two bots"),
        ("--games 0", "at least 1"),
        ("--jobs 0", "at least 1"),
        ("--move-seconds 0", "above 0"),
        ("--csv no/where.csv", "there is no folder no"),
        ("--csv out --json out", "named twice"),
    ],
)
def test_a_tournament_that_cannot_run_names_the_cause(arguments, cause):
    Path("broken.py").write_text("\nundefined")
    ran = run(duelcreatures, "tournament", *arguments.split())
    assert ran.status in (1, 2)
    assert re.search(cause, ran.err)


def test_a_failing_bot_is_named_with_its_line_and_a_game_to_replay(game):
    ran = run(game, "tournament", "bots.py:bad", "random", "--seed", 1)
    assert ran.status == 1
    assert re.search(r"'bots.py:bad'.*oops.*seed \d+ \(.*bots.py, line 16\)", ran.err)
    command = ran.err.splitlines()[0].split()[-2:]
    assert "forfeited" in run(game, *command).out


def test_a_failing_bot_can_forfeit_instead():
    options = ["bots.py:bad", "random", "--games", 4, "--on-error", "forfeit"]
    bad = report_of(duelcreatures, "tournament", *options)["standings"]["bots.py:bad"]
    assert (bad["score"], bad["forfeits"]) == (0, 4)


def test_stopping_early_plays_fewer_games():
    report = report_of(duelcreatures, "tournament", "--stop-early", "--seed", 1)
    assert (report["stopped"], report["games"] < 1000) == ("decided", True)


@pytest.mark.parametrize(
    "command", ["tournament bots.py:interrupts", "balance --bot bots.py:interrupts"]
)
def test_ctrl_c_keeps_the_results_so_far(command):
    ran = run(debtcycle, *command.split(), "--seed", 1, "--json", "out.json")
    report = json.loads(Path("out.json").read_text())
    games = report["games"]["default"] if "balance" in command else report["games"]
    assert (ran.status, report["stopped"]) == (130, "interrupted")
    assert 0 < games < 300
    assert "results so far" in ran.out


def test_a_bots_name_stays_text_in_the_terminal_and_the_csv():
    ran = run(debtcycle, "tournament", "=1+1=random", "\x1b[2J=random", "--games", 2, "--csv", "o")
    with open("o", newline="") as file:
        assert {row["agent"] for row in csv.DictReader(file)} == {"'=1+1", "\\x1b[2J"}
    assert "\x1b" not in ran.out


def test_balance_sets_each_file_beside_the_preset_that_it_changes(game):
    Path("brief.toml").write_text("max_rounds = 1")
    report = report_of(game, "balance", "--rules", "brief.toml", "--games", 16, "--seed", 1)
    assert list(report["rules"]) == ["default", "brief"]
    assert report["figures"]["brief"]["endings"]["Round limit"]["mean"] == 1
    assert report["figures"]["default"]["endings"]["Round limit"]["mean"] < 1


def test_balance_keeps_apart_files_of_one_name():
    Path("default.toml").write_text("max_rounds = 1")
    Path("default.json").write_text('{"max_rounds": 2}')
    options = ["--rules", "default.toml", "--rules", "default.json", "--games", 2]
    rules = report_of(debtcycle, "balance", *options)["rules"]
    assert [one["max_rounds"] for one in rules.values()] == [10, 1, 2]


@pytest.mark.parametrize(("bot", "iterations"), [("Expert", 500), ("expert:7", 7)])
def test_balance_gives_the_expert_a_budget_that_suits_many_games(bot, iterations, monkeypatch):
    asked, agents = [], duelcreatures.agents
    monkeypatch.setattr(agents, "Expert", lambda **budget: asked.append(budget) or agents.heuristic)
    report_of(duelcreatures, "balance", "--bot", bot, "--games", 1)
    assert asked == [{"iterations": iterations}]


def test_balance_draws_a_plot():
    assert run(debtcycle, "balance", "--games", 5, "--plot", "plot.svg").status == 0
    assert "<svg" in Path("plot.svg").read_text()
    check_outputs([], plot="plot.svg")


def test_a_plot_that_is_cut_short_leaves_the_earlier_one_whole():
    from matplotlib.artist import Artist
    from matplotlib.figure import Figure

    class Interrupted(Artist):
        def draw(self, renderer):
            raise KeyboardInterrupt

    write_plot("plot.svg", figure := Figure((1, 1)))
    before = Path("plot.svg").read_bytes()
    figure.add_artist(Interrupted())
    with pytest.raises(KeyboardInterrupt):
        write_plot("plot.svg", figure)
    assert Path("plot.svg").read_bytes() == before


@pytest.mark.parametrize("path", ["plot.svg", "plot.png", "plot.pdf"])
def test_a_plot_replaces_one_of_ours_and_not_the_users_own_figure(path):
    from matplotlib.figure import Figure

    write_plot(path, Figure((1, 1)))
    check_outputs([], plot=path)
    Figure((1, 1)).savefig(path)
    before = Path(path).read_bytes()
    ran = run(debtcycle, "balance", "--games", 5, "--plot", path)
    assert (ran.status, "already exists" in ran.err, Path(path).read_bytes()) == (1, True, before)


def test_an_option_may_stand_between_two_bots():
    report = report_of(debtcycle, "tournament", "random", "--players", 2, "heuristic", "--games", 2)
    assert (set(report["standings"]), report["rules"]["players"]) == ({"random", "heuristic"}, 2)
    assert "(heuristic)" in run(duelcreatures, "watch", "random", "--seed", 1, "heuristic").out
    for command in ("tournament", "rules"):
        assert "unrecognized arguments: --gmaes" in run(debtcycle, command, "--gmaes").err


@pytest.mark.parametrize("command", ["tournament", "balance"])
def test_a_seed_that_a_command_chooses_is_too_long_to_guess(command):
    assert int(report_of(debtcycle, command, "--games", 1)["seed"]).bit_length() > 90


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--plot plot.doc", "must end in .png"),
        ("--engine fast --bot search", "--engine fast takes"),
        ("--engine fast --bot expert:1s", "--engine fast takes"),
        ("--rules house.json --json house.json", "named twice"),
    ],
)
def test_a_balance_that_cannot_run_is_refused_before_any_game(game, arguments, cause):
    Path("house.json").write_text("{}")
    ran = run(game, "balance", *arguments.split())
    assert (ran.status, ran.out, cause in ran.err) == (1, "", True)
