"""Records, tables and snapshots in a notebook."""

import base64
import html
import re

import attrs

import cardrules
import debtcycle
import duelcreatures
from cardrules._play.notebook import MOST_CHARACTERS, MOST_FRAMES


def played(game, rules, seed=1):
    return cardrules.play(
        game.GAME, [game.agents.random_move] * rules.players, seed=seed, rules=rules
    )


def frames(record):
    return record._repr_html_().split("<label ")[1:]


def picture(frame):
    return base64.b64decode(re.search(r'base64,([^"]+)', frame)[1]).decode()


def test_each_move_has_a_frame_with_what_a_spectator_saw(game):
    record = played(game, game.Rules(max_rounds=3))
    first, *later = frames(record)
    assert picture(first) == game.to_svg(game.view(game.new_game(record.rules), None))
    for frame, step in zip(later, record.replay(), strict=True):
        assert picture(frame) == game.to_svg(game.view(step.state, None))
        told = html.unescape(re.search("<p>(.*)</p>", frame)[1]).split("<br>")
        assert told == [game.describe(game.redact(event, None)) for event in step.events]
    assert not re.search(r"<script| id=", record._repr_html_())


def test_an_own_card_is_told_by_its_title_which_stays_text():
    cards = {"audit": debtcycle.CardDesign(count=1000, title="<b>Tax</b>")}
    page = played(debtcycle, debtcycle.Rules(max_rounds=2, cards=cards))._repr_html_()
    assert "played &lt;b&gt;Tax&lt;/b&gt;." in page
    assert "<b>Tax" not in page


def test_a_long_game_on_a_wide_table_is_bounded_and_still_reaches_its_end():
    rules = duelcreatures.Rules(
        lanes=32, defence_percent=1000, min_damage=0, fatigue_damage=0, max_rounds=600
    )
    record = played(duelcreatures, rules)
    shown = frames(record)
    assert len(record.moves) > 1200
    assert 20 < len(shown) <= MOST_FRAMES + 1
    assert sum(map(len, shown)) <= MOST_CHARACTERS
    assert f"to {len(record.moves)} of {len(record.moves)}" in shown[-1]
    assert "outlasted the last round.</p>" in shown[-1]


def test_a_start_and_a_resignation_are_shown_and_its_cause_stays_text():
    start = debtcycle.position(debtcycle.Rules(players=2), debts=[1, 9])
    table = cardrules.Table(debtcycle.GAME, start=start)
    table.resign(0, "<script>left</script>")
    [frame] = frames(table.record())
    assert picture(frame) == start._repr_svg_()
    assert "Seat 0 forfeited: &lt;script&gt;left&lt;/script&gt;.<br>Seat 1 won by forfeit." in frame


def test_a_game_without_a_picture_is_shown_in_words(game):
    record = played(game, game.Rules(max_rounds=1))
    *_, last = frames(attrs.evolve(record, game=attrs.evolve(game.GAME, to_svg=None)))
    assert "<img" not in last
    assert game.describe(game.view(record.state, None)) in html.unescape(last)


def test_a_users_own_describe_need_not_take_rules(game):
    own = attrs.evolve(game.GAME, describe=lambda value, names=None: "something happened")
    record = cardrules.play(own, [game.agents.random_move] * game.Rules().players, seed=1)
    assert "something happened" in record._repr_html_()


def test_a_table_is_drawn_as_a_spectator_sees_it_and_a_snapshot_as_its_seat_does(game):
    table = cardrules.Table.from_record(played(game, game.Rules()), upto=12)
    assert table._repr_svg_() == game.to_svg(table.view(None))
    assert table.snapshot(0)._repr_svg_() == game.to_svg(table.view(0)) != table._repr_svg_()
    for seat in range(1, table.rules.players):
        table.resign(seat)
    for drawn in (table._repr_svg_(), table.snapshot(0)._repr_svg_()):
        assert "Seat 0 won by forfeit." in drawn
        assert "to move" not in drawn


def test_a_table_and_a_snapshot_have_short_reprs_with_no_card_in_them():
    table = cardrules.Table(debtcycle.GAME, chance=cardrules.Scripted(debtcycle.Card.REVERSE))
    table.submit(0, debtcycle.Draw())
    assert repr(table) == "<Table of debtcycle: 1 move, seat 1 to move>"
    assert repr(table.snapshot(1)) == "<Snapshot version=1, frames=2, legal_actions=1, result=None>"
