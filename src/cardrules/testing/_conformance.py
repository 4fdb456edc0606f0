"""The whole suite in one call."""

import pickle
import random
from typing import Any

from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from hypothesis.stateful import run_state_machine_as_test

from cardrules._core.checks import integer
from cardrules._core.game import R
from cardrules._formats.game import AnyGame, Game, rules_or_default
from cardrules._play.agent import random_move
from cardrules._play.match import play
from cardrules._play.record import Record
from cardrules._play.table import Table
from cardrules.testing._contracts import expect
from cardrules.testing._data import check_data
from cardrules.testing._machine import GameMachine
from cardrules.testing._secrets import check_events_keep_secrets
from cardrules.testing._strategies import rule_sets, seeds
from cardrules.testing._tables import check_table

_MOVES_CHECKED = 20


def check_game(
    game: Game[R, Any, Any, Any, Any],
    rules: R | st.SearchStrategy[R] | None = None,
    *,
    examples: int = 25,
) -> None:
    """Raise `AssertionError`, naming the promise, unless `game` keeps every contract.

    It plays `examples` seeded games under `rules`, which may be a strategy.
    """
    rules_or_default(game, None)
    examples = integer("examples", examples)
    strategy = rule_sets(game, rules)
    seeded = settings(
        max_examples=examples,
        stateful_step_count=20,
        derandomize=True,
        deadline=None,
        database=None,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
    )

    # A seed has no simpler form, so shrinking would only be slow.
    @settings(seeded, max_examples=max(1, examples // 3), phases=[Phase.generate])
    @given(strategy, seeds)
    def shared_tools_work(chosen: R, seed: int) -> None:
        _check_shared_tools(game, chosen, seed)

    shared_tools_work()
    machine = type("Machine", (GameMachine,), {"game": game, "rule_sets": strategy})
    run_state_machine_as_test(machine, settings=seeded)
    expect(pickle.loads(pickle.dumps(game)) == game, "the game can be pickled")


def _check_shared_tools(game: AnyGame, rules: Any, seed: int) -> None:
    expect(game.from_json(game.to_json(rules), game.rules_type) == rules, "rules survive JSON")
    agents = [random_move] * rules.players
    record = play(game, agents, seed=seed, rules=rules)
    expect(record == play(game, agents, seed=seed, rules=rules), "a seed gives one game")
    expect(Record.from_json(game, record.to_json()) == record, "a record survives JSON")
    rng = random.Random(seed)
    states = [record.first_state, *(step.state for step in record.replay())]
    for state, move in [*zip(states, record.moves, strict=False)][:_MOVES_CHECKED]:
        check_events_keep_secrets(game, state, move.action, rules.players, rng)

    seated = dict(enumerate(agents))
    table = Table(game, seed=seed, rules=rules, agents=seated)
    table.advance(len(record.moves) // 2)
    resumed = Table.from_json(game, table.to_json(), agents=seated)
    table.advance()
    resumed.advance()
    expect(resumed.to_json() == table.to_json(), "a loaded save goes on as the game would have")

    check_data(game, table, rng)
    for start in (None, rng.choice(states)):
        check_table(game, rules, start, rng)
