"""Games on several workers, beside whatever else the caller runs there."""

import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import joblib
import pytest

import debtcycle as dc
from cardrules import tournament
from cardrules._lab.running import results_of
from debtcycle.agents import heuristic, random_move
from tests.cardrules._lab.support import bot, descendants, eventually, survivors
from tests.helpers import needs_dask, not_on_windows


def run(agents, **options):
    usual = {"games": 20, "seed": 1, "rules": dc.Rules(players=2, max_rounds=3), "n_jobs": 2}
    return tournament(dc.GAME, agents, **usual | options)


def locked():
    class Locked:
        def __init__(self):
            self.lock = threading.Lock()

        def __deepcopy__(self, memo):
            return self

        def __call__(self, view, actions, rng):
            return actions[0]

    return {"locked": Locked(), "random": random_move}


def test_a_worker_that_dies_leaves_the_results_so_far(tmp_path):
    def doomed(view, actions, rng):
        """It dies once the parent has taken a result, which is when that writes a record."""
        return os._exit(9) if any(tmp_path.glob("records/*.json")) else actions[0]

    agents = {"doomed": doomed, "random": random_move}
    with pytest.warns(RuntimeWarning, match="worker process died"):
        report = run(agents, games=10**6, out=tmp_path, keep_records=True)
    assert (report.stopped, report.failure[:21]) == ("interrupted", "a worker process died")
    sound = agents | {"doomed": lambda view, actions, rng: actions[0]}
    assert report.standings == run(sound, games=report.games, n_jobs=1).standings


def test_workers_stop_early_at_the_same_game_and_the_callers_joblib_is_as_it_was():
    agents = {"heuristic": heuristic, "idle": lambda view, actions, rng: actions[-1]}
    early = {"games": 9999, "stop_early": True, "rules": dc.Rules(players=2)}
    report = run(agents, **early)
    assert (report.stopped, report) == ("decided", run(agents, **early, n_jobs=1))
    theirs = joblib.Parallel(n_jobs=2)
    assert signal.SIG_IGN not in theirs([joblib.delayed(signal.getsignal)(signal.SIGINT)] * 4)
    assert sys.platform == "win32" or signal.pthread_sigmask(signal.SIG_BLOCK, []) == set()
    joblib.externals.loky.get_reusable_executor().shutdown()


def test_two_threads_can_each_run_a_tournament_on_workers():
    agents = {"heuristic": heuristic, "random": random_move}
    with ThreadPoolExecutor() as pool:
        reports = [*pool.map(lambda seed: run(agents, games=300, seed=seed), (1, 2))]
    assert reports == [run(agents, games=300, seed=seed, n_jobs=1) for seed in (1, 2)]


def test_a_backend_that_cannot_stream_results_is_named():
    with joblib.parallel_config("multiprocessing"), pytest.raises(ValueError, match='its "loky"'):
        run(locked())


def test_threads_need_no_pickling_and_processes_name_the_agent_that_has_none():
    with joblib.parallel_config("threading"):
        assert run(locked()) == run(locked(), n_jobs=1)
    with pytest.raises(TypeError, match="'locked' cannot be pickled"):
        run(locked())


@pytest.mark.parametrize("backend", ["loky", "threading"])
def test_workers_wait_for_a_slow_reader(backend, tmp_path):
    with joblib.parallel_config(backend):
        results = results_of(lambda number: (tmp_path / str(number)).touch(), range(10**6), 2)
        next(results)
        time.sleep(0.5)
        assert len(os.listdir(tmp_path)) <= 100
        results.close()


@needs_dask
@pytest.mark.parametrize("retries", [0, 3])
def test_on_dask_processes_play_and_no_failure_waits_for_ever(retries, tmp_path):
    import dask
    from distributed import Client, LocalCluster

    agents = {"process": bot("sound", tmp_path), "broken": bot("exit")}
    agents["stateful"] = lambda v, actions, r, seen=[]: actions[seen.append(v) or len(seen) % 2]
    with (
        dask.config.set({"distributed.scheduler.allowed-failures": retries}),
        LocalCluster(
            host="127.0.0.1", n_workers=1, threads_per_worker=2, dashboard_address=None
        ) as cluster,
        Client(cluster) as client,
        joblib.parallel_config(backend="dask"),
    ):
        twice = [run(agents, games=6, n_jobs=-1) for _ in range(2)]
        assert twice == [run(agents, games=6, n_jobs=1)] * 2
        assert client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks) > 0
        eventually(lambda: not survivors(tmp_path))
        with pytest.raises(TypeError, match="'locked' cannot be pickled"):
            run(locked(), n_jobs=-1)
        with pytest.warns(RuntimeWarning, match="worker process died"):
            assert run({"deadly": lambda *_: os._exit(9)}, n_jobs=-1).stopped == "interrupted"


@not_on_windows("Windows cannot send Ctrl-C to one group of processes")
def test_ctrl_c_while_workers_start_prints_no_traceback():
    argv = [sys.executable, "-m", "debtcycle", "tournament", "--jobs", "2", "--games", "999999"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(argv, text=True, start_new_session=True, **pipes) as host:
        eventually(lambda: len(descendants(host.pid)) >= 3)
        time.sleep(0.1)
        os.killpg(host.pid, signal.SIGINT)
        out, err = host.communicate(timeout=60)
    assert (host.returncode, err, "Interrupted" in out) == (130, "", True)
