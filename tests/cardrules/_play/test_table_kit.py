"""Snapshots, versions, resignations, starts, real dice and fair undo."""

import asyncio
import contextlib
import json
import re
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import ANY

import numpy as np
import pytest

import debtcycle as dc
import duelcreatures as du
from cardrules import (
    AgentError,
    ChanceError,
    Forfeit,
    FormatError,
    IllegalAction,
    Record,
    Resignation,
    Rewind,
    Scripted,
    Snapshot,
    Table,
)
from debtcycle import Card
from tests.cardrules._formats.test_json import edited
from tests.cardrules._play.test_table import Counting, move, seated
from tests.helpers import FIXTURES


def refused(table, change, *arguments, **options):
    before = table.to_json()
    with pytest.raises(IllegalAction) as caught:
        change(*arguments, **options)
    assert table.to_json() == before
    return caught.value.reason


def reloaded(table, game=dc, **options):
    return Table.from_json(game.GAME, table.to_json(), **options)


def test_a_snapshot_has_the_view_after_each_event():
    start = du.position(lanes=({0: (du.Tier.GOLD, 12, 5, 30), 1: (du.Tier.GOLD, 9, 5, 30)}, {}))
    table = Table(du.GAME, start=start)
    table.submit(0, du.EndTurn())
    snapshot = table.snapshot(1)
    assert [frame.view.own.hero.health for frame in snapshot.frames] == [51, 44, 40, 40]
    assert (snapshot.version, snapshot.cursor, snapshot.view) == (1, 4, table.view(1))
    assert snapshot.legal_actions == (du.EndTurn(),)
    assert table.snapshot(0).legal_actions == table.snapshot(None).legal_actions == ()
    assert table.snapshot(1, since=np.int64(2)).frames == snapshot.frames[2:]
    table.undo()
    (frame,) = table.snapshot(1, since=4).frames
    assert (frame.event, frame.view) == (Rewind(0), du.view(start, 1))


@pytest.mark.parametrize("since", [-1, 1, 10**30])
def test_a_cursor_from_the_future_is_refused(game, since):
    with pytest.raises(ValueError, match="since must be from 0 to 0"):
        Table(game.GAME).snapshot(0, since)


def test_a_repeated_message_is_stale_even_when_it_would_be_legal():
    table = Table(du.GAME, start=du.position(), agents={1: du.agents.heuristic})
    table.submit(0, du.EndTurn(), expect=0)
    assert refused(table, table.submit, 0, du.EndTurn(), expect=0) == "stale"
    table.advance()
    assert refused(table, table.submit, 0, du.EndTurn(), expect=0) == "stale"
    table.undo()
    assert refused(table, table.submit, 0, du.EndTurn(), expect=0) == "stale"
    assert reloaded(table, du).version == table.version == 3


def test_with_two_seats_the_other_wins_and_the_state_does_not_change():
    table = seated(du)
    move(table)
    state = table.state
    table.resign(0)
    assert (table.state, table.result.winners, table.result.reason.name) == (state, (1,), "FORFEIT")
    assert (table.legal_actions(0), table.advance(), table.can_undo) == ((), 0, False)
    assert table.record().forfeit == Forfeit(0, "resigned")
    assert du.describe(table.result, names=["Ann", "Bob"]) == "Bob won by forfeit."
    assert refused(table, table.submit, 0, du.EndTurn()) == "game_over"
    assert refused(table, table.resign, 1) == refused(table, table.undo) == "game_over"


def test_with_more_seats_the_rest_play_on_and_the_leaver_passes():
    start = dc.position(debts=(1, 3, 2, 4), hands=[[Card.DISCARD], [], [], []], round=10)
    table = Table(dc.GAME, start=start)
    table.resign(0, "timeout")
    assert (table.state, table.result, table.legal_actions(0)) == (start, None, ())
    assert refused(table, table.resign, 0) == "resigned"
    assert refused(table, table.submit, 0, dc.Play(Card.DISCARD)) == "resigned"
    table.advance(forced=True)
    assert table.events(None)[0] == dc.Passed(0)
    assert (table.state.result.winners, table.result.winners) == ((0,), (2,))
    assert table.snapshot(None).resignations == (Resignation(0, "timeout", 0),)
    assert refused(table, table.resign, 1) == "game_over"


def test_a_leaver_drops_out_of_a_shared_win():
    table = Table(dc.GAME, start=dc.position(debts=(2, 2, 2, 4), round=10))
    table.resign(1)
    table.advance(forced=True)
    assert table.result == dc.Result((0, 2), (0.5, 0, 0.5, 0), dc.Ending.ROUND_LIMIT)


def test_a_leaver_judges_own_cards_by_what_they_do():
    effects = {
        "a_swap": dc.Effect(swap_debts=True, to="next"),
        "b_levy": dc.Effect(give_debt=1, to="others"),
        "c_nudge": dc.Effect(draw=1, to="next"),
    }
    cards = {name: dc.CardDesign(count=1, on_play=[each]) for name, each in effects.items()}
    rules = dc.Rules(players=3, must_play=True, cards=cards)
    start = dc.position(rules, hands=[[Card.STEAL_1, *map(Card, cards)], [], []])
    assert dc.GAME.passive_action(start) == dc.Play(Card("c_nudge"))


def test_a_leaver_who_must_play_touches_no_other_seat_if_it_can():
    hand = [Card.STEAL_2, Card.GAMBLE_30, Card.DRAW_4]
    table = Table(dc.GAME, start=dc.position(dc.Rules.digital(3), hands=[hand, [], []]))
    table.resign(0)
    table.advance()
    assert table.record().moves[0].action == dc.Play(Card.GAMBLE_30)


def test_the_last_seat_left_wins_and_an_undo_takes_back_no_resignation():
    table = Table(dc.GAME, seed=1, fair_undo=False)
    table.submit(0, dc.Draw())
    table.resign(3)
    table.undo()
    assert table.resignations == (Resignation(3, "resigned", 0),)
    table.resign(0)
    table.resign(2)
    record = Record.from_json(dc.GAME, table.record().to_json())
    assert table.result.winners == reloaded(table).result.winners == record.result.winners == (1,)


def test_a_start_brings_its_rules_and_refuses_others():
    start = dc.position(dc.Rules(players=2))
    assert Table(dc.GAME, start=start).rules == dc.Rules(players=2)
    with pytest.raises(ValueError, match=r"under Rules\(players=2\), not under Rules\(\)"):
        Table(dc.GAME, start=start, rules=dc.Rules())
    with pytest.raises(TypeError, match="start must be debtcycle's State"):
        Table(dc.GAME, start=du.position())


def test_play_goes_on_from_any_move_of_a_record(game):
    table = seated(game)
    for _ in range(4):
        move(table)
    table.resign(0)
    record = table.record()
    states = [record.first_state, *(step.state for step in record.replay())]
    for upto, state in enumerate(states):
        resumed = Table.from_record(record, upto=upto)
        assert (resumed.state, resumed.resignations, resumed.can_undo) == (state, (), False)
        assert reloaded(resumed, game).state == state
    assert Table.from_record(record).resignations == record.resignations
    same = Table.from_record(record, upto=0, seed=record.seed)
    same.submit(0, record.moves[0].action)
    assert same.state == states[1]
    assert Table.from_record(record).record().seed != record.seed
    with pytest.raises(ValueError, match=f"upto must be from 0 to {len(record.moves)}"):
        Table.from_record(record, upto=len(states))


def test_real_dice_answer_in_place_of_the_rng_and_are_never_swapped_for_it():
    table = Table(dc.GAME, chance=Scripted(Card.DEBT, "joker"))
    table.submit(0, dc.Draw())
    for each, cause in [(table, "cannot be 'joker'"), (reloaded(table), "load it with chance=")]:
        with pytest.raises(ChanceError, match=cause):
            each.submit(1, dc.Draw())
        assert (each.version, each.view(None).debts) == (1, (5, 4, 4, 4))
    resumed = reloaded(reloaded(table), chance=Scripted(Card.DEBT))
    resumed.submit(1, dc.Draw())
    assert resumed.view(None).debts == (5, 5, 4, 4)


def test_fair_undo_stops_at_chance_and_at_another_seats_move():
    hand = [Card.DOUBLE_TURNS, Card.DISCARD, Card.GAMBLE_30]
    table = Table(dc.GAME, start=dc.position(hands=[hand, [], [], []]), fair_undo=True)
    table.submit(0, dc.Play(Card.DOUBLE_TURNS))
    table.submit(0, dc.Play(Card.DISCARD))
    assert refused(table, table.undo, 1) == "wrong_seat"
    table.undo(0)
    gambler = reloaded(table)
    gambler.submit(0, dc.Play(Card.GAMBLE_30))
    assert (gambler.can_undo, refused(gambler, gambler.undo)) == (False, "undo_unfair")
    table.submit(0, dc.Pass())
    assert table.can_undo
    table.advance(1, forced=True)
    assert refused(table, table.undo, 0) == "undo_unfair"


def test_two_people_cannot_undo_a_draw_unless_the_table_is_told_to_allow_it(game):
    def tables(**options):
        new = Table(game.GAME, seed=1, **options)
        for table in (new, Table.from_record(new.record(), **options)):
            table.submit(0, table.legal_actions(0)[0])
            yield from (table, reloaded(table, game))

    assert {refused(table, table.undo, 0) for table in tables()} == {"undo_unfair"}
    assert all(table.can_undo for table in tables(fair_undo=False))
    bots = dict.fromkeys(range(1, game.Rules().players), game.agents.heuristic)
    assert all(table.can_undo for table in tables(agents=bots))


def test_a_save_of_format_1_has_fair_undo_among_people(game):
    path = FIXTURES / f"{game.__name__}-save-1.json"
    for options, can_undo in [({}, False), ({"fair_undo": False}, True)]:
        table = Table.load(game.GAME, path, **options)
        while not table.version or not table.record().moves[-1].chance:
            seat = table.state.to_move
            table.submit(seat, table.legal_actions(seat)[0])
        assert table.can_undo is can_undo


def test_a_person_whose_seat_an_agent_keeps_is_still_a_rival():
    table = Table(dc.GAME, seed=1, rules=dc.Rules(players=2))
    for seat in (0, 1):
        table.submit(seat, dc.Draw())
    table.assign(0, dc.agents.heuristic)
    assert refused(table, table.undo) == "undo_unfair"


def test_a_game_between_people_stays_finished():
    start = dc.position(dc.Rules(players=2), debts=(1, 2), hands=[[Card.DISCARD], []])
    table = Table(dc.GAME, start=start)
    table.submit(0, dc.Play(Card.DISCARD))
    assert refused(table, table.undo) == "game_over"


@pytest.mark.parametrize(("debts", "winners"), [((1, 2, 3), (1,)), ((1, 3, 1), (2,))])
def test_whatever_tells_of_the_end_names_the_tables_winner(debts, winners):
    start = dc.position(dc.Rules(players=3), debts=debts, round=10)
    table = Table(dc.GAME, start=start, agents={1: (observer := Counting())})
    table.resign(0)
    table.advance(forced=True)
    ending, snapshot = dc.GameEnded(table.result), table.snapshot(1)
    assert table.result.winners == winners
    assert table.events(None)[-1] == reloaded(table).events(2)[-1] == observer.heard[-1] == ending
    assert [*table.record().replay()][-1].events[-1] == ending
    assert dc.from_data(dc.to_data(snapshot), Snapshot) == snapshot
    for text in (dc.describe(ending), dc.describe(snapshot), table.record()._repr_html_()):
        assert set(re.findall(r"(\d) (?:won|shared)", text)) == {str(*winners)}
        assert "shared" not in text


def test_the_check_of_a_stored_position_is_the_same_in_every_process(game):
    path = FIXTURES / f"{game.__name__}-save-3.json"
    assert json.loads(path.read_text("utf-8"))["check"]
    assert Table.load(game.GAME, path).agent_seats == (1,)


def test_files_of_format_2_open_whole(game):
    for kind, name in [(Table, "save"), (Record, "record")]:
        path = FIXTURES / f"{game.__name__}-{name}-2.json"
        loaded = kind.load(game.GAME, path)
        stored = json.loads(path.read_text("utf-8")) | {"format": 3, "check": ANY}
        assert json.loads(loaded.to_json()) == stored
        assert [(each.seat, each.cause) for each in loaded.resignations] == [(1, "timeout")]


@pytest.mark.parametrize(
    ("kind", "path", "value", "message"),
    [
        ("save", "start.rules.max_rounds", 9, "start.rules: are not this game's rules"),
        ("save", "start.round", 0, "start.round: must be"),
        ("save", "history.0", {"resigned": {"seat": 9, "cause": ""}}, ".*there is no seat 9"),
        ("record", "resignations.0.move", 99, r"resignations\[0\].move: must be from"),
        ("record", "forfeit", {"seat": 0, "cause": ""}, "forfeit: does not agree"),
    ],
)
def test_damage_to_the_new_fields_is_named(game, kind, path, value, message):
    text = edited((FIXTURES / f"{game.__name__}-{kind}-2.json").read_text("utf-8"), path, value)
    with pytest.raises(FormatError, match=f"^{message}"):
        (Table if kind == "save" else Record).from_json(game.GAME, text)


class Failing(Counting):
    def __init__(self, error):
        super().__init__()
        self.error = error

    def observe(self, event):
        raise self.error


@pytest.mark.parametrize("error", [SystemExit(0), asyncio.CancelledError(), ValueError()])
def test_an_observer_that_fails_leaves_the_move_standing_and_the_others_told(error):
    other = Counting()
    table = Table(dc.GAME, agents={1: Failing(error), 2: other})
    with pytest.raises(AgentError, match=r"in observe \(the move stands\)"):
        table.submit(0, dc.Draw())
    assert (table.version, tuple(other.heard)) == (1, table.events(2))


def test_a_bot_that_exits_is_an_agent_error_that_keeps_a_secret_seed(game):
    bots = dict.fromkeys(range(game.Rules().players), lambda *_: sys.exit())
    known = Table(game.GAME, seed=123456789)
    for table in (Table(game.GAME, agents=bots), reloaded(known, game, agents=bots)):
        with pytest.raises(AgentError, match="raised SystemExit") as caught:
            table.advance()
        assert str(caught.value.seed) not in f"{caught.value} {caught.value!r}"


def test_an_observer_in_several_seats_learns_one_hand():
    spy = Counting()
    table = Table(dc.GAME, seed=1, agents={1: spy, 2: spy})
    table.assign(3, spy)
    table.advance(forced=True)
    assert tuple(spy.heard) == table.events(1)


def test_all_that_a_table_hands_out_names_one_winner_when_the_leader_has_resigned():
    rules = dc.Rules(players=3, max_rounds=1)
    for debts in ([1, 2, 3], [1, 1, 3]):
        table = Table(dc.GAME, start=dc.position(rules, debts=debts))
        table.resign(0)
        table.advance(forced=True)
        snapshot = table.snapshot(1)
        assert (table.result.winners, table.state.result.winners[0]) == ((1,), 0)
        last = snapshot.frames[-1]
        told = [snapshot, snapshot.view, table.view(None), last.event, last.view]
        assert [each.result for each in told] == [table.result] * 5
        assert "Seat 1 won" in dc.describe(snapshot.view)
        assert "Seat 1 won" in dc.to_svg(snapshot.view)
        assert [dc.agents.win_chance(table.view(seat)) for seat in range(3)] == [0, 1, 0]
        assert dc.from_json(dc.to_json(snapshot), Snapshot) == snapshot
        assert dc.follow(snapshot.frames[-2].view, last.event) == snapshot.view


@pytest.mark.parametrize("verb", ["discard_debt", "draw"])
def test_the_snapshot_of_a_huge_move_grows_in_proportion_to_it(verb):
    def size(amount):
        effect = dc.Effect(**{verb: amount}, to="everyone")
        cards = {"huge": dc.CardDesign(count=1, on_play=[effect])}
        cards |= {f"filler_{n}": dc.CardDesign(count=amount) for n in range(8)}
        rules = dc.Rules(players=8, starting_debt=amount + 1, cards=cards)
        huge = dc.Card("huge")
        start = dc.position(rules, hands=[[huge], *[[]] * 7])
        table = Table(dc.GAME, seed=1, start=start)
        table.submit(0, dc.Play(huge))
        snapshot = table.snapshot(0)
        assert tuple(frame.event for frame in snapshot.frames) == table.events(0)
        assert (len(snapshot.frames) > 8 * amount, snapshot.frames[-1].view) == (
            True,
            table.view(0),
        )
        text = dc.to_json(snapshot)
        assert dc.from_json(text, Snapshot).frames[::50] == snapshot.frames[::50]
        return len(text)

    assert size(400) < 4 * size(100)


def test_of_two_threads_that_submit_with_one_version_only_one_moves(game):
    def submit(table, seat, action, version):
        ready.wait()
        with contextlib.suppress(IllegalAction):
            table.submit(seat, action, expect=version)
        return table.snapshot(seat)

    ready, before = threading.Barrier(2), sys.getswitchinterval()
    table = Table(game.GAME, seed=1, rules=game.Rules(max_rounds=10))
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(2) as pool:
            while table.result is None:
                seat, version = table.state.to_move, table.version
                move = (table, seat, table.legal_actions(seat)[-1], version)
                twins = [pool.submit(submit, *move) for _ in range(2)]
                assert [twin.result() for twin in twins] == [table.snapshot(seat)] * 2
                assert table.version == version + 1
    finally:
        sys.setswitchinterval(before)
    assert Table.from_json(game.GAME, table.to_json()).state == table.state


def test_a_table_can_be_read_while_an_agent_thinks(game):
    def curious(view, actions, rng):
        assert pool.submit(table.snapshot, view.seat).result(timeout=60).view == view
        return actions[-1]

    with ThreadPoolExecutor(1) as pool:
        table = Table(game.GAME, seed=1, agents=dict.fromkeys(range(game.Rules().players), curious))
        assert table.advance(20) == 20
