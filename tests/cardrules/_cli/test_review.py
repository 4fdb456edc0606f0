"""The `review` subcommand."""

import re
from pathlib import Path

import pytest

import debtcycle
import duelcreatures
from cardrules import Table
from cardrules._cli.commands.stored import chance_rows
from tests.cli_support import any_move, console, run  # noqa: F401
from tests.missed_wins import missed_win

pytestmark = pytest.mark.usefixtures("console")

QUICK = ["--analyst", "search:30"]


@pytest.mark.parametrize("kind", ["save", "record"])
def test_a_missed_win_is_shown_with_its_board_and_the_better_move(game, kind):
    table, played, winning = missed_win(game)
    (table if kind == "save" else table.record()).save("lost.json")
    ran = run(game, "review", "lost.json", *QUICK)
    assert (ran.status, ran.err) == (0, "")
    assert re.search(r"Move 0: Green lost (99|100)%\.", ran.out)  # What is forced is within 1%.
    assert re.search("Green's hand|lane 0", ran.out)
    assert re.search(f"Played: {re.escape(game.describe(played))}, about [01]% to win", ran.out)
    assert f"Better: {game.describe(winning)}, about 100% to win" in ran.out
    assert re.search(r"Green +1 +1 +(100|99)\.\d%", ran.out)
    assert max(map(len, ran.out.splitlines())) <= 80


def test_the_printed_command_puts_the_reader_in_the_seat_before_the_mistake(game):
    missed_win(game)[0].save("lost.json")
    command = run(game, "review", "lost.json", *QUICK).out.rpartition("again: ")[2].split()[1:]
    ran = run(game, *command, typed=["a hero" if game is duelcreatures else "discard"])
    assert "You won" in ran.words


def test_the_default_analyst_is_the_expert():
    missed_win(debtcycle)[0].save("lost.json")
    assert re.search("reviewed by expert.*lost 100%", run(debtcycle, "review", "lost.json").words)


def test_search_reviews_a_game_whose_armies_are_too_large_for_the_expert():
    rules = duelcreatures.Rules(cards={"imp": duelcreatures.CardDesign(count=99)}, max_rounds=1)
    table = Table(duelcreatures.GAME, start=duelcreatures.position(rules, hands=[["imp"], []]))
    table.submit(0, duelcreatures.EndTurn())
    table.save("s.json")
    assert "reviewed by search" in run(duelcreatures, "review", "s.json").out
    assert "up to 63" in run(duelcreatures, "review", "s.json", "--analyst", "expert").err


@pytest.mark.parametrize("kind", ["png", "svg", "pdf"])
def test_a_plot_may_replace_an_earlier_plot_and_nothing_else(kind):
    missed_win(debtcycle)[0].save("lost.json")
    command = ["review", "lost.json", *QUICK, "--plot", f"p.{kind}"]
    assert [run(debtcycle, *command).status for _ in range(2)] == [0, 0]
    Path(f"p.{kind}").write_text("a photograph")
    assert "is not one of our plots" in run(debtcycle, *command).err
    assert Path(f"p.{kind}").read_text() == "a photograph"


def test_an_unfinished_game_shows_no_other_hand_unless_it_is_asked_for():
    run(debtcycle, "play", "--seed", 5, "--save", "one.json", typed=[any_move] * 2)
    out = run(debtcycle, "review", "one.json", *QUICK).out
    assert re.findall(r"(?m)^(\w+) +\d+ +\d+ ", out) == ["You"]
    run(debtcycle, "play", "--people", "A", "B", "--seed", 5, "--save", "two.json")
    assert "choose a --seat" in run(debtcycle, "review", "two.json", *QUICK).err
    assert run(debtcycle, "review", "two.json", *QUICK, "--seat", 1).status == 0


def test_a_game_with_no_decision_is_said_to_have_none(game):
    Table(game.GAME).save("new.json")
    assert "no decision to review" in run(game, "review", "new.json", *QUICK).out


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--analyst heuristic", "has no estimate"),
        ("--analyst bot.py:Quitter", r"failed: .*SystemExit.*bot.py, line 4"),
        ("--seat 2", "there is no seat 2"),
        ("--plot lost.json", "must end in .png"),
    ],
)
def test_options_that_cannot_work_name_the_cause(options, cause):
    missed_win(debtcycle)[0].save("lost.json")
    Path("bot.py").write_text(
        "class Quitter:\n    __call__ = print\n    def estimate(*_):\n        raise SystemExit\n"
    )
    ran = run(debtcycle, "review", "lost.json", *options.split())
    assert (ran.status, ran.out) == (1, "")
    assert re.search(cause, ran.err)


def test_the_chart_is_as_high_as_the_latest_chance(monkeypatch):
    monkeypatch.setenv("COLUMNS", "13")
    assert list(chance_rows("A", {0: 1.0, 2: 0.5, 3: 0.0}, 4)) == [
        "A 100% |\u2588\u2588",
        "       |\u2588\u2588\u2584",
        "    0% |\u2588\u2588\u2588",
    ]
