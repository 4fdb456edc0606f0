"""No compiled code touches memory that has been freed."""

from tests.helpers import ROOT, run_python

# glibc unmaps each block as it is freed, and spoils any that it keeps. Windows does so anyway.
UNFORGIVING = {"MALLOC_MMAP_THRESHOLD_": "0", "MALLOC_PERTURB_": "165"}


def test_every_compiled_tool_gives_the_same_with_freed_memory_unmapped(game):
    command = ROOT / "tests" / "compiled_tools.py", game.__name__
    usual = run_python(*command).stdout
    assert len(usual.splitlines()) == 6
    assert run_python(*command, **UNFORGIVING).stdout == usual
