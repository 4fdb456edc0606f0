"""What many tests need: steps with their events, whole games, and a fresh interpreter."""

import ctypes
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest

from cardrules import IllegalAction, Scripted

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "tests" / "fixtures"
# Each was written by that release, and never again. The first release stored less.
RELEASES = FIXTURES / "release-1.1.0", FIXTURES / "release-2.0.0"
RELEASED = RELEASES[-1]


def step(game, state, action, *answers):
    """The next state and its events. Chance must ask for exactly `answers`."""
    script, events = Scripted(*answers), []
    after = game.apply(state, action, script, on_event=events.append)
    assert script.remaining == ()
    assert game.apply(state, action, Scripted(*answers)) == after
    return after, events


def refusal(game, state, action):
    """The reason code and the sentence. An empty script shows that chance was not asked."""
    assert action not in game.legal_actions(state)
    with pytest.raises(IllegalAction) as caught:
        game.apply(state, action, Scripted())
    assert caught.value.action is action
    return caught.value.reason, str(caught.value)


def random_game(game, seed, rules=None):
    """Each (state, action, events, next state) of a seeded game."""
    rng = random.Random(seed)
    state = game.new_game(rules or game.Rules())
    while state.result is None:
        events = []
        action = game.agents.random_move(None, game.legal_actions(state), rng)
        after = game.apply(state, action, rng, on_event=events.append)
        yield state, action, events, after
        state = after


def states_of(game, seed, rules=None):
    return [game.new_game(rules or game.Rules())] + [s for *_, s in random_game(game, seed, rules)]


class Listener:
    """A Chance that notes each question and takes the first option, or the last."""

    def __init__(self, index=0):
        self.index, self.asked = index, []

    def pick(self, what, options, weights):
        self.asked.append((what, tuple(options), tuple(weights)))
        return options[self.index]


def not_on_windows(reason):
    """Skips a test of something that Windows does not have."""
    return pytest.mark.skipif(sys.platform == "win32", reason=reason)


def not_under_wine(reason):
    """Skips a test of something that Windows has, and Wine gets wrong."""
    is_wine = sys.platform == "win32" and hasattr(ctypes.CDLL("ntdll"), "wine_get_version")
    return pytest.mark.skipif(is_wine, reason=reason)


needs_dask = not_under_wine("Dask waits for ever for Windows' coarse clock, which Wine lacks")


def run_python(*args, cwd=ROOT, check=True, **env):
    done = subprocess.run(
        [sys.executable, *map(str, args)],
        cwd=cwd,
        env=os.environ | env,
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert not check or done.returncode == 0, done.stderr
    return done
