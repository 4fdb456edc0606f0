"""A tournament on a Dask cluster. Needs the `lab` extra and `dask[distributed]`.

This one starts on loopback. For real machines, use `Client("tcp://your-scheduler:8786")`, with
the same versions of Python and cardrules on every worker.
"""

import joblib
from distributed import Client, LocalCluster

import cardrules
import debtcycle

if __name__ == "__main__":
    agents = {"heuristic": debtcycle.agents.heuristic, "first": lambda view, legal, rng: legal[0]}
    with (
        LocalCluster(host="127.0.0.1", n_workers=2, dashboard_address=None) as cluster,
        Client(cluster),
        joblib.parallel_config(backend="dask"),
    ):
        print(cardrules.tournament(debtcycle.GAME, agents, games=1000, seed=1, n_jobs=-1))
