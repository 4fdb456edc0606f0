import json

import pytest

import debtcycle as dc
import duelcreatures as du
from cardrules import FormatError, Rewind
from tests.helpers import FIXTURES, states_of, step
from tests.json_fuzz import fuzz

MISSING = object()


def edited(text, path, value):
    data = json.loads(text)
    *parents, last = [int(key) if key.isdigit() else key for key in path.split(".")]
    holder = data
    for key in parents:
        holder = holder[key]
    if value is MISSING:
        del holder[last]
    else:
        holder[last] = value
    return json.dumps(data)


def test_json_names_the_game_the_version_and_the_type():
    assert json.loads(dc.to_json(dc.Play(dc.Card.GAMBLE_30))) == {
        "game": "debtcycle",
        "format": 1,
        "type": "Play",
        "card": "gamble_30",
    }
    assert json.loads(du.to_json(du.Rules()))["tiers"]["gold"]["attack"] == [9, 12]


def test_a_client_may_leave_out_an_actions_header():
    assert du.action_from_json('{"type": "HeroAttack", "lane": null}') == du.HeroAttack(None)


def test_a_rewind_can_be_sent(game):
    assert game.from_json(game.to_json(Rewind(3)), Rewind) == Rewind(3)


def test_stored_values_of_format_1_still_open(game):
    lines = (FIXTURES / f"{game.__name__}-values-1.jsonl").read_text().splitlines()
    types = {kind.__name__: kind for kind in (game.Rules, game.State, game.View)}
    types |= {kind.__name__: kind for kind in game.GAME.action_types + game.GAME.event_types}
    assert len({json.loads(line)["type"] for line in lines}) >= 17
    for line in lines:
        value = game.from_json(line, types[json.loads(line)["type"]])
        assert json.loads(game.to_json(value)) == json.loads(line)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_bytes_are_read_in_any_unicode_encoding(game, encoding):
    assert game.from_json(game.to_json(game.Rules()).encode(encoding), game.Rules) == game.Rules()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ('{"game": "de', "cut off"),
        ("game", "not valid JSON.*line 1"),
        ("[]", "expected a JSON object"),
        ("{}", "game: is missing"),
        ("[" * 100_000, "nested deeper than the limit of 32"),
        ('{"a": 1, "a": 2}', "'a' is given twice"),
        ('{"a": NaN}', "NaN is not"),
        ('{"a": ' + "9" * 5000 + "}", "100 digits"),
        (b"\xff\xff\xff", "not utf-8 text"),
        (" " * (32 * 2**20 + 1), "larger than the limit of 32 MiB"),
    ],
    ids=range(11),
)
def test_malformed_text_is_refused(text, message):
    with pytest.raises(FormatError, match=message):
        dc.from_json(text, dc.State)


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("game", "chess", "game: this is for 'chess'"),
        ("format", 2, "format: version 2 is newer"),
        ("format", 0, "format: there is no version 0"),
        ("format", True, "format: must be an integer"),
        ("type", "Rules", "type: must be (State|View), not 'Rules'"),
        ("seed", 1, "unknown field 'seed'"),
        ("round", MISSING, "round: is missing"),
        ("round", "1", "round: must be an integer, not '1'"),
        ("round", 1.5, "round: must be an integer"),
        ("round", 0, "round: must be"),
        ("phase", "lunch", "phase: 'lunch' is not one of"),
        ("to_move", 9, "to_move: must be from 0"),
        ("to_move", None, "to_move: must be an integer"),
        ("rules", [], "rules: must be an object"),
        ("rules.max_rounds", -1, "rules.max_rounds: must be from 1"),
        ("rules.colour", 1, "rules: unknown field 'colour'"),
    ],
)
def test_a_bad_field_is_named(game, path, value, message):
    state = states_of(game, 1)[10]
    for good in (state, game.view(state, 0)):
        with pytest.raises(FormatError, match=f"^{message}"):
            game.from_json(edited(game.to_json(good), path, value), type(good))


DEBT, DUEL = dc.position(), du.position(hands=([du.Tier.GOLD], []))
DEBT_END, _ = step(dc, dc.position(debts=(4, 4, 4, 3), round=10, to_move=3), dc.Pass())
DUEL_END = states_of(du, 1)[-1]
LAST_TURN = {"round": 100, "to_move": 1}
TIMED_OUT, _ = step(du, du.position(hands=[[du.Tier.SILVER] * 6] * 2, **LAST_TURN), du.EndTurn())
DYING = du.position(heroes=[du.Hero(15, 11, 1)] * 2, decks=([], []), **LAST_TURN)
BOTH_FELL, _ = step(du, DYING, du.EndTurn())
CARD = {"id": 0, "tier": "bronze", "cost": 3, "attack": 1, "defence": 1, "health": 6}
RESTARTING = dc.position(dc.Rules(reverse_restarts=True), doubled=True)
DRAWN = {"winners": [0, 1], "payoffs": [0.5, 0.5], "reason": DUEL_END.result.reason.name.lower()}
WON = {"winners": [0], "payoffs": [1, 0, 0, 0], "reason": "round_limit"}


@pytest.mark.parametrize(
    ("good", "path", "value", "message"),
    [
        (DEBT, "deck.reverse", 5, "cards: the game has 6 Reverse cards, but 5"),
        (DEBT, "deck.reverse", -1, "deck.reverse: must be from 0 to 6"),
        (DEBT, "deck.reverse", MISSING, "deck: has no entry for reverse"),
        (DEBT, "discard.debt", -1, "discard.debt: must be from 0"),
        (DEBT, "hands.1", ["joker"], 'hands: no card "joker"'),
        (DEBT, "hands", "abcd", "hands: must be a list"),
        (DEBT, "waiting", [10**50], "waiting: must be from 0 to 3"),
        (DEBT, "direction", 2, "direction: must be 1 or -1"),
        (DEBT, "result", WON, "to_move: must be empty"),
        (DEBT, "debts", [-1, 5, 6, 6], "debts: must be from 0 to 61"),
        (DEBT, "leader", 1, "leader: must be 0"),
        (DEBT, "plays_left", 0, "plays_left: must be 1"),
        (DEBT, "debts", [0, 4, 4, 8], r"result: is missing, though the game has ended \(Debt free"),
        (DEBT, "to_move", 2, "waiting: cannot hold the seat to move"),
        (DEBT, "to_move", 4, "to_move: must be from 0 to 3"),
        (RESTARTING, "leader", 4, "leader: must be from 0 to 3"),
        (RESTARTING, "plays_left", 3, "plays_left: must be from 1 to 2"),
        (dc.new_game(), "plays_left", 1, "plays_left: must be 0"),
        (DEBT_END, "result", WON, "result: must be Result"),
        (DEBT_END, "round", 9, "result: is given, but nothing has ended the game"),
        (DEBT_END, "phase", "draw", "result: is given, but nothing has ended the game"),
        (dc.GameEnded(DEBT_END.result), "result.winners", [], "result.winners: must be the seats"),
        (dc.GameEnded(DEBT_END.result), "result.payoffs.3", 2, "result.payoffs: must be 1/1"),
        (dc.view(DEBT, 0), "waiting", [-1], "waiting: must be from 0 to 3"),
        (dc.view(DEBT, 0), "discard", ["draw_4"] * 4, "cards: the view shows more cards"),
        (DEBT_END, "plays_left", 1, "result: is given, but a turn"),
        (dc.view(DEBT, 0), "deck_size", 7, "deck_size: does not agree"),
        (dc.view(DEBT, 0), "hand", ["reverse"], "cards: the view shows more cards"),
        (dc.view(DEBT, 0), "hand_sizes.1", 10**9, "hand_sizes: must be from 0 to 120"),
        (dc.view(DEBT, 0), "seat", 4, "seat: must be from 0 to 3"),
        (DUEL, "sides.0.deck", [], r"sides\[0\]: creatures \[0, 1, .* are nowhere"),
        (DUEL, "sides.0.hand.0.attack", 99, r"sides\[0\].hand\[0\].attack: must be from 9 to 12"),
        (DUEL, "sides.0.hand.0.ready", 0, r"sides\[0\].hand\[0\].ready: must be true or false"),
        (DUEL, "sides.1.lanes", [None], r"sides\[1\].lanes: must have 5 entries"),
        (DUEL, "sides.1.hero_class", None, r"sides\[1\].hero_class: is missing"),
        (DUEL, "sides", [], "sides: must have 2 entries"),
        (DUEL, "phase", "choose", r"sides\[0\].hero_class: is given before"),
        (DUEL, "rules.tiers.gold.attack", [5, 2], "rules.tiers.gold.attack: the range 5-2"),
        (du.new_game(), "sides.1.hero.health", 5, r"sides\[1\]: has an army but no class"),
        (du.new_game(), "sides.0.hero_mana", 5, r"sides\[0\]: has fought before"),
        (DUEL_END, "result.reason", "round_limit", "result: the position does not show"),
        (DUEL_END, "result", DRAWN, "result: must be Result"),
        (DUEL_END, "to_move", 0, "to_move: must be empty"),
        (DUEL_END, "sides.0.graveyard.0.health", 1, r".*graveyard\[0\].health: must be 0"),
        (DUEL, "to_move", 2, "to_move: must be from 0 to 1"),
        (du.new_game(), "result", DRAWN, "result: is given before the battle"),
        (du.new_game(), "round", 2, "round: must be 1"),
        (du.new_game(), "mana", 1, "mana: must be 0"),
        (du.new_game(), "sides.0.lanes.0", CARD, r"sides\[0\]: has fought before"),
        (TIMED_OUT, "round", 99, "result: the position does not show ROUND_LIMIT"),
        (BOTH_FELL, "result.reason", "round_limit", "result: the position does not show"),
        (TIMED_OUT, "result.reason", "out_of_cards", "result: the position does not show"),
        (du.view(BOTH_FELL, 0), "sides.0.graveyard.0", MISSING, "result: the position does not"),
        (du.view(TIMED_OUT, 0), "hand", [CARD | {"id": 1}, CARD], ".*must be in id order"),
        (DUEL_END, "mana", 1, "mana: must be 0"),
        (du.view(DUEL, 0), "sides.1.hand_size", 99, r"sides\[1\].hand_size: must be from 0 to 20"),
        (du.view(DUEL, 0), "sides.1.deck_size", 3, "sides: does not agree"),
        (du.view(DUEL, 0), "seat", 2, "seat: must be from 0 to 1"),
    ],
)
def test_a_value_that_breaks_an_invariant_is_refused(good, path, value, message):
    game = dc if isinstance(good, dc.State | dc.View | dc.Event) else du
    with pytest.raises(FormatError, match=f"^{message}"):
        game.from_json(edited(game.to_json(good), path, value), type(good))


def test_only_a_games_own_values_have_json(game):
    with pytest.raises(TypeError, match="no JSON form"):
        game.to_json({"round": 1})
    with pytest.raises(TypeError, match="use action_from_json"):
        game.from_json("{}", game.Action)
    with pytest.raises(FormatError, match="type: must be"):
        game.action_from_json(game.to_json(game.Rules()))


def test_damaged_json_is_refused_or_can_be_played(game):
    verdicts = fuzz(game, 600, seed=1)
    assert verdicts[True] > 20 < verdicts[False]
