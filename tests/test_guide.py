"""The guide to a first card is followed: its file, its commands, and what it says they print."""

import doctest
import re
import shlex
import tomllib
from pathlib import Path

import pytest

import duelcreatures
from tests.cli_support import console, run  # noqa: F401
from tests.helpers import ROOT

GUIDE = (ROOT / "docs" / "cards.md").read_text("utf-8")
ELIDED = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def write(path, block):
    """The first block is the file, and each later one is a line that changes."""
    if path.exists():
        (key,) = tomllib.loads(block)
        block = re.sub(rf"^{key} = .*\n", block, path.read_text(), flags=re.MULTILINE)
    path.write_text(block)


@pytest.mark.usefixtures("console")
def test_every_command_prints_what_the_guide_shows():
    printed = []
    for kind, block in re.findall(r"^```(\w+)\n(.*?)^```", GUIDE, re.DOTALL | re.MULTILINE):
        if kind == "toml":
            write(Path("griffin.toml"), block)
            continue
        command, _, shown = block.removeprefix("$ duelcreatures ").partition("\n")
        typed = re.findall(r"^> (.*)", shown, re.MULTILINE)
        ran = run(duelcreatures, *shlex.split(command), typed=typed)
        assert ran.status == 0, ran.err
        assert doctest.OutputChecker().check_output(shown, ran.out, ELIDED), ran.out
        printed.append(ran.words)

    *_, too_cheap, fixed = printed
    assert re.match(r" ?griffin: - Cards: Griffin \S+ is clearly too strong", too_cheap)
    assert "Cards: None is clearly out of line." in fixed.partition("griffin:")[2]
