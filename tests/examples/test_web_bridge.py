import ast
import json
from pathlib import Path

import pytest

import cardrules
import debtcycle
import duelcreatures
from examples.web import bridge

OPTIONS = {"level": "normal", "opponents": "3", "rules": "table", "defence": "half", "seed": "5"}


class Page:
    """Talks to a bridge as the page does."""

    def __init__(self, game):
        self.game = game
        self.bridge = bridge.Bridge()

    def send(self, do, **fields):
        request = {"do": do, "game": self.game.__name__, **fields}
        return json.loads(self.bridge.handle(json.dumps(request)))

    def ask(self, do, **fields):
        return self.send(do, **fields)["reply"]

    def start(self, **options):
        return self.ask("start", options=OPTIONS | options)

    def play(self, action):
        """A move and the computers' answers, a snapshot for each."""
        snapshots = [self.ask("submit", action=action)]
        while snapshots[-1]["computer_to_move"]:
            snapshots.append(self.ask("advance"))
        return snapshots

    def play_on(self, snapshot, moves=1_000):
        snapshots = [snapshot]
        for _ in range(moves):
            if snapshots[-1]["legal"]:
                snapshots += self.play(snapshots[-1]["legal"][0])
        return snapshots


@pytest.fixture
def page(game):
    return Page(game)


def test_a_whole_game_is_the_one_that_a_table_plays_and_shows_only_seat_zero(page, game):
    snapshots = page.play_on(page.start())

    table = cardrules.Table(game.GAME, seed=5)
    for seat in range(1, table.state.rules.players):
        table.assign(seat, game.agents.heuristic)
    while table.state.result is None:
        table.submit(0, table.legal_actions(0)[0])
        table.advance()

    sent = [event for snapshot in snapshots for event in snapshot["events"]]
    assert sent[-1]["text"] == snapshots[-1]["outcome"] == snapshots[-1]["log"][-1]
    assert all(event.pop("text") for event in sent)
    assert sent == [json.loads(game.to_json(event)) for event in table.events(0)]
    assert snapshots[-1]["view"] == json.loads(game.to_json(table.view(0)))


def test_a_resumed_game_looks_the_same_and_goes_on_at_the_same_level(page, game):
    before = page.play_on(page.start(level="easy"), moves=4)[-1]
    reloaded = Page(game)
    after = reloaded.ask("resume", save=before["save"])
    assert after == before | {"events": []}
    assert reloaded.play_on(after, moves=4)[1:] == page.play_on(before, moves=4)[1:]


def test_undo_takes_back_the_log_and_does_not_reroll(page, game):
    before = page.play_on(page.start(), moves=3)[-1]
    first_try = page.play(before["legal"][-1])[-1]
    undone = page.ask("undo")
    reloaded = Page(game).ask("resume", save=undone["save"])
    for part in ("view", "log", "details", "legal"):
        assert undone[part] == reloaded[part] == before[part]
    assert undone["events"] == []
    assert page.play(before["legal"][-1])[-1]["log"] == first_try["log"] != before["log"]


def test_a_hint_is_legal_and_plays_nothing(page):
    before = page.play_on(page.start(), moves=1)[-1]
    hint = page.ask("hint")
    assert hint.pop("text")
    assert hint in before["legal"]
    assert page.ask("advance") == before | {"events": []}


def test_the_person_cannot_move_or_get_a_hint_in_a_computers_turn(page):
    move = page.start()["legal"][0]
    page.ask("submit", action=move)
    assert page.send("submit", action=move)["error"]["kind"] == "refused"
    assert page.send("hint")["error"] == {"kind": "refused", "message": "It is not your turn"}


@pytest.mark.parametrize("save", ["", "{", "[]", "\ud800", '{"game": "chess"}'], ids=ascii)
def test_an_unreadable_save_is_reported_and_leaves_the_running_game(page, save):
    before = page.start()
    assert page.send("resume", save=save)["error"]["kind"] == "unreadable"
    assert page.ask("advance") == before


@pytest.mark.parametrize(("players", "cause"), [(4, "level must be"), (5, "4 players at most")])
def test_a_save_from_another_frontend_is_unreadable(players, cause):
    save = cardrules.Table(debtcycle.GAME, rules=debtcycle.Rules(players=players)).to_json()
    error = Page(debtcycle).send("resume", save=save)["error"]
    assert error["kind"] == "unreadable"
    assert cause in error["message"]


@pytest.mark.parametrize(
    ("option", "value"), [("level", "cruel"), ("opponents", "4"), ("rules", []), ("seed", "1.5")]
)
def test_a_bad_option_is_named(option, value):
    error = Page(debtcycle).send("start", options=OPTIONS | {option: value})["error"]
    assert error["message"].startswith(f"{option} must be")


@pytest.mark.parametrize(
    "text", ["", "7", '{"do": "undo", "game": "chess"}', '{"do": "undo", "game": "debtcycle"}']
)
def test_a_bad_request_gets_an_error_and_not_an_exception(text):
    assert json.loads(bridge.Bridge().handle(text))["error"]["kind"] == "invalid"


def test_the_options_choose_the_rules_and_the_help_follows_them():
    snapshot = Page(debtcycle).start(opponents="1", rules="digital")
    assert len(snapshot["names"]) == len(snapshot["view"]["debts"]) == 2
    assert "must play a card" in dict(snapshot["help"])["A round"]
    assert "100%" in dict(Page(duelcreatures).start(defence="full")["help"])["Damage"]


def test_the_last_card_played_or_discarded_tops_the_pile():
    page = Page(debtcycle)
    pile = []
    for snapshot in page.play_on(page.start()):
        for event in snapshot["events"]:
            if event["type"] in ("CardPlayed", "DebtDiscarded"):
                pile.append(event.get("card", "debt"))
        assert snapshot["details"]["last_discards"] == pile[-3:]
    assert "debt" in pile


def test_the_damage_shown_when_aiming_is_what_the_attack_deals():
    page = Page(duelcreatures)
    snapshot = page.start()
    while not any(action["type"] == "HeroAttack" for action in snapshot["legal"]):
        snapshot = page.play(snapshot["legal"][0])[-1]
    attacks = [action for action in snapshot["legal"] if action["type"] == "HeroAttack"]
    details = snapshot["details"]
    assert len(attacks) > 1
    for attack in attacks:
        lane = attack["lane"]
        shown = details["damage_to_hero"] if lane is None else details["damage_to_lanes"][lane]
        assert page.ask("submit", action=attack)["events"][1]["damage"] == shown
        page.ask("undo")


def test_the_bridge_uses_no_private_name_of_the_library():
    names = []
    for path in Path(bridge.__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            match node:
                case ast.Attribute(value=ast.Name("self")):
                    pass
                case ast.Attribute(attr=name) | ast.alias(name) | ast.ImportFrom(str(name)):
                    names += name.split(".")
    assert "Table" in names
    assert [name for name in names if name.startswith("_")] == []
