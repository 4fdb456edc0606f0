"""A user's own network: training it, keeping it, and playing with it."""

import _thread
import copy
import json
import pickle
import random
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

import cardrules
import debtcycle
import duelcreatures as du
from cardrules import FormatError
from duelcreatures import CardDesign, Effect, Hero, fast
from duelcreatures._players.chances import shipped
from duelcreatures._training import SelfPlay
from duelcreatures.agents import Expert, Network, Search, train, win_chance
from tests.cli_support import console, run  # noqa: F401
from tests.helpers import FIXTURES, ROOT, run_python, states_of

STORED = FIXTURES / "network-1.json"
SHORT = du.Rules(max_rounds=4)
MID_GAME = states_of(du, 1)[12]
QUESTION = du.view(MID_GAME, MID_GAME.to_move), du.legal_actions(MID_GAME)


@pytest.fixture(scope="module")
def own():
    return Network.load(STORED)


def test_a_stored_network_gives_the_chances_that_its_weights_spell_out(own):
    """It has one chain of weights: the logit is a quarter of the mover's mana plus one."""
    for mana in (0, 3, 5):
        state = du.position(mana=mana)
        chance = 1 / (1 + np.exp(-(mana + 1) / 4))
        assert win_chance(du.view(state, 0), network=own) == pytest.approx(chance, abs=0.002)
        board = fast.Board(state, seed=0, network=own)
        assert fast.win_chance(board, 0) == pytest.approx(chance, abs=0.002)


def test_a_network_is_a_value(own, tmp_path):
    own.save(tmp_path / "again.json")
    twins = Network.load(tmp_path / "again.json"), pickle.loads(pickle.dumps(own))
    assert {own, *twins} == {own}
    assert copy.deepcopy(Search(network=own)).network is own
    with pytest.raises(AttributeError):
        own._weights = b""


def test_loading_needs_no_extra():
    code = f"""
import sys
sys.modules.update(dict.fromkeys(["numpy", "numba"]))
import duelcreatures as du
network = du.agents.Network.load({str(STORED)!r})
print(round(du.agents.win_chance(du.view(du.position(mana=3), 0), network=network), 2))
"""
    assert run_python("-c", code).stdout.split() == ["0.73"]


def edited(**fields):
    return lambda text: json.dumps(json.loads(text) | fields)


def with_matrix(name, value):
    def edit(text):
        data = json.loads(text)
        weights = {
            k: v for k, v in (data["weights"] | {name: value(data)}).items() if v is not None
        }
        return json.dumps(data | {"weights": weights})

    return edit


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: "", "empty"),
        (lambda text: text[:-40], "cut off"),
        (lambda text: du.to_json(du.Rules()), "expected 'Network', not 'Rules'"),
        (lambda text: (ROOT / "src/debtcycle/_players/network.json").read_text(), "debtcycle"),
        (edited(format=2), "newer"),
        (edited(weights=[]), "weights"),
        (with_matrix("table", lambda data: None), "'table' is missing"),
        (with_matrix("table", lambda data: 7), "weights"),
        (with_matrix("table", lambda data: "é"), "'table' is damaged"),
        (with_matrix("table", lambda data: data["weights"]["table"][:-8]), "'table' is damaged"),
        (with_matrix("last", lambda data: data["weights"]["table"]), "'last' is damaged"),
        (with_matrix("moon", lambda data: ""), "'moon' is no part"),
    ],
)
def test_a_damaged_or_foreign_file_is_a_format_error(damage, cause, tmp_path):
    (path := tmp_path / "network.json").write_text(damage(STORED.read_text()), "utf-8")
    with pytest.raises(FormatError, match=f"network.json: .*{cause}"):
        Network.load(path)


def test_each_tool_uses_the_network_that_it_is_given_and_compiles_nothing(own):
    from numba.core import event

    def answers(**network):
        board = pickle.loads(pickle.dumps(fast.Board(MID_GAME, seed=0, **network)))
        env = pickle.loads(pickle.dumps(fast.VectorEnv(4, seed=0, **network)))
        for _ in range(3):
            env.step(env.policy_actions("heuristic"))
        searchers = [kind(iterations=30, **network) for kind in (Search, Expert)]
        searchers.append(Search(iterations=5, depth=1, **network))
        return [
            fast.win_chance(fast.copy(board, 1), 0),
            env.win_chances().tolist(),
            env.policy_actions("expert").tolist(),
            *[
                pickle.loads(pickle.dumps(s)).estimate(*QUESTION, random.Random(0))
                for s in searchers
            ],
        ]

    shipped = answers()
    with event.install_recorder("numba:compile") as compiles:
        assert all(a != b for a, b in zip(shipped, answers(network=own), strict=True))
    assert (compiles.buffer, answers(network=None)) == ([], shipped)


def test_two_networks_meet_in_a_simulation_and_in_a_tournament(own):
    strong, weak = Expert(iterations=1), Expert(iterations=1, network=own)
    rules = du.Rules(classes=[du.HeroClass.ELF] * 2)
    assert (
        fast.simulate(20, seed=0, rules=rules, policies=[weak, strong]).payoffs[:, 1].mean() > 0.8
    )
    report = cardrules.tournament(du.GAME, {"a": strong, "b": weak}, games=10, seed=0, rules=rules)
    assert report.standings["a"].score > 0.8


@pytest.mark.parametrize(
    "use",
    [
        lambda network: Expert(network=network),
        lambda network: Search(network=network),
        lambda network: win_chance(QUESTION[0], network=network),
        lambda network: fast.Board(MID_GAME, seed=0, network=network),
        lambda network: fast.VectorEnv(1, seed=0, network=network),
        lambda network: train(games=1, seed=0, start=network),
    ],
)
def test_a_path_is_not_taken_for_a_network(use):
    with pytest.raises(TypeError, match=r"Network\.load"):
        use("mine.json")


def test_training_learns_what_the_rules_reward():
    """Whoever summons the card is dead in the next turn. The start takes no notice of it."""
    curse = CardDesign(count=6, cost=0, on_turn=[Effect(damage=999, to="own_hero")])
    rules = du.Rules(cards={"curse": curse}, max_rounds=3, hero=du.HeroStats(health=(900, 900)))
    state = du.position(rules, to_move=1, heroes=[Hero(15, 11, 900)] * 2, lanes=({0: "curse"}, {}))
    start = train(du.Rules(max_rounds=1), games=640, seed=0)  # Every game is a draw.
    learned = train(rules, games=2000, seed=0, start=start)
    before, after = (win_chance(du.view(state, 0), network=n) for n in (start, learned))
    assert after < before - 0.01


def test_a_seed_gives_one_network_on_any_number_of_threads():
    first, again, other = (
        train(SHORT, games=640, seed=seed, n_jobs=jobs) for seed, jobs in ((1, 1), (1, 3), (2, 1))
    )
    assert first == again != other


def test_the_widest_table_can_be_trained_on():
    wall = CardDesign(count=40, cost=0, keywords=["guard"], on_turn=[Effect(health=1, to="self")])
    rules = du.Rules(cards={"wall": wall}, lanes=32, hand_size=60, max_rounds=1)
    assert 0 <= win_chance(QUESTION[0], network=train(rules, games=1, seed=0)) <= 1


def test_ctrl_c_returns_what_it_has(monkeypatch, tmp_path):
    practise, seen = SelfPlay.practise, []

    def interrupted(student, *batch):
        if student.games >= 640:
            seen.append(student.network())
            _thread.interrupt_main()
        practise(student, *batch)

    monkeypatch.setattr(SelfPlay, "practise", interrupted)
    network = train(SHORT, games=10**9, seed=0, out=tmp_path / "kept.json")
    assert [network] == seen == [Network.load(tmp_path / "kept.json")] != [shipped()]


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({}, TypeError, "games, or of minutes"),
        ({"games": 0}, ValueError, "at least 1"),
        ({"minutes": float("nan")}, ValueError, "minutes"),
        ({"games": 1, "n_jobs": 0}, ValueError, "n_jobs"),
        ({"games": 1, "rules": debtcycle.Rules()}, TypeError, "duelcreatures's Rules"),
    ],
)
def test_bad_arguments_are_named(options, error, cause):
    with pytest.raises(error, match=cause):
        train(seed=0, **options)


@pytest.mark.usefixtures("console")
def test_the_command_trains_a_network_that_the_other_commands_take():
    Path("short.toml").write_text("max_rounds = 3")
    rules = "--rules", "short.toml"
    trained = run(du, "train", *rules, "--out", "a=b.json", "--games", 64, "--match", 16)
    assert re.search(r"scores 0\.\d+ \[0\.\d+, [01]\.\d+\] in 16 games", trained.out)
    for command in (
        ("watch", "expert:9@a=b.json", "search:9@a=b.json", "--save", "game.json"),
        ("review", "game.json", "--analyst", "expert:9@a=b.json"),
        ("tournament", "mine=expert:9@a=b.json", "random", "--games", 2),
        ("balance", "--engine", "fast", "--bot", "expert@a=b.json", "--games", 2),
        ("train", "--start", "a=b.json", "--out", "a=b.json", "--games", 1, "--match", 0),
    ):
        assert run(du, *command, *rules).status == 0, command


@pytest.mark.usefixtures("console")
def test_the_commands_name_what_is_wrong_with_a_network_and_replace_none():
    Path("mine.json").write_text("{}")
    for game, command, cause in [
        (du, ("train", "--out", "mine.json"), "already exists"),
        (du, ("train", "--out", "nowhere/mine.json"), "no folder"),
        (du, ("watch", "expert@mine.json"), "expected 'Network'"),
        (du, ("watch", "search@gone.json"), "gone.json"),
        (du, ("watch", "search@"), "name a network"),
        (debtcycle, ("watch", "search@mine.json"), "take no network"),
    ]:
        ran = run(game, *command)
        assert (ran.status, cause in ran.err) == (1, True), ran.err
    assert Path("mine.json").read_text() == "{}"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send these signals")
@pytest.mark.parametrize("how", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_a_command_that_is_stopped_keeps_its_work(how, tmp_path):
    out = tmp_path / "mine.json"
    command = [sys.executable, "-m", "duelcreatures", "train", "--out", out, "--minutes", "9"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        while not out.exists() and process.poll() is None:
            time.sleep(0.1)
        process.send_signal(getattr(signal, how))
        said = process.communicate()[1]
    assert isinstance(Network.load(out), Network)
    assert how == "SIGKILL" or (process.returncode, "--start" in said) == (130, True), said
