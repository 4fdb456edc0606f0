import ast
import base64
import json
import re
from pathlib import Path
from types import SimpleNamespace

import attrs
import pytest

import cardrules
import debtcycle
import duelcreatures
from examples.web import bridge
from tests.examples.web_support import table_where

OPTIONS = {"level": "normal", "opponents": "3", "seed": "5"}
NAMES = ["Ann", "Bob", "Cy", "Di"]


class Page:
    """Talks to a bridge as the page does."""

    def __init__(self, game):
        self.game = game
        self.bridge = bridge.Bridge()
        self.snapshot = None

    def send(self, do, **fields):
        request = {"do": do, "game": self.game.__name__, **fields}
        return json.loads(self.bridge.handle(json.dumps(request)))

    def ask(self, do, **fields):
        reply = self.send(do, **fields)["reply"]
        if "update" in reply:
            self.snapshot = reply["update"]["snapshot"]
        return reply

    def options(self, **chosen):
        return OPTIONS | {"rules": "table" if self.game is debtcycle else "half"} | chosen

    def start(self, **options):
        return self.ask("start", options=self.options(**options))

    def guide(self, **options):
        return self.ask("guide", options=self.options(**options))["guide"]

    def play_on(self, moves=1_000):
        """The first move on offer and the computers' answers, so many times. A reply for each."""
        replies = []
        for _ in range(moves):
            for action in self.snapshot["legal_actions"][:1]:
                replies.append(self.ask("submit", action=action, version=self.snapshot["version"]))
                while replies[-1]["update"]["more"]:
                    replies.append(self.ask("advance", forced=False))
        return replies


@pytest.fixture
def page(game):
    return Page(game)


def file_of(text):
    return {"rules": "file", "file": base64.b64encode(text.encode()).decode()}


def update(game, table, seat=0, since=0):
    names = NAMES[: table.rules.players]
    message = bridge.update(bridge.FRONTENDS[game.__name__], table, seat, since, names)
    return json.loads(json.dumps(message))


def name_in(guide, card):
    cast = guide["cast"][card["id"] // guide["army_size"]][card["tier"]]
    return cast[card["id"] % len(cast)]["name"]


def published_creatures():
    tiers = (["bronze"] * 5 + ["silver"] * 10 + ["gold"] * 5) * 2
    return [{"id": number, "tier": tier} for number, tier in enumerate(tiers)]


def test_a_whole_game_is_the_one_that_a_table_plays_and_shows_only_seat_zero(page, game):
    page.start()
    updates = [reply["update"] for reply in page.play_on()]

    table = cardrules.Table(game.GAME, seed=5)
    for seat in range(1, table.rules.players):
        table.assign(seat, game.agents.heuristic)
    while table.result is None:
        table.submit(0, table.legal_actions(0)[0])
        table.advance()

    frames = [frame for each in updates for frame in each["snapshot"]["frames"]]
    assert frames == game.to_data(table.snapshot(0))["frames"]
    assert updates[-1]["ending"]["text"] == updates[-1]["lines"][-1]


def test_an_update_is_made_from_what_its_seat_is_shown_and_nothing_else(game):
    table = table_where(game, lambda table: table.view(0).round == 6)
    only = SimpleNamespace(
        rules=table.rules,
        snapshot=lambda _, since: table.snapshot(0, since),
        events=lambda _, since: table.events(0, since),
    )
    assert update(game, only) == update(game, table)


def test_a_client_that_is_far_behind_gets_every_event_and_line_but_no_view_for_each(game):
    table = table_where(game, lambda table: table.result)
    since = len(table.events(0)) - 30
    late, following = update(game, table), update(game, table, since=since)
    assert late["snapshot"]["frames"] == following["past"] == []
    assert late["past"] == game.to_data(table.events(0))
    assert late["lines"][since:] == following["lines"]
    assert late["rules"] == game.to_data(table.rules)
    assert "guide" not in following


def test_a_move_with_thousands_of_events_is_not_replayed():
    deck = debtcycle.Rules().deck.replace(debtcycle.Card.DEBT, 1000)
    rules = debtcycle.Rules(players=2, deck=deck, lost_gamble_draws=1000)
    start = debtcycle.position(
        rules=rules, hands=[[debtcycle.Card.GAMBLE_30], []], phase=debtcycle.Phase.PLAY
    )
    table = cardrules.Table(debtcycle.GAME, start=start, seed=1)
    table.submit(0, debtcycle.Play(debtcycle.Card.GAMBLE_30))
    message = update(debtcycle, table, since=1)
    assert message["snapshot"]["frames"] == []
    assert len(message["past"]) == len(message["lines"]) > 1000


@pytest.mark.parametrize(("seat", "names"), [(1, ["Ann", "You"]), (None, ["Ann", "Bob"])])
def test_another_seat_and_a_spectator_are_told_from_their_own_side(game, seat, names):
    message = update(game, table_where(game, lambda table: table.view(0).round == 3), seat)
    assert message["names"][:2] == names
    assert message["refusals"] == message["details"]["forecasts"] == []
    assert any(line.startswith("Ann ") for line in message["lines"] if line)
    assert any(line.startswith("You ") for line in message["lines"] if line) == (seat == 1)


def test_a_resumed_game_goes_on_with_the_same_level_and_rules(page, game):
    chosen = {"opponents": "2", "rules": "digital"} if game is debtcycle else {"rules": "full"}
    page.start(level="easy", **chosen)
    reloaded = Page(game)
    after = reloaded.ask("resume", save=page.play_on(moves=2)[-1]["save"])
    assert after["options"].items() > (chosen | {"level": "easy"}).items()
    assert reloaded.play_on(moves=4) == page.play_on(moves=4) != []


def test_undo_passes_over_a_move_that_the_page_made_by_itself():
    page = Page(debtcycle)
    page.start()
    assert page.ask("advance", forced=True)["update"]["snapshot"]["frames"]
    assert page.send("undo")["error"]["kind"] == "refused"


def test_a_repeated_move_is_refused(page):
    page.start()
    move = {"action": page.snapshot["legal_actions"][0], "version": page.snapshot["version"]}
    page.play_on(moves=1)
    assert "moved on" in page.send("submit", **move)["error"]["message"]


def test_a_hint_is_legal_and_plays_nothing(page):
    page.start()
    before = page.play_on(moves=1)[-1]
    assert page.ask("hint")["action"] in page.snapshot["legal_actions"]
    assert page.ask("advance", forced=False)["save"] == before["save"]


def test_the_person_cannot_move_or_get_a_hint_in_a_computers_turn(page):
    page.start()
    move = page.snapshot["legal_actions"][0]
    page.ask("submit", action=move, version=0)
    refused = {"error": {"kind": "refused", "message": "It is not your turn."}}
    assert page.send("submit", action=move, version=page.snapshot["version"]) == refused
    assert page.send("hint") == refused


@pytest.mark.parametrize("save", ["", "{", "[]", "\ud800", '{"game": "chess"}'], ids=ascii)
def test_an_unreadable_save_is_reported_and_leaves_the_running_game(page, save):
    before = page.start()
    assert page.send("resume", save=save)["error"]["kind"] == "unreadable"
    assert page.ask("advance", forced=False) == before


def test_a_save_without_a_level_is_unreadable(page, game):
    error = page.send("resume", save=cardrules.Table(game.GAME).to_json())["error"]
    assert error["kind"] == "unreadable"
    assert "level must be" in error["message"]


def test_a_game_with_no_seed_gets_one_that_cannot_be_guessed(page, game):
    save = page.start(seed=None)["save"]
    assert cardrules.Table.from_json(game.GAME, save).record().seed.bit_length() > 64


def test_a_save_alone_is_enough_to_play_a_persons_own_rules_again(page, game):
    save = page.start(**file_of("max_rounds = 7"), title="short.toml")["save"]
    options = Page(game).ask("resume", save=save)["options"]
    assert options["title"] == "short.toml"
    again = page.ask("start", options=options)["save"]
    assert cardrules.Table.from_json(game.GAME, again).rules == game.Rules(max_rounds=7)


@pytest.mark.parametrize(
    ("option", "value"), [("level", "cruel"), ("opponents", "8"), ("rules", []), ("seed", "1.5")]
)
def test_a_bad_option_is_named(option, value):
    page = Page(debtcycle)
    error = page.send("start", options=page.options(**{option: value}))["error"]
    assert error["message"].startswith(f"{option} must be")


@pytest.mark.parametrize(
    "text", ["", "7", '{"do": "undo", "game": "chess"}', '{"do": "undo", "game": "debtcycle"}']
)
def test_a_bad_request_gets_an_error_and_not_an_exception(text):
    assert json.loads(bridge.Bridge().handle(text))["error"]["kind"] == "invalid"


def test_the_guide_follows_the_options_and_needs_no_game():
    def topic(game, key, **options):
        return Page(game).guide(**options)["topics"][key]["text"]

    assert "must play a card" in topic(debtcycle, "round", rules="digital")
    assert "or passes" in topic(debtcycle, "round")
    assert "7 attack on 3 defence deals 6" in topic(duelcreatures, "damage")
    assert "7 attack on 3 defence deals 4" in topic(duelcreatures, "damage", rules="full")
    assert topic(duelcreatures, "mana").endswith("up to 10. The Wizard gains more on top.")
    assert "each turn: 3." in topic(duelcreatures, "mana", **file_of("max_mana = 3"))
    assert "no harm" in topic(duelcreatures, "fatigue", **file_of("fatigue_damage = 0"))


def test_the_guide_gives_each_class_its_stats_and_each_creature_its_own_name():
    guide = Page(duelcreatures).guide()
    stats = {"attack": [25, 28], "defence": [7, 8], "health": [51, 55]}
    assert guide["classes"]["warrior"]["hero"] == stats
    assert len({name_in(guide, card) for card in published_creatures()}) == 40


def test_the_duels_log_names_its_creatures_and_counts_lanes_from_one():
    message = update(duelcreatures, table_where(duelcreatures, lambda table: table.result))
    told = list(zip(message["past"], message["lines"], strict=True))
    placed = [pair for pair in told if pair[0]["type"] in ("Summoned", "CreatureDied")]
    assert len(placed) > 10
    for event, line in placed:
        assert name_in(message["guide"], event["creature"]) in line
        assert line.endswith(f"lane {event['lane'] + 1}.")
    assert not re.search(r"lane 0|creature \d", " ".join(filter(None, message["lines"])))


def test_the_direction_of_play_is_told_as_the_table_shows_it():
    table = table_where(debtcycle, lambda table: table.view(0).direction == -1)
    assert "Play now goes anticlockwise." in update(debtcycle, table)["lines"]


def test_each_card_that_cannot_be_summoned_says_why():
    def with_gold(table):
        return table.view(0).round == 1 and any(card.cost == 7 for card in table.view(0).hand)

    table = table_where(duelcreatures, with_gold)
    message = update(duelcreatures, table)
    hand = message["snapshot"]["view"]["hand"]
    dear = [name_in(message["guide"], card) for card in hand if card["cost"] == 7]
    assert [refusal["text"] for refusal in message["refusals"]] == [
        *(f"{name} costs 7 mana, and you have 5." for name in dear),
        "A hero attack costs 10 hero mana; you have 2.",
    ]


def test_the_warning_of_an_empty_deck_is_what_the_round_then_costs():
    def short_of_cards(table):
        view = table.view(0)
        can_summon = any(isinstance(move, duelcreatures.Summon) for move in table.legal_actions(0))
        return can_summon and len(view.hand) == 5 and view.own.deck_size == 0

    rules = duelcreatures.Rules(hand_size=6, starting_mana=10, fatigue_damage=2)
    rules = attrs.evolve(rules, hero=duelcreatures.HeroStats(health=(900, 900)))
    details = update(duelcreatures, table_where(duelcreatures, short_of_cards, rules=rules))[
        "details"
    ]
    assert details["fatigue"] == {"damage": 2, "fatal": False}
    assert {"damage": 4, "fatal": False} in details["fatigue_after"].values()


def test_the_standings_share_places_and_put_a_leaver_last():
    start = debtcycle.position(debts=[3, 2, 1, 3], round=10, phase=debtcycle.Phase.PLAY)
    table = cardrules.Table(debtcycle.GAME, start=start)
    table.resign(2, "timeout")
    table.advance(forced=True)
    message = update(debtcycle, table)
    assert [remark["text"] for remark in message["remarks"]] == ["Cy ran out of time."]
    assert [tuple(row.values()) for row in message["ending"]["standings"]] == [
        (1, 1, "2 debts"),
        (0, 2, "3 debts"),
        (3, 2, "3 debts"),
        (2, 4, "ran out of time"),
    ]


def test_a_forecast_knows_that_a_seat_that_has_left_cannot_win():
    amnesty = debtcycle.CardDesign(
        count=1, on_play=[debtcycle.Effect(discard_debt=1, to="everyone")]
    )
    rules = debtcycle.Rules(players=3, cards={"amnesty": amnesty})
    hands = [[debtcycle.Card("amnesty")], [], []]
    for debts, outcome in [([1, 1, 3], "You will win."), ([2, 1, 3], "The game will end.")]:
        start = debtcycle.position(
            rules=rules, hands=hands, debts=debts, phase=debtcycle.Phase.PLAY
        )
        table = cardrules.Table(debtcycle.GAME, start=start)
        table.resign(1)
        (forecast,) = update(debtcycle, table)["details"]["forecasts"]
        assert forecast["text"].endswith(outcome)


def test_the_review_finds_a_win_that_was_thrown_away():
    start = debtcycle.position(
        debts=[1, 1],
        hands=[[debtcycle.Card.DISCARD]] * 2,
        phase=debtcycle.Phase.PLAY,
        rules=debtcycle.Rules(players=2),
    )
    table = cardrules.Table(debtcycle.GAME, start=start)
    table.submit(0, debtcycle.Pass())
    table.submit(1, debtcycle.Play(debtcycle.Card.DISCARD))
    (found,) = bridge.findings(bridge.FRONTENDS["debtcycle"], table.record(), 0)["mistakes"]
    assert (found["played"], found["better"]) == ("You chose: Pass", "Better: Play Discard")
    assert found["loss"] > 0.5


def test_the_bridge_uses_no_private_name_of_the_library():
    names = []
    for path in Path(bridge.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            match node:
                case ast.Attribute(value=ast.Name("self")):
                    pass
                case ast.Attribute(attr=name) | ast.alias(name) | ast.ImportFrom(str(name)):
                    names += name.split(".")
    assert "Table" in names
    assert [name for name in names if name.startswith("_")] == []
