import duelcreatures as du
from cardrules._search.network import Network
from duelcreatures._players import chances
from tests.helpers import ROOT, run_python


def test_a_short_training_from_nothing_learns_that_health_is_good(tmp_path, monkeypatch):
    out = tmp_path / "network.bin"
    options = "--games", "1920", "--rate", "0.02", "--comparing", "0.01", "--published", "1"
    script = ROOT / "examples" / "training" / "duel.py"
    assert "1,920 games" in run_python(script, *options, "--out", out).stdout

    network = Network(out.read_bytes())
    monkeypatch.setattr(chances, "_network", lambda: network)
    state = du.position(round=10, heroes=(du.Hero(15, 11, 50), du.Hero(15, 11, 3)))
    ahead, behind = (du.agents.win_chance(du.view(state, seat)) for seat in (0, 1))
    assert ahead > behind + 0.15
