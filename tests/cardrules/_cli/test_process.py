"""What shows only in a process of its own: pipes, signals, encodings and missing extras."""

import os
import signal
import subprocess
import sys

import pytest

import debtcycle
from cardrules import Table
from tests.cli_support import console  # noqa: F401

pytestmark = pytest.mark.usefixtures("console")

PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}

BARE_INSTALL = """
import sys
sys.modules.update(dict.fromkeys(["rich", "numba", "numpy", "joblib", "matplotlib"]))
from {game}._terminal.command import main
for line in sys.argv[1:]:
    print("status", main(line.split()))
"""


def test_a_bare_install_watches_replays_and_measures_and_says_what_the_rest_needs(game):
    working = ["--help", "rules", "watch --seed 1 --save s", "replay s", "tournament --games 2"]
    needing = ["play", "watch expert", "tournament --jobs 2", "balance --plot p.png"]
    script = BARE_INSTALL.format(game=game.__name__)
    done = subprocess.run(
        [sys.executable, "-c", script, *working, *needing], input="", capture_output=True, text=True
    )
    statuses = [line[-1] for line in done.stdout.splitlines() if line.startswith("status")]
    assert statuses == ["0"] * len(working) + ["1"] * len(needing)
    assert done.stdout.count("Round 2") >= 2
    assert [line.rpartition(" ")[2] for line in done.stderr.splitlines()] == [
        f'"cardrules[{extra}]"' for extra in ("cli", "fast", "lab", "lab")
    ]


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


@pytest.mark.parametrize("command", ["watch", "--help", "play"])
def test_a_closed_pipe_ends_quietly(command):
    read_end, write_end = os.pipe()
    os.close(read_end)
    done = subprocess.run(
        [sys.executable, "-m", "debtcycle", command],
        input=b"",
        stdout=write_end,
        stderr=subprocess.PIPE,
    )
    os.close(write_end)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send these signals")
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
