"""Users' bots on the command line: kept apart, contained, and unable to cost anyone's work."""

import json
import os
import shlex
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

import debtcycle
import duelcreatures
from cardrules import play
from cardrules._cli.bots import make_agent, split_label
from duelcreatures.__main__ import FRONTEND
from duelcreatures.agents import random_move
from tests.cardrules._lab.support import command, eventually
from tests.cli_support import console, run, standings  # noqa: F401
from tests.helpers import not_on_windows, not_under_wine, run_python

pytestmark = pytest.mark.usefixtures("console")

BOTS = """
import os, sys
print("loading")

class Moody:
    seen = 0
    def observe(self, event):
        self.seen += len(repr(event))
    def __call__(self, view, actions, rng):
        print("thinking")
        os.write(1, b"still thinking")
        return actions[(self.seen + len(repr(view)) + rng.randrange(9)) % len(actions)]

def leaves(view, actions, rng):
    sys.exit()

def dies(view, actions, rng):
    os._exit(9)

def waves(view, actions, rng):
    calls.append(1)
    if len(calls) == 200:
        open("playing", "w").close()
    return actions[0]

calls = []

class Once:
    def __init__(self):
        os.mkdir("only-once")
    __call__ = staticmethod(waves)

def loops(view, actions, rng):
    while True: pass

def eats(view, actions, rng):
    while True: calls.append(b"x" * 10**6)

def weighs(view, actions, rng):
    with open("weights") as file:
        return actions[int(file.read())]
"""


@pytest.fixture(autouse=True)
def bots(console):  # noqa: F811
    Path("bots.py").write_text(BOTS)


@pytest.mark.parametrize(
    ("text", "name", "spec"),
    [
        ("js=cmd:node bot.js --depth=3", "js", "cmd:node bot.js --depth=3"),
        ("cmd:env A=1 bot", None, "cmd:env A=1 bot"),
        ("a=b/bot.py:f", "a", "b/bot.py:f"),
        ("runs/lr=1/bot.py:f", None, "runs/lr=1/bot.py:f"),
    ],
)
def test_a_name_is_told_from_its_bot(text, name, spec):
    assert split_label(text) == (name, spec)


def test_an_isolated_bot_plays_as_it_does_in_our_process(game):
    options = ["bots.py:Moody", "random", "--games", 6, "--seed", 1]
    assert standings(game, *options, "--isolate", "--logs", "logs") == standings(game, *options)
    [log] = Path("logs").iterdir()
    assert "thinking" in log.read_text()


def test_an_isolated_bots_process_takes_up_the_rules_of_each_game():
    bot = partial(make_agent, FRONTEND, "bots.py:Moody")
    with bot(isolate=True) as isolated:
        for lanes in (5, 2, 2, 5):
            rules = duelcreatures.Rules(lanes=lanes)
            far, near = (
                play(duelcreatures.GAME, [agent, random_move], seed=1, rules=rules)
                for agent in (isolated, bot())
            )
            assert far.moves == near.moves


def test_under_isolate_broken_files_only_lose_their_games():
    Path("typo.py").write_text("\ndef bot(:")
    js = "other=cmd:" + shlex.join(command("sound"))
    options = ["typo.py:bot", "bots.py:leaves", js, "--isolate", "--gauntlet", "other"]
    found = standings(duelcreatures, *options, "--games", 1)
    assert (found["other"]["score"], found["other"]["forfeits"]) == (1, 0)
    [cause] = found["typo.py:bot"]["forfeit_causes"]
    assert cause.endswith("SyntaxError: invalid syntax (typo.py, line 2)")
    assert found["bots.py:leaves"]["forfeit_causes"] == {
        "raised SystemExit() (bots.py, line 15)": 2
    }


def test_each_bot_runs_its_own_helpers_whenever_it_imports_them():
    for folder, index in ((".", 0), ("ann", 1), ("bob", -1)):
        Path(folder, "kit").mkdir(parents=True)
        for module in ("helpers.py", "late.py", "kit/deep.py"):
            Path(folder, module).write_text(f"INDEX = {index}")
        Path(folder, "bot.py").write_text(
            "import helpers\n"
            "def bot(view, actions, rng):\n"
            "    import late, kit.deep, helpers as again\n"
            "    assert again is helpers\n"
            f"    assert helpers.INDEX == late.INDEX == kit.deep.INDEX == {index}\n"
            "    return actions[helpers.INDEX]\n"
        )
    bots = ["bot:bot", "ann/bot.py:bot", "bob/bot.py:bot"]
    for jobs in (1, 2):
        run_python("-m", "debtcycle", "tournament", *bots, "--games", 6, "--jobs", jobs, cwd=".")


@pytest.mark.parametrize(
    "argv", ["tournament bots.py:Moody --jobs 2", "balance --bot bots.py:Moody"]
)
def test_what_a_bot_prints_goes_to_standard_error(argv):
    done = run_python("-m", "debtcycle", *argv.split(), "--games", 2, "--json", "-", cwd=".")
    assert json.loads(done.stdout)["stopped"] == "complete"
    assert all(word in done.stderr for word in ("loading", "thinking\n", "still thinking"))


@pytest.mark.parametrize(
    ("name", "option", "cause"),
    [
        ("dies", "--on-error forfeit", "exited with status 9"),
        ("loops", "--move-seconds 0.1", "took longer than 0.1 s"),
        pytest.param(
            "eats",
            "--memory-mb 90",
            "used more than 90 MB of memory",
            marks=not_under_wine("Wine gives a starting process the size of whoever asks"),
        ),
    ],
)
def test_asking_for_forfeits_or_a_limit_implies_a_process(name, option, cause):
    found = standings(duelcreatures, f"it=bots.py:{name}", "random", "--games", 2, *option.split())
    assert found["it"]["forfeit_causes"] == {cause: 2}


@pytest.mark.parametrize("argv", ["tournament bots.py:dies", "balance --bot bots.py:dies"])
def test_a_worker_that_dies_is_one_line_and_a_report(argv):
    ran = run(debtcycle, *argv.split(), "--jobs", 2, "--json", "out.json")
    assert (ran.status, ran.err.count("\n"), "results so far" in ran.words) == (1, 2, True)
    assert "worker process died" in json.loads(Path("out.json").read_text())["failure"]


@not_on_windows("Windows has no SIGTERM that a program can hear")
@pytest.mark.parametrize("argv", ["tournament bots.py:waves", "balance --bot bots.py:waves"])
def test_sigterm_keeps_the_results_so_far(argv):
    words = [sys.executable, "-m", "debtcycle", *argv.split(), "--games", "9999", "--json", "out"]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL) as process:
        eventually(Path("playing").exists)
        process.send_signal(signal.SIGTERM)
    report = json.loads(Path("out").read_text())
    assert (report["stopped"], report["games"] in (0, {"default": 0})) == ("interrupted", False)


@pytest.mark.parametrize("subcommand", ["tournament", "balance"])
@pytest.mark.parametrize("option", ["--json", "--csv"])
def test_a_report_replaces_an_earlier_report_and_nothing_else(subcommand, option):
    run(debtcycle, "watch", "--save", "game.json")
    Path("marks.csv").write_text('"agent","score"\n"ann",3\n')
    for path in map(Path, ("game.json", "bots.py", "marks.csv")):
        before = path.read_bytes()
        ran = run(debtcycle, subcommand, "--games", 2, option, path)
        assert (ran.status, ran.out, path.read_bytes()) == (1, "", before)
    assert [run(debtcycle, subcommand, "--games", 2, option, "r").status for _ in "12"] == [0, 0]


@not_on_windows("Windows needs a privilege for a symbolic link, and Wine makes none")
def test_a_report_does_not_replace_a_file_through_a_link():
    os.symlink("bots.py", "link")
    ran = run(debtcycle, "tournament", "--games", 2, "--json", "link")
    assert (ran.status, Path("link").read_text()) == (1, BOTS)


def test_a_folder_remembers_its_seed_and_its_bots_and_its_games_replay(game):
    options = ["mine=bots.py:Moody", "heuristic", "--out", "out", "--keep-records", "mine"]
    run(game, "tournament", *options, "--games", 2)
    assert run(game, "tournament", *options, "--games", 8, "--json", "out/report.json").status == 0
    seed = json.loads(Path("out/report.json").read_text())["seed"]
    fresh = standings(game, *options[:2], "--games", 8, "--seed", seed)
    Path("bots.py").write_text(BOTS + "# changed")
    assert standings(game, *options, "--games", 8, "--isolate") == fresh
    run(game, "tournament", "--games", 2, "--out", "all", "--keep-records")
    assert [run(game, "replay", path).status for path in Path("all/records").iterdir()] == [0, 0]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("bots.py:Once", "cannot load bots.py:Once: FileExistsError"),
        ("a=cmd:", "give a command"),
        ("a=cmd:'x", "No closing quotation"),
        ("missing.py:bot --isolate", "there is no file missing.py"),
        ("--trust nobody", "--trust names 'nobody'"),
        ("--gauntlet nobody", "the bots are heuristic, random"),
        ("random --gauntlet random", "two or more bots"),
        ("--keep-records", "add --out"),
        ("--out bots.py", "needs a folder"),
        ("--out o --json o/results.sqlite", "named twice"),
    ],
)
def test_a_tournament_that_cannot_run_names_the_cause(arguments, cause):
    ran = run(duelcreatures, "tournament", *arguments.split())
    assert (ran.status, cause in ran.err) == (1, True)


def test_a_time_limit_holds_a_bot_in_a_game_that_is_watched():
    ran = run(duelcreatures, "watch", "bots.py:loops", "random", "--move-seconds", 0.1)
    assert (ran.status, "took longer than 0.1 s" in ran.words) == (0, True)


@pytest.mark.parametrize("flags", [[], ["--isolate"]])
def test_a_folder_is_refused_once_a_file_that_a_bot_reads_has_changed(flags):
    options = ["mine=bots.py:weighs", "random", "--seed", 1, "--out", "out", *flags, "--games"]
    Path("weights").write_text("0")
    standings(duelcreatures, *options, 2)
    Path("weights").write_text("-1")
    ran = run(duelcreatures, "tournament", *options, 4)
    assert (ran.status, "'mine' has changed" in ran.err) == (1, True)
    assert "on: mine." in run(duelcreatures, "tournament", *options, 4, "--trust", "mine").words


def test_an_isolated_bot_ends_as_a_program_does_and_a_limit_alone_hides_no_print():
    code = "import atexit, tempfile\nfrom bots import Moody\n"
    Path("saver.py").write_text(code + "atexit.register(tempfile.mkdtemp, '.saved', dir='.')")
    ran = run(
        duelcreatures, "tournament", "saver:Moody", "random", "--games=2", "--memory-mb=50000"
    )
    assert len(list(Path().glob("*.saved"))) == 2
    assert "thinking still thinking" in " ".join(ran.err.split())


def test_the_time_to_get_ready_can_be_set_and_belongs_to_the_folder():
    bot = "slow=cmd:" + shlex.join(command("never_ready"))
    options = [bot, "random", "--games", 2, "--out", "out", "--start-seconds"]
    (cause,) = standings(duelcreatures, *options, 0.05)["slow"]["forfeit_causes"]
    assert "not ready within 0.05 s" in cause
    assert "other settings for 'slow'" in run(duelcreatures, "tournament", *options, 0.1).err


WANDERER = """
import os
os.chdir(os.path.dirname(__file__))

def bot(view, actions, rng):
    with open("results.json") as file:
        return actions[int(file.read())]

def restless(view, actions, rng):
    os.chdir(os.path.dirname(__file__))
    return actions[0]
"""


@pytest.mark.parametrize("name", ["bot", "restless"])
@pytest.mark.parametrize(
    "argv",
    [
        "tournament {bot} bots.py:waves --games 2 --json results.json --out out --keep-records",
        "balance --bot {bot} --games 1 --csv results.json",
        "watch {bot} bots.py:waves --save results.json",
    ],
)
def test_a_bot_that_changes_the_current_folder_leads_no_typed_path_astray(argv, name):
    Path("ann").mkdir()
    Path("ann/bot.py").write_text(WANDERER)
    Path("ann/results.json").write_text("0")
    Path("short.toml").write_text("max_rounds = 2")
    words = argv.format(bot=f"ann/bot.py:{name}").split()
    assert run(debtcycle, *words, "--rules", "short.toml").status == 0
    assert Path("results.json").stat().st_size > 100
    assert {*os.listdir("ann")} - {"__pycache__"} == {"bot.py", "results.json"}
    assert Path("ann/results.json").read_text() == "0"


def test_only_bots_whose_files_would_clash_get_processes_and_they_fail_as_others_do():
    code = (
        "import os, {0}\ndef bot(v, actions, r):\n    open(f'{{{0}.NAME}}-{{os.getpid()}}', 'w')\n"
    )
    code += "    return actions[0] if {0}.NAME != 'dee' else 1 / 0"
    for name, helper in {"ann": "kit", "bob": "kit", "cy": "tools", "dee": "kit"}.items():
        Path(name).mkdir()
        Path(name, f"{helper}.py").write_text(f"NAME = {name!r}")
        Path(name, f"{name}_bot.py").write_text(code.format(helper))
    command = ["-m", "duelcreatures", "tournament", "--games", 1, "ann/ann_bot.py:bot"]
    run_python(*command, "bob/bob_bot.py:bot", "cy/cy_bot.py:bot", cwd=".")
    ann, bob, cy = (
        {p.name.split("-")[1] for p in Path().glob(f"{n}-*")} for n in ("ann", "bob", "cy")
    )
    assert (len(ann), ann == cy, len(bob - ann)) == (1, True, 4)
    failed = run_python(*command, "dee/dee_bot.py:bot", cwd=".", check=False)
    assert (failed.returncode, "(dee_bot.py, line 4)" in failed.stderr) == (1, True)


@pytest.mark.parametrize("argv", ["watch evil.py:bot", "replay a\nb\x1b[2J", "watch --save a\nb"])
def test_no_name_or_error_of_a_users_can_forge_a_line_or_steer_the_terminal(argv):
    Path("evil.py").write_text("raise ValueError('a\\nb\\x1b[2J')")
    ran = run(debtcycle, *argv.split(" "))
    text = ran.out + ran.err
    assert ("a\\nb" in text, "a\nb" in text, "\x1b" in text) == (True, False, False)
