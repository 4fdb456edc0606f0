"""What shows only in a process of its own: pipes, signals, encodings and missing extras."""

import contextlib
import json
import os
import re
import select
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import debtcycle
import duelcreatures
from cardrules import Table
from tests.cli_support import console, run  # noqa: F401
from tests.helpers import not_on_windows
from tests.missed_wins import missed_win

pytestmark = pytest.mark.usefixtures("console")

PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}

BARE_INSTALL = """
import sys
sys.modules.update(dict.fromkeys(["rich", "numba", "numpy", "joblib", "matplotlib"]))
from {game}.__main__ import main
for line in sys.argv[1:]:
    print("status", main(line.split()))
"""


def test_a_bare_install_watches_replays_and_measures_and_says_what_the_rest_needs(game):
    working = ["--help", "rules", "watch --seed 1 --save s", "replay s", "tournament --games 2"]
    working += ["schema", "review s --seat 0 --analyst search:2"]
    needing = ["play", "watch expert", "tournament --jobs 2", "balance --plot p.png"]
    script = BARE_INSTALL.format(game=game.__name__)
    done = subprocess.run(
        [sys.executable, "-c", script, *working, *needing], input="", capture_output=True, text=True
    )
    statuses = [line[-1] for line in done.stdout.splitlines() if line.startswith("status")]
    assert statuses == ["0"] * len(working) + ["1"] * len(needing)
    assert done.stdout.count("Round 2") >= 2
    extras = [re.findall(r'needs the "(\w+)" extra: ', line) for line in done.stderr.splitlines()]
    assert extras == [["cli"], ["fast"], ["lab"], ["lab"]]


def test_a_console_that_is_not_utf_8_gets_ascii_and_survives_any_input(game):
    done = subprocess.run(
        [sys.executable, "-m", game.__name__, "play", "--seed", "5", "--people", "Zo\u00eb"],
        input=b"\xff\xfe\r\n1\r\n",
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
    )
    assert (done.returncode, done.stderr) == (0, b"")
    assert b"+--" in done.stdout
    # Only the name, the two bad bytes and the word for help.
    assert b"?" not in done.stdout.replace(b"Zo?", b"").replace(b"??", b"").replace(b" ? ", b"")


@pytest.mark.parametrize("encoding", ["cp1252", "cp437"])
def test_in_a_pipe_on_a_windows_code_page_every_picture_is_ascii(game, encoding):
    missed_win(game)[0].save("lost.json")
    commands = ["watch --seed 1", "play --seed 1", "play --seed 1 --preset expansion"]
    commands += ["replay lost.json", "review lost.json --analyst search:30"]
    script = f"import sys\nfrom {game.__name__}.__main__ import main\n"
    script += "sys.exit(sum(main(line.split()) for line in sys.argv[1:]))"
    done = subprocess.run(
        [sys.executable, "-c", script, *commands],
        input=b"1\nq\n" * 2,
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": encoding},
    )
    assert (done.returncode, done.stderr, b"0% |#" in done.stdout) == (0, b"", True)
    assert done.stdout.isascii()
    assert b"?" not in done.stdout.replace(b"? help", b"")


@pytest.mark.parametrize("command", ["watch", "--help", "play", "rules", "balance --games=1"])
def test_a_closed_pipe_ends_quietly(command):
    read_end, write_end = os.pipe()
    os.close(read_end)
    done = subprocess.run(
        [sys.executable, "-m", "debtcycle", *command.split()],
        input=b"",
        stdout=write_end,
        stderr=subprocess.PIPE,
    )
    os.close(write_end)
    assert (done.returncode, done.stderr) == (0, b"")


@not_on_windows("Windows cannot send these signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGHUP"])
def test_a_signal_at_the_prompt_leaves_a_save(name):
    with subprocess.Popen(
        [sys.executable, "-m", "debtcycle", "play", "--seed", "5"],
        # A test run in the background would otherwise pass on its deafness to signals.
        preexec_fn=lambda: signal.signal(getattr(signal, name), signal.SIG_DFL),
        **PIPES,
    ) as process:
        assert any(b"? help" in line for line in process.stdout)
        process.send_signal(getattr(signal, name))
        assert process.wait() == 130
        assert b"--resume debtcycle-save.json" in process.stdout.read()
        assert process.stderr.read() == b""
    assert Table.load(debtcycle.GAME, "debtcycle-save.json").state.to_move == 0


class OnTerminal:
    """A command on a terminal of its own."""

    def __init__(self, *words, deaf_to=()):
        import pty

        def set_signals():
            for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
                signal.signal(number, signal.SIG_IGN if number in deaf_to else signal.SIG_DFL)

        self.terminal, theirs = pty.openpty()
        self.process = subprocess.Popen(
            [sys.executable, "-m", *words], preexec_fn=set_signals, **dict.fromkeys(PIPES, theirs)
        )
        os.close(theirs)

    def read(self, until=None):
        """What it prints up to the words `until`, or to its end."""
        shown = b""
        with contextlib.suppress(OSError):  # How Linux says that the other end has closed.
            while until is None or until not in shown:
                assert select.select([self.terminal], [], [], 120)[0], shown
                if not (more := os.read(self.terminal, 2**16)):
                    break
                shown += more
        assert until is None or until in shown, shown
        return shown

    def type(self, keys):
        os.write(self.terminal, keys)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self.terminal)


posix = not_on_windows("Windows has no such signals or terminals")


@posix
@pytest.mark.parametrize("command", ["watch --save s.json", "replay old.json"])
def test_sigterm_acts_as_ctrl_c_and_restores_the_screen(command):
    run(debtcycle, "watch", "--seed", 1, "--save", "old.json")
    with OnTerminal("debtcycle", *command.split(), "--delay", "60") as it:
        it.read(b"drew")
        it.process.terminate()
        shown = it.read()
        assert (it.process.wait(), b"\x1b[?1049l" in shown, b"Traceback" in shown) == (
            130,
            True,
            False,
        )
    if "--save" in command:
        assert len(Table.load(debtcycle.GAME, "s.json").record().moves) == 1


@posix
@pytest.mark.parametrize(
    ("command", "name"),
    [("tournament bot.py:bot random", "SIGTERM"), ("balance --bot bot.py:bot", "SIGHUP")],
)
def test_a_signal_to_a_background_run_keeps_the_results_so_far(command, name):
    Path("bot.py").write_text(
        "import os\ndef bot(view, actions, rng):\n"
        "    with open('moves', 'ab') as file:\n        file.write(b'.')\n    return actions[0]\n"
    )
    options = ["--games", "10000000", "--json", "r.json"]
    with OnTerminal("debtcycle", *command.split(), *options, deaf_to=[signal.SIGINT]) as it:
        while not os.path.exists("moves") or os.path.getsize("moves") < 2000:
            assert it.process.poll() is None
            if select.select([it.terminal], [], [], 0.02)[0]:
                os.read(it.terminal, 2**16)
        it.process.send_signal(getattr(signal, name))
        it.read()
        assert it.process.wait() == 130
    assert json.loads(Path("r.json").read_text())["stopped"] == "interrupted"


@posix
def test_nohup_is_heeded_and_a_kill_loses_no_move():
    with OnTerminal(
        "duelcreatures", "play", "--seed", "5", "--delay", "0", deaf_to=[signal.SIGHUP]
    ) as it:
        it.read(b"? help")
        it.process.send_signal(signal.SIGHUP)
        it.type(b"elf\n")
        it.read(b"End turn")
    assert len(Table.load(duelcreatures.GAME, "duelcreatures-save.json").record().moves) == 2


@posix
def test_a_second_enter_and_the_up_arrow_give_nothing_of_the_last_player_away():
    with OnTerminal("duelcreatures", "play", "--people", "A", "B", "--delay", "0.3") as it:
        it.read(b"when ready")
        it.type(b"\n")
        it.read(b"A> ")
        it.type(b"secret\nelf\n\n")
        it.read(b"keyboard to B")
        it.type(b"\x1b[Aq\n")
        shown = it.read(b"To go on")
    assert b"B> " not in shown


def test_what_a_bot_prints_goes_to_standard_error():
    Path("bot.py").write_text(
        "import os\nprint('noise')\nclass Bot:\n"
        "    def __call__(self, view, actions, rng):\n"
        "        os.write(1, b'noise')\n        return actions[0]\n"
        "    def observe(self, event):\n        print('noise')\n"
    )
    for command in (["watch"], ["play", "--level"]):
        done = subprocess.run(
            [sys.executable, "-m", "duelcreatures", *command, "bot.py:Bot", "--seed", "1"],
            input=b"elf\ne\nu\n",
            capture_output=True,
        )
        assert (done.returncode, b"Round 2" in done.stdout, b"noise" in done.stdout) == (
            0,
            True,
            False,
        )
        assert done.stderr.count(b"noise") > 10


@pytest.mark.parametrize("bot", ["cmd", "isolated"])
@pytest.mark.parametrize("command", ["watch heuristic", "play --level"])
def test_a_bot_in_a_process_plays_and_forfeits_when_it_dies(command, bot):
    Path("bot.py").write_text(
        "import json, os, sys\n"
        "def choose(number):\n    return 0 if number < 2 else os._exit(3)\n"
        "def bot(view, actions, rng):\n    return actions[choose(view.round)]\n"
        "for message in map(json.loads, sys.stdin if __name__ == '__main__' else ()):\n"
        "    move = message['type'] == 'move' and {'action': choose(message['view']['round'])}\n"
        "    print(json.dumps(move or {'ready': True}), flush=True)\n"
    )
    entry = (
        [f"Ada=cmd:'{sys.executable}' bot.py"] if bot == "cmd" else ["Ada=bot.py:bot", "--isolate"]
    )
    options = ["--seed", 1, "--save", "s.json"]
    ran = run(duelcreatures, *command.split(), *entry, *options, typed=["elf", *["e"] * 9])
    assert (ran.status, "Ada chose the" in ran.words, "Ada forfeited" in ran.words) == (
        0,
        True,
        True,
    )
    assert Table.load(duelcreatures.GAME, "s.json").result.winners == (0,)


def test_a_save_never_gets_a_command_run():
    table = Table(duelcreatures.GAME, seed=5)
    table.notes = {"name.0": "A", "level.0": "cmd:touch ran", "name.1": "B"}
    table.save("sent.json")
    ran = run(duelcreatures, "play", "--resume", "sent.json")
    assert (ran.status, "--level" in ran.err, Path("ran").exists()) == (1, True, False)
