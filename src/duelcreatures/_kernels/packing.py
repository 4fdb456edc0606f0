"""Between the rules' objects and the kernels' records."""

from typing import Any, assert_never

import numpy as np

from cardrules._core.errors import InvalidRules
from cardrules._fast.kernels import NOBODY
from cardrules._fast.structs import Records, filled, packed
from cardrules._search.bits import bits_of, members_of
from duelcreatures._engine.actions import Action, ChooseClass, EndTurn, HeroAttack, Summon
from duelcreatures._engine.armies import army_designs
from duelcreatures._engine.cards import Cards, Creature, Hero, new_creature
from duelcreatures._engine.endings import survivor_wins
from duelcreatures._engine.rules import Rules
from duelcreatures._engine.state import Draft, Ending, Phase, State
from duelcreatures._kernels.board import CHOOSE, CREATURE, END_TURN, HERO_ATTACK, SUMMON, Board
from duelcreatures._players.codes import AT_HERO, keyword_bits, keywords_in
from duelcreatures._players.options import class_number, numbers_of, options_of
from duelcreatures._players.tables import MAX_ARMY, NO_CLASS, Side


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
    game = Draft(state)
    return filled(
        Board,
        to_move=NOBODY if game.to_move is None else game.to_move,
        ending=0 if game.result is None else game.result.reason.value,
        round=game.round,
        choosing=game.phase is Phase.CHOOSE,
        mana=game.mana,
        sides=np.array([_pack_side(game, 0), _pack_side(game, 1)]),
    )


def _pack_side(game: Draft, seat: int) -> np.void:
    first_id, hero = seat * game.rules.army_size, game.heroes[seat]
    fielded = {lane: card for lane, card in enumerate(game.lanes[seat]) if card is not None}

    def stats(card: Creature) -> tuple[int, ...]:
        number = card.id - first_id
        return card.attack, card.defence, card.health, number, keyword_bits(card.keywords)

    side: np.void = filled(
        Side,
        hero_class=class_number(game.rules, game.classes[seat]),
        hero_mana=game.hero_mana[seat],
        deck=numbers_of(game.rules, game.decks[seat]),
        hand=numbers_of(game.rules, game.hands[seat]),
        graveyard=numbers_of(game.rules, game.graveyards[seat]),
        occupied=bits_of(fielded),
        ready=bits_of(lane for lane, card in fielded.items() if card.ready),
    )[0]
    side["hero"] = hero.attack, hero.defence, hero.health, 0, 0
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
