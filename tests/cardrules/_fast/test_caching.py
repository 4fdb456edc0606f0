"""What a damaged cache costs."""

import errno
import os
from types import ModuleType

import numba
import pytest

from cardrules._fast.compiling import compile_or_load, template

game = None  # Each copy of the template below gets `TOY` here.
TOY = ModuleType("cardrules.toy")
TOY.NAME, TOY.WORTH = "toy", 21


@template
def doubled():
    return 2 * game.WORTH


@pytest.fixture
def compiles(tmp_path, monkeypatch, caplog):
    """Runs `doubled` as a new process would, and says whether it had to compile."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(numba.config, "reload_config", lambda: None)

    def run():
        caplog.clear()
        assert compile_or_load(doubled, TOY, ())() == 42
        return "compiling doubled" in caplog.text

    return run


def blotted(data):
    middle = data.index(b"\x7fELF") if b"\x7fELF" in data else len(data) // 2
    return data[:middle] + bytes(40) + data[middle + 40 :]


def test_a_cache_that_lost_its_seal_is_compiled_again(compiles, tmp_path):
    assert compiles()
    [seal] = tmp_path.rglob("*.seal")
    seal.unlink()
    assert [compiles(), compiles()] == [True, False]


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-50], blotted])
def test_a_damaged_cache_is_compiled_again_and_mended(compiles, tmp_path, suffix, damage):
    assert [compiles(), compiles()] == [True, False]
    [file] = tmp_path.rglob(f"*.{suffix}")
    file.write_bytes(damage(file.read_bytes()))
    assert [compiles(), compiles()] == [True, False]


def test_a_cache_that_cannot_be_written_costs_a_warning(compiles, monkeypatch, caplog):
    def full(*paths):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "replace", full)
    assert compiles()
    assert "cannot be kept" in caplog.text
    assert "No space left on device" in caplog.text
