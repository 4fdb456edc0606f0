"""Several people at one keyboard: a hand is shown only after its owner's bare Enter."""

import re
import sys
from pathlib import Path

import pytest

import debtcycle
import duelcreatures
from cardrules import Table
from tests.cli_support import ONLY_DISCARDS, TO_THE_END, any_move, console, run  # noqa: F401

pytestmark = pytest.mark.usefixtures("console")

A_HAND = re.compile(r"'s hand|\d mana [\u2550\u2500]|Hint:|[AB]> ")


def at_the_hand_over_to_b(game, *then):
    """What is printed after A's first turn, once `then` has been typed."""
    Path("r.toml").write_text(ONLY_DISCARDS if game is debtcycle else "classes = [elf, elf]")
    typed = ["", "1" if game is debtcycle else "e", *then]
    options = ["--people", "A", "B", "--rules", "r.toml", "--seed", 1, "--save", "s.json"]
    out = run(game, "play", *options, typed=typed).out
    assert A_HAND.search(out.partition("keyboard to B")[0])
    return out.partition("keyboard to B")[2]


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("u", "cannot be taken back once the turn has passed"),
        ("s", "Saved to s.json"),
        ("save other.json", "Saved to other.json"),
        ("l", "ready: l A "),
        ("r", "fter round"),
        ("?", "At any prompt"),
        *((line, "wait until B has") for line in ("h", "v", "resign", "1", "e", "ok", "\ufeffx")),
    ],
)
def test_a_command_at_the_hand_over_runs_and_shows_no_hand(game, line, answer):
    shown = at_the_hand_over_to_b(game, line)
    assert answer in " ".join(shown.split())
    assert not A_HAND.search(shown)
    assert not Table.load(game.GAME, "s.json").resignations


def test_a_person_cannot_take_back_another_persons_move(game):
    shown = at_the_hand_over_to_b(game, "", "u")
    assert "only a move of your own" in shown
    assert "keyboard to A" not in shown


def test_a_bare_enter_shows_the_hand(game):
    assert A_HAND.search(at_the_hand_over_to_b(game, "l", ""))


@pytest.mark.parametrize("plain", [[], ["--plain"]])
def test_a_hand_is_gone_before_the_next_person_is_called(plain):
    typed = ["", "elf", "", "elf", "", "e", "", "e"]
    options = ["--people", "A", "B", "--seed", 1, "--delay", 0, *plain]
    out = run(duelcreatures, "play", *options, typed=typed, terminal=True).out
    on_show = [before.rpartition("\x1b[H")[2] for before in out.split("Enter when ready")[:-1]]
    assert len(on_show) == 5
    assert not any(re.search(r"\d mana", screen[screen.find("lane 0") :]) for screen in on_show[2:])
    assert re.search(r"[357] mana", out.partition("lane 0")[2])


@pytest.mark.parametrize("plain", [[], ["--plain"]])
def test_the_next_person_can_read_what_the_last_one_did(plain):
    options = ["--people", "A", "B", "--delay", 0, *plain]
    out = run(duelcreatures, "play", *options, typed=["", "elf"], terminal=True).out
    assert "chose the Elf" in out.partition("keyboard to B")[0].rpartition("\x1b[H")[2]


def test_the_hand_of_a_person_who_quits_does_not_stay_on_the_screen(game):
    options = ["--people", "A", "B", "--seed", 5, "--delay", 0, "--plain"]
    out = run(game, "play", *options, typed=["", "q"], terminal=True).out
    assert "A> " in out
    assert out.rpartition("\x1b[3J")[2].strip().startswith("Saved.")


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows has such a console")
def test_an_old_windows_console_is_cleared_before_the_next_person_is_called(game, monkeypatch):
    monkeypatch.setattr("rich.console.detect_legacy_windows", lambda: True)
    monkeypatch.setattr("os.system", lambda command: print(f"<{command}>"))
    options = ["--people", "A", "B", "--seed", 5, "--delay", 0]
    out = run(game, "play", *options, typed=[any_move] * 12, terminal=True).out
    on_show = [before.rpartition("<cls>")[2] for before in out.split("Enter when ready")[:-1]]
    assert (len(on_show) > 2, bool(A_HAND.search(out)), "\x1b" in out) == (True, True, False)
    assert not any(map(A_HAND.search, on_show))


def test_the_narration_names_no_drawn_card():
    Path("race.toml").write_text(ONLY_DISCARDS)
    ran = run(debtcycle, "play", "--rules", "race.toml", "--people", "A", "B", typed=TO_THE_END)
    assert "A drew an action card. B drew an action card." in ran.words
    assert "drew Discard" not in ran.words


def test_a_person_who_resigned_is_never_called_to_the_keyboard_again():
    Path("race.toml").write_text(ONLY_DISCARDS)
    options = ["--rules", "race.toml", "--people", "A", "B", "C"]
    words = run(debtcycle, "play", *options, typed=["", "resign", *[any_move] * 20]).words
    after = words.partition("A resigned.")[2]
    assert "keyboard to A" not in after
    assert "B won, with no debt left." in after
