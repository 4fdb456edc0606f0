"""The compiled engine of `balance`."""

from collections.abc import Iterator

from cardrules._core.extras import needs_extra
from cardrules._lab.balance import Facts
from debtcycle._balance.study import CardFacts
from debtcycle._engine.rules import Rules
from debtcycle._engine.state import Ending
from debtcycle._players.heuristic import heuristic

with needs_extra("fast", 'engine="fast"'):
    from cardrules._fast.facts import noted_games
    from debtcycle import _kernels
    from debtcycle._kernels.notes import COLUMNS, DEALT, DUE, SWING


def fast_facts(rules: Rules, games: int, seed: int, agent: object, threads: int) -> Iterator[Facts]:
    layout = (len(rules._kinds), COLUMNS), (DEALT, DUE)
    played = noted_games(_kernels, heuristic, Ending, rules, games, seed, agent, threads, *layout)
    for facts, notes in played:
        plays = notes[:, : rules.players].T.tolist()
        swings = (notes[:, SWING] / (rules.players - 1)).tolist()
        yield facts._replace(details=CardFacts(plays, swings))
