"""Writing a file, all or nothing."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from cardrules._formats.files import write_file
from tests.helpers import run_python

KILLED_WRITE = """
import os
from cardrules._formats.files import write_file
os.{} = lambda *_: os._exit(9)
write_file("game.json", "new")
"""


@pytest.mark.skipif(os.name == "nt", reason="Windows has no lock on a folder")
def test_killed_writes_leave_one_visible_file_which_the_next_write_removes(tmp_path):
    write_file(tmp_path / "game.json", "old")
    for moment in ("fsync", "replace"):
        assert run_python("-c", KILLED_WRITE.format(moment), cwd=tmp_path, check=False).returncode
        assert (tmp_path / "game.json").read_text() == "old"
        assert sorted(os.listdir(tmp_path)) == ["game.json", "game.json.unfinished-write"]
    write_file(tmp_path / "game.json", "newer")
    assert os.listdir(tmp_path) == ["game.json"]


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
