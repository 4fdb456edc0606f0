"""What PettingZoo, Gymnasium and OpenSpiel need to know beyond the rules and the encoding."""

from typing import TYPE_CHECKING

from cardrules._rl.adapters import Adapters
from cardrules._rl.facts import GameFacts, TreeSize
from debtcycle._engine.invariants import most_plays
from debtcycle._engine.rules import MAX_PLAYERS, Rules
from debtcycle._game.game import GAME
from debtcycle._rl.imagining import imagine_cards

if TYPE_CHECKING:
    from debtcycle._rl.encoding import DebtCoder


def _coder(rules: Rules | None) -> "DebtCoder":
    from debtcycle._rl.encoding import DebtCoder  # It needs NumPy.

    return DebtCoder(GAME, rules)


def _tree_size(rules: Rules) -> TreeSize:
    cards = picks = sum(row.count for row in rules.card_list.values())
    rounds = min(rules.max_rounds or cards, cards // rules.players + 1)
    draws = turns = rounds * rules.players
    for row in rules.card_list.values():  # Each card is drawn and played at most once.
        for effect in row.on_play:
            taken = min((effect.take_card or 0) * (rules.players - 1), cards)
            picks += row.count * ((effect.odds is not None) + (effect.to == "rolled") + taken)
            if effect.reverse and rules.reverse_restarts:  # DC9: the others move again.
                turns += row.count * (rules.players - 1)
    # No die is wider than the published list of kinds.
    return TreeSize(draws + turns + min(cards, turns * most_plays(rules)), picks, len(rules._kinds))


_FACTS = GameFacts(
    game=GAME,
    title="The Debt Cycle",
    gymnasium_id="DebtCycle-v0",
    most_players=MAX_PLAYERS,
    coder=_coder,
    tree_size=_tree_size,
    public_picks=frozenset(["target roll", "gamble roll"]),
    imagine_chance=imagine_cards,
)
ADAPTERS = Adapters(_FACTS)
