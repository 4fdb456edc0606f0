"""Between the rules' objects and the kernels' records."""

from itertools import chain
from typing import Any, assert_never

import numpy as np

from cardrules._core.errors import InvalidRules
from cardrules._fast.kernels import NOBODY
from cardrules._fast.structs import Records, dtype_of, packed
from cardrules._search.bits import bits_of, members_of
from duelcreatures._engine.actions import Action, ChooseClass, EndTurn, HeroAttack, Summon
from duelcreatures._engine.armies import army_designs
from duelcreatures._engine.cards import Cards, Creature, Hero, new_creature
from duelcreatures._engine.rules import Rules
from duelcreatures._engine.state import Ending, Phase, State
from duelcreatures._engine.wounds import survivor_wins
from duelcreatures._kernels.board import CHOOSE, CREATURE, END_TURN, HERO_ATTACK, SUMMON, Board
from duelcreatures._players.options import class_number, numbers_of, options_of
from duelcreatures._players.tables import MAX_ARMY, NO_CLASS
from duelcreatures._players.traits import AT_HERO, keyword_bits, keywords_in


def pack_rules(rules: Rules) -> Records:
    if rules.army_size > MAX_ARMY:
        problem = f"the compiled simulator holds armies of up to {MAX_ARMY}, not {rules.army_size}"
        raise InvalidRules("army_size", problem)
    return packed(options_of(rules))


def pack_action(rules: Rules, action: Action) -> int:
    if isinstance(action, Summon):
        return SUMMON + action.card_id % rules.army_size * CREATURE + action.lane
    if isinstance(action, HeroAttack):
        return HERO_ATTACK + (AT_HERO if action.lane is None else action.lane)
    if isinstance(action, ChooseClass):
        return CHOOSE + class_number(rules, action.hero_class)
    if isinstance(action, EndTurn):
        return END_TURN
    assert_never(action)


def pack_state(state: State) -> Records:
    boards = np.zeros(1, dtype_of(Board))
    board = boards[0]
    board["to_move"] = NOBODY if state.to_move is None else state.to_move
    board["ending"] = 0 if state.result is None else state.result.reason.value
    board["round"], board["mana"] = state._round, state._mana
    board["choosing"] = state._phase is Phase.CHOOSE
    for seat in range(2):
        _pack_side(board["sides"][seat], state, seat)
    return boards


def _pack_side(side: np.void, state: State, seat: int) -> None:
    rules = state.rules
    hero = state._heroes[seat]
    first_id = seat * state.rules.army_size
    fielded = {lane: card for lane, card in enumerate(state._lanes[seat]) if card is not None}
    army = [(0, 0, 0, 0, 0)] * rules.army_size
    piles = {"deck": state._decks, "hand": state._hands, "graveyard": state._graveyards}
    for card in chain(fielded.values(), *[pile[seat] for pile in piles.values()]):
        number, keywords = card.id - first_id, keyword_bits(card.keywords) if card.keywords else 0
        army[number] = card.attack, card.defence, card.health, number, keywords
    side["army"][: len(army)] = army
    for lane, card in fielded.items():
        side["lanes"][lane] = army[card.id - first_id]
    side["hero"] = hero.attack, hero.defence, hero.health, 0, 0
    side["hero_class"] = class_number(rules, state._classes[seat])
    side["hero_mana"] = state._hero_mana[seat]
    for name, pile in piles.items():
        side[name] = numbers_of(rules, pile[seat])
    side["occupied"] = bits_of(fielded)
    side["ready"] = bits_of(lane for lane, card in fielded.items() if card.ready)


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
    side = {name: record[name].tolist() for name in record.dtype.names or ()}
    row = side["hero_class"]
    hero_class = None if row == NO_CLASS else [*rules.class_bonuses][row]
    designs = () if hero_class is None else army_designs(rules, seat, hero_class)

    def creature(stats: list[int], ready: bool = False, dead: bool = False) -> Creature:
        attack, defence, health, number, keywords = stats
        design, rolls = designs[number], (attack, defence, 0 if dead else health)
        own = design.name, keywords_in(keywords)
        return new_creature(design.id, design.tier, design.cost, *rolls, ready, *own)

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
