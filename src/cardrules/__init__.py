"""The tools that work for any game: tables, records, computer players and tournaments.

The games themselves are the packages `debtcycle` and `duelcreatures`, so start with `help` on one
of those. Each has a `GAME`, which is the first argument of most things here::

    import cardrules
    import duelcreatures as duel

    record = cardrules.play(duel.GAME, [duel.agents.heuristic, duel.agents.random_move], seed=1)
    print(duel.describe(record.result))

What to use for each job:

- To build a frontend or a server: `Table`, which hands each seat a `Snapshot`.
- To let computers play: `play` for one game, and `tournament` to rank many bots. A bot is an
  `Agent`, such as `Search`, or a `ProcessAgent` for a program in another language.
- To look back at a game: `Record`, and `review` for its mistakes.
- To read and write house rules: `load_rules` and `rules_to_toml`.
- To decide rolls and draws yourself: `Scripted`, or a `Chance` of your own.
- To write another game: `Game` and `pick`, and then `cardrules.testing`.

The errors are `IllegalAction`, `InvalidRules`, `InvalidState`, `FormatError`, `ChanceError` and
`TooManyOutcomes`, which are kinds of `ValueError`, and `AgentError`. All of them can be pickled. An
argument of the wrong type is a `TypeError`, but NumPy's integers and booleans are taken.

Attributes:
    Agent: The type of a computer player, written `Agent[View, Action]`: any callable
        `(view, actions, rng)` that returns one of the actions. `view` is all that its seat may
        know. `actions` are the legal moves, and it is asked only when there are two or more. `rng`
        is a `random.Random` of its own, which neither changes nor foretells a roll. If it has an
        `observe` method, that is called with each event, as its seat may know it.
"""

from cardrules._core.lazy import names_in_stub as _names_in_stub

__getattr__, __dir__, __all__ = _names_in_stub(__name__, not_starred=("testing",))
