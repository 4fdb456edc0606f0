"""The built site in Chromium. Python is slow to start there, so the tests share one tab."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import cardrules
import debtcycle
import duelcreatures

pytestmark = pytest.mark.browser

SERVE = Path(__file__).parents[2] / "examples" / "web" / "serve.py"
DESKTOP = {"width": 1280, "height": 800}
PHONE = {"width": 360, "height": 640}
LONG_HAND_SEED = 30  # Against one opponent, eight passes leave ten cards in hand.
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
SPIES = """
    window.spied = {notes: 0, animations: 0, audio: null};
    const start = OscillatorNode.prototype.start, animate = Element.prototype.animate;
    OscillatorNode.prototype.start = function (when) {
        spied.notes++;
        spied.audio = this.context;
        start.call(this, when);
    };
    Element.prototype.animate = function (...args) {
        spied.animations++;
        return animate.apply(this, args);
    };
"""


class Player:
    """Uses the page as a person would."""

    def __init__(self, page):
        self.page = page
        self.game = None

    def settle(self):
        self.page.wait_for_selector("#board[aria-busy=false]")

    def click(self, selector):
        self.page.locator(selector).first.click()
        self.settle()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.settle()

    def sees(self, selector):
        return self.page.locator(selector).first.is_visible()

    def wait_until(self, condition):
        # Not wait_for_function: it needs eval, which the page's security policy forbids.
        for _ in range(600):
            if self.page.evaluate(condition):
                return
            self.page.wait_for_timeout(100)
        pytest.fail(f"never true: {condition}")

    def set_speed(self, speed):
        for _ in range(3):
            if self.page.get_attribute("#speed", "aria-label") != f"Speed: {speed}":
                self.page.click("#speed")

    def start(self, game, seed, speed="Instant", **options):
        self.game = game
        self.page.evaluate("seed => history.replaceState(null, '', `?seed=${seed}`)", seed)
        form = f"form[data-game={game.__name__}]"
        self.page.eval_on_selector(form, "form => form.reset()")
        for name, value in options.items():
            self.page.check(f"{form} [name={name}][value='{value}']")
        self.click(f"{form} button")
        self.set_speed(speed)

    def move(self):
        """Click a playable card, or else whatever is on offer. A Duel move can take two."""
        self.click(".held[data-legal]" if self.sees(".held[data-legal]") else "[data-legal]")

    def save(self):
        return self.page.evaluate(f"localStorage['cardrules:save:{self.game.__name__}']")

    def table(self):
        return cardrules.Table.from_json(self.game.GAME, self.save())

    def own_actions(self):
        return [move.action for move in self.table().record().moves if move.seat == 0]


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    command = [sys.executable, SERVE, "--port", "0", "--out", tmp_path_factory.mktemp("site")]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            line = next((line for line in server.stdout if line.startswith("Play at")), "")
            assert line, "the site was not built"
            yield re.search(r"http://127\.0\.0\.1:\d+/", line)[0]
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def tab(address):
    """The page, and a list of its console errors, failures and requests to other hosts."""
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "these tests need chromium on PATH"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=FLAGS)
        context = browser.new_context()
        context.set_default_timeout(90_000)
        context.add_init_script(SPIES)
        faults = []
        context.on("weberror", lambda error: faults.append(error.error))
        context.on(
            "console", lambda line: line.type in ("error", "warning") and faults.append(line)
        )
        context.on("request", lambda sent: sent.url.startswith(address) or faults.append(sent))
        page = context.new_page()
        page.goto(address)
        yield page, faults
        browser.close()


@pytest.fixture
def player(tab):
    page, faults = tab
    page.set_viewport_size(DESKTOP)
    page.emulate_media(reduced_motion="no-preference")
    page.evaluate("localStorage.clear(); location.hash = 'menu'")
    page.wait_for_selector("#menu")
    yield Player(page)
    found = [str(fault) for fault in faults]
    faults.clear()
    assert found == []


def test_a_game_is_clicked_to_its_end_and_equals_the_same_game_in_cpython(player, game):
    player.start(game, seed=3)
    if game is debtcycle:  # A hand may never run out, so pass once by choice.
        player.click(".deck")
        player.click("button[data-legal]:has-text('Pass')")
    for _ in range(400):
        if player.sees("#ending"):
            break
        player.move()

    table = cardrules.Table(game.GAME, seed=3)
    for seat in range(1, table.state.rules.players):
        table.assign(seat, game.agents.heuristic)
    for action in player.own_actions():
        table.submit(0, action)
        table.advance()
    assert json.loads(player.save())["history"] == json.loads(table.to_json())["history"]
    names = ["You", "Magpie", "Vulture", "Rook"]
    assert player.page.inner_text("#outcome") == game.describe(table.state.result, names=names)
    assert (player.page.inner_text("#verdict") == "Defeat") == (0 not in table.state.result.winners)
    assert {type(action) for action in player.own_actions()} == set(game.GAME.action_types)

    player.click("#again")
    assert player.own_actions() == []


def test_a_reload_keeps_both_games_and_the_mute_button(player):
    page, boards = player.page, {}
    for game in (debtcycle, duelcreatures):
        page.evaluate("location.hash = 'menu'")
        player.start(game, seed=4)
        for _ in range(4):
            player.move()
        boards[game] = page.inner_text("#game")
    page.click("#mute")

    page.reload()
    player.settle()
    assert page.inner_text("#game") == boards[duelcreatures]
    page.click("#home")
    player.click("form[data-game=debtcycle] .continue")
    assert page.inner_text("#game") == boards[debtcycle]
    player.move()
    assert page.inner_text("#game") != boards[debtcycle]
    assert page.evaluate("spied.notes") == 0
    page.click("#mute[aria-pressed=true]")


def test_music_plays_until_it_is_muted(player):
    page = player.page
    player.start(debtcycle, seed=1)
    player.wait_until(f"spied.notes > {page.evaluate('spied.notes') + 8}")
    player.press("m")
    player.wait_until("spied.audio.state === 'suspended'")
    notes = page.evaluate("spied.notes")
    player.click(".deck")
    assert page.evaluate("spied.notes") == notes
    player.press("m")
    player.wait_until(f"spied.notes > {notes}")


def test_the_debt_cycle_is_played_by_keyboard(player):
    player.start(debtcycle, seed=LONG_HAND_SEED, opponents=1)
    player.press("p")
    assert player.page.inner_text("#toast") == "You must draw a card in the draw phase."
    player.press("d", "p", "Enter")
    card = player.table().view(0).hand[0]
    player.press("1")
    draw = debtcycle.Draw()
    assert player.own_actions() == [draw, debtcycle.Pass(), draw, debtcycle.Play(card)]
    player.press("u", "Enter")
    assert player.own_actions() == [draw, debtcycle.Pass()] * 2
    player.press("r")
    assert "Give 2 of your debts" in player.page.inner_text("#help")
    player.press("Escape")
    assert not player.sees("#help")


def test_the_duel_is_played_by_keyboard(player):
    player.start(duelcreatures, seed=3)
    player.press("4", "a")
    assert player.page.inner_text("#toast") == "A hero attack costs 10 hero mana; you have 3."
    card = player.table().view(0).hand[0]
    player.press("1", "Escape", "1", "ArrowRight", "ArrowRight", "Enter", "e", "e", "e", "a")
    shown = player.page.inner_text(".theirs .hero .damage")
    player.press("a")
    assert player.own_actions() == [
        duelcreatures.ChooseClass(duelcreatures.HeroClass.WIZARD),
        duelcreatures.Summon(card.id, 2),
        *[duelcreatures.EndTurn()] * 3,
        duelcreatures.HeroAttack(None),
    ]
    assert shown == f"\N{MINUS SIGN}{player.table().events(0)[-1].damage}"


def test_a_hint_is_worked_out_off_the_main_thread_and_can_be_followed(player, game):
    player.start(game, seed=3, level="easy")
    player.move()
    player.click("#hint")
    advice = player.page.inner_text("#toast")
    player.click("[data-hinted]")
    assert advice == f"Hint: {game.describe(player.own_actions()[-1])}."
    fetched = player.page.evaluate("performance.getEntriesByType('resource').map(r => r.name)")
    assert not any("pyodide" in url for url in fetched)
    (worker,) = player.page.workers
    assert worker.url.endswith("worker.js")


def test_the_wheel_scrolls_a_long_hand(player):
    player.start(debtcycle, seed=LONG_HAND_SEED, opponents=1)
    for _ in range(8):
        player.press("d", "p")
    last_card_overflows = (
        "document.querySelector('.held:last-child').getBoundingClientRect().right"
        " > document.querySelector('.hand').getBoundingClientRect().right"
    )
    assert player.page.evaluate(last_card_overflows)
    player.page.hover(".hand")
    player.page.mouse.wheel(0, 900)
    player.wait_until(f"!({last_card_overflows})")


def test_every_control_fits_a_phone_and_has_a_name(player, game):
    player.page.set_viewport_size(PHONE)
    player.start(game, seed=3)
    for _ in range(6):
        controls = player.page.eval_on_selector_all(
            "#bar .tool, #board button:not(.hand *), .hand",  # A long hand scrolls.
            "all => all.map(one => [one.ariaLabel ?? one.innerText, one.getBoundingClientRect()])",
        )
        assert len(controls) > 7
        for name, box in controls:
            assert name
            assert 0 <= box["left"] <= box["right"] - 36 <= PHONE["width"] - 36, name
            assert 0 <= box["top"] <= box["bottom"] - 36 <= PHONE["height"] - 36, name
        player.move()


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_moves_are_animated_unless_motion_is_reduced(player, game, motion):
    player.page.emulate_media(reduced_motion=motion)
    player.start(game, seed=3, speed="Fast")
    player.page.evaluate("spied.animations = 0")
    for _ in range(3):
        player.move()
    assert (player.page.evaluate("spied.animations") > 0) == (motion != "reduce")


def test_an_unreadable_save_is_kept_aside_and_shown_as_text(player):
    page = player.page
    broken = '{"game": "<img src=x>", "format": 1, "type": "Save"}'
    page.evaluate("text => localStorage['cardrules:save:debtcycle'] = text", broken)
    page.evaluate("location.hash = 'debtcycle'")
    assert "<img src=x>" in page.inner_text("#notices .notice")

    player.start(debtcycle, seed=1)
    player.move()
    page.click("#home")
    with page.expect_download() as download:
        page.click("text=Download it")
    assert download.value.path().read_text() == broken
    page.click("text=Delete it")
    assert not player.sees("#notices .notice")


def test_a_tab_leaves_a_game_that_another_tab_has_moved_on(player, address):
    player.start(debtcycle, seed=1)
    with player.page.context.new_page() as other:
        other.goto(address)
        other.evaluate("localStorage['cardrules:save:debtcycle'] += ' '")
        player.page.wait_for_selector("#menu")
    assert "another tab" in player.page.inner_text("#toast")


def test_play_goes_on_with_a_warning_when_storage_is_full(player):
    player.start(debtcycle, seed=1)
    player.page.evaluate("""() => {
        for (let size = 1 << 22, key = 0; size; key++)
            try { localStorage[key] = "x".repeat(size) } catch { size >>= 1 }
    }""")
    player.move()
    assert "a reload will lose it" in player.page.inner_text("#toast")
    assert "You drew" in player.page.inner_text("#log")
