"""Training a network for one rule set."""

import math
from contextlib import suppress
from time import monotonic

from cardrules._core.checks import integer, shown
from cardrules._core.errors import needs_extra
from cardrules._core.seeds import checked_seed, stream
from cardrules._formats.files import FilePath
from cardrules._formats.game import rules_or_default
from cardrules._lab.running import progress_bar
from duelcreatures._engine.rules import Rules
from duelcreatures._game.game import GAME
from duelcreatures._players.chances import Network, network_or_shipped

with needs_extra("fast", "duelcreatures.agents.train"):
    from cardrules._fast.bulk import thread_count
    from cardrules._fast.kernels import options_for
    from cardrules._learning import falling_rate
    from duelcreatures import _kernels as kernels
    from duelcreatures._training.self_play import BATCH, pairing, self_play

_RATE = 0.0012
_COMPARING = 0.01  # With a few minutes to learn in, more games gain more than careful ones.
_SECONDS_BETWEEN_SAVES = 10


def train(
    rules: Rules | None = None,
    *,
    games: int | None = None,
    seed: int,
    start: Network | None = None,
    progress: bool | None = None,
    minutes: float | None = None,
    out: FilePath | None = None,
    n_jobs: int = -1,
) -> Network:
    """A network that has learned `rules` by playing itself, from the shipped one or from `start`.

    It plays so many `games`, or for so many `minutes` once it has compiled. With both, the first to
    run out stops it. Ctrl-C returns what it has. With `games` alone, a seed gives the same network
    on one kind of processor, whatever `n_jobs` is: that counts threads, and -1 is every core.
    `out` is a file in which it is saved every ten seconds and at the end. `progress` says whether
    to show a bar; by default a terminal has one, with the `cli` extra.
    """
    rules, start = rules_or_default(GAME, rules), network_or_shipped(start)
    rng, threads = stream(checked_seed(seed), "train"), thread_count(n_jobs)
    most_games, seconds = _limits(games, minutes)
    rule_sets, student = options_for(kernels, rules), None
    with (
        suppress(KeyboardInterrupt),
        self_play(start, rng, threads) as learner,
        progress_bar(games, progress) as advance,
    ):
        # The first save comes at once, so that a path that cannot be written costs no training.
        student, started, saved = learner, monotonic(), -math.inf
        while (done := max(student.games / most_games, (monotonic() - started) / seconds)) < 1:
            count = int(min(BATCH, most_games - student.games))
            batch = [pairing(0, rules, rng) for _ in range(count)]
            student.practise(rule_sets, batch, _COMPARING, falling_rate(_RATE, done))
            advance(count)
            if out is not None and monotonic() - saved > _SECONDS_BETWEEN_SAVES:
                student.network().save(out)
                saved = monotonic()
        student.finish(falling_rate(_RATE, 1.0))
    if student is None:
        return start
    network = student.network()
    if out is not None:
        network.save(out)
    return network


def _limits(games: int | None, minutes: float | None) -> tuple[float, float]:
    """In games and in seconds."""
    if games is None and minutes is None:
        raise TypeError("train needs a number of games, or of minutes")
    if games is not None and integer("games", games) < 1:
        raise ValueError(f"games must be at least 1, not {shown(games)}")
    if minutes is not None and not 0 < minutes < math.inf:
        raise ValueError(f"minutes must be above 0 and finite, not {shown(minutes)}")
    return games or math.inf, 60 * (minutes or math.inf)
