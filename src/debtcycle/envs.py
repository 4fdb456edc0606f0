"""The Debt Cycle for Gymnasium, PettingZoo and OpenSpiel.

Importing this module registers the Gymnasium id `DebtCycle-v0`, which takes the options of
`gymnasium_env`. All three libraries share one `Encoding`, which is laid out as follows.

Below, "`plays_left` / 2" is a feature and its scale. A feature with no scale is 0 or 1, and a
scale that would be 0 is 1. Offsets and indices are those of the default rules.

An observation has 27 + 5 x `players` numbers, in these blocks:

- `table`, at 0: `round` / `max_rounds` (20 with no limit), `play_phase`, `reversed`,
  `plays_left` / 2, `doubled`, and `deck_size` / the full deck.
- `seats`, at 6, with a row for the viewer and then the others in the current direction of play:
  `debts` / `starting_debt`, `hand_size` / 4, `to_move`, `waiting` and `leader`.
- `hand`, at 26: the count of each action card / 2, in `Card` order.
- `discard`, at 36: the count of each `Card` / the number in the game.

The actions are `draw` (0), `play` (1 to 10, for `Card(index)`) and `pass` (11). Each own card adds
a column to `hand` and to `discard`, and a `play` index before `pass`, in the order of
`rules.card_list`.

In OpenSpiel's information state, the columns of `moves` are a pass, and then each card that can be
played, at its action's index. A draw is not listed.
"""

import typing as _typing

from cardrules._rl.adapters import Adapters as _Adapters
from debtcycle._game.game import GAME as _GAME


def _encoding_class() -> "type[DebtEncoding]":
    from debtcycle._encoding import DebtEncoding

    return DebtEncoding


_ADAPTERS = _Adapters(_GAME, "DebtCycle-v0", _encoding_class)
_ADAPTERS.register_with_gymnasium()

encoding = _ADAPTERS.encoding
gymnasium_env = _ADAPTERS.gymnasium_env
pettingzoo_env = _ADAPTERS.pettingzoo_env
openspiel_game = _ADAPTERS.openspiel_game
policy_agent = _ADAPTERS.policy_agent
openspiel_agent = _ADAPTERS.openspiel_agent

if _typing.TYPE_CHECKING:
    from cardrules._rl.encoding import Encoding
    from debtcycle._encoding import DebtEncoding
else:
    __getattr__ = _ADAPTERS.load_name

__all__ = [
    "Encoding",
    "encoding",
    "gymnasium_env",
    "openspiel_agent",
    "openspiel_game",
    "pettingzoo_env",
    "policy_agent",
]


def __dir__() -> list[str]:
    return __all__
