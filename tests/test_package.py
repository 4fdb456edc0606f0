"""The public names, and the wheel as a user gets it: installed, and away from the checkout."""

import importlib
import shutil
import subprocess
import sys
import sysconfig
import zipapp
import zipfile
from importlib.metadata import distribution, distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from tests import public_api
from tests.helpers import ROOT, run_python

BUNDLED = ROOT / "tests" / "bundled_program.py"


def test_the_public_names_and_signatures_are_those_promised():
    assert list(public_api.listing()) == public_api.STORED.read_text().splitlines()


@pytest.mark.parametrize("part", public_api.SUBMODULES[1:])
def test_the_games_submodules_mirror_each_other(part):
    debt, duel = (importlib.import_module(game + part) for game in ("debtcycle", "duelcreatures"))
    # Only the Duel has a network that users train.
    assert debt.__all__ == [name for name in duel.__all__ if name != "Network"]


def test_the_games_export_the_same_functions():
    debt, duel = map(importlib.import_module, ("debtcycle", "duelcreatures"))
    assert [n for n in debt.__all__ if n.islower()] == [n for n in duel.__all__ if n.islower()]


def test_importing_a_game_and_playing_it_loads_only_attrs(game):
    code = (
        "import sys, random; before = set(sys.modules)\n"
        f"import {game.__name__} as g\n"
        "s = g.new_game(); g.apply(s, g.legal_actions(s)[0], random.Random()); g.GAME\n"
        "print(*{name.partition('.')[0] for name in set(sys.modules) - before})"
    )
    loaded = set(run_python("-c", code).stdout.split()) - sys.stdlib_module_names
    assert loaded == {"attr", "attrs", "cardrules", game.__name__}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A folder with the built wheel and its dependencies, and no extra."""
    folder = tmp_path_factory.mktemp("site")
    run_python("-m", "hatchling", "build", "--target", "wheel", "--directory", folder)
    (wheel,) = folder.glob("*-py3-none-any.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder)
    for name in ("attrs", "cattrs", "cloudpickle", "typing_extensions", "tomlkit"):
        installed = distribution(name)
        for top in {file.parts[0] for file in installed.files} - {"..", "__pycache__"}:
            source = Path(installed.locate_file(top))
            (shutil.copytree if source.is_dir() else shutil.copy)(source, folder / top)
    return folder


def run_bare(site, cwd, *args, **options):
    return run_python("-S", *args, cwd=cwd, PYTHONPATH=str(site), **options)


def test_the_wheel_has_every_source_file(site):
    def files(root):
        packages = (root / name for name in ("cardrules", "debtcycle", "duelcreatures"))
        found = (path for package in packages for path in package.rglob("*") if path.is_file())
        return {path.relative_to(root) for path in found if "__pycache__" not in path.parts}

    assert files(site) == files(ROOT / "src")
    assert Path("debtcycle/py.typed") in files(site)


def test_the_bare_wheel_plays_in_spawned_workers(site, tmp_path, game):
    (tmp_path / "main.py").write_text(
        "import multiprocessing, cardrules\n"
        f"import {game.__name__} as g\n"
        "def one(game, seed):\n"
        "    return cardrules.play(game, [g.agents.heuristic] * g.Rules().players, seed=seed)\n"
        "if __name__ == '__main__':\n"
        "    with multiprocessing.get_context('spawn').Pool(2) as pool:\n"
        "        records = pool.starmap(one, [(g.GAME, 1), (g.GAME, 2)])\n"
        "    print(g.__file__, records == [one(g.GAME, 1), one(g.GAME, 2)])\n"
    )
    printed = run_bare(site, tmp_path, "main.py").stdout
    assert printed == f"{site / game.__name__ / '__init__.py'} True\n"
    assert " won" in run_bare(site, tmp_path, "-m", game.__name__, "watch", "--seed", "7").stdout


def test_the_bare_wheel_holds_a_lambda_to_a_time_limit(site, tmp_path):
    code = (
        "import cardrules, duelcreatures as g\n"
        "agents = {'stuck': lambda *_: sum(range(10**15)), 'random': g.agents.random_move}\n"
        "report = cardrules.tournament(g.GAME, agents, games=2, seed=1, move_seconds=0.05)\n"
        "print(report.standings['stuck'].forfeit_causes)"
    )
    assert run_bare(site, tmp_path, "-c", code).stdout == "{'took longer than 0.05 s': 2}\n"


def test_a_feature_without_its_extra_says_what_to_install(site, tmp_path, game):
    features = {
        "g.strategies": "testing",
        "cardrules.testing": "testing",
        "g.fast": "fast",
        "g.agents.Expert": "fast",
        "g.balance(games=1, seed=1, engine='fast')": "fast",
        "g.balance(games=1, seed=1, n_jobs=2)": "lab",
        "g.balance(games=1, seed=1).plot()": "lab",
        "g.balance(games=1, seed=1, progress=True)": "cli",
        "g.envs.pettingzoo_env()": "rl",
        "g.envs.gymnasium_env()": "rl",
        "g.envs.openspiel_game()": "openspiel",
    }
    code = f"import cardrules, {game.__name__} as g\n" + "".join(
        f"try: {feature}\nexcept ImportError as error: print(error)\n" for feature in features
    )
    lines = run_bare(site, tmp_path, "-c", code).stdout.splitlines()
    for line, extra in zip(lines, features.values(), strict=True):
        assert f'needs the "{extra}" extra: ' in line
        assert "cardrules[" not in line  # That name is not ours on PyPI.


def test_a_zipapp_runs(site, tmp_path):
    folder = shutil.copytree(
        site, tmp_path / "app", ignore=shutil.ignore_patterns("*.whl", "*.pyc")
    )
    shutil.copy(BUNDLED, folder / "__main__.py")
    zipapp.create_archive(folder, tmp_path / "game.pyz")
    shutil.rmtree(folder)
    assert run_python("-S", "game.pyz", cwd=tmp_path, PYTHONPATH="").stdout == "forfeits: 0\n"


@pytest.mark.frozen
def test_a_plain_pyinstaller_build_runs(site, tmp_path):
    """In an environment of its own, since PyInstaller takes every extra that it finds."""
    run_python("-m", "venv", tmp_path / "venv")
    scripts = Path(sysconfig.get_path("scripts", "venv", {"base": tmp_path / "venv"}))
    subprocess.run([scripts / "pip", "install", *site.glob("*.whl"), "pyinstaller"], check=True)
    subprocess.run([scripts / "pyinstaller", "--name", "app", BUNDLED], cwd=tmp_path, check=True)
    shutil.rmtree(tmp_path / "venv")
    printed = subprocess.check_output(tmp_path / "dist" / "app" / "app", cwd=tmp_path, text=True)
    assert printed == "forfeits: 0\n"


@pytest.mark.parametrize(
    ("system", "machine", "numba", "has_openspiel"),
    [
        ("darwin", "x86_64", "==0.62.*", False),
        ("darwin", "arm64", ">=0.62", True),
        ("win32", "AMD64", ">=0.62", True),
        ("linux", "x86_64", ">=0.62", True),
    ],
)
def test_all_asks_each_system_only_for_what_has_wheels_there(
    site, system, machine, numba, has_openspiel
):
    (ours,) = distributions(name="cardrules", path=[str(site)])
    where = {"sys_platform": system, "platform_machine": machine, "python_version": "3.13"}
    wanted = {
        each.name: each.specifier
        for each in map(Requirement, ours.requires)
        if each.marker and each.marker.evaluate(where | {"extra": "all"})
    }
    assert wanted["numba"] == numba
    assert ("open-spiel" in wanted) == has_openspiel


def test_a_users_program_sees_real_types(site, tmp_path):
    shutil.copy(ROOT / "tests" / "typed_program.py", tmp_path)
    checked = run_python(
        "-m",
        "mypy",
        "--strict",
        "--no-native-parser",  # That one needs a DLL which Wine lacks.
        "typed_program.py",
        cwd=tmp_path,
        check=False,
        PYTHONPATH=str(site),
    )
    assert checked.stdout.startswith("Success"), checked.stdout
    assert run_bare(site, tmp_path, "typed_program.py").stdout.endswith("WARRIOR\n")
