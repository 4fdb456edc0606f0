import debtcycle
from debtcycle._players import search
from tests.helpers import run_python


def test_a_short_training_learns_that_less_debt_is_better(tmp_path, monkeypatch):
    out = tmp_path / "network.json"
    options = "--games", "12000", "--rate", "0.02", "--out", out
    run_python("-m", "tools.train_debt_cycle", *options, OPENBLAS_NUM_THREADS="1")

    network = search.Network.load(out)
    monkeypatch.setattr(search, "shipped", lambda: network)
    state = debtcycle.position(debtcycle.Rules(players=2), debts=(1, 6), round=8)
    ahead, behind = (debtcycle.agents.win_chance(debtcycle.view(state, seat)) for seat in (0, 1))
    assert ahead > 0.75
    assert behind < 0.25
