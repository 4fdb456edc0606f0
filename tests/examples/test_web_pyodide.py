"""The built site, with Python in the browser. That is slow to start, so the tests share a tab."""

import json
import re
import subprocess
import sys

import pytest

import cardrules
from tests.examples.web_cards import FILES, MARKUP, own_rules
from tests.examples.web_support import UNPAINTED, WEB, Player, chromium, fresh, table_where

pytestmark = pytest.mark.browser

LAB = """
import cardrules, debtcycle

def lab(folder):
    agents = {"normal": debtcycle.agents.heuristic, "easy": debtcycle.agents.random_move}
    rules = debtcycle.Rules(players=2, max_rounds=3)
    played = cardrules.tournament(debtcycle.GAME, agents, rules=rules, games=4, seed=1, out=folder)
    loaded = cardrules.Report.load(debtcycle.GAME, folder)
    scores = [each.standings[name].score for each in (played, loaded) for name in agents]
    return f"{scores} {debtcycle.balance(rules, games=8, seed=1)}"
"""


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    command = [sys.executable, WEB / "serve.py", "--port", "0", "--out", site]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            line = next((line for line in server.stdout if line.startswith("Play at")), "")
            assert line, "the site was not built"
            yield re.search(r"http://127\.0\.0\.1:\d+/", line)[0]
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def tab(address):
    with chromium() as browser:
        player = Player(browser, address)
        player.page.context.add_init_script(UNPAINTED)
        player.page.goto(address)
        player.page.wait_for_selector("#loading:empty", state="attached")
        assert player.faults == []
        yield player


@pytest.fixture
def player(tab):
    yield from fresh(tab)


def test_a_whole_game_equals_the_same_game_in_cpython(player, game):
    player.start(game, seed=3)
    player.finish()

    table = cardrules.Table(game.GAME, seed=3)
    for seat in range(1, table.rules.players):
        table.assign(seat, game.agents.heuristic)
    for action in player.own_actions():
        table.submit(0, action)
        table.advance()
    moves = [json.loads(each.record().to_json())["moves"] for each in (player.table(), table)]
    assert moves[0] == moves[1]
    names = ["You", "Magpie", "Vulture", "Rook"]
    assert player.text("#outcome") == game.describe(table.result, names=names)
    assert (player.text("#verdict") == "Defeat") == (0 not in table.result.winners)


def test_a_tournament_its_folder_and_a_balance_report_are_the_same_as_in_cpython(tab, tmp_path):
    (worker,) = tab.page.workers
    program = f"{LAB}\nlab('/tmp/folder')"
    here = {}
    exec(LAB, here)
    assert worker.evaluate("code => pyodide.runPython(code)", program) == here["lab"](tmp_path)


def test_hard_and_the_hint_play_a_file_of_own_cards_off_the_main_thread(player, game):
    player.open_file(game, FILES[game])
    assert MARKUP in player.texts("#cards h4")
    third_round = table_where(game, lambda table: table.view(0).round == 3, rules=own_rules(game))
    player.page.keyboard.press("Escape")
    player.resume(third_round, level="hard")
    while player.table().view(0).round == 3:
        made = len(player.own_actions())
        player.click("#hint", "[data-legal][data-hinted]")
        if len(player.own_actions()) == made:  # A Duel move can take a second click.
            player.click("[data-legal][data-hinted]")
    fetched = player.page.evaluate("performance.getEntriesByType('resource').map(r => r.name)")
    assert not any("pyodide" in url for url in fetched)
    (worker,) = player.page.workers
    assert worker.url.endswith("worker.js")
