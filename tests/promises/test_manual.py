"""The programs in the last release's manual still run."""

import pytest

from tests import manual
from tests.helpers import RELEASED, ROOT

# The changelog's upgrade steps, as a reader would apply them: by page, each step's name, with
# the text before and after.
UPGRADES = {}


def upgraded(page):
    source = page.read_text("utf-8")
    for step, (before, after) in UPGRADES.get(page.stem, {}).items():
        assert before in source, step
        source = source.replace(before, after)
    return source


@pytest.mark.parametrize("page", sorted(RELEASED.glob("manual/*.txt")), ids=lambda page: page.stem)
def test_a_released_program_runs(page, tmp_path):
    source = upgraded(page)
    if any(manual.program(today).startswith(source) for today in manual.pages(ROOT)):
        pytest.skip("today's manual has the same program, which is run there")
    manual.run(source, tmp_path)
