"""The page in Chromium. Its bridge runs in this process, so that a test can reload it at once."""

import functools
import json
import re

import pytest

import cardrules
import debtcycle
import duelcreatures
from debtcycle import Card, Draw, Pass, Play
from duelcreatures import EndTurn, HeroAttack, Summon
from examples.web import bridge
from tests.examples.web_support import (
    MINUS,
    SIDEWAYS,
    UPRIGHT,
    WEB,
    fresh,
    lost_duel,
    spied_tab,
    table_where,
)

pytestmark = pytest.mark.browser

END_TURN = "[data-key=e]"


@pytest.fixture(scope="module")
def tab():
    yield from spied_tab()


@pytest.fixture
def player(tab):
    yield from fresh(tab)


def debt_table(hand, *, debts=(4, 4), other_hand=()):
    """The person is to play from `hand`, against one computer."""
    start = debtcycle.position(
        rules=debtcycle.Rules(players=2),
        hands=[hand, other_hand],
        debts=debts,
        phase=debtcycle.Phase.PLAY,
    )
    return cardrules.Table(debtcycle.GAME, seed=1, start=start)


@functools.cache
def _duel_save():
    """The person can summon and attack, and End turn would kill a creature and hit the hero."""

    def wanted(table):
        moves = {type(action) for action in table.legal_actions(0)}
        if moves != {Summon, HeroAttack, EndTurn}:
            return False
        events = [type(event) for event in duelcreatures.preview(table.view(0), EndTurn())]
        return (
            duelcreatures.CreatureDied in events
            and events.count(duelcreatures.HeroHit) > 1
            and duelcreatures.GameEnded not in events
        )

    return table_where(duelcreatures, wanted, choose=summon_or_end).to_json()


def duel_table():
    return cardrules.Table.from_json(duelcreatures.GAME, _duel_save())


def summon_or_end(actions):
    return actions[-1] if isinstance(actions[0], HeroAttack) else actions[0]


def rich_duel():
    """The person can summon each of four cards, and has five empty lanes."""
    rules = duelcreatures.Rules(starting_mana=20, max_mana=20)
    start = duelcreatures.position(rules, hands=[[duelcreatures.Tier.BRONZE] * 4, []])
    return cardrules.Table(duelcreatures.GAME, seed=1, start=start)


def broken(view, actions, rng):
    raise IndexError("out of range")


def first_summon(table):
    return next(action for action in table.legal_actions(0) if isinstance(action, Summon))


def finished_table(game):
    return table_where(game, lambda table: table.result)


def centre(player, selector):
    box = player.page.locator(selector).first.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def has_focus(player, selector):
    return player.page.evaluate("selector => document.activeElement.matches(selector)", selector)


# Settings and saves


@pytest.mark.parametrize(
    ("game", "options", "caption"),
    [
        (debtcycle, {"rules": "digital", "opponents": 1}, "Hard · Digital rules"),
        (duelcreatures, {"rules": "full"}, "Hard · Full defence"),
    ],
)
def test_the_settings_are_shown_and_outlast_a_reload_and_play_again(player, game, options, caption):
    player.start(game, seed=3, level="hard", **options)
    rules = player.table().rules
    player.tap("#home")
    assert caption in player.text(f"[data-game={game.__name__}] .continue")

    player.resume(table_where(game, lambda table: table.result, rules=rules), level="hard")
    player.page.reload()
    player.click("#again")
    assert player.text("#caption") == caption
    table = player.table()
    assert (table.version, table.rules, table.notes["level"]) == (0, rules, "hard")


@pytest.mark.parametrize("how", ["button", "enter on an option"])
def test_a_new_game_asks_before_it_replaces_an_unfinished_one(player, how):
    def ask_for_a_new_game():
        if how == "button":
            player.tap("[data-game=debtcycle] .new")
        else:
            player.page.press("[data-game=debtcycle] [value=hard]", "Enter")
        player.page.wait_for_selector("#confirm")

    player.resume(table_where(debtcycle, lambda table: table.view(0).round == 2))
    save = player.save()
    player.tap("#home")
    ask_for_a_new_game()
    player.page.keyboard.press("Enter")
    player.page.wait_for_selector("#confirm", state="detached")
    assert player.sees("#menu")
    assert player.save() == save

    ask_for_a_new_game()
    player.click("#confirm-yes")
    assert player.own_actions() == []


def test_a_finished_game_and_its_review_can_be_reached_again_but_are_not_guarded(player):
    player.resume(finished_table(debtcycle))
    player.to_menu()
    assert not player.sees(".continue")
    player.click(".last-game")
    assert player.sees("#ending #review")
    player.to_menu()
    player.click("[data-game=debtcycle] .new")
    assert player.own_actions() == []


def test_a_reload_keeps_both_games_and_the_mute_button(player):
    page, boards = player.page, {}
    for game in (debtcycle, duelcreatures):
        player.to_menu()
        player.start(game, seed=4)
        for _ in range(4):
            player.move()
        boards[game] = player.texts("#board, #log")
    player.tap("#mute")
    player.tap("#mute")

    page.reload()
    player.settle()
    assert player.texts("#board, #log") == boards[duelcreatures]
    player.tap("#home")
    player.click("[data-game=debtcycle] .continue")
    assert player.texts("#board, #log") == boards[debtcycle]
    player.move()
    assert page.evaluate("spied.notes") == 0
    assert player.sees("#mute[aria-pressed=true]")


@pytest.mark.parametrize(
    ("game", "caption"),
    [(debtcycle, "Easy · Digital rules"), (duelcreatures, "Easy · Full defence")],
)
def test_what_a_released_page_stored_is_offered_and_played_on(player, game, caption):
    stored = json.loads((WEB / "../../tests/fixtures/release-1.1.0/page-storage.json").read_bytes())
    player.page.evaluate("stored => Object.assign(localStorage, stored)", stored)
    player.game, form = game, f"[data-game={game.__name__}]"
    player.page.evaluate("dispatchEvent(new HashChangeEvent('hashchange'))")
    assert caption in player.text(f"{form} .continue")
    assert player.text(f"{form} .rule-sets label:has(:checked)") in caption
    player.click(f"{form} .continue", "#board [data-legal]", "#board [data-legal]")
    assert len(player.own_actions()) > 6
    assert player.text("#caption") == caption


def test_an_unreadable_save_is_kept_aside_and_its_cause_is_folded_away(player):
    page = player.page
    broken = '{"game": "<img src=x>", "format": 1, "type": "Save"}'
    page.evaluate("text => localStorage['cardrules:save:debtcycle'] = text", broken)
    page.evaluate("location.hash = 'debtcycle'")
    assert "<img src=x>" not in player.text("#notices .notice")
    assert "<img src=x>" in player.texts("#notices details")[0]

    player.start(debtcycle, seed=1)
    player.tap("#home")
    with page.expect_download() as download:
        page.click("text=Download it")
    assert download.value.path().read_text() == broken
    page.click("text=Delete it")
    assert not player.sees("#notices .notice")


def test_a_tab_leaves_a_game_that_another_tab_has_moved_on(player):
    player.start(debtcycle, seed=1)
    with player.page.context.new_page() as other:
        other.goto(player.address)
        other.evaluate("localStorage['cardrules:save:debtcycle'] += ' '")
        player.page.wait_for_selector("#menu")
    assert "another tab" in player.text("#toast")


def test_another_tab_brings_its_save_to_the_menu_and_leaves_the_choices_alone(player):
    player.tap("[data-game=debtcycle] [value=hard]")
    with player.page.context.new_page() as other:
        other.goto(player.address)
        other.evaluate("localStorage['cardrules:save:debtcycle'] = '{}'")
        player.page.wait_for_selector("[data-game=debtcycle] .continue")
    assert player.page.is_checked("[data-game=debtcycle] [value=hard]")


def test_play_goes_on_with_a_warning_when_storage_is_full(player):
    player.start(debtcycle, seed=1)
    player.page.evaluate("""() => {
        spied.held = [];
        for (let size = 1 << 22, key = 0; size; key++)
            try { localStorage[key] = "x".repeat(size) } catch { size >>= 1 }
    }""")
    player.move()
    assert "a reload will lose it" in player.text("#toast")
    assert "You drew" in player.text("#log")
    player.page.evaluate("localStorage.clear()")
    player.page.reload()  # to drop what the tab kept in memory


# The menu


def test_the_menu_is_whole_without_asking_the_library_so_that_no_button_moves(player, game):
    frontend = bridge.FRONTENDS[game.__name__]
    offered = {**frontend.presets, **frontend.expansions}
    at_once = player.page.evaluate(
        """form => {
            dispatchEvent(new HashChangeEvent("hashchange"));
            const radios = [...document.querySelectorAll(`${form} [name=rules]`)];
            return radios.map(one => [one.value, one.parentNode.textContent]);
        }""",
        f"[data-game={game.__name__}]",
    )
    assert at_once == [[name, each.title] for name, each in offered.items()]


# Rules files


def test_a_rules_file_sets_the_opponents_only_if_it_names_them(player):
    player.tap("[name=opponents][value='6']")
    for text, opponents in [("starting_debt = 9", "6"), ("starting_debt = 9\nplayers = 4", "3")]:
        player.open_file(debtcycle, text)
        player.page.keyboard.press("Escape")
        assert player.page.input_value("[name=opponents]:checked") == opponents


def test_a_broken_file_takes_away_its_older_copy_and_no_other_file(player, game):
    form = f"[data-game={game.__name__}]"
    player.open_file(game, "max_rounds = 7")
    player.page.keyboard.press("Escape")
    player.open_file(game, "max_rounds = = 8", name="other.toml")
    assert player.text(f"{form} .news").endswith("A new game will use mine.toml.")
    player.open_file(game, "max_rounds = = 8")
    player.page.wait_for_selector(".news .bad:has-text('mine.toml cannot be used')")
    assert "mine.toml" not in player.text(f"{form} .rule-sets")
    player.start(game, seed=1)
    assert player.table().rules == game.Rules()


def test_a_rules_file_is_shown_played_and_remembered(player):
    player.open_file(debtcycle, "players = 5\n[deck]\nreverse = 0\ndiscard = 33")
    assert "33 in the deck" in player.text("#cards")
    assert "Reverse" not in player.text("#cards")
    player.page.keyboard.press("Escape")
    player.start(debtcycle, seed=1)
    rules = player.table().rules
    assert (rules.players, rules.deck[Card.DISCARD]) == (5, 33)
    assert player.text("#caption") == "Normal · mine.toml"
    player.tap("#home")
    player.start(debtcycle, seed=1, opponents=1)
    assert (player.table().rules.players, player.table().rules.deck) == (2, rules.deck)


def test_no_game_starts_while_a_file_is_being_read(player):
    started = player.page.evaluate("""() => {
        const form = document.querySelector("form"), dropped = new DataTransfer();
        dropped.items.add(new File(["players = 2"], "mine.toml"));
        form.dispatchEvent(new DragEvent("drop", {dataTransfer: dropped}));
        form.requestSubmit();
        return Boolean(location.hash);
    }""")
    assert not started
    player.page.wait_for_selector("#cards")


def test_a_dropped_file_that_is_wrong_gets_the_librarys_error_and_changes_nothing(player):
    dropped = player.page.evaluate_handle("""() => {
        const dropped = new DataTransfer();
        dropped.items.add(new File(["lanes = 3\\nhand_size = = 2"], "<b>mine</b>.toml"));
        return dropped;
    }""")
    player.page.dispatch_event("[data-game=duelcreatures]", "drop", {"dataTransfer": dropped})
    assert player.text(".news .bad").startswith("<b>mine</b>.toml cannot be used: line 2")
    player.start(duelcreatures, seed=1)
    assert player.table().rules == duelcreatures.Rules()


# A computer that fails


@pytest.mark.parametrize(("failing", "level"), [(["hard"], "Normal"), (["hard", "normal"], "Easy")])
def test_a_weaker_level_moves_for_one_that_fails_and_the_person_is_told(
    player, game, monkeypatch, failing, level
):
    for name in failing:
        monkeypatch.setitem(bridge.FRONTENDS[game.__name__].levels, name, broken)
    if game is debtcycle:
        table = debt_table([Card.DISCARD], other_hand=[Card.DISCARD])
    else:
        table = cardrules.Table(game.GAME, seed=1)
    player.resume(table, level="hard")
    player.move()
    assert player.table().legal_actions(0)
    told = f"Magpie could not work out a move, and made one as {level}."
    assert player.text("#toast") == told
    assert told in player.texts("#log li")


def test_a_hint_comes_from_normal_when_the_search_fails(player, monkeypatch):
    monkeypatch.setattr(bridge.FRONTENDS["debtcycle"], "adviser", broken)
    player.resume(debt_table([Card.DISCARD], debts=(1, 1)))
    player.click("#hint")
    assert player.text("#toast") == "Hint: Play Discard (from Normal, as the search failed)."


# Pace


def test_the_page_passes_by_itself_and_draws_when_asked_to(player):
    player.resume(debt_table([]))
    assert player.own_actions() == [Pass()]
    assert player.page.get_attribute("#undo", "aria-disabled") == "true"
    player.click("#auto-draw")
    assert Draw() in player.own_actions()
    assert len(player.table().legal_actions(0)) > 1


def test_the_board_follows_each_event(player):
    table = duel_table()
    hits = duelcreatures.preview(table.view(0), EndTurn())
    healths = [hit.health for hit in hits if isinstance(hit, duelcreatures.HeroHit)]
    player.resume(table)
    player.freeze_after(END_TURN)
    seen = player.page.evaluate("""async () => {
        const seen = [], text = (selector) => document.querySelector(selector).textContent;
        while (document.querySelector("[aria-busy=true]")) {
            seen.push([text(".theirs .hero .health"), text(".prompt")]);
            spied.held.shift()?.();
            await new Promise((resolve) => setTimeout(resolve));
        }
        return seen;
    }""")
    for health in healths:
        assert any(shown == str(health) and f"({health}" in prompt for shown, prompt in seen)


@pytest.mark.parametrize("how", ["click", "space"])
def test_an_animation_greys_out_the_controls_and_can_be_skipped(player, how):
    table = duel_table()
    player.resume(table)
    made = player.own_actions()
    player.freeze_after(END_TURN)
    for control in ("#hint", "#undo", END_TURN):
        assert player.page.get_attribute(control, "aria-disabled") == "true"
    if how == "click":
        player.click(END_TURN)
    else:
        player.press(" ")
    assert player.own_actions() == [*made, EndTurn()]
    assert player.page.get_attribute("#undo", "aria-disabled") == "false"


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_moves_are_animated_unless_motion_is_reduced(player, motion):
    player.page.emulate_media(reduced_motion=motion)
    player.resume(debt_table([Card.DISCARD]))
    player.page.evaluate("spied.animations = 0")
    player.freeze_after(".held")
    assert (player.page.evaluate("spied.animations") > 0) == (motion != "reduce")


def test_music_plays_until_it_is_muted(player):
    page = player.page
    player.start(debtcycle, seed=1)
    player.press("m")
    player.wait_until(f"spied.notes > {page.evaluate('spied.notes') + 4}")
    player.press("m")
    player.wait_until("spied.audio.state === 'suspended'")
    notes = page.evaluate("spied.notes")
    player.click(".deck")
    assert page.evaluate("spied.notes") == notes
    player.press("m")
    player.wait_until(f"spied.notes > {notes}")


# Mouse, finger and keyboard


def test_a_double_click_plays_one_card(player):
    player.resume(debt_table([Card.DISCARD, Card.DISCARD, Card.DOUBLE_TURNS]))
    player.click("[data-card=double_turns]", "[data-card=discard]")
    player.page.mouse.down(click_count=2)
    player.page.mouse.up(click_count=2)
    player.settle()
    assert player.own_actions() == [Play(Card.DOUBLE_TURNS), Play(Card.DISCARD)]


def test_no_double_click_undoes_itself(player):
    player.resume(debt_table([Card.DISCARD] * 3))
    for button, dialog in [("#rules", "#help"), ("#whole-log", "#history")]:
        player.double_click(button)
        assert player.sees(dialog)
        player.page.mouse.click(2, 2)  # A click of its own on the backdrop does close it.
        assert not player.sees(dialog)
    player.double_click("#auto-draw")
    assert player.sees("#auto-draw[aria-checked=true]")
    player.double_click("#mute")
    assert player.sees("#mute[aria-pressed=false]")


def test_a_double_tap_counts_once_on_a_phone_that_does_not_count_taps(player):
    pressed = player.page.evaluate("""() => {
        const mute = document.querySelector("#mute");
        const press = () => new PointerEvent("pointerdown", {pointerType: "touch", bubbles: true});
        for (const tap of [press(), press()]) {
            mute.dispatchEvent(tap);
            mute.dispatchEvent(new MouseEvent("click", {detail: 1, bubbles: true}));
        }
        return mute.ariaPressed;
    }""")
    assert pressed == "false"


def test_a_key_that_is_held_down_makes_one_move(player):
    player.resume(debt_table([Card.DISCARD] * 3))
    for _ in range(4):
        player.page.keyboard.down("Enter")
        player.settle()
    player.page.keyboard.up("Enter")
    assert player.own_actions() == [Play(Card.DISCARD)]


@pytest.mark.parametrize("focus", [".held", "#undo"])
def test_the_skip_key_never_makes_a_move(player, focus):
    player.resume(debt_table([Card.DISCARD] * 2))
    player.press("p")
    player.freeze_after(".deck")
    player.press(" ")
    player.page.focus(focus)
    player.press(" ")
    assert player.own_actions() == [Pass(), Draw()]


def test_keys_typed_during_an_animation_are_played_but_never_in_a_later_turn(player):
    player.start(duelcreatures, seed=3)
    player.press("4")
    card = player.table().view(0).hand[1]
    player.set_speed("Steady")
    player.page.evaluate("spied.held = []")
    player.page.keyboard.type("22ee")
    player.wait_until("spied.held.length > 0")
    player.thaw()
    player.page.wait_for_selector("#board[aria-busy=false] .prompt:has-text('Round 2')")
    assert player.own_actions()[1:] == [Summon(card.id, 1), EndTurn()]


def test_an_arrow_and_enter_wait_for_the_end_of_an_animation(player):
    player.resume(debt_table([Card.REVERSE, Card.DISCARD, Card.DOUBLE_TURNS]))
    player.freeze_after("[data-card=double_turns]")
    for key in ("ArrowRight", "Enter"):  # The focus will start on Reverse.
        player.page.keyboard.press(key)
    player.thaw()
    player.page.wait_for_selector("#log:has-text('You played Discard')")
    assert player.own_actions() == [Play(Card.DOUBLE_TURNS), Play(Card.DISCARD)]


@pytest.mark.parametrize("when", ["during the animation", "after it"])
def test_a_card_keeps_its_key_for_the_whole_turn(player, when):
    def type_keys(first, rest):
        if when == "after it":
            return player.press(*first, *rest)
        player.set_speed("Steady")
        player.page.evaluate("spied.held = []")
        player.page.keyboard.type(first)
        player.wait_until("spied.held.length > 0")
        player.page.keyboard.type(rest)
        player.thaw()
        return player.settle()

    table = rich_duel()
    first, second, *_ = table.view(0).hand
    player.resume(table)
    type_keys("11", "22")
    assert player.own_actions() == [Summon(first.id, 0), Summon(second.id, 1)]

    player.resume(debt_table([Card.DOUBLE_TURNS, Card.DRAW_2, Card.DRAW_4]))
    type_keys("1", "2")
    assert player.own_actions() == [Play(Card.DOUBLE_TURNS), Play(Card.DRAW_2)]


def test_a_new_game_has_the_focus_however_it_was_started(player, game):
    player.start(game, seed=3)
    assert has_focus(player, "#board [data-legal]")
    player.resume(finished_table(game))
    player.page.press("#again", "Enter")
    player.settle()
    assert player.own_actions() == []
    assert has_focus(player, "#board [data-legal]")


def test_the_debt_cycle_is_played_by_keyboard(player):
    player.resume(debt_table([Card.REVERSE, Card.DISCARD]))
    player.press("d")
    assert player.text("#toast") == "You have drawn your card for this round."
    log = player.texts("#log li")
    player.press("2")
    assert player.own_actions() == [Play(Card.DISCARD)]
    player.press("u")
    assert player.texts("#log li") == log
    player.press("p", "d")
    assert player.own_actions() == [Pass(), Draw()]


def test_the_duel_is_played_by_keyboard_and_its_lanes_count_from_one(player):
    player.start(duelcreatures, seed=3)
    player.press("4", "a")
    assert player.text("#toast") == "A hero attack costs 10 hero mana; you have 3."
    assert player.texts(".lanes.ours .number") == ["1", "2", "3", "4", "5"]
    first = player.table().view(0).hand[0]
    player.press("1", "Escape", "1", "1", "e")
    second = player.table().view(0).hand[0]
    player.press("1", "ArrowRight", "Enter", "e", "e", "a")
    shown = player.text(".theirs .hero .damage")
    player.press("a")
    assert player.own_actions()[1:] == [
        Summon(first.id, 0),
        EndTurn(),
        Summon(second.id, 2),
        EndTurn(),
        EndTurn(),
        HeroAttack(None),
    ]
    assert shown == f"{MINUS}{player.table().events(0)[-1].damage}"
    assert re.search(r"You summoned \w+ to lane 1\.", player.text("#log"))


def test_a_hint_names_a_card_and_a_lane_and_picks_neither(player, monkeypatch):
    player.start(duelcreatures, seed=3)
    player.move()
    made, summon = player.own_actions(), player.table().legal_actions(0)[2]
    monkeypatch.setattr(bridge.FRONTENDS["duelcreatures"], "adviser", lambda *_: summon)
    player.press("h", "2")
    assert player.own_actions() == made
    player.click("#hint")
    assert player.text("#toast") == f"Hint: Summon {player.text('[data-hinted] .name')} to lane 3."
    player.click(".held[data-hinted]", ".slot[data-hinted]")
    assert player.own_actions() == [*made, summon]


def test_a_card_is_dragged_to_a_lane_or_put_back(player):
    table = duel_table()
    summon, mouse = first_summon(table), player.page.mouse
    player.resume(table)
    made = player.own_actions()
    for target in (".lanes.theirs .slot", f".lanes.ours [data-lane='{summon.lane}']"):
        assert player.own_actions() == made
        assert not player.sees(".held[aria-pressed=true]")
        mouse.move(*centre(player, f"[data-card='{summon.card_id}']"))
        mouse.down()
        mouse.move(*centre(player, target), steps=3)
        assert player.sees(".carried")
        mouse.up()
        player.settle()
    assert player.own_actions() == [*made, summon]


def test_dragging_a_card_that_costs_too_much_says_so(player):
    player.start(duelcreatures, seed=3)
    player.move()
    player.page.mouse.move(*centre(player, ".held[data-refused]"))
    player.page.mouse.down()
    player.page.mouse.move(*centre(player, ".lanes.ours .slot"), steps=3)
    assert player.text("#toast").endswith("costs 7 mana, and you have 5.")
    assert not player.sees(".carried")
    player.page.mouse.up()


def test_a_finger_drags_a_card_and_holds_one_to_inspect_it(player):
    table = duel_table()
    summon = first_summon(table)
    player.page.set_viewport_size(UPRIGHT)
    player.resume(table)
    screen = player.page.context.new_cdp_session(player.page)

    def touch(kind, *selectors):
        points = [dict(zip("xy", centre(player, each), strict=True)) for each in selectors]
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})

    card = f"[data-card='{summon.card_id}']"
    touch("Start", card)
    player.page.wait_for_selector("#inspection")
    touch("End")
    player.page.keyboard.press("Escape")
    player.page.evaluate("spied.held = []")  # so that a slow machine makes no long press
    touch("Start", card)
    touch("Move", ".side.ours")
    touch("Move", f".lanes.ours [data-lane='{summon.lane}']")
    touch("End")
    player.page.wait_for_selector(f".hand:not(:has({card}))")
    assert player.own_actions()[-1] == summon


# What the board tells


def test_the_duel_shows_what_ending_the_turn_then_does(player):
    table = duel_table()
    player.resume(table)
    tags = player.page.eval_on_selector_all(
        ".theirs .slot, .theirs .hero",
        """all => all.map(one => one.querySelector(".damage"))
                     .map(tag => tag && [tag.textContent, tag.matches("[data-fatal]")])""",
    )
    before = table.view(0).enemy
    table.submit(0, EndTurn())
    after = table.view(0).enemy
    assert tags[0] == [f"{MINUS}{before.hero.health - after.hero.health}", False]
    for tag, old, new in zip(tags[1:], before.lanes, after.lanes, strict=True):
        if old and new is None:
            assert tag[1]
        elif old and new.health < old.health:
            assert tag == [f"{MINUS}{old.health - new.health}", False]
        else:
            assert tag is None


def test_a_wounded_creature_shows_it_and_can_be_inspected_under_its_name(player):
    table = duel_table()
    summoned = [e.creature for e in table.events(0) if isinstance(e, duelcreatures.Summoned)]
    full = {card.id: card.health for card in summoned}
    lanes = table.view(0).enemy.lanes
    wounded = [card for card in lanes if card and card.health < full[card.id]]
    player.resume(table)
    slots = ".theirs .slot:has([data-wounded])"
    names = player.texts(f"{slots} .name")
    assert len(names) == len(wounded) > 0
    player.tap(slots)
    assert f"{wounded[0].health} of its {full[wounded[0].id]} health" in player.text("#inspection")
    assert player.text("#inspection h2").startswith(names[0])
    assert f"Magpie summoned {names[0]}" in player.text("#log")
    player.page.keyboard.press("i")
    player.tap(".held", button="right")
    assert player.text("#inspection h2").startswith(player.text(".held .name"))


def test_an_empty_deck_is_warned_of_before_the_summon_that_it_cannot_replace(player):
    def last_cards(table):
        view, moves = table.view(0), table.legal_actions(0)
        safe = view.own.hero.health > 40 and len(view.hand) == 6 and view.own.deck_size == 0
        return safe and moves and isinstance(moves[0], Summon)

    rules = duelcreatures.Rules(defence_percent=100)
    player.resume(table_where(duelcreatures, last_cards, rules=rules))
    assert "An empty deck hurts" in player.text("#tip")
    assert not player.sees(".warning")
    player.click(".held[data-legal]")
    assert player.text(".warning") == "Empty deck: you lose 1 health."


@pytest.mark.parametrize(("health", "skull"), [(11, False), (6, True)])
def test_an_empty_deck_gets_no_skull_for_the_enemys_blows(player, health, skull):
    start = duelcreatures.position(  # The creature will deal 5, and three missing cards cost 6.
        duelcreatures.Rules(fatigue_damage=2),
        heroes=[duelcreatures.Hero(15, 11, health), None],
        hands=[[duelcreatures.Tier.BRONZE] * 3, []],
        decks=[[], None],
        lanes=[{}, {0: (duelcreatures.Tier.GOLD, 10, 5, 26)}],
    )
    player.resume(cardrules.Table(duelcreatures.GAME, start=start))
    assert player.text(".ours .hero .damage") == f"{MINUS}6"
    assert player.sees(".ours .hero [data-fatal]") == skull


def test_each_tip_is_shown_once_and_tips_can_be_turned_off(player):
    player.start(duelcreatures, seed=3)
    assert "sword is attack" in player.text("#tip")
    assert "25\N{EN DASH}28" in player.text(".choice")
    player.move()
    assert "every 3 rounds, up to 10. The Wizard gains more on top." in player.text("#tip")
    player.click("text=Got it")
    assert not player.sees("#tip")
    player.move()
    player.move()
    assert "zz means asleep" in player.text("#tip")
    player.click("text=No tips", END_TURN)
    assert not player.sees("#tip")


def test_a_tip_comes_before_the_first_move_that_needs_it(player):
    player.resume(duel_table())
    assert "Hero attack" in player.text("#tip")
    player.resume(debt_table([Card.STEAL_1]))
    player.click("text=Got it")
    assert "Rolled targets" in player.text("#tip")
    player.freeze_after(".held")
    assert "skip an animation" in player.text("#tip")


def test_the_rules_open_from_the_menu_and_r_closes_them(player):
    player.page.set_viewport_size(UPRIGHT)
    player.page.check("[value=digital]")
    player.tap("[data-game=debtcycle] .rules")
    assert "must play a card if they can" in player.text("#help")
    player.page.eval_on_selector("#help .body", "body => body.scrollTop = 1e6")
    assert 0 < centre(player, "#help button")[1] < 100
    player.page.keyboard.press("r")
    player.page.wait_for_selector("#help", state="detached")

    player.start(duelcreatures, seed=1)
    player.press("r")
    assert "rounded down" in player.text("#help")
    player.press("r")
    assert not player.sees("#help")


# The ending


def test_the_ending_has_the_standings_and_a_review(player):
    player.resume(debt_table([Card.DISCARD], debts=(1, 1), other_hand=[Card.DISCARD]))
    player.press("p")
    assert player.text("#verdict") == "Defeat"
    assert player.texts("#standings tr") == ["1Magpie0 debts", "2You1 debt"]
    player.tap("#review")
    assert "Better: Play Discard" in player.text("#findings li")


def test_a_win_after_the_best_player_has_left_says_so(player):
    start = debtcycle.position(debts=[2, 3, 1, 3], round=10, phase=debtcycle.Phase.PLAY)
    table = cardrules.Table(debtcycle.GAME, start=start)
    table.resign(2)
    player.resume(table)
    assert player.text("#outcome") == "You won, as the best of those who stayed to the end."
    assert player.text("#outcome") in player.texts("#log li")


class Contrary:
    """An analyst that dislikes the Wizard, and would start round 5 with the summon that ends it."""

    def estimate(self, view, actions, rng):
        worth = {duelcreatures.ChooseClass(duelcreatures.HeroClass.WIZARD): 0.1}
        if view.round == 5:
            worth = {each: 0.3 for each in actions if isinstance(each, HeroAttack)}
            worth |= {Summon(card.id, 3): 0.51 for card in view.hand[-1:]}
        return {each: worth.get(each, 0.5) for each in actions}


def test_the_review_says_what_should_have_differed_and_notes_the_class_apart(player, monkeypatch):
    monkeypatch.setattr(bridge.FRONTENDS["duelcreatures"], "analyst", Contrary())
    player.resume(lost_duel(duelcreatures.HeroClass.WIZARD))
    player.tap("#review")
    assert "You chose: the Wizard" in player.text("#findings .opening")
    (mistake,) = player.texts("#findings .mistakes li")
    assert mistake.startswith("Round 5You chose: Hero attack on the enemy hero")
    assert "Better: leave that out" in mistake  # and not the summon, which was made


def test_after_the_end_the_board_asks_for_nothing_and_offers_another_game(player, game):
    table = finished_table(game)
    player.page.set_viewport_size(SIDEWAYS)
    player.resume(table)
    player.page.evaluate("document.querySelector('#toast').textContent = ''")
    player.tap("#see-table")
    player.page.eval_on_selector_all(
        "#board button:not(.actions *):visible", "all => all.forEach(one => one.click())"
    )
    assert player.texts("#toast") == [""]
    player.page.evaluate("document.querySelectorAll('dialog').forEach(one => one.close())")

    player.tap("#whole-log")
    lines = player.texts("#history li")
    assert len(lines) > 80
    assert lines[0].startswith(("Round 1", "You chose"))
    assert lines.count("Round 1") == 1
    player.page.keyboard.press("l")
    player.click("#again-on-board")
    assert player.own_actions() == []


# Small screens


def crowded_debt_table():
    start = debtcycle.position(
        rules=debtcycle.Rules(players=8),
        hands=[[card for card in Card if card is not Card.DEBT] * 2, *[[Card.DISCARD]] * 7],
        phase=debtcycle.Phase.PLAY,
    )
    return cardrules.Table(debtcycle.GAME, start=start)


def battle(rules):
    return table_where(duelcreatures, lambda table: table.view(0).round == 4, rules=rules)


SCREENS = {
    "a short hand": lambda: debt_table([Card.GAMBLE_30, Card.STEAL_2, Card.DOUBLE_TURNS]),
    "a long hand at a full table": crowded_debt_table,
    "the choice of class": lambda: cardrules.Table(duelcreatures.GAME),
    "a battle": duel_table,
    "seven lanes": lambda: battle(duelcreatures.Rules(lanes=7, hand_size=2)),
    "more lanes and cards than fit": lambda: battle(duelcreatures.Rules(lanes=32, hand_size=15)),
    "the standings": lambda: finished_table(debtcycle),
}


@pytest.mark.parametrize("screen", SCREENS)
def test_everything_is_on_screen_and_legible_at_every_size_even_beside_a_tip(player, screen):
    player.resume(SCREENS[screen]())
    player.check_layout()


def test_a_hint_covers_no_button_at_any_size(player, game, monkeypatch):
    frontend = bridge.FRONTENDS[game.__name__]
    monkeypatch.setattr(frontend, "adviser", frontend.levels["normal"])
    player.resume(duel_table() if game is duelcreatures else SCREENS["a short hand"]())
    player.page.evaluate("spied.held = []")  # so that it stays
    player.click("#hint")
    player.check_layout()
    assert player.text("#toast").startswith("Hint: ")


def test_lanes_that_do_not_fit_scroll_as_one_and_stay_where_they_are(player):
    player.page.set_viewport_size(UPRIGHT)
    player.resume(battle(duelcreatures.Rules(lanes=32, hand_size=15)))
    player.click(".held[data-legal]", ".lanes.ours [data-lane='31']")
    assert player.own_actions()[-1].lane == 31
    ours, theirs = (centre(player, f".{side} [data-lane='31']")[0] for side in ("ours", "theirs"))
    assert ours == theirs < UPRIGHT["width"]


def test_every_picture_is_found_in_the_page_itself(player):
    player.resume(duel_table())
    player.wait_until("""[...document.querySelectorAll("use")].every(
        use => document.getElementById(use.getAttribute("href").slice(1)))""")
    assert player.page.locator("#board use").count() > 40


def test_a_long_hand_stacks_its_duplicates(player):
    player.resume(crowded_debt_table())
    assert player.texts(".held .copies") == ["\N{MULTIPLICATION SIGN}2"] * 10
