import errno
import json
import os

import attrs
import pytest

import debtcycle
import duelcreatures
from cardrules import AgentError, FormatError, IllegalAction, Record, Rewind, Scripted, Table, play
from tests.cardrules._formats.test_json import MISSING, edited
from tests.helpers import FIXTURES


class Counting:
    """Its moves depend on everything that it has observed, and on its rng."""

    def __init__(self):
        self.heard = []

    def observe(self, event):
        self.heard.append(event)

    def __call__(self, view, actions, rng):
        return actions[(len(self.heard) + int(rng.random() * 9)) % len(actions)]


def computers(game):
    return {seat: Counting() for seat in range(1, game.Rules().players)}


def seated(game, **options):
    return Table(game.GAME, seed=3, agents=computers(game), **options)


def move(table):
    """Seat 0's first legal move, then the computers'."""
    table.submit(0, table.legal_actions(0)[0])
    table.advance()


def standing(feed):
    events = []
    for index, entry in enumerate(feed):
        if isinstance(entry, Rewind):
            events = [(at, event) for at, event in events if at < entry.to]
        else:
            events.append((index, entry))
    return [event for _, event in events]


def test_the_wrong_seat_is_refused_before_its_action_is_looked_at(game):
    table = Table(game.GAME, seed=1)
    before = table.to_json()
    for seat in (1, -1, 99, None):
        for action in (table.legal_actions(0)[0], "nonsense"):
            with pytest.raises(IllegalAction, match="It is seat 0's turn") as caught:
                table.submit(seat, action)
            assert caught.value.reason == "wrong_seat"
    with pytest.raises(IllegalAction, match="not an action"):
        table.submit(0, "nonsense")
    assert table.legal_actions(1) == table.legal_actions(None) == ()
    assert table.to_json() == before


def test_a_feed_is_redacted_and_resumes_from_a_cursor(game):
    table, pieces = seated(game), []
    while table.state.result is None:
        move(table)
        pieces += table.events(0, since=len(pieces))
    truth = [event for step in table.record().replay() for event in step.events]
    assert pieces == [game.redact(event, 0) for event in truth] != truth
    assert list(table.events(None)) == [game.redact(event, None) for event in truth]
    for since in (-1, len(truth) + 1):
        with pytest.raises(ValueError, match="since must be from 0"):
            table.events(0, since)


def test_tables_without_a_seed_deal_differently():
    tables = [Table(duelcreatures.GAME) for _ in range(2)]
    for table in tables:
        table.submit(0, table.legal_actions(0)[0])
    assert tables[0].state != tables[1].state


def test_undo_goes_back_past_the_agents_and_never_rerolls(game):
    agents = dict.fromkeys(range(1, game.Rules().players), game.agents.random_move)
    table, states = Table(game.GAME, seed=3, agents=agents), []
    for _ in range(6):
        states.append(table.state)
        move(table)
    end, feed = table.state, table.events(0)
    for state in reversed(states):
        table.undo()
        assert table.state == state
    assert (table.can_undo, table.record().moves, table.events(0)[-1]) == (False, (), Rewind(0))
    for _ in range(6):
        move(table)
    assert table.state == end
    assert table.events(0)[: len(feed)] == feed
    assert standing(table.events(0)) == list(feed)


def test_undo_passes_over_forced_moves_that_the_table_played():
    table = seated(debtcycle)
    table.advance(forced=True)
    choice = table.state
    assert (len(table.legal_actions(0)) > 1, table.can_undo) == (True, False)
    table.submit(0, debtcycle.Pass())
    table.advance(forced=True)
    table.undo()
    assert table.state == choice


def test_undo_can_be_forbidden_even_after_loading(game):
    with pytest.raises(IllegalAction, match="no move to take back"):
        seated(game).undo()
    table = seated(game, allow_undo=False)
    move(table)
    for one in (table, Table.from_json(game.GAME, table.to_json())):
        assert not one.can_undo
        with pytest.raises(IllegalAction, match="does not allow undo"):
            one.undo()


def test_any_seat_can_be_handed_to_an_agent_and_taken_back(game):
    table, late = seated(game), Counting()
    move(table)
    table.assign(0, late)
    assert late.heard == list(table.events(0))
    assert table.advance(3) == 3
    table.assign(0, None)
    table.advance()
    assert (table.state.to_move, table.advance()) == (0, 0)


def test_a_failing_agent_is_named_and_the_game_goes_on_without_it():
    for agent, cause in [(lambda *_: 1 / 0, "raised ZeroDiv"), (lambda *_: "x", "returned the")]:
        table = Table(duelcreatures.GAME, seed=1, agents={0: agent})
        with pytest.raises(AgentError, match=f"in seat 0 {cause}"):
            table.advance()
        table.assign(0, duelcreatures.agents.heuristic)
        assert table.advance() == 1


def test_saving_and_loading_at_any_step_equals_uninterrupted_play(game):
    def act(table, number):
        if table.state.to_move != 0:
            table.advance(1)
        elif number % 7 == 0 and table.can_undo:
            table.undo()
        else:
            table.submit(0, table.legal_actions(0)[0])

    steady, resumed = (seated(game, rules=game.Rules(max_rounds=6)) for _ in range(2))
    number = 0
    while steady.state.result is None:
        number += 1
        resumed = Table.from_json(game.GAME, resumed.to_json(), agents=computers(game))
        act(steady, number)
        act(resumed, number)
        assert (resumed.state, resumed.events(0)) == (steady.state, steady.events(0))
    assert any(isinstance(entry, Rewind) for entry in steady.events(0))


def test_a_save_keeps_notes_and_only_its_owner_may_read_it(game, tmp_path):
    table = seated(game)
    table.notes["name"] = "Zoë \ud800"
    table.save(tmp_path / "game.json")
    assert Table.load(game.GAME, tmp_path / "game.json").notes == table.notes
    assert os.name != "posix" or (tmp_path / "game.json").stat().st_mode & 0o077 == 0
    table.notes["level"] = 3
    with pytest.raises(TypeError, match="notes: must map text to text"):
        table.save(tmp_path / "game.json")


def test_a_full_disk_leaves_the_earlier_save_whole(game, tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    table, path = seated(game), tmp_path / "game.json"
    table.save(path)
    earlier = path.read_bytes()
    move(table)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"No space left.*game\.json"):
        table.save(path)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (earlier, [path])


def test_a_table_does_not_replace_a_save_that_changed_since_it_read_or_wrote_it(game, tmp_path):
    first, path = seated(game), tmp_path / "game.json"
    first.save(path)
    busy, stale = (Table.load(game.GAME, path, agents=computers(game)) for _ in range(2))
    for _ in range(2):
        move(busy)
        busy.save(path)
    for table in (first, stale):
        with pytest.raises(FileExistsError, match=r"has changed since.*game\.json"):
            table.save(tmp_path / "." / "game.json")
    assert (Table.load(game.GAME, path).state, os.listdir(tmp_path)) == (busy.state, ["game.json"])
    stale.save(tmp_path / "other.json")
    path.unlink()
    stale.save(path)


def test_a_game_whose_rules_have_changed_does_not_open_as_another_position():
    def lenient(state, action, rng, on_event=None):
        after = debtcycle.apply(state, action, rng, on_event=on_event)
        data = debtcycle.to_data(after)
        return debtcycle.from_data(data | {"debts": data["debts"][::-1]}, debtcycle.State)

    table = Table(debtcycle.GAME, chance=Scripted(debtcycle.Card.DEBT))
    table.submit(0, debtcycle.Draw())
    changed = attrs.evolve(debtcycle.GAME, apply=lenient)
    for stored in (table, table.record()):
        with pytest.raises(FormatError, match=r"check: .* the game's rules have changed"):
            type(stored).from_json(changed, stored.to_json())
        unchecked = type(stored).from_json(changed, edited(stored.to_json(), "check", None))
        assert debtcycle.view(unchecked.state, None).debts == (4, 4, 4, 5)


def test_a_save_knows_which_seats_had_agents(game):
    table = seated(game)
    table.submit(0, table.legal_actions(0)[0])
    loaded = Table.from_json(game.GAME, table.to_json())
    assert (loaded.agent_seats, loaded.to_json()) == ((*computers(game),), table.to_json())
    with pytest.raises(RuntimeError, match="an agent played seat 1"):
        loaded.advance()
    for seat in loaded.agent_seats:
        loaded.assign(seat, Counting())
    assert loaded.advance() == table.advance() > 0
    people = Table.from_json(game.GAME, table.to_json(), agents={})
    assert (people.agent_seats, people.advance()) == ((), 0)


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("game", "chess", "game: this is for 'chess'"),
        ("format", 4, "format: version 4 is newer"),
        ("check", MISSING, "check: is missing"),
        ("agent_seats", [9], "agent_seats: there is no seat 9"),
        ("type", "Record", "type: must be Save, not 'Record'"),
        ("seed", "abc", "seed: 'abc' is not an integer"),
        ("notes", {"a": 1}, "notes: must map text"),
        ("rng_positions.chance", 10**30, "rng_positions: do not agree"),
        ("history.0", "undo", r"history\[0\]: there is no move to undo"),
        ("history.0", 3, r"history\[0\]: must be a move"),
        ("history.0.submitted", MISSING, r"history\[0\].submitted: must be true or false"),
        ("history.1.seat", 0, r"history\[1\]: it is seat 1's turn"),
        ("history.1.action", {"type": "eval"}, r"history\[1\].action.type: must be"),
        ("history.1.chance", [], r"history\[1\].chance: chance has no answer"),
        ("history.1.chance.0", 999, r"history\[1\].chance: the .* cannot be 999"),
        ("history.1.chance.0", [1], r"history\[1\].chance\[0\]: must be an integer"),
    ],
)
def test_a_damaged_save_names_the_file_and_the_cause(game, tmp_path, path, value, message):
    table = seated(game)
    move(table)
    (tmp_path / "bad.json").write_text(edited(table.to_json(), path, value))
    with pytest.raises(FormatError, match=f"bad.json: {message}"):
        Table.load(game.GAME, tmp_path / "bad.json")


def test_an_illegal_history_and_a_truncated_save_are_refused(game):
    table = seated(game)
    move(table)
    text = table.to_json()
    early = {"type": "Pass" if game is debtcycle else "EndTurn"}
    with pytest.raises(FormatError, match=r"history\[0\]: .* is illegal: You must"):
        Table.from_json(game.GAME, edited(text, "history.0.action", early))
    for length in range(len(text.rstrip()) - 1, 0, -5):
        with pytest.raises(FormatError, match="cut off"):
            Table.from_json(game.GAME, text[:length])


def test_saves_and_records_of_format_1_still_open_and_play_on(game):
    path = FIXTURES / f"{game.__name__}-save-1.json"
    table = Table.load(game.GAME, path, fair_undo=False)
    assert table.can_undo
    assert json.loads(table.to_json())["history"] == json.loads(path.read_text())["history"]
    while (seat := table.state.to_move) is not None:
        table.submit(seat, table.legal_actions(seat)[0])
    assert table.record() == Record.load(game.GAME, FIXTURES / f"{game.__name__}-record-1.json")


def test_a_record_steps_through_its_game(game, tmp_path):
    record = play(game.GAME, [game.agents.heuristic] * game.Rules().players, seed=1)
    record.save(tmp_path / "record.json")
    steps = list(Record.load(game.GAME, tmp_path / "record.json").replay())
    assert [(s.seat, s.action) for s in steps] == [(m.seat, m.action) for m in record.moves]
    assert (steps[-1].state, steps[-1].events[-1]) == (record.state, game.GameEnded(record.result))
