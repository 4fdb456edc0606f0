import debtcycle
from cardrules._search.network import Network
from debtcycle._players import chances
from tests.helpers import ROOT, run_python


def test_a_short_training_learns_that_less_debt_is_better(tmp_path, monkeypatch):
    out = tmp_path / "network.bin"
    script = ROOT / "examples" / "training" / "debt_cycle.py"
    run_python(script, "--games", "12000", "--rate", "0.02", "--out", out, OPENBLAS_NUM_THREADS="1")

    network = Network(out.read_bytes())
    monkeypatch.setattr(chances, "_network", lambda: network)
    state = debtcycle.position(debtcycle.Rules(players=2), debts=(1, 6), round=8)
    ahead, behind = (debtcycle.agents.win_chance(debtcycle.view(state, seat)) for seat in (0, 1))
    assert ahead > 0.75
    assert behind < 0.25
