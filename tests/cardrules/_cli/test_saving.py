"""However `play` and `watch` end, the moves are on disk and no other file has changed."""

import errno
import os
import re
import signal
from pathlib import Path

import pytest

import cardrules
import debtcycle
import duelcreatures
from cardrules import Table
from tests.cli_support import TO_THE_END, any_move, console, record_in, run, save_of  # noqa: F401

pytestmark = pytest.mark.usefixtures("console")

ENDLESS = "classes = [elf, elf]\nfatigue_damage = 0\nmax_rounds = {}"
FAILING_BOT = """
import asyncio, sys
def bot(view, actions, rng):
    if view.round == 3:
        {}
    return actions[0]
"""


@pytest.fixture
def full_disk(monkeypatch):
    """No write succeeds until the list that this gives is emptied."""
    is_full, fsync = [True], os.fsync

    def failing(descriptor):
        if is_full:
            raise OSError(errno.ENOSPC, "No space left on device")
        fsync(descriptor)

    monkeypatch.setattr(os, "fsync", failing)
    return is_full


@pytest.mark.parametrize("named", [False, True])
def test_every_move_is_on_disk_before_the_next_prompt(game, named):
    path, seen = "s.json" if named else save_of(game), []

    def look(output):
        seen.append(Table.load(game.GAME, path).version)
        return any_move(output)

    options = ["--save", path] if named else []
    run(game, "play", "--seed", 5, *options, typed=[any_move, look, look, look])
    assert 0 < seen[0] < seen[1] < seen[2] < Table.load(game.GAME, path).version
    assert os.listdir() == [str(path)]


def test_a_games_first_save_is_absent_until_it_is_whole(game, monkeypatch):
    seen = []
    monkeypatch.setattr(os, "fsync", lambda _: seen.append(Path("s.json").exists()))
    run(game, "play", "--seed", 5, "--save", "s.json", typed=[any_move])
    assert seen[:2] == [False, True]


def test_watch_saves_each_move_before_it_pauses(game, monkeypatch):
    seen = []
    monkeypatch.setattr("time.sleep", lambda _: seen.append(len(record_in(game, "s.json").moves)))
    Path("short.toml").write_text("max_rounds = 2")
    run(game, "watch", "--seed", 1, "--delay", 0.1, "--rules", "short.toml", "--save", "s.json")
    assert seen == list(range(1, len(record_in(game, "s.json").moves) + 1))


def test_the_safeguard_goes_once_the_game_has_a_file_of_its_own(game):
    Path("short.toml").write_text("max_rounds = 3")
    options = ["--seed", 5, "--rules", "short.toml"]
    run(game, "play", *options, typed=[any_move, "save mine.json", *TO_THE_END])
    assert sorted(os.listdir()) == ["mine.json", "short.toml"]
    assert record_in(game, "mine.json").result is not None


def test_what_is_written_for_a_long_game_stays_in_proportion_to_its_length(monkeypatch):
    written, replace = [], os.replace
    monkeypatch.setattr("cardrules._cli.live._BYTES_PER_MOVE", 1000)
    monkeypatch.setattr(
        os, "replace", lambda a, b: written.append(a.stat().st_size) or replace(a, b)
    )
    Path("long.toml").write_text(ENDLESS.format(150))
    Path("idle.py").write_text("bot = lambda view, actions, rng: actions[-1]")
    run(duelcreatures, "watch", "idle.py:bot", "--rules", "long.toml", "--save", "s.json")
    moves = len(record_in(duelcreatures, "s.json").moves)
    assert moves == 302
    assert sum(written) < 1500 * moves


def test_quitting_when_nothing_can_be_saved_says_why_and_asks_again(game, full_disk):
    def make_room(output):
        assert "Not saved: s.json: No space left on device." in output.rpartition("> q")[2]
        full_disk.clear()
        return "q"

    ran = run(game, "play", "--seed", 5, "--save", "s.json", typed=[any_move, "q", make_room])
    assert (ran.status, ran.err, os.listdir()) == (0, "", ["s.json"])
    assert Table.load(game.GAME, "s.json").can_undo


@pytest.mark.parametrize("stop", ["q!", EOFError, KeyboardInterrupt])
def test_leaving_without_a_save_is_a_failure_that_names_the_players_file(game, full_disk, stop):
    ran = run(game, "play", "--seed", 5, "--save", "s.json", typed=[any_move, stop])
    assert (ran.status, ran.err) == (1, "Not saved: s.json: No space left on device.\n")
    assert os.listdir() == []


@pytest.mark.parametrize("command", ["ctrl-c", "ctrl-d", "the end", "watch"])
def test_at_a_terminal_a_last_save_that_fails_can_be_tried_elsewhere(game, full_disk, command):
    def answer(output):
        if output.endswith("or q to leave: "):
            full_disk.clear()
            return "other.json"
        if command in ("ctrl-c", "ctrl-d"):
            raise KeyboardInterrupt if command == "ctrl-c" else EOFError
        return any_move(output)

    Path("short.toml").write_text("max_rounds = 1")
    options = ["--seed", 5, "--delay", 0, "--rules", "short.toml", "--save", "s.json"]
    ran = run(
        game,
        "watch" if command == "watch" else "play",
        *options,
        typed=[answer] * 20,
        terminal=True,
    )
    assert "Not saved: s.json" in ran.err
    assert record_in(game, "other.json").seed == 5


def test_a_failing_save_is_mentioned_once_during_play(game, full_disk):
    assert run(game, "play", "--seed", 5, typed=[any_move] * 3).out.count("Not saved") == 1


@pytest.mark.parametrize("failure", ["sys.exit()", "raise asyncio.CancelledError"])
@pytest.mark.parametrize("command", ["play --level", "watch"])
def test_a_bot_that_exits_is_a_failure_and_the_game_is_saved(game, command, failure):
    Path("bot.py").write_text(FAILING_BOT.format(failure))
    ran = run(
        game, *command.split(), "bot.py:bot", "--seed", 5, "--save", "s.json", typed=TO_THE_END
    )
    assert ran.status == 1
    assert re.search(r"bot.py:bot.*(SystemExit|CancelledError).*bot.py, line 5", ran.err)
    assert game.view(record_in(game, "s.json").state, None).round == 3


def test_a_bots_failure_does_not_give_away_a_secret_seed():
    Path("bot.py").write_text("bot = lambda *_: 1 / 0")
    options = ["--level", "bot.py:bot"]
    first = run(duelcreatures, "play", *options, "--save", "s.json", typed=["elf"])
    again = run(duelcreatures, "play", *options, "--resume", "s.json")
    seed = str(record_in(duelcreatures, "s.json").seed)
    for ran in (first, again):
        assert "ZeroDivisionError" in ran.err
        assert seed not in ran.out + ran.err


def test_a_bot_cannot_swallow_ctrl_c():
    Path("bot.py").write_text(
        "import signal\ndef bot(view, actions, rng):\n"
        "    try:\n        signal.raise_signal(signal.SIGINT)\n"
        "    except BaseException:\n        return actions[0]\n"
    )
    assert run(duelcreatures, "watch", "bot.py:bot", "--save", "s.json").status == 130
    assert record_in(duelcreatures, "s.json").moves == ()
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_ctrl_c_stops_a_bot_that_is_stuck_in_observe_and_the_move_is_saved():
    Path("bot.py").write_text(
        "import signal\nclass Bot:\n    __call__ = print\n    def observe(self, event):\n"
        "        signal.raise_signal(signal.SIGINT)\n        open('went-on', 'w').close()\n"
    )
    ran = run(duelcreatures, "play", "--level", "bot.py:Bot", "--save", "s.json", typed=["elf"])
    assert (ran.status, Path("went-on").exists()) == (130, False)
    assert len(record_in(duelcreatures, "s.json").moves) == 1


@pytest.mark.parametrize("command", ["play --level", "watch"])
def test_save_never_replaces_the_bot_or_the_rules(game, command):
    files = {"bot.py": "bot = lambda view, actions, rng: actions[0]", "r.toml": "max_rounds = 2"}
    for name, text in files.items():
        Path(name).write_text(text)
    for name, text in files.items():
        ran = run(game, *command.split(), "bot.py:bot", "--rules", "r.toml", "--save", name)
        assert (ran.status, "already exists" in ran.err, Path(name).read_text()) == (1, True, text)


@pytest.mark.parametrize("kind", ["record", "save"])
def test_play_goes_on_from_any_move_and_leaves_that_file_as_it_was(game, kind):
    if kind == "record":
        record = cardrules.play(game.GAME, [game.agents.heuristic] * game.Rules().players, seed=3)
        record.save("old.json")
    else:
        run(game, "watch", "--seed", 3, "--save", "old.json")
        record = record_in(game, "old.json")
    before = Path("old.json").read_bytes()
    ran = run(game, "play", "--resume", "old.json", "--move", 13, "--seed", 1, typed=[any_move])
    table = Table.load(game.GAME, save_of(game))
    assert (ran.status, Path("old.json").read_bytes()) == (0, before)
    assert table.record().moves[:13] == record.moves[:13]
    assert table.notes[f"name.{record.moves[13].seat}"] == "You"
    assert table.can_undo


@pytest.mark.parametrize(
    ("options", "cause"),
    [("--move 1", "must be from 0 to 0"), ("--seed 1", "--seed cannot change a saved game")],
)
def test_a_save_cannot_be_resumed_as_another_game(options, cause):
    Table(debtcycle.GAME).save("s.json")
    ran = run(debtcycle, "play", "--resume", "s.json", *options.split())
    assert (ran.status, cause in ran.err) == (1, True)


def test_a_game_with_real_dice_is_refused_in_one_line():
    Table(debtcycle.GAME, chance=cardrules.Scripted()).save("s.json")
    ran = run(debtcycle, "play", "--resume", "s.json")
    assert (ran.status, ran.err.count("\n"), "real cards and dice" in ran.err) == (1, 1, True)
