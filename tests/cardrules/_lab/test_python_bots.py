"""A Python agent under a tournament's time limit, which plays in fresh processes."""

import asyncio
import os
import sys
import threading
import time
import types
from concurrent.futures import ThreadPoolExecutor

import pytest

import duelcreatures as du
from cardrules import AgentError, tournament
from duelcreatures.agents import random_move
from tests.helpers import ROOT, run_python


def run(agent, games=2, **options):
    options = {"seed": 1, "rules": du.Rules(max_rounds=3), "move_seconds": 60} | options
    return tournament(du.GAME, {"it": agent, "rival": random_move}, games=games, **options)


def in_a_thread(*arguments, **options):
    return asyncio.run(asyncio.to_thread(run, *arguments, **options))


@pytest.mark.parametrize("call", [run, in_a_thread])
@pytest.mark.parametrize(
    "agent",
    [
        lambda *_: sum(range(10**15)),
        lambda *_: time.sleep(300),
        du.agents.Search(iterations=10**9),
    ],
    ids=["stuck in C", "asleep", "built in"],
)
def test_a_time_limit_stops_it_from_any_thread(agent, call):
    causes = call(agent, move_seconds=0.05).standings["it"].forfeit_causes
    assert causes == {"took longer than 0.05 s": 2}


def test_one_with_a_thread_pool_that_is_already_running_plays_on():
    class Threaded:
        def __deepcopy__(self, memo):
            return self

        def __call__(self, view, actions, rng):
            return actions[pool.submit(int).result()]

    with ThreadPoolExecutor(1) as pool:
        pool.submit(int).result()
        assert in_a_thread(Threaded()).standings["it"].forfeits == 0


def test_it_plays_prints_and_fails_as_it_does_with_no_limit(capsys):
    def careless(view, actions, rng):
        print("thinking")
        return None if rng.random() < 0.1 else rng.choice(actions)

    timed = run(careless, games=6, on_error="forfeit")
    assert ("thinking" in capsys.readouterr().err, timed.standings["it"].forfeits > 0) == (1, 1)
    assert timed == run(careless, games=6, on_error="forfeit", move_seconds=None)
    with pytest.raises(AgentError, match="'it' in seat 0 raised ZeroDivisionError"):
        run(lambda *_: 1 / 0)


def test_one_that_only_raises_keeps_its_process(tmp_path):
    def raises(*_):
        (tmp_path / str(os.getpid())).touch()
        raise KeyError

    assert run(raises, games=20, on_error="forfeit").standings["it"].forfeits == 20
    assert len(os.listdir(tmp_path)) == 2  # One for each seat of a deal.


SCRIPT = """
import os, cardrules, duelcreatures as du

if hasattr(os, "fork"):
    os.fork = None
print("ran")
LAST = -1

class Last:
    def __call__(self, view, actions, rng):
        return actions[LAST]

agents = {"class": Last(), "lambda": lambda view, actions, rng: actions[0]}
options = {"games": 2, "seed": 1}
plain = cardrules.tournament(du.GAME, agents, **options)
print(cardrules.tournament(du.GAME, agents, move_seconds=60, **options) == plain)
"""


def test_a_script_needs_no_main_guard_and_nothing_forks(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    assert run_python("script.py", cwd=tmp_path).stdout == "ran\nTrue\n"


def test_one_that_cannot_be_sent_is_refused_before_any_game(tmp_path, monkeypatch):
    class Locked:
        lock = threading.Lock()
        __call__ = staticmethod(random_move)

    module = types.ModuleType("only_here")
    exec("def first(view, actions, rng): return actions[0]", vars(module))
    monkeypatch.setitem(sys.modules, "only_here", module)
    for agent, reason in ((Locked(), "'_thread.lock'"), (module.first, "No module named")):
        with pytest.raises(TypeError, match=f"'it' cannot be pickled.*{reason}.*; define it in"):
            run(agent, on_error="forfeit", out=tmp_path / "out")
    assert os.listdir(tmp_path) == []


def test_importing_in_a_move_is_loading_and_not_thinking(tmp_path, monkeypatch):
    (tmp_path / "slow_to_import.py").write_text("import time\ntime.sleep(1.5)\nFIRST = 0")
    monkeypatch.syspath_prepend(tmp_path)

    def lazy(view, actions, rng):
        import slow_to_import

        return actions[slow_to_import.FIRST]

    assert run(lazy, move_seconds=1).standings["it"].forfeits == 0


def test_compiling_with_numba_in_a_move_is_loading_too():
    import numba

    def slowly_compiled(view, actions, rng):
        def first():
            raise NotImplementedError

        @numba.extending.overload(first)
        def _():
            time.sleep(1.5)
            return lambda: 0

        return actions[numba.njit(lambda: first())() if view.phase is du.Phase.CHOOSE else -1]

    assert run(slowly_compiled, move_seconds=1).standings["it"].forfeits == 0


def test_a_module_that_runs_a_tournament_as_it_is_imported_is_refused_and_starts_no_chain(tmp_path):
    code = "import cardrules, debtcycle\ndef first(view, actions, rng): return actions[0]\n"
    code += "cardrules.tournament(debtcycle.GAME, {'it': first}, games=1, seed=1, move_seconds=9)"
    (tmp_path / "experiment.py").write_text(code)
    failed = run_python("-c", "import experiment", cwd=tmp_path, check=False)
    assert "its module runs a tournament when it is imported" in failed.stderr


def test_a_game_that_a_script_defines_goes_to_the_processes_too(tmp_path):
    code = (ROOT / "examples/third_game.py").read_text().partition('if __name__ == "__main__"')[0]
    code = code.replace("import random", "from __future__ import annotations\nimport random")
    code += """
agents = {"first": lambda view, actions, rng: actions[0], "last": lambda v, a, r: a[-1]}
reports = [cardrules.tournament(GAME, agents, games=4, seed=1, move_seconds=s) for s in (60, None)]
print(reports[0] == reports[1])
"""
    (tmp_path / "game.py").write_text(code)
    assert run_python("game.py", cwd=tmp_path).stdout == "True\n"
