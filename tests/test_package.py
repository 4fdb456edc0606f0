"""The public names, and the wheel as a user gets it: installed, and away from the checkout."""

import importlib
import shutil
import sys
import zipfile
from importlib.metadata import distribution
from pathlib import Path

import pytest

from tests import public_api
from tests.helpers import ROOT, run_python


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
            (folder / top).symlink_to(installed.locate_file(top))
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
        assert f'pip install "cardrules[{extra}]"' in line


def test_a_users_program_sees_real_types(site, tmp_path):
    shutil.copy(ROOT / "tests" / "typed_program.py", tmp_path)
    checked = run_python(
        "-m",
        "mypy",
        "--strict",
        "typed_program.py",
        cwd=tmp_path,
        check=False,
        PYTHONPATH=str(site),
    )
    assert checked.stdout.startswith("Success"), checked.stdout
    assert run_bare(site, tmp_path, "typed_program.py").stdout.endswith("WARRIOR\n")
