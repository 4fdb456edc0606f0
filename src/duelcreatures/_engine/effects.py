"""Lists of effects: their order, whom each reaches, and what each verb does (DU17, DU18)."""

from bisect import insort
from typing import TypeAlias

from cardrules._core.chance import Source, pick_index, take
from duelcreatures._engine import events
from duelcreatures._engine.cards import BY_ID, Effect, Target, Trigger
from duelcreatures._engine.events import Log
from duelcreatures._engine.state import Draft, put
from duelcreatures._engine.wounds import (
    BY_EFFECT,
    change_stat,
    wound_creature,
    wound_hero,
)

Place: TypeAlias = tuple[int, int | None]  # A seat, and a lane or `None` for its hero.


def trigger(
    game: Draft, seat: int, lane: int | None, name: str, when: Trigger, rng: Source, log: Log
) -> None:
    """DU18: a creature's list, or with no lane the class's, and then the deaths that it caused."""
    _run_list(game, seat, lane, name, when, rng, log)
    work_off_deaths(game, rng, log)


def work_off_deaths(game: Draft, rng: Source, log: Log) -> None:
    """DU18: the queued `on_death` lists, oldest first. Each aims from where its creature died."""
    while game._dying:
        (seat, lane, name), game._dying = game._dying[0], game._dying[1:]
        _run_list(game, seat, lane, name, "on_death", rng, log)


def _run_list(
    game: Draft, seat: int, lane: int | None, name: str, when: Trigger, rng: Source, log: Log
) -> None:
    """DU18: a list runs to its end. Each effect finds its targets when it begins."""
    if log is not None:
        log.append(events.Triggered(seat, lane, when, name))
    rules = game.rules
    own = (
        rules._bonuses[game._classes[seat]].on_turn if lane is None else rules._effects[when][name]
    )
    for effect in own:
        for owner, place in _targets(game, seat, lane, effect.to, rng):
            _perform(game, owner, place, effect, rng, log)


def _targets(
    game: Draft, seat: int, lane: int | None, to: Target | None, rng: Source
) -> list[Place]:
    """DU17: whom an effect reaches, from lane 0 up. One with no target is its owner's."""
    match to:
        case None | "own_hero":
            return [(seat, None)]
        case "enemy_hero":
            return [(1 - seat, None)]
    owner = 1 - seat if to in ("opposite", "enemies", "random_enemy") else seat
    lanes = [each for each, card in enumerate(game._field[owner]) if card is not None]
    match to:
        case "self" | "opposite":  # If the creature has died, nothing can have taken its lane.
            lanes = [each for each in lanes if each == lane]
        case "neighbours":
            lanes = [each for each in lanes if lane in (each - 1, each + 1)]
        case "allies":
            lanes = [each for each in lanes if each != lane]
        case "random_enemy" if lanes:
            lanes = [lanes[pick_index(rng, "target lane", lanes)]]
    return [(owner, each) for each in lanes]


def _perform(
    game: Draft, seat: int, lane: int | None, effect: Effect, rng: Source, log: Log
) -> None:
    """DU17: what each verb does to `seat`'s creature in `lane`, or with no lane to its hero."""
    amount = effect.amount
    match effect.verb:
        case "damage":  # Defence does not count.
            if lane is not None and (card := game._field[seat][lane]) is not None:
                wound_creature(game, seat, lane, card, amount, BY_EFFECT, log)
            else:
                wound_hero(game, seat, amount, BY_EFFECT, log)
        case "health" | "attack" | "defence" as stat:
            change_stat(game, seat, lane, stat, amount, log)
        case "draw":  # The owner stops at `hand_size` or an empty deck, unhurt.
            room = game.rules.hand_size - len(game._hands[seat])
            draw_cards(game, seat, min(amount, room, len(game._decks[seat])), rng, log)
        case "mana" if seat == game.to_move:
            game._mana += amount
            if log is not None:
                log.append(events.ManaGained(seat, amount, game._mana))
        case "hero_mana":  # In either turn.
            game._hero_mana = put(game._hero_mana, seat, game._hero_mana[seat] + amount)
            if log is not None:
                log.append(events.HeroManaGained(seat, amount, game._hero_mana[seat]))


def draw_cards(game: Draft, seat: int, count: int, rng: Source, log: Log) -> None:
    deck, hand = [*game._decks[seat]], [*game._hands[seat]]
    for card in take(rng, "card", deck, BY_ID, count):
        insort(hand, card, key=BY_ID)
        if log is not None:
            log.append(events.CardDrawn(seat, card))
    game._decks = put(game._decks, seat, tuple(deck))
    game._hands = put(game._hands, seat, tuple(hand))
