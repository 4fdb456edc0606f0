"""A computer that thinks away from its table."""

import copy
import multiprocessing
import pickle
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import pytest

import cardrules
import debtcycle
import duelcreatures as duel
from cardrules import AgentError, IllegalAction, Table

both_games = pytest.mark.parametrize("game", [debtcycle, duel])


def first(view, actions, rng):
    return actions[0]


def broken(view, actions, rng):
    raise ValueError("no idea")


def computer_to_move(agent=first, seed=1):
    table = Table(duel.GAME, seed=seed, agents={1: agent})
    table.submit(0, duel.ChooseClass(duel.HeroClass.ELF))
    return table


def assert_stale(table, answer):
    before = table.to_json()
    with pytest.raises(IllegalAction) as refusal:
        table.accept(answer)
    assert refusal.value.reason == "stale"
    assert table.to_json() == before


@both_games
def test_answers_give_the_game_that_advance_gives(game):
    agents = dict.fromkeys(range(game.Rules().players), game.agents.random_move)
    advanced, asked = (Table(game.GAME, seed=3, agents=agents) for _ in range(2))
    advanced.advance()
    while question := asked.question():
        sent = pickle.loads(pickle.dumps(question))
        asked.accept(pickle.loads(pickle.dumps(sent.answer())))
    assert asked.result is not None
    assert asked.to_json() == advanced.to_json()


def test_a_question_is_answered_in_another_process():
    table = computer_to_move(duel.agents.Search(iterations=5))
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        table.accept(pool.submit(table.question().answer).result())
    assert table.version == 2


def test_a_question_holds_nothing_that_its_seat_cannot_know():
    hands = ([duel.Tier.GOLD], [duel.Tier.SILVER]), ([duel.Tier.GOLD], [duel.Tier.BRONZE])
    states = [duel.position(hands=each) for each in hands]
    assert states[0] != states[1]
    sent = [pickle.dumps(Table(duel.GAME, start=s, seed=2**100).question(first)) for s in states]
    assert sent[0] == sent[1]
    assert (2**100).to_bytes(13, "little") not in sent[0]


def test_there_is_no_question_for_a_person_or_after_the_end():
    table = Table(duel.GAME, agents={1: first})
    assert table.question() is None
    table.resign(0)
    assert table.question() is None
    assert table.question(first) is None


def test_a_seat_that_has_resigned_is_answered_for():
    table = Table(debtcycle.GAME, rules=debtcycle.Rules(players=3), seed=1)
    table.resign(0)
    table.accept(table.question(broken).answer())
    assert [move.seat for move in table.record().moves] == [0]


def test_undo_passes_over_an_accepted_move():
    table = computer_to_move()
    table.accept(table.question().answer())
    table.undo()
    assert table.record().moves == ()


@pytest.mark.parametrize(
    "change",
    [
        lambda table: table.undo(),
        lambda table: table.advance(),
        lambda table: table.resign(0),
        lambda table: table.assign(1, None),
        lambda table: table.assign(1, duel.agents.heuristic),
        lambda table: (table.undo(), table.submit(0, duel.ChooseClass(duel.HeroClass.ELF))),
    ],
)
@pytest.mark.parametrize("agent", [first, broken])
def test_an_answer_is_stale_after_any_change(change, agent):
    table = computer_to_move()
    answer = table.question(agent).answer()
    change(table)
    assert_stale(table, answer)


def test_an_answer_counts_once_and_only_in_its_own_game():
    table, other = (Table(duel.GAME, seed=seed, agents={0: first, 1: first}) for seed in (1, 2))
    table.advance(3), other.advance(3)
    answer = table.question().answer()
    assert_stale(other, answer)
    Table.from_json(duel.GAME, table.to_json()).accept(answer)
    copy.deepcopy(table).accept(answer)
    table.accept(answer)
    assert_stale(table, answer)


def test_a_failure_is_reported_by_accept_and_another_agent_can_stand_in():
    table = computer_to_move(broken)
    answer = table.question().answer()
    for each in (pickle.loads(pickle.dumps(answer)), answer):
        with pytest.raises(AgentError, match=r"'broken' in seat 1 raised .*no idea") as failure:
            table.accept(each)
    assert isinstance(failure.value.__cause__, ValueError)
    table.accept(table.question(first).answer())
    assert table.version == 2


def test_the_table_is_read_and_changed_while_an_agent_thinks():
    begun, go_on = threading.Event(), threading.Event()

    def slow(view, actions, rng):
        begun.set()
        assert go_on.wait(60)
        return actions[0]

    table = computer_to_move(slow)
    with ThreadPoolExecutor(1) as pool:
        thinking = pool.submit(table.question().answer)
        begun.wait(60)
        assert table.snapshot(0).version == 1
        table.undo()
        go_on.set()
        assert_stale(table, thinking.result())


def test_a_stale_question_starts_no_process(tmp_path):
    started = tmp_path / "started"
    program = f"open({str(started)!r}, 'w')"
    with cardrules.ProcessAgent([sys.executable, "-c", program]) as agent:
        table = computer_to_move(agent)
        question = table.question()
        table.assign(1, None)
        assert_stale(table, question.answer())
        assert not Path(started).exists()
        with pytest.raises(TypeError, match="assign it to its seat"):
            table.question(agent)


def test_only_an_answer_is_accepted():
    table = computer_to_move()
    with pytest.raises(TypeError, match=r"Question\.answer"):
        table.accept(table.question())
