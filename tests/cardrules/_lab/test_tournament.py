import contextlib
import csv
import io
import itertools
import json
import pickle
import random
import signal
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

import debtcycle as dc
import duelcreatures as du
from cardrules import AgentError, Forfeit, Record, play, tournament
from cardrules._lab.statistics import Tally
from cardrules._play.seat import within
from debtcycle.agents import heuristic, random_move
from tests.helpers import not_on_windows, run_python

QUICK = dc.Rules(players=2, max_rounds=3)
PAIR = {"heuristic": heuristic, "random": random_move}


def run(agents=PAIR, **options):
    return tournament(dc.GAME, agents, **{"games": 20, "seed": 1, "rules": QUICK} | options)


class Stateful:
    def __init__(self):
        self.calls = 0
        self.game = dc  # A module cannot be copied, and need not be.

    def __call__(self, view, actions, rng):
        self.calls += 1
        return actions[self.calls % len(actions)]


def stateful_agents():
    calls = 0

    def closure(view, actions, rng, seen=[]):  # noqa: B006
        nonlocal calls
        calls += 1
        seen.append(view.round)
        return actions[(calls + sum(seen)) % len(actions)]

    return {"object": Stateful(), "closure": closure, "lambda": lambda v, a, r: r.choice(a)}


def test_play_asks_only_for_real_choices_and_shows_only_views(game):
    class Spy:
        def __init__(self):
            self.heard = []

        def observe(self, event):
            self.heard.append(event)

        def __call__(self, view, actions, rng):
            assert (type(view), type(rng), view.seat) == (game.View, random.Random, view.to_move)
            assert len(actions) > 1
            return actions[0]

    spies = [Spy() for _ in range(game.Rules().players)]
    events = [event for step in play(game.GAME, spies, seed=1).replay() for event in step.events]
    for seat, spy in enumerate(spies):
        assert spy.heard == [game.redact(event, seat) for event in events]


@pytest.mark.parametrize(("count", "players"), [(1, 4), (2, 2), (2, 3), (3, 2), (3, 4), (7, 4)])
def test_every_agent_gets_every_seat_equally_often(count, players):
    agents = dict.fromkeys("abcdefg"[:count], random_move)
    report = run(agents, rules=dc.Rules(players=players, max_rounds=1), keep_records=True)
    seats = Counter(pair for lineup in report.lineups for pair in enumerate(lineup))
    assert seats == dict.fromkeys(itertools.product(range(players), agents), report.games / count)
    assert 20 <= report.games < 20 + max(count, count * (count - 1))
    assert sum(s.score for s in report.standings.values()) == pytest.approx(count / players)


def test_a_lineup_rotates_over_one_deal_and_deals_differ():
    lineup = ["heuristic", "random", "random", "random"]
    report = run(rules=dc.Rules(), lineup=lineup, games=9, keep_records=True)
    assert [names.index("heuristic") for names in report.lineups] == [0, 1, 2, 3] * 3
    deals = [record.moves[:4] for record in report.records]
    assert [len(set(deals[start : start + 4])) for start in (0, 4, 8)] == [1, 1, 1]
    assert len(set(deals)) == 3
    payoffs = [record.result.payoffs[n % 4] for n, record in enumerate(report.records)]
    standing = report.standings["heuristic"]
    assert (standing.score, standing.games) == (pytest.approx(sum(payoffs) / 12), 12)
    assert standing.by_seat[1].mean == pytest.approx(sum(payoffs[1::4]) / 3)
    record = report.records[0]
    assert play(dc.GAME, [PAIR[name] for name in lineup], seed=record.seed) == record


def test_head_to_head_of_two_is_their_score_and_records_are_not_kept():
    report = run()
    assert report.standings["random"].against["heuristic"].mean == report.standings["random"].score
    assert report.records == ()
    assert report != run(seed=2)


def test_intervals_cover_the_truth_and_gain_from_pairing():
    # Equal agents are worth exactly 1/2, and a shared deal cancels much of their luck.
    agents = dict.fromkeys("ab", random_move)
    intervals = [run(agents, games=60, seed=seed).standings["a"].interval for seed in range(100)]
    assert sum(low <= 0.5 <= high for low, high in intervals) >= 92
    low, high = run(dict.fromkeys("ab", heuristic), games=400).standings["a"].interval
    assert high - low < 0.5 * (2 * 1.96 * 0.5 / 400**0.5)


@pytest.mark.parametrize(("truth", "deals"), [(0.5, 100), (0.97, 30), (0.2, 10)])
def test_intervals_hold_when_a_deals_games_all_come_out_alike(truth, deals):
    rng, covered, width = random.Random(0), 0, 0
    for _ in range(1000):
        tally = Tally()
        for _ in range(deals):
            tally.add(4 * (rng.random() < truth), 4)
        low, high = tally.share().interval
        covered += low <= truth <= high
        width += (high - low) / 1000
    assert covered >= 930
    assert width < 1.5 * 2 * 1.96 * (truth * (1 - truth) / deals) ** 0.5


@pytest.mark.parametrize(
    ("truth", "deals", "sharing"), [(0.5, 8, 0), (0.5, 8, 0.5), (0.95, 30, 0.3)]
)
def test_a_score_against_many_rivals_on_few_deals_is_neither_vague_nor_wrong(truth, deals, sharing):
    rng, covered, margin, squares = random.Random(0), 0, 0, 0
    for _ in range(500):
        tally = Tally()
        for _ in range(deals):
            luck = rng.random()
            draws = [luck if rng.random() < sharing else rng.random() for _ in range(22)]
            tally.add(sum(draw < truth for draw in draws), 22)
        found = tally.share(parts=11)
        covered += found.interval[0] <= truth <= found.interval[1]
        margin += (found.interval[1] - found.interval[0]) / 2 / 500
        squares += (found.mean - truth) ** 2 / 500
    assert covered >= 460
    assert margin < 1.7 * 1.96 * squares**0.5


def test_an_even_share_of_a_large_table_is_seldom_called_better():
    rng, flattered = random.Random(0), 0
    for _ in range(600):
        tally = Tally()
        for _ in range(400):
            tally.add(rng.uniform(0.025, 0.225))
        flattered += tally.share().interval[0] > 1 / 8
    assert flattered <= 21  # 2.5% would be 15


def test_a_quantity_has_students_interval():
    tally = Tally()
    for value in (1, 2, 3, 4, 5):
        tally.add(value)
    assert tally.quantity().interval == pytest.approx((3 - 1.963, 3 + 1.963), abs=0.01)


def test_the_sequential_test_seldom_separates_equals_however_often_it_looks():
    rng, alarms = random.Random(0), 0
    for _ in range(200):
        tally = Tally()
        for _ in range(400):
            tally.add(rng.random() < 0.5)
            low, high = tally.share(sequential=True).interval
            if not low <= 0.5 <= high:
                alarms += 1
                break
    assert alarms <= 10


def test_a_clear_difference_stops_early():
    report = tournament(
        du.GAME,
        {"weak": random_move, "ok": du.agents.heuristic},
        games=999,
        seed=1,
        stop_early=True,
    )
    assert (report.stopped, list(report.standings)) == ("decided", ["ok", "weak"])
    assert report.games < 100
    assert "ok is better" in str(report)


def test_the_report_is_the_same_whatever_n_jobs_is():
    agents = stateful_agents()
    serial = run(agents, games=90, keep_records=True)
    assert serial == run(agents, games=90, keep_records=True, n_jobs=2)
    assert agents["object"].calls == 0


@pytest.mark.parametrize(
    ("bot", "cause", "n_jobs"),
    [
        (lambda view, actions, rng: 1 / 0, "raised ZeroDivisionError", 1),
        (lambda view, actions, rng: 1 / 0, "raised ZeroDivisionError", 2),
        (lambda view, actions, rng: dc.Draw(), r"returned the illegal action Draw\(\)", 1),
    ],
)
def test_a_failing_bot_is_named_with_its_seed_and_a_record(bot, cause, n_jobs):
    with pytest.raises(
        AgentError, match=rf"'bad' in seat . {cause}.* at move \d+ .* seed"
    ) as error:
        run({"good": heuristic, "bad": bot}, n_jobs=n_jobs)
    failure = pickle.loads(pickle.dumps(error.value))
    *_, last = failure.record.replay()
    assert (last.state.to_move, len(dc.legal_actions(last.state)) > 1) == (failure.seat, True)
    assert str(failure.seed) in str(failure)


def test_a_forfeit_pays_that_seat_nothing_and_the_rest_play_on():
    agents = [random_move, lambda *_: None, random_move, random_move]
    record = play(dc.GAME, agents, seed=1, on_error="forfeit")
    assert record.forfeit == Forfeit(1, "returned the illegal action None")
    assert (record.result.payoffs[1], record.state.to_move) == (0, None)
    assert Record.from_json(dc.GAME, record.to_json()) == record
    bots = {"ok": random_move, "bad": agents[1]}
    bad = tournament(du.GAME, bots, games=6, seed=1, on_error="forfeit").standings["bad"]
    assert (bad.score, bad.forfeits) == (0, 6)


def test_one_bots_forfeits_leave_the_others_scores_to_their_play():
    agents = {"heuristic": heuristic, "passer": lambda v, a, r: a[-1], "crash": lambda *_: 1 / 0}
    found = run(agents, rules=dc.Rules(), games=90, on_error="forfeit").standings
    assert (list(found), found["crash"].score, found["crash"].forfeits) == (list(agents), 0, 90)
    assert found["heuristic"].interval[0] > found["passer"].interval[1]


def test_a_bot_that_forfeits_finishes_behind_one_that_only_loses():
    agents = {"crash": lambda *_: 1 / 0, "passer": lambda v, a, r: a[-1], "keen": heuristic}
    deck = {card: 60 * (card is dc.Card.DISCARD) for card in dc.Card}  # So `keen` always wins.
    report = run(agents, rules=dc.Rules(players=3, deck=deck), games=6, on_error="forfeit")
    assert [(name, s.score) for name, s in report.standings.items()] == [
        ("keen", 1),
        ("passer", 0),
        ("crash", 0),
    ]
    assert report.standings["crash"].against["passer"].mean == 0
    assert report.ratings["crash"].mean < report.ratings["passer"].mean


def test_a_bot_that_forfeits_a_game_wins_it_through_none_of_its_seats():
    def fails_in_seat_0(view, actions, rng):
        return heuristic(view, actions, rng) if view.seat else None

    agents = {"half": fails_in_seat_0, "passer": lambda view, actions, rng: actions[-1]}
    report = run(agents, rules=dc.Rules(), on_error="forfeit", keep_records=True)
    half, passer = report.standings["half"], report.standings["passer"]
    assert any(record.forfeit and 2 in record.result.winners for record in report.records)
    assert (half.forfeits, half.by_seat[0].mean, half.by_seat[2].mean) == (10, 0, 0)
    assert passer.by_seat[1].mean + passer.by_seat[3].mean == pytest.approx(1)
    both = run(dict.fromkeys("ab", lambda *_: None), rules=dc.Rules(), on_error="forfeit")
    assert [standing.score for standing in both.standings.values()] == [0, 0]


def test_a_long_seed_gives_long_deals():
    records = run(seed=2**127, games=4, keep_records=True).records
    assert min(record.seed.bit_length() for record in records) > 100


NO_ALARM = not_on_windows("Windows has no alarm signal")


def forfeit_of_sleeper(seconds):
    def sleeper(view, actions, rng):
        time.sleep(seconds)
        return actions[0]

    return play(du.GAME, [sleeper, random_move], seed=1, move_seconds=0.05).forfeit


def test_without_an_alarm_play_times_a_slow_bot_when_it_returns():
    with ThreadPoolExecutor() as pool:
        assert pool.submit(forfeit_of_sleeper, 0.1).result() == Forfeit(
            0, "took longer than 0.05 s"
        )


@NO_ALARM
def test_play_breaks_off_a_slow_bot():
    assert forfeit_of_sleeper(300) == Forfeit(0, "took longer than 0.05 s")
    assert (signal.getsignal(signal.SIGALRM), signal.alarm(0)) == (signal.SIG_DFL, 0)


@NO_ALARM
def test_play_breaks_off_a_bot_that_catches_everything_and_goes_on():
    def stubborn(view, actions, rng):
        with contextlib.suppress(BaseException):
            time.sleep(300)
        time.sleep(300)

    assert play(du.GAME, [stubborn, random_move], seed=1, move_seconds=0.01).forfeit.seat == 0


@not_on_windows("Windows has no SIGSTOP")
def test_play_gives_a_move_its_time_afresh_after_a_pause():
    pause = "['sh', '-c', 'kill -STOP $PPID; sleep 1.1; kill -CONT $PPID']"
    code = (
        f"import subprocess, {within.__module__} as a; print(a.within(1, subprocess.call, {pause}))"
    )
    assert run_python("-c", code).stdout == "0\n"


def test_ctrl_c_keeps_the_whole_deals_so_far():
    class Impatient:
        games = 0

        def __deepcopy__(self, memo):
            self.games += 1
            if self.games == 8:
                signal.raise_signal(signal.SIGINT)
            return heuristic

        __call__ = staticmethod(heuristic)

    report = run({"heuristic": Impatient(), "random": random_move})
    assert (report.stopped, report.games) == ("interrupted", 6)
    assert report.standings == run(games=6).standings
    assert "Interrupted" in str(report)


def test_a_progress_bar_goes_to_standard_error_and_only_to_a_terminal(capsys, monkeypatch):
    run()
    assert capsys.readouterr().err == ""
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    run(progress=True)
    assert "20/20" in capsys.readouterr().err


def test_names_stay_text_in_every_export():
    names = ["=1+1", " @x;=2", "\x1b[31m\n"]
    report = run(dict.fromkeys(names, random_move))
    cells = {row[0] for row in csv.reader(io.StringIO(report.to_csv()))}
    assert cells == {"agent", "'=1+1", "' @x;=2", r"\x1b[31m\n"}
    assert set(json.loads(report.to_json())["standings"]) == set(names)
    assert "\x1b" not in str(report)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"agents": [heuristic]}, TypeError, "must map names"),
        ({"agents": {}}, ValueError, "empty"),
        ({"agents": {"a": 3}}, TypeError, "'a' must be a callable"),
        ({"agents": {"a": Stateful}}, TypeError, "is a class; pass an instance"),
        ({"agents": {"a": threading.Condition().wait}}, TypeError, "'a' cannot be copied"),
        ({"agents": {"a": heuristic}, "stop_early": True}, ValueError, "two agents"),
        ({"games": 0}, ValueError, "games must be at least 1"),
        ({"seed": None}, TypeError, "seed must be an integer"),
        ({"n_jobs": 0}, ValueError, "n_jobs cannot be 0"),
        ({"rules": du.Rules()}, TypeError, "debtcycle's Rules"),
        ({"lineup": ["random"]}, ValueError, "each of 2 seats"),
        ({"lineup": ["random", "x"]}, ValueError, "names 'x'"),
        ({"lineup": ["random", "random"]}, ValueError, "no seat to 'heuristic'"),
        ({"trust": ["x"]}, ValueError, "trust names 'x'"),
        ({"on_error": "skip"}, ValueError, "on_error must be"),
        ({"move_seconds": 0}, ValueError, "move_seconds must be"),
    ],
)
def test_a_bad_argument_is_named(options, error, message):
    with pytest.raises(error, match=message):
        run(**options)


def test_play_wants_a_game_and_an_agent_for_each_seat():
    with pytest.raises(ValueError, match="seat 4 players, but got 2 agents"):
        play(dc.GAME, [heuristic] * 2, seed=1)
    with pytest.raises(TypeError, match=r"such as debtcycle\.GAME"):
        play(dc, [heuristic] * 4, seed=1)
