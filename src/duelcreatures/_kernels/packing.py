"""Between the rules' objects and the kernels' records."""

from collections.abc import Iterable
from typing import Any, assert_never

import attrs
import numpy as np
from numpy.typing import NDArray

from cardrules._core.errors import InvalidRules
from cardrules._fast.bits import bits_of, members_of
from cardrules._fast.kernels import NOBODY
from cardrules._fast.structs import filled, unpacked
from duelcreatures._engine.actions import Action, ChooseClass, EndTurn, HeroAttack, Summon
from duelcreatures._engine.armies import army_designs
from duelcreatures._engine.cards import Cards, Creature, Hero, HeroClass, new_creature
from duelcreatures._engine.designs import STATS, TierStats
from duelcreatures._engine.endings import survivor_wins
from duelcreatures._engine.rules import Rules
from duelcreatures._engine.state import Draft, Ending, Phase, State
from duelcreatures._kernels.board import (
    AT_HERO,
    CHOOSE,
    CREATURE,
    END_TURN,
    HERO_ATTACK,
    MAX_ARMY,
    NO_CLASS,
    SUMMON,
    Board,
    Bonus,
    Options,
    Ranges,
    Side,
    TierRow,
)


def pack_rules(rules: Rules) -> NDArray[np.void]:
    if rules.army_size > MAX_ARMY:
        problem = f"the compiled simulator holds armies of up to {MAX_ARMY}, not {rules.army_size}"
        raise InvalidRules("tiers", problem)
    tier_of = [tier for tier, row in rules.tiers.items() for _ in range(row.count)]
    # Every field is passed on, so one that a record lacks is an error and never ignored.
    fields = attrs.asdict(rules, recurse=False) | {
        "tiers": [
            _pack_tier(row, [n for n, own in enumerate(tier_of) if own is tier])
            for tier, row in rules.tiers.items()
        ],
        "hero": filled(Ranges, **attrs.asdict(rules.hero))[0],
        "class_bonuses": [
            filled(Bonus, **attrs.asdict(bonus))[0] for bonus in rules.class_bonuses.values()
        ],
        "classes": [_pack_class(fixed) for fixed in rules.classes],
        "players": rules.players,
        "army_size": rules.army_size,
        "tier_of": [tier.value for tier in tier_of],
        "cost_of": [rules.tiers[tier].cost for tier in tier_of],
    }
    return filled(Options, **fields)


def _pack_tier(row: TierStats, members: list[int]) -> Any:
    fields = attrs.asdict(row)
    ranges = filled(Ranges, **{stat: fields.pop(stat) for stat in STATS})[0]
    return filled(TierRow, **fields, ranges=ranges, members=bits_of(members))[0]


def _pack_class(hero_class: HeroClass | None) -> int:
    return NO_CLASS if hero_class is None else hero_class.value


def pack_action(rules: Rules, action: Action) -> int:
    if isinstance(action, Summon):
        return SUMMON + action.card_id % rules.army_size * CREATURE + action.lane
    if isinstance(action, HeroAttack):
        return HERO_ATTACK + (AT_HERO if action.lane is None else action.lane)
    if isinstance(action, ChooseClass):
        return CHOOSE + action.hero_class.value
    if isinstance(action, EndTurn):
        return END_TURN
    assert_never(action)


def pack_state(state: State) -> NDArray[np.void]:
    game = Draft(state)
    return filled(
        Board,
        to_move=NOBODY if game.to_move is None else game.to_move,
        ending=0 if game.result is None else game.result.reason.value,
        round=game.round,
        choosing=game.phase is Phase.CHOOSE,
        mana=game.mana,
        sides=[_pack_side(game, 0), _pack_side(game, 1)],
    )


def _pack_side(game: Draft, seat: int) -> Any:
    first_id, hero = seat * game.rules.army_size, game.heroes[seat]
    fielded = {lane: card for lane, card in enumerate(game.lanes[seat]) if card is not None}

    def numbers(cards: Iterable[Creature]) -> int:
        return bits_of(card.id - first_id for card in cards)

    def stats(card: Creature) -> tuple[int, int, int, int]:
        return card.attack, card.defence, card.health, card.id - first_id

    side = filled(
        Side,
        hero_class=_pack_class(game.classes[seat]),
        hero_mana=game.hero_mana[seat],
        deck=numbers(game.decks[seat]),
        hand=numbers(game.hands[seat]),
        graveyard=numbers(game.graveyards[seat]),
        occupied=bits_of(fielded),
        ready=bits_of(lane for lane, card in fielded.items() if card.ready),
    )[0]
    side["hero"] = hero.attack, hero.defence, hero.health, 0
    lanes, army = side["lanes"], side["army"]
    for lane, card in fielded.items():
        lanes[lane] = army[card.id - first_id] = stats(card)
    for card in game.decks[seat] + game.hands[seat] + game.graveyards[seat]:
        army[card.id - first_id] = stats(card)
    return side


def unpack_state(record: np.void, rules: Rules) -> State:
    first, second = (_unpack_side(record["sides"][seat], rules, seat) for seat in range(2))
    pairs: dict[str, Any] = {field: (first[field], second[field]) for field in first}
    over = record["to_move"] == NOBODY
    return State(
        rules=rules,
        to_move=None if over else int(record["to_move"]),
        result=survivor_wins(pairs["heroes"], Ending(record["ending"])) if over else None,
        round=int(record["round"]),
        phase=Phase.CHOOSE if record["choosing"] else Phase.BATTLE,
        mana=int(record["mana"]),
        **pairs,
    )


def _unpack_side(record: np.void, rules: Rules, seat: int) -> dict[str, object]:
    """This seat's half of each of a state's pairs."""
    side = unpacked(record)
    hero_class = None if side["hero_class"] == NO_CLASS else HeroClass(side["hero_class"])
    designs = () if hero_class is None else army_designs(rules, seat, hero_class)

    def creature(stats: list[int], ready: bool = False, dead: bool = False) -> Creature:
        attack, defence, health, number = stats
        return new_creature(*designs[number][:3], attack, defence, 0 if dead else health, ready)

    def cards(zone: str) -> Cards:
        dead = zone == "graveyard"
        return tuple([creature(side["army"][n], dead=dead) for n in members_of(side[zone])])

    lanes: list[Creature | None] = [None] * rules.lanes
    for lane in members_of(side["occupied"]):
        lanes[lane] = creature(side["lanes"][lane], ready=bool(side["ready"] >> lane & 1))
    return {
        "classes": hero_class,
        "heroes": Hero(*side["hero"][:3]),
        "hero_mana": side["hero_mana"],
        "lanes": tuple(lanes),
        "hands": cards("hand"),
        "decks": cards("deck"),
        "graveyards": cards("graveyard"),
    }
