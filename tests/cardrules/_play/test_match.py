"""One game between agents, and the copies that keep games and seats apart."""

import asyncio
import functools
import random
import threading

import numpy as np
import pytest

import debtcycle as dc
import duelcreatures as du
from cardrules import AgentError, Record, Table, play, tournament
from cardrules._play.copies import fresh_copy
from debtcycle.agents import random_move
from tests.helpers import states_of


class Unprintable(Exception):
    def __repr__(self):
        raise RuntimeError


@pytest.mark.parametrize("error", [SystemExit, asyncio.CancelledError, GeneratorExit, Unprintable])
@pytest.mark.parametrize("method", ["__call__", "observe"])
def test_whatever_a_bot_raises_is_its_failure(game, error, method):
    def fail(*_):
        raise error

    bot = type("Bot", (), {"__call__": staticmethod(random_move)} | {method: fail})()
    agents = [bot, *[random_move] * (game.Rules().players - 1)]
    with pytest.raises(AgentError, match=f"raised {error.__name__}"):
        play(game.GAME, agents, seed=1)
    assert play(game.GAME, agents, seed=1, on_error="forfeit").forfeit.seat == 0
    with pytest.raises(AgentError, match=f"raised {error.__name__}"):
        game.balance(games=1, seed=1, agent=bot)


def crash(*_):
    raise RuntimeError


def test_after_a_forfeit_the_others_play_on_as_they_do_at_a_table():
    def passer(view, actions, rng):
        return actions[-1]

    agents = [crash, dc.agents.heuristic, passer, crash]
    records = [play(dc.GAME, agents, seed=seed, on_error="forfeit") for seed in range(10)]
    for record in records:
        assert {each.seat for each in record.resignations} == {0, 3}
        assert record.forfeit.seat == record.resignations[0].seat
        assert record.state.result is not None
        assert record.result.payoffs[0] == record.result.payoffs[3] == 0
        assert not any(isinstance(m.action, dc.Play) for m in record.moves if m.seat in (0, 3))
        assert Record.from_json(dc.GAME, record.to_json()) == record
        assert Table.from_record(record).result == record.result
    trier, idler = (sum(record.result.payoffs[seat] for record in records) for seat in (1, 2))
    assert trier > idler


def test_the_last_seat_left_wins_at_once(game):
    players = game.Rules().players
    record = play(game.GAME, [crash] * players, seed=1, on_error="forfeit")
    assert len(record.resignations) == players - 1
    assert record.result.winners == (*{*range(players)} - {r.seat for r in record.resignations},)
    assert (record.result.reason.name, record.state.result) == ("FORFEIT", None)


def test_a_bot_that_fails_on_hearing_that_it_won_has_forfeited(game):
    class Gloater:
        __call__ = staticmethod(game.agents.heuristic)

        def observe(self, event):
            assert not isinstance(event, game.GameEnded)

    agents = [Gloater(), *[random_move] * (game.Rules().players - 1)]
    record = play(game.GAME, agents, seed=1, on_error="forfeit")
    assert (record.state.result is not None, record.result.payoffs[0]) == (True, 0)
    assert Record.from_json(game.GAME, record.to_json()) == record


def test_only_ctrl_c_passes_through():
    def interrupted(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        play(du.GAME, [interrupted] * 2, seed=1, on_error="forfeit")


def test_an_observer_in_several_seats_hears_only_one_of_them():
    class Spy(list):
        observe = list.append
        __call__ = staticmethod(random_move)

    record = play(dc.GAME, [spy := Spy()] * 4, seed=1)
    assert spy == [dc.redact(event, 0) for step in record.replay() for event in step.events]


def test_games_can_begin_at_a_position_under_its_rules(game):
    start = states_of(game, 1, game.Rules(max_rounds=4))[9]
    record = play(game.GAME, [random_move] * start.rules.players, seed=1, start=start)
    assert (record.start, record.rules, record.result is None) == (start, start.rules, False)
    assert Record.from_json(game.GAME, record.to_json()) == record
    options = {"games": 2, "seed": 1, "start": start, "keep_records": True}
    report = tournament(game.GAME, {"a": random_move}, **options)
    assert [r.start for r in report.records] == [start, start]
    with pytest.raises(ValueError, match="start is a position under"):
        tournament(game.GAME, {"a": random_move}, rules=game.Rules(), **options)


def test_numpys_scalars_act_as_pythons_do(game):
    agents = {"a": random_move, "b": game.agents.heuristic}
    plain = {"games": 127, "seed": 1, "n_jobs": 1, "stop_early": False, "keep_records": True}
    plain |= {"progress": False, "move_seconds": 100}
    numpys = {k: np.bool_(v) if isinstance(v, bool) else np.int8(v) for k, v in plain.items()}
    rules = game.Rules(max_rounds=1)
    reports = [tournament(game.GAME, agents, rules=rules, **how) for how in (plain, numpys)]
    assert reports[0] == reports[1]
    balances = [game.balance(rules, games=n, seed=n).to_json() for n in (127, np.uint8(127))]
    assert balances[0] == balances[1]


def counter():
    count = 0

    def next_number(*_):
        nonlocal count
        count += 1
        return count

    return next_number


class Holder:
    def __init__(self, held):
        self.held = held

    def __call__(self):
        return self.held["inner"][0]()


@pytest.mark.parametrize(
    "make",
    [
        lambda: functools.partial(counter(), 1),
        lambda: functools.partial(lambda f: f(), f=counter()),
        lambda: Holder({"inner": [counter()]}),
        lambda: Holder({"inner": [counter()]}).__call__,
        lambda: Holder({"inner": [random.Random(1).random]}),
        lambda: Holder({"inner": [[3, 2, 1].pop]}),
        lambda: Holder({"inner": [np.random.default_rng(1).random]}),
    ],
)
def test_a_copy_shares_no_state_however_deep_it_is_kept(make):
    agent = make()
    first = fresh_copy(agent)
    assert [first(), first() != make()()] == [make()(), True]
    assert fresh_copy(agent)() == agent() == make()()


def test_a_copy_keeps_what_belongs_together_and_shares_what_asks_to_be_shared():
    class Model:
        def __deepcopy__(self, memo):
            return self

    def recursive(depth):
        return recursive(depth - 1) if depth else seen

    seen, lock = [], threading.Lock()
    held = {"model": Model(), "seen": seen, "f": recursive, "guard": lambda: lock}
    twin = fresh_copy(Holder(held)).held
    assert twin["f"](2) is twin["seen"] is not seen
    assert (twin["model"], twin["guard"]()) == (held["model"], lock)
