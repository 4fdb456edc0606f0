"""The compiled engine of `balance`."""

from collections.abc import Iterator

from cardrules._core.extras import needs_extra
from cardrules._lab.balance import Facts
from duelcreatures._engine.rules import Rules
from duelcreatures._engine.state import Ending
from duelcreatures._players.heuristic import heuristic

with needs_extra("fast", 'engine="fast"'):
    from cardrules._fast.facts import noted_games
    from duelcreatures import _kernels
    from duelcreatures._kernels.notes import COLUMNS, DEALT, DUE


def fast_facts(rules: Rules, games: int, seed: int, agent: object, threads: int) -> Iterator[Facts]:
    layout = (len(rules.card_list), COLUMNS), (DEALT, DUE)
    played = noted_games(_kernels, heuristic, Ending, rules, games, seed, agent, threads, *layout)
    return (facts for facts, _ in played)
