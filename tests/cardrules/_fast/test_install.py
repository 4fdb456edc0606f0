"""Compiling and caching, in fresh interpreters."""

import shutil
import sys
import zipfile
from pathlib import Path

import pytest

import cardrules
import duelcreatures
from tests.helpers import run_python
from tests.missed_wins import missed_win

TOY_RULES = """
from cardrules._fast.compiling import kernel
from toy.elsewhere import WORTH

@kernel
def score():
    return {score} * WORTH
"""
TOY_RUN = """
import os, time
from pathlib import Path
from cardrules._fast.compiling import entry, template
from toy import _kernels

if upgrade := os.environ["UPGRADE"]:
    time.sleep(0.05)  # The times of files are coarse.
    Path("toy/elsewhere.py").write_text(upgrade)

@template
def doubled():
    return 2 * game.score()

print(entry(doubled, _kernels)())
"""
FIRST_TURN = """
import duelcreatures.fast
env = duelcreatures.fast.VectorEnv(4, seed=1)
env.step([0, 1, 2, 3])
seen = env.step([3, 2, 1, 0]).observations.tolist()
"""


def test_a_cold_compile_says_so_and_its_cache_lasts_until_what_it_compiled_is_edited(tmp_path):
    kernels = tmp_path / "toy" / "_kernels"
    kernels.mkdir(parents=True)
    (kernels / "__init__.py").write_text("from toy._kernels.rules import score\nNAME = 'toy'")
    (tmp_path / "run.py").write_text(TOY_RUN)

    def run(score, worth=1, upgrade=""):
        (tmp_path / "toy" / "elsewhere.py").write_text(f"WORTH = {worth}")
        (kernels / "rules.py").write_text(TOY_RULES.format(score=score))
        cache = str(tmp_path / "cache")
        done = run_python("-B", "run.py", cwd=tmp_path, NUMBA_CACHE_DIR=cache, UPGRADE=upgrade)
        return int(done.stdout), done.stderr

    notice = "toy.fast: compiling doubled, which takes some seconds; later runs use a cache\n"
    assert [run(1), run(1), run(4)] == [(2, notice), (2, ""), (8, notice)]
    # A process that was upgraded after it began must not leave the old code under the new name.
    assert [run(4, upgrade="WORTH = 3"), run(4, worth=3)] == [(8, notice), (24, notice)]


def test_it_works_with_nowhere_to_write_and_on_a_plain_processor(tmp_path):
    for package in (cardrules, duelcreatures):
        source = Path(package.__file__).parent
        shutil.copytree(
            source, tmp_path / source.name, ignore=shutil.ignore_patterns("__pycache__")
        )
    # Permissions do not bind root, but nobody can make a folder where a file is.
    blocked = tmp_path / "cardrules" / "_fast" / "__pycache__"
    blocked.touch()
    places = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"), str(blocked))
    code = FIRST_TURN + "print(duelcreatures.__file__, seen)"
    done = run_python("-c", code, cwd=tmp_path, NUMBA_CPU_NAME="generic", **places)
    here = {}
    exec(FIRST_TURN, here)
    assert done.stdout == f"{tmp_path / 'duelcreatures' / '__init__.py'} {here['seen']}\n"
    # On Windows no variable moves the user's own cache folder, so there is always that.
    assert sys.platform == "win32" or "set NUMBA_CACHE_DIR to keep it" in done.stderr


@pytest.mark.parametrize("place", ["__pycache__", "the user's cache"])
def test_damage_is_found_in_each_place_that_numba_picks(tmp_path, place):
    (kernels := tmp_path / "toy" / "_kernels").mkdir(parents=True)
    (kernels / "__init__.py").write_text("NAME = 'toy'\n" + TOY_RULES.format(score=21))
    (tmp_path / "toy" / "elsewhere.py").write_text("WORTH = 1")
    (tmp_path / "run.py").write_text(TOY_RUN)
    if place != "__pycache__":
        if sys.platform == "win32":
            pytest.skip("no variable moves the user's cache on Windows")
        (tmp_path / "__pycache__").touch()
    places = {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path), "NUMBA_CACHE_DIR": ""}

    def compiles():
        done = run_python("-B", "run.py", cwd=tmp_path, UPGRADE="", **places)
        assert done.stdout.split() == ["42"]
        return "compiling doubled" in done.stderr

    assert [compiles(), compiles()] == [True, False]
    [code] = tmp_path.rglob("*.nbc")
    code.write_bytes(code.read_bytes()[:-50])
    assert [compiles(), compiles()] == [True, False]


PLAYERS = """
import random, sys
sys.path.insert(0, sys.argv[1])
import debtcycle, duelcreatures
print(debtcycle.__file__.startswith(sys.argv[1]))
for game in (debtcycle, duelcreatures):
    rng, state = random.Random(0), game.new_game(game.expansion())
    for _ in range(5):
        state = game.apply(state, game.legal_actions(state)[0], rng)
    view, actions = game.view(state, state.to_move), game.legal_actions(state)
    print(game.agents.win_chance(view))
    print(game.agents.Search(iterations=5).estimate(view, actions, rng))
    if game is debtcycle:
        print(game.agents.Expert(iterations=50).estimate(view, actions, rng))
"""


def test_the_players_play_alike_from_a_zip_file(tmp_path):
    source, bundle = Path(cardrules.__file__).parent.parent, tmp_path / "library.pyz"
    with zipfile.ZipFile(bundle, "w") as archive:
        for package in ("cardrules", "debtcycle", "duelcreatures"):
            for file in (source / package).rglob("*"):
                if "__pycache__" not in file.parts:
                    archive.write(file, file.relative_to(source))
    zipped = run_python("-c", PLAYERS, bundle).stdout
    assert zipped.startswith("True")
    assert zipped == run_python("-c", PLAYERS, source).stdout


@pytest.mark.skipif(sys.platform == "win32", reason="no variable moves the user's cache there")
@pytest.mark.parametrize("is_frozen", [False, True])
def test_a_bundles_cache_lasts_until_the_bundle_changes(tmp_path, is_frozen):
    bundle = tmp_path / ("program" if is_frozen else "toy.zip")
    code = f"import sys; sys.path.insert(0, {str(bundle)!r}); "
    if is_frozen:  # As with PyInstaller, the executable holds the code, and no source is on disk.
        code += f"sys.frozen, sys.executable = True, {str(bundle)!r}; "
    places = {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path), "UPGRADE": ""}

    def build(worth):
        with zipfile.ZipFile(bundle, "w") as archive:
            archive.writestr("toy/__init__.py", "")
            archive.writestr("toy/_kernels.py", "NAME = 'toy'\n" + TOY_RULES.format(score=1))
            archive.writestr("toy/elsewhere.py", f"WORTH = {worth}")
            archive.writestr("run.py", TOY_RUN)

    def run():
        done = run_python("-c", code + "import run", cwd=tmp_path, **places)
        return int(done.stdout), "compiling doubled" in done.stderr

    build(1)
    assert [run(), run()] == [(2, True), (2, False)]
    build(3)
    assert run() == (6, True)


@pytest.mark.parametrize("fault", ["NUMBA_DISABLE_JIT", "NumPy"])
def test_a_numba_that_cannot_run_costs_one_line_and_a_review_uses_search(game, fault, tmp_path):
    missed_win(game)[0].save(tmp_path / "game.json")
    if fault == "NumPy":  # The working folder comes first on the path.
        (tmp_path / "numba.py").write_text("raise ImportError('Numba needs NumPy 2.2 or less.')")
    settings = {"cwd": tmp_path, "check": False, fault: "1"}
    watched = run_python("-m", game.__name__, "watch", "expert", **settings)
    assert (watched.returncode > 0, len(watched.stderr.splitlines())) == (True, 1)
    assert fault in watched.stderr
    reviewed = run_python("-m", game.__name__, "review", "game.json", **settings)
    assert (reviewed.returncode, reviewed.stderr) == (0, "")
    assert "reviewed by search:200" in reviewed.stdout


@pytest.mark.parametrize("missing", ["numba", "numpy"])
def test_without_the_extra_each_feature_says_what_to_install(game, missing):
    code = f"""
import sys
sys.modules["numba"] = sys.modules[{missing!r}] = None
import {game.__name__} as game
for use in (
    lambda: game.fast,
    lambda: game.agents.Expert,
    lambda: game.balance(games=1, seed=0, engine="fast"),
):
    try:
        use()
    except ImportError as error:
        print(error)
"""
    features = (f"{game.__name__}.fast", f"{game.__name__}.agents.Expert", 'engine="fast"')
    for line, feature in zip(run_python("-c", code).stdout.splitlines(), features, strict=True):
        assert line.startswith(f'{feature} needs the "fast" extra: ')
        assert '"numba>=' in line
