"""The examples, run as a user would. The web page and the deck search have their own tests."""

import re
import subprocess
import sys

import pytest

from cardrules import play
from cardrules.testing import check_game
from examples import chat_player, third_game
from tests.helpers import ROOT, needs_dask, run_python

EXAMPLES = ROOT / "examples"
LAST_WORDS = {
    "narrate.py": " won",
    "custom_bot.py": "Row ahead of column",
    "third_game.py": "SHOWDOWN",
}


def test_every_example_has_a_test():
    others = {"tiny_frontend.py", "deck_search.py", "train_ppo.py", "compiled_bot.py"}
    others |= {"chat_player.py", "dask_cluster.py"}
    assert {path.name for path in EXAMPLES.glob("*.py")} == set(LAST_WORDS) | others


@pytest.mark.parametrize(("script", "words"), LAST_WORDS.items())
def test_an_example_runs_to_its_end(script, words, tmp_path):
    assert words in run_python(EXAMPLES / script, cwd=tmp_path).stdout


@needs_dask
def test_the_dask_example_runs_to_its_end(tmp_path):
    assert "1,000 games" in run_python(EXAMPLES / "dask_cluster.py", cwd=tmp_path).stdout


@pytest.mark.parametrize("package", ["duelcreatures", "debtcycle"])
def test_the_tiny_frontend_plays_either_game_to_its_end(package):
    source = (EXAMPLES / "tiny_frontend.py").read_text().replace("duelcreatures", package)
    typed = "oops\n" + "1\n" * 500
    done = subprocess.run(
        [sys.executable, "-c", source], input=typed, capture_output=True, text=True, check=True
    )
    assert any(word in done.stdout.splitlines()[-1] for word in (" won", "shared", "a draw"))


def test_a_chat_player_is_told_what_was_wrong_and_plays_what_it_answers(game, monkeypatch):
    prompts = []

    def scripted(prompt):
        prompts.append(prompt)
        if "is not a move" not in prompt:
            return "Let me think."
        return f"**{re.search('one of: ([^,]*)', prompt)[1].title()}**"

    monkeypatch.setattr(chat_player, "game", game)
    rules, first = game.Rules(max_rounds=3), lambda view, actions, rng: actions[0]
    others = [first] * (rules.players - 1)
    chatted, direct = (
        play(game.GAME, [agent, *others], seed=1, rules=rules)
        for agent in (chat_player.chat_player(scripted), first)
    )
    assert chatted == direct
    assert "Your hand" in prompts[-1]
    assert "You may type: " in prompts[-1]


def test_the_third_game_conforms():
    check_game(third_game.GAME, examples=10)
