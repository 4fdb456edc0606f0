"""What a feature says when its extra is missing."""

import importlib
import shlex
import subprocess
import sys
import tomllib

import pytest

from cardrules._core import errors
from tests.helpers import ROOT


def remedy(monkeypatch):
    monkeypatch.setitem(sys.modules, "joblib", None)
    with pytest.raises(ImportError) as caught, errors.needs_extra("lab", "This"):
        importlib.import_module("joblib")
    start, _, command = str(caught.value).partition(": ")
    assert start == 'This needs the "lab" extra'
    return command


def test_the_message_names_what_each_extra_requires():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = project["optional-dependencies"]
    del extras["all"]
    usual = {  # An Intel Mac has a narrower requirement of its own.
        extra: tuple(each.partition(";")[0] for each in packages if "== 'darwin'" not in each)
        for extra, packages in extras.items()
    }
    assert usual == errors.EXTRAS


def test_the_command_runs_this_pythons_pip_and_never_asks_an_index_for_cardrules(monkeypatch):
    pytest.importorskip("pip")
    words = shlex.split(remedy(monkeypatch))
    assert words[1:] == ["-m", "pip", "install", "--prefer-binary", *errors.EXTRAS["lab"]]
    asked = [words[0], "-c", "import sys; print(sys.prefix)"]
    assert subprocess.check_output(asked, text=True).strip().replace("/", "\\") == (
        sys.prefix.replace("/", "\\")
    )


def test_a_path_is_quoted_as_both_powershell_and_a_posix_shell_read_it(monkeypatch):
    monkeypatch.setattr(errors, "find_spec", lambda name: True)
    monkeypatch.setattr(sys, "executable", r"C:\Users\Jo O'Neil\python.exe")
    command = remedy(monkeypatch)
    assert command.startswith("C:/Users/Jo")
    assert shlex.split(command)[0] == "C:/Users/Jo O'Neil/python.exe"


@pytest.mark.parametrize(
    ("uv", "start"),
    [("uv", "uv pip install --python /v/py "), (None, "pip --python /v/py install")],
)
def test_an_environment_without_pip_is_filled_from_outside(monkeypatch, uv, start):
    monkeypatch.setattr(errors, "find_spec", lambda name: None)
    monkeypatch.setattr(errors.shutil, "which", lambda name: uv)
    monkeypatch.setattr(sys, "executable", "/v/py")
    assert remedy(monkeypatch).startswith(start)


def test_a_frozen_program_is_told_no_command(monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    assert remedy(monkeypatch) == "this program was built without it"
