"""The Duel of Creatures for Gymnasium, PettingZoo and OpenSpiel.

Importing this module registers the Gymnasium id `DuelCreatures-v0`, which takes the options of
`gymnasium_env`. All three libraries share one `Encoding`, which is laid out as follows.

Below, "`round` / 20" is a feature and its scale. A feature with no scale is 0 or 1, and a
scale that would be 0 is 1. Offsets and indices are those of the default rules.

An observation has 31 + 10 x `lanes` + 5 x `hand_size` numbers, in these blocks:

- `table`, at 0: `round` / 20 (or a lower `max_rounds`), `choosing`, `second_seat`, `to_move`, and
  `mana` / `max_mana`.
- `sides`, at 5, with a row for the viewer and one for the enemy: `warrior`, `gollum`, `elf`,
  `wizard`, the hero's `attack`, `defence` and `health`, `hero_mana` / `hero_attack_cost`,
  `hand_size` / a full hand, `deck_size` / the army, and `dead_bronze`, `dead_silver` and
  `dead_gold` / the tier's count.
- `own_lanes` and `enemy_lanes`, at 31 and 56, with a row for each lane: `present`, `ready`,
  `attack`, `defence` and `health`.
- `hand`, at 81, with a row for each slot in id order: `present`, `cost` / `max_mana`, `attack`,
  `defence` and `health`.

An empty lane or slot is all 0. A stat's scale is its best roll under the best class bonus, leaving
own cards and classes aside: 28, 20 and 75 for a hero, and 14, 10 and 35 for a creature.

There are 6 + (`hand_size` + 1) x `lanes` actions: `choose_class` (0 to 3, for `HeroClass(index)`),
`summon` (4 + slot x `lanes` + lane), `attack_lane` (34 to 38), `attack_hero` (39) and `end_turn`
(40). Each own class adds a flag to `sides` and a `choose_class` index, after the published four and
in order of name.

An own card is encoded by what it does. Under any rules with own cards, `dead_bronze` and its like
count them by their tier, and each row of `own_lanes`, `enemy_lanes` and `hand` gains the same 82
features:

- Each keyword: whether the creature has it now.
- `on_summon_damage`, and so on for each list and verb: the sum of those amounts / 10. Losses are
  apart, under the verbs `less_attack` and `less_defence`.
- `on_death_harms_enemies`, `on_turn_helps_self`, and so on for each list and target: the sum of
  those amounts / 10.

In OpenSpiel's information state, the columns of `moves` are a summon to each lane, a hero attack on
each lane, the attack on the enemy hero, and the end of a turn. The choice of a class is not listed.
"""

import typing as _typing

from cardrules._rl.adapters import Adapters as _Adapters
from duelcreatures._game.game import GAME as _GAME


def _encoding_class() -> "type[DuelEncoding]":
    from duelcreatures._encoding import DuelEncoding

    return DuelEncoding


_ADAPTERS = _Adapters(_GAME, "DuelCreatures-v0", _encoding_class)
_ADAPTERS.register_with_gymnasium()

encoding = _ADAPTERS.encoding
gymnasium_env = _ADAPTERS.gymnasium_env
pettingzoo_env = _ADAPTERS.pettingzoo_env
openspiel_game = _ADAPTERS.openspiel_game
policy_agent = _ADAPTERS.policy_agent
openspiel_agent = _ADAPTERS.openspiel_agent

if _typing.TYPE_CHECKING:
    from cardrules._rl.encoding import Encoding
    from duelcreatures._encoding import DuelEncoding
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
