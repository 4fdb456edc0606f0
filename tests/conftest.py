import signal

import pytest
from hypothesis import HealthCheck, settings

import debtcycle
import duelcreatures

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=50,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# A shell starts background jobs deaf to Ctrl-C, and some tests press it.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(params=[debtcycle, duelcreatures], ids=lambda game: game.__name__)
def game(request):
    """Each game's package in turn."""
    return request.param
