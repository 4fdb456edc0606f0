"""Writing a file, all or nothing."""

import contextlib
import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from cardrules._formats.files import SaveFiles, write_file
from tests.helpers import run_python

KILLED_WRITE = """
import os
from cardrules._formats.files import write_file
os.replace = lambda *_: os._exit(9)
write_file("game.json", "new")
"""


def test_a_killed_write_leaves_the_old_file_whole(tmp_path):
    write_file(tmp_path / "game.json", "old")
    assert run_python("-c", KILLED_WRITE, cwd=tmp_path, check=False).returncode == 9
    assert (tmp_path / "game.json").read_text() == "old"
    assert len([*tmp_path.glob("game.json.*.unfinished-write")]) == 1


def test_a_read_only_file_is_not_replaced(tmp_path):
    write_file(path := tmp_path / "game.json", "old")
    path.chmod(0o444)
    with pytest.raises(PermissionError, match=r"read-only.*game\.json"):
        write_file(path, "new")
    assert (path.read_text(), os.listdir(tmp_path)) == ("old", ["game.json"])


def test_a_file_that_another_program_holds_open_is_named(tmp_path, monkeypatch):
    def as_on_windows(*_):
        raise PermissionError(13, "Access is denied")

    monkeypatch.setattr(os, "replace", as_on_windows)
    with pytest.raises(PermissionError, match=r"program that has it open.*game\.json"):
        write_file(tmp_path / "game.json", "new")
    assert os.listdir(tmp_path) == []


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot replace a file that is locked")
def test_of_games_that_save_at_the_same_moment_only_one_succeeds(tmp_path, monkeypatch):
    path, games = tmp_path / "game.json", 4
    write_file(path, "old")
    ready, replace = threading.Barrier(games), os.replace
    monkeypatch.setattr(os, "fsync", lambda _: ready.wait())
    monkeypatch.setattr(os, "replace", lambda *files: time.sleep(0.02) or replace(*files))

    def save(text):
        (files := SaveFiles()).note(path, b"old")
        with contextlib.suppress(FileExistsError):
            files.write(path, text)
            return text

    with ThreadPoolExecutor(games) as pool:
        assert [*filter(None, pool.map(save, "abcd"))] == [path.read_text()]


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot replace a file that is being read")
def test_writers_of_one_file_never_mix_their_text(tmp_path):
    path = tmp_path / ("\U0001f0a1" * 60)

    def write_and_read(number):
        write_file(path, str(number % 10) * 10_000)
        return path.read_text()

    with ThreadPoolExecutor(4) as pool:
        texts = list(pool.map(write_and_read, range(100)))
    assert {(len(text), len(set(text))) for text in texts} == {(10_000, 1)}
    assert os.listdir(tmp_path) == [path.name]
