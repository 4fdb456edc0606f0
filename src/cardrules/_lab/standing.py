"""One agent's results in a tournament."""

from collections.abc import Mapping

import attrs

from cardrules._lab.statistics import Estimate


@attrs.frozen
class Standing:
    """One agent's results. Intervals are 95%. Two standings are equal whatever their timings."""

    score: float
    """Mean payoff of a seat that it held. An even share is 1 / players."""
    interval: tuple[float, float]
    games: int
    """Games in which it had a seat."""
    forfeits: int
    by_seat: tuple[Estimate, ...]
    against: Mapping[str, Estimate]
    """How often it finished ahead of each rival at the same table; level counts half."""
    seconds_per_move: float = attrs.field(eq=False)
    forfeit_causes: Mapping[str, int] = attrs.Factory(dict)
    """How many games it forfeited for each cause, the commonest first."""
