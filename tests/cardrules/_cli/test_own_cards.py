"""Own cards and classes at a terminal, up to the limits and with any title."""

import json
import re
from pathlib import Path

import pytest
from rich.cells import cell_len

import debtcycle as dc
import duelcreatures as du
from cardrules import Table, load_rules
from tests.cli_support import TO_THE_END, board_of, console, frames, record_in, run  # noqa: F401

pytestmark = pytest.mark.usefixtures("console")

EXPANSIONS = {
    dc: """
max_rounds = 4
[cards.audit]
title = "Tax audit"
count = 300
on_play = [{ draw = 1, to = "others" }, { discard_debt = 2, odds = 4 }]
""",
    du: """
max_rounds = 4
[cards.wall]
count = 2
cost = 2
attack = 0
health = [20, 24]
keywords = ["guard", "defender"]
[cards.vampire]
tier = "silver"
count = 0
keywords = ["drain"]
on_death = [{ damage = 3, to = "enemies" }]
[class_bonuses.necromancer]
on_turn = [{ damage = 1, to = "enemy_hero" }]
deck = { vampire = 8, wall = 4, bronze = 4, gold = 4 }
""",
}
TITLES = ["[/red]:cat: <b>", "\x1b[2J\n\x85\u202e\t", "\u9f8d" * 40, "W" * 40, "\U0001f409 " * 20]


def at_the_limits(game):
    """A rules file with 50 cards and 12 classes, each with as much to say as it can have."""
    if game is dc:
        effect = {"give_debt": 1, "to": "fewest_debts", "odds": 1}
        rules, card = {"players": 8, "starting_debt": 50}, {"on_play": [effect] * 8}
    else:
        effects = [{"health": 1, "to": "own_hero"}] * 8
        card = {
            "cost": 1,
            "keywords": sorted(du.GLOSSARY),
            "on_summon": effects,
            "on_turn": effects,
        }
        classes = {f"class_{n}": {"title": TITLES[n % 5], "on_turn": effects} for n in range(12)}
        rules = {"class_bonuses": classes}
    cards = {f"card_{n}": card | {"title": TITLES[n % 5], "count": 4} for n in range(50)}
    Path("r.json").write_text(json.dumps(rules | {"max_rounds": 2, "cards": cards}))
    return load_rules(game.GAME, "r.json")


def assert_fits(lines, rows=24):
    assert len(lines) <= rows
    assert max(map(cell_len, lines)) <= 80
    assert "".join(lines).isprintable()


def test_an_expansion_is_played_saved_resumed_and_replayed_under_its_titles(game):
    Path("r.toml").write_text(EXPANSIONS[game])
    first = {dc: ["tax"], du: ["necro"]}[game]
    run(game, "play", "--rules", "r.toml", "--seed", 2, "--save", "s.json", typed=[*first, "q"])
    assert run(game, "play", "--resume", "s.json", typed=TO_THE_END).status == 0
    assert record_in(game, "s.json").result is not None
    told = {dc: "You played Tax audit", du: "You chose the Necromancer.*You summoned Vampire"}
    assert re.search(told[game], run(game, "replay", "s.json").words)


def test_every_screen_fits_80_by_24_with_the_most_cards_and_any_title(game):
    at_the_limits(game)
    asked = iter(["7", "c", "v", "c card_3", "nonsense"])

    def answer(output):
        if output.endswith("go back: "):
            return "q"
        return next(asked, None) or TO_THE_END[0](output)

    options = ["--rules", "r.json", "--seed", 1, "--delay", 0]
    out = run(game, "play", *options, typed=[answer] * 60, terminal=True).out
    assert out.count("\x1b[?1049h") == 1  # It never fell back on scrolling.
    assert len(frames(out)) > 10
    for lines in frames(out):
        assert_fits([line for line in lines if line])
    assert "\x1b[2J" not in out
    assert "WINNER" in out or "TIED" in out


def test_a_hand_of_every_kind_leaves_room_and_says_how_to_see_the_rest():
    rules = at_the_limits(dc)
    state = dc.position(rules, hands=[[*rules.card_list][1:]] + [[]] * 7)
    lines = board_of(dc, state, 0, [f"Long name {n}" for n in range(8)], "heuristic")
    assert_fits(lines, rows=17)
    assert "c shows 41 more" in "".join(lines)


def test_the_explanation_has_every_card_and_the_printed_file_reads_back(game):
    rules = at_the_limits(game)
    explained = run(game, "rules", "--rules", "r.json", "--explain")
    assert_fits(explained.out.splitlines(), rows=9999)
    assert explained.words.count("[/red]:cat: <b>") == (10 if game is dc else 13)
    Path("again.toml").write_text(run(game, "rules", "--rules", "r.json").out, "utf-8")
    assert load_rules(game.GAME, "again.toml") == rules


def test_the_printed_rules_end_with_an_own_card_that_works(game):
    rules, _, example = run(game, "rules").out.partition("lines below.")
    Path("r.toml").write_text(rules + example.replace("\n# ", "\n"))
    assert len(load_rules(game.GAME, "r.toml").cards) == 1


def duel_at(*typed, **placed):
    Path("r.toml").write_text(EXPANSIONS[du])
    classes = [du.HeroClass("necromancer")] * 2
    start = du.position(load_rules(du.GAME, "r.toml"), classes=classes, **placed)
    Table(du.GAME, seed=1, start=start).save("s.json")
    return run(du, "play", "--resume", "s.json", typed=typed).words


def test_any_cards_text_can_be_read_in_play_and_no_hidden_one_is_given_away():
    words = duel_at(
        "c", "c vamp", "c zebra", hands=[["wall"], ["vampire"]], lanes=[{}, {1: "wall"}]
    )
    _, in_sight, by_name, unknown = words.split("> c")
    assert re.search(r"Hand: Wall .* Their lane 1: Wall .* Guard: It takes the hits", in_sight)
    assert "Drain" not in in_sight
    assert "Drain. When it dies, deal 3 damage to each enemy creature." in by_name
    assert "No card is called 'zebra'" in unknown


def test_the_outlook_tells_whose_creatures_die_and_whose_hero_is_hit():
    mine = {0: ("gold", 9, 5, 3), 1: ("gold", 9, 5, 3)}
    words = duel_at(hands=[["wall"], []], lanes=[mine, {0: ("vampire", 5, 3, 1)}])
    assert "Ending the turn will kill lane 0; cost you lanes 0, 1; hit your hero for 1." in words


def test_the_outlook_says_when_chance_cuts_it_short():
    bomb = du.CardDesign(count=1, on_death=[du.Effect(damage=99, to="random_enemy")])
    lanes = [dict.fromkeys((0, 1), ("gold", 9, 5, 30)), {0: ("bomb", 1, 1, 1)}]
    start = du.position(du.Rules(cards={"bomb": bomb}), hands=[["bronze"], []], lanes=lanes)
    Table(du.GAME, start=start).save("s")
    assert "will kill lane 0; then chance decides." in run(du, "play", "--resume", "s").words


def test_the_outlook_calls_no_harmless_hit_a_wound():
    rules = du.Rules(min_damage=0, defence_percent=1000)
    lanes = [dict.fromkeys((0, 1), du.Tier.BRONZE), {0: du.Tier.GOLD}]
    Table(du.GAME, start=du.position(rules, hands=[[du.Tier.BRONZE], []], lanes=lanes)).save("s")
    words = run(du, "play", "--resume", "s").words
    assert "End turn: e." in words
    assert "Ending the turn will" not in words
