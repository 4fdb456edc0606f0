"""The desktop game, played with the pointer and without a screen."""

import sys
import threading

import pygame
import pytest

import cardrules
import duelcreatures as duel
from examples.desktop import app as desktop


@pytest.fixture(autouse=True)
def no_screen(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    # Not pygame.init(): Wine's joystick thread outlives pygame.quit(), and crashes the process.
    pygame.display.init()
    pygame.font.init()
    yield
    pygame.quit()


def opened(save):
    return desktop.App(save, think_seconds=0.001)


def wait_for_your_turn(app):
    screen, font = pygame.Surface(desktop.SIZE), pygame.Font(None, 22)
    app.update(0)
    while app.thinking or app.frames or app.table.question():
        if app.thinking:
            app.thinking.result()
        desktop.draw(app, screen, font)
        app.update(desktop.EVENT_SECONDS)


def press(app, words):
    app.click(next(tile for tile in app.tiles() if tile.text.startswith(words)).rect.center)


def next_click(app):
    """A lane for the card that is picked, or else whatever is first on offer."""
    offered = [tile for tile in app.tiles() if tile.click and tile.colour != desktop.EMPTY]
    lanes = [tile for tile in offered if tile.rect.top == desktop.LANE_TOPS[desktop.YOU]]
    return (lanes or offered)[0].rect.center


@pytest.mark.parametrize("button", ["New game", "New, with the expansion"])
def test_a_game_is_played_to_its_end_and_resumed_on_the_way(button, tmp_path):
    save = tmp_path / "save.json"
    app = opened(save)
    press(app, button)
    clicks = 0
    while app.table.result is None:
        app.click(next_click(app))
        wait_for_your_turn(app)
        if (clicks := clicks + 1) == 4:
            before, app = app, opened(save)
            assert (app.snapshot.view, app.log) == (before.snapshot.view, before.log)
    assert app.status() == duel.describe(app.table.result, names=desktop.NAMES)
    record = cardrules.Table.load(duel.GAME, save).record()
    assert record.result == app.table.result
    assert record.rules == (duel.Rules() if button == "New game" else duel.expansion())
    assert any(move.seat == 0 and isinstance(move.action, duel.Summon) for move in record.moves)


def test_the_window_goes_on_while_the_computer_thinks_and_an_undo_drops_its_move(tmp_path):
    app, go_on = opened(tmp_path / "save.json"), threading.Event()
    app.table.assign(1, lambda view, actions, rng: go_on.wait(60) and actions[0])
    press(app, "Choose")
    for _ in range(50):
        app.update(desktop.EVENT_SECONDS)
    assert app.status() == "The computer is thinking."
    press(app, "Undo")
    go_on.set()
    wait_for_your_turn(app)
    assert (app.table.record().moves, app.notice) == ((), "")


def test_a_card_that_is_too_dear_is_grey_and_says_why(tmp_path):
    app = opened(tmp_path / "save.json")
    start = duel.position(hands=([duel.Tier.GOLD], []), lanes=({0: duel.Tier.SILVER}, {}))
    app.sit_at(cardrules.Table(duel.GAME, start=start))
    (gold,) = app.hand_tiles(app.snapshot.view)
    assert (gold.colour, gold.click) == (desktop.GREY, None)
    assert "costs 7 mana; you have 5" in gold.text


def test_a_damaged_save_is_kept_and_a_bad_rules_file_changes_nothing(tmp_path):
    (tmp_path / "save.json").write_text("{")
    (tmp_path / "rules.toml").write_text("lanes = 0")
    app = opened(tmp_path / "save.json")
    assert "did not open" in app.notice
    assert (tmp_path / "save.previous.json").read_text() == "{"
    table = app.table
    app.start_from(str(tmp_path / "rules.toml"))
    assert "lanes" in app.notice
    assert app.table is table


def test_the_main_loop_takes_a_rules_file_and_a_click(tmp_path, monkeypatch):
    (tmp_path / "rules.toml").write_text("lanes = 3")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["app.py", "rules.toml", "--save=s.json", "--think=0.001"])
    first_class = desktop.slot(desktop.HAND_TOP, 0, 4).center
    click = pygame.Event(pygame.MOUSEBUTTONDOWN, button=pygame.BUTTON_LEFT, pos=first_class)
    monkeypatch.setattr(pygame.event, "get", iter([[click], [pygame.Event(pygame.QUIT)]]).__next__)
    desktop.main()
    table = cardrules.Table.load(duel.GAME, "s.json")
    assert (table.rules.lanes, table.version) == (3, 1)
