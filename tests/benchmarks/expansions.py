"""A small expansion for each game, of the sort that a designer would write first."""

import debtcycle as dc
import duelcreatures as du


def _debt_card(count, *on_play):
    return dc.CardDesign(count=count, on_play=on_play)


_DEBT_CARDS = {
    "steal_3": _debt_card(4, dc.Effect(give_debt=3, to="rolled")),
    "audit": _debt_card(3, dc.Effect(draw=1, to="others"), dc.Effect(discard_debt=2, odds=4)),
    "swap": _debt_card(4, dc.Effect(swap_debts=True, to="fewest_debts")),
    "pickpocket": _debt_card(6, dc.Effect(take_card=1, to="next")),
    "jubilee": _debt_card(3, dc.Effect(discard_debt=1, to="everyone"), dc.Effect(extra_plays=1)),
}

_DUEL_CARDS = {
    "wall": du.CardDesign(
        count=2, cost=2, attack=0, health=(20, 24), keywords=["guard", "defender"]
    ),
    "vampire": du.CardDesign(
        count=3,
        tier=du.Tier.SILVER,
        keywords=["drain"],
        on_death=[du.Effect(damage=3, to="enemies")],
    ),
    "imp": du.CardDesign(
        count=3,
        keywords=["charge"],
        on_summon=[du.Effect(damage=2, to="random_enemy"), du.Effect(draw=1)],
    ),
    "priest": du.CardDesign(
        count=2, keywords=["ward"], on_turn=[du.Effect(health=2, to="neighbours")]
    ),
    "beast": du.CardDesign(count=2, tier=du.Tier.GOLD, keywords=["trample"]),
}
_NECROMANCER = du.ClassBonus(
    hero_health=-10,
    on_turn=[du.Effect(damage=1, to="enemy_hero")],
    deck={"vampire": 8, "wall": 4, "bronze": 4, "gold": 4},
)

EXPANSIONS = {
    dc: dc.Rules(cards=_DEBT_CARDS),
    du: du.Rules(
        cards=_DUEL_CARDS,
        class_bonuses={**du.Rules().class_bonuses, du.HeroClass("necromancer"): _NECROMANCER},
    ),
}
