"""A designer's own cards on the page, in Chromium."""

import json

import attrs
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import cardrules
import debtcycle
import debtcycle.strategies
import duelcreatures
import duelcreatures.strategies
from examples.web import bridge
from examples.web.bridge.duel.creatures import name_of
from tests.examples.web_cards import FILES, MARKUP, own_debt_cycle, own_duel, own_rules
from tests.examples.web_support import MINUS, PATIENCE_MS, UPRIGHT, fresh, spied_tab

pytestmark = pytest.mark.browser

TABLES = {debtcycle: own_debt_cycle, duelcreatures: own_duel}
FOLLOW_HINTS = """async (patience) => {
    const deadline = performance.now() + patience, hints = [];
    const find = (selector) => document.querySelector(selector);
    while (!find("#ending")) {
        if (performance.now() > deadline) throw new Error("the game did not end");
        if (find("#board[aria-busy=false]")) {
            const hinted = find("#board [data-legal][data-hinted]");
            if (hinted) hints.push(find("#toast").textContent);
            (hinted ?? find("#hint")).click();
        }
        await new Promise((resolve) => setTimeout(resolve));
    }
    return hints;
}"""
WATCH_EFFECTS = """() => {
    window.effects = [];
    const picture = (node) => node.querySelector("use")?.getAttribute("href") ?? "";
    const note = (node) => effects.push(node.textContent + picture(node));
    new MutationObserver((changes) => changes.forEach((each) => each.addedNodes.forEach(note)))
        .observe(document.querySelector("#effects"), {childList: true});
}"""


@pytest.fixture(scope="module")
def tab():
    yield from spied_tab()


@pytest.fixture
def player(tab):
    yield from fresh(tab)


def tags(player, side):
    return player.texts(f".lanes.{side} .marks")


def test_a_file_shows_each_card_with_its_text_and_a_picture_of_its_own(player, game):
    player.open_file(game, FILES[game])
    rules = own_rules(game)
    titles = player.texts("#cards h4")
    assert titles[:4] == [rules.title(card) for card in list(rules.card_list)[-4:]]
    assert MARKUP in titles
    assert player.page.locator("#cards img, #cards h4 *").count() == 0
    pictures = player.page.eval_on_selector_all(
        "#cards .card[data-own-art], #cards .card [data-own-art]",
        "all => all.map(one => one.querySelector('svg').innerHTML)",
    )
    assert len(set(pictures)) == 4
    assert player.page.evaluate("""[...document.querySelectorAll("#cards use")].every(
        use => document.getElementById(use.getAttribute("href").slice(1)))""")
    player.check_layout()


def test_a_wrong_card_gets_the_librarys_error_with_its_line(player):
    player.open_file(duelcreatures, '[cards.wall]\ncount = 2\nkeywords = ["gaurd"]')
    error = player.text(".news .bad")
    assert error.startswith("mine.toml cannot be used: cards.wall.keywords[0]")
    assert "guard" in error
    assert "line 3" in error


def test_own_cards_can_be_read_at_every_size_and_reached_by_keyboard(player, game):
    player.resume(TABLES[game]())
    player.check_layout()
    player.page.set_viewport_size(UPRIGHT)
    player.click("text=No tips")
    rules, read = own_rules(game), {}
    for _ in range(6):  # The cards, and the buttons between them and the first one.
        player.press("ArrowRight", "i")
        if player.sees("#inspection"):
            read[player.text("#inspection h2")] = player.text("#inspection ul")
            player.press("i")
    for card in list(rules.card_list)[-4:]:
        keywords = getattr(rules.card_list[card], "keywords", ())
        sentences = game.describe(card, rules).split(". ")[len(keywords) :]
        for text in [*sentences, *(duelcreatures.GLOSSARY[word] for word in keywords)]:
            assert text in read[rules.title(card)]


def test_ending_the_turn_is_previewed_with_wards_deaths_and_their_effects(player):
    player.resume(own_duel())
    # The wall's ward stops lane 1. Lane 2 kills the vampire, which deals 3 to each of ours.
    assert tags(player, "theirs") == ["✕", f"{MINUS}7", "", "", ""]
    assert tags(player, "ours") == [f"{MINUS}3", f"{MINUS}3", "", f"{MINUS}3", ""]
    # Our vampire's 8 attack meets the hero's 11 defence, and drains what it deals.
    assert player.texts(".hero .marks") == [f"{MINUS}3", "+3"]
    assert player.page.locator(".theirs [data-lane='0'] [data-badge=ward]").count() == 1
    player.press("e")
    assert player.page.locator(".theirs [data-lane='0'] [data-badge=ward]").count() == 0
    assert "Magpie's Vampire acted as it died." in player.texts("#log li")


def test_a_summon_is_previewed_for_the_lane_that_is_pointed_at(player):
    player.resume(own_duel())
    player.click(".held:has-text('War drummer')")
    assert tags(player, "theirs") == ["?", "?", "?", "", ""]
    assert tags(player, "ours") == ["", "", "", "+2", ""]
    player.page.hover(".ours [data-lane='2']")
    assert tags(player, "ours") == ["", "+2", "", "+2", ""]

    player.click(".held:has-text('<img')")  # It draws a card before it deals its damage.
    assert tags(player, "theirs") == ["", "", f"{MINUS}4", "", ""]
    player.page.hover(".ours [data-lane='4']")
    assert tags(player, "theirs") == [""] * 5
    assert "You draw 1 card. You gain 1 mana. You gain 2 hero mana." in player.text("#reader")


def test_a_card_of_the_debt_cycle_is_previewed_on_the_seats(player):
    player.resume(own_debt_cycle())
    player.page.hover("[data-card=levy]")
    assert player.texts(".seat .marks") == ["+1 debt+2 cards", "+1 debt", f"{MINUS}2 debts"]
    player.page.hover("[data-card=hand]")
    assert player.texts(".seat .marks") == ["", "+3 debts", f"{MINUS}3 debts"]


def test_neither_a_tie_nor_a_moment_without_debts_is_called_a_win(player):
    effect = debtcycle.Effect
    designs = {
        "amnesty": [effect(discard_debt=1, to="everyone")],
        "boomerang": [effect(discard_debt=1), effect(swap_debts=True, to="next")],
    }
    cards = {
        name: debtcycle.CardDesign(count=1, on_play=effects) for name, effects in designs.items()
    }
    start = debtcycle.position(
        rules=debtcycle.Rules(players=2, cards=cards),
        hands=[[debtcycle.Card(name) for name in designs], []],
        debts=[1, 1],
        phase=debtcycle.Phase.PLAY,
    )
    player.resume(cardrules.Table(debtcycle.GAME, start=start))
    assert "if you have none once a card has finished" in player.text("#tip")
    player.page.hover("[data-card=boomerang]")
    assert player.text("#reader").endswith("You will lose.")
    player.page.hover("[data-card=amnesty]")
    assert player.text("#reader").endswith("You will share the win.")
    player.click("[data-card=amnesty]")
    assert player.text("#verdict") == "A tie"


def test_the_log_names_a_card_that_an_effect_draws_for_you(player):
    player.resume(own_duel())
    player.click(".held:has-text('<img')", ".ours [data-lane='2']")
    drawn = name_of(player.table().events(0)[2].creature, player.table().rules)
    assert player.texts("#log li")[2] == f"You drew {drawn}."


def test_no_title_breaks_in_mid_word(player, game):
    titles = {"first": "Necromancer", "second": "Counterfeit banknotes"}
    cards = {name: game.CardDesign(count=3, title=title) for name, title in titles.items()}
    hand = [debtcycle.Card(name) if game is debtcycle else name for name in titles]
    if game is debtcycle:
        hand += [debtcycle.Card.DISCARD, debtcycle.Card.REVERSE, debtcycle.Card.DOUBLE_TURNS]
    else:
        hand *= 3
    start = game.position(
        rules=game.Rules(cards=cards), hands=[hand, *[[]] * (game.Rules().players - 1)]
    )
    player.resume(cardrules.Table(game.GAME, start=start))
    assert set(titles.values()) <= set(player.texts(".held .name"))
    player.check_layout()


def test_every_effect_of_the_duel_is_animated(player):
    player.resume(own_duel())
    player.page.evaluate(WATCH_EFFECTS)
    player.animate_without_waiting()
    player.click(".held:has-text('<img')", ".ours [data-lane='2']")
    player.click(".held:has-text('War drummer')", ".ours [data-lane='4']")
    player.press("e")
    assert set(player.page.evaluate("effects")) > {
        *("#icons-on_summon", "#icons-on_death", "#icons-on_turn", "✕#icons-ward"),
        *(f"{MINUS}4", "+1", "+2", "+2#icons-attack", f"{MINUS}1#icons-defence"),
    }


def test_every_effect_of_the_debt_cycle_is_animated(player):
    player.resume(own_debt_cycle())
    player.page.evaluate(WATCH_EFFECTS)
    player.animate_without_waiting()
    player.click("[data-card=constructor]", "[data-card=pickpocket]", "[data-card=hand]")
    effects = player.page.evaluate("effects")
    assert {"+3 plays", "⇄", "DiscardDiscard a debt.#debt-discard"} < set(effects)


def test_a_boss_is_met_but_not_offered(player):
    rules = own_rules(duelcreatures, before='classes = ["any", "lich"]')
    player.resume(cardrules.Table(duelcreatures.GAME, rules=rules, seed=1))
    assert player.texts(".choice > b") == ["Warrior", "Gollum", "Elf", "Wizard", "Necromancer"]
    player.check_layout()
    player.press("5")
    assert player.texts(".hero .who") == [f"Magpie {MARKUP}", "You Necromancer"]
    player.check_layout()


def test_a_whole_game_of_the_expansion_is_played_and_reviewed(player, game, monkeypatch):
    monkeypatch.setattr(
        bridge.FRONTENDS[game.__name__], "analyst", game.agents.Search(iterations=4, seconds=0.01)
    )
    form = f"[data-game={game.__name__}]"
    player.tap(f"{form} [value=expansion]")
    player.tap(f"{form} .see-cards")
    player.page.wait_for_selector("#cards")
    rules = game.expansion()
    assert {rules.title(card) for card in list(rules.card_list)[-len(rules.cards) :]} < set(
        player.texts("#cards h4")
    )
    player.page.keyboard.press("Escape")

    player.start(game, seed=1)
    if game is duelcreatures:
        player.click(".choice:last-child")
    player.finish()
    record = player.table().record()
    player.resume(cardrules.Table.from_record(record, upto=max(2, len(record.moves) - 14), seed=1))
    player.animate_without_waiting()
    player.finish()
    assert player.page.evaluate("spied.animations") > 10
    assert player.table().rules == rules
    assert (player.text("#verdict") == "Defeat") == (0 not in player.table().result.winners)
    player.tap("#review")
    assert "failed" not in player.text("#findings p:not(.waiting)")


def short_games(game):
    """Rules with several own cards in play, for a few seats and rounds."""

    def shortened(rules):
        seats = {"players": min(rules.players, 3)} if game is debtcycle else {}
        return attrs.evolve(rules, max_rounds=3, **seats)

    def has_own_cards(rules):
        return sum(card.count > 0 for card in rules.cards.values()) >= 2

    return game.strategies.rules().filter(has_own_cards).map(shortened)


def test_hard_the_hint_and_the_review_meet_generated_cards(player, game, monkeypatch):
    # Hard and the hint get less time than on the page.
    frontend, quick = bridge.FRONTENDS[game.__name__], game.agents.Search(iterations=12)
    monkeypatch.setitem(frontend.levels, "hard", quick)
    monkeypatch.setattr(frontend, "adviser", quick)

    @settings(max_examples=2, phases=[Phase.generate])
    @given(short_games(game), st.integers(0, 99))
    def play(rules, seed):
        player.reset()
        player.open_file(game, json.dumps(game.to_data(rules)), name="generated.json")
        player.page.keyboard.press("Escape")
        player.start(game, seed, level="hard")
        hints = player.page.evaluate(FOLLOW_HINTS, PATIENCE_MS)
        table = player.table()
        assert (table.rules, table.notes["level"]) == (rules, "hard")
        assert (player.text("#verdict") == "Defeat") == (0 not in table.result.winners)
        assert hints
        assert all(hint.startswith("Hint: ") and "search failed" not in hint for hint in hints)
        assert "could not work out" not in "".join(player.texts("#log"))
        player.tap("#review")
        assert player.text("#findings p:not(.waiting)").startswith(("The computer", "The figures"))

    play()
