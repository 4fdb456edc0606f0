"""The Debt Cycle, designed by pranavcl, jrrom and VJ3: be the first to get rid of your debts.

This plays a whole game with random moves::

    import random
    import debtcycle as game

    rng = random.Random(7)
    state = game.new_game(game.Rules())
    while state.result is None:
        action = rng.choice(game.legal_actions(state))
        state = game.apply(state, action, rng)
    print(game.describe(state.result))

A `State` is the whole game, secrets included. Show a player only their `view` of it, and only the
events that have been through `redact`. `Rules` has the options, and `position` sets up a puzzle.

Enum members sort in their listed order, and `str()` gives their English name. The submodules are
`agents` (computer players), `envs` (reinforcement learning), `fast` (the compiled simulator) and
`strategies` (for Hypothesis).

Attributes:
    GAME: This game as one picklable `cardrules.Game`, which the shared tools such as
        `cardrules.play` and `cardrules.Table` take. It has this package's functions too, apart
        from `position`, `balance` and `expansion`.
    Action: The union of `Draw`, `Play` and `Pass`. It is closed, so a type checker can
        tell when a `match` misses a case.
    Event: The closed union of the classes here that tell what happened in a move.
    Target: The `Literal` type of an `Effect`'s `to`.
"""

from cardrules._core.lazy import names_in_stub as _names_in_stub

__getattr__, __dir__, __all__ = _names_in_stub(
    __name__, not_starred=("agents", "envs", "fast", "strategies")
)
