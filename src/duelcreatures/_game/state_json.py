"""A state as it is stored. This shape is promised for good; `State`'s layout is not."""

import attrs

from duelcreatures._engine.cards import Creature, Hero, HeroClass, in_id_order
from duelcreatures._engine.rules import Rules
from duelcreatures._engine.state import Draft, Phase, Result, State


@attrs.frozen
class _StoredSide:
    hero_class: HeroClass | None
    hero: Hero
    hero_mana: int
    lanes: tuple[Creature | None, ...]
    hand: tuple[Creature, ...] = attrs.field(converter=in_id_order)
    deck: tuple[Creature, ...] = attrs.field(converter=in_id_order)
    graveyard: tuple[Creature, ...] = attrs.field(converter=in_id_order)


@attrs.frozen
class StoredState:
    rules: Rules
    round: int
    phase: Phase
    to_move: int | None
    mana: int
    sides: tuple[_StoredSide, _StoredSide]
    result: Result | None

    @classmethod
    def of(cls, state: State) -> "StoredState":
        game = Draft(state)
        first, second = map(
            _StoredSide,
            game.classes,
            game.heroes,
            game.hero_mana,
            game.lanes,
            game.hands,
            game.decks,
            game.graveyards,
        )
        return cls(
            game.rules,
            game.round,
            game.phase,
            game.to_move,
            game.mana,
            (first, second),
            game.result,
        )

    def restore(self) -> State:
        first, second = self.sides
        return State(
            self.rules,
            self.to_move,
            self.result,
            self.round,
            self.phase,
            self.mana,
            (first.hero_class, second.hero_class),
            (first.hero, second.hero),
            (first.hero_mana, second.hero_mana),
            (first.lanes, second.lanes),
            (first.hand, second.hand),
            (first.deck, second.deck),
            (first.graveyard, second.graveyard),
        )
