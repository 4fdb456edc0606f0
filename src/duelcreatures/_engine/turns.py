"""Set-up, turns and rounds (DU3, DU5, DU6, DU11)."""

from cardrules._core.chance import Source
from duelcreatures._engine.armies import army_designs, roll_creatures, roll_hero
from duelcreatures._engine.cards import HeroClass, changed
from duelcreatures._engine.combat import creatures_attack
from duelcreatures._engine.effects import draw_cards, trigger
from duelcreatures._engine.events import (
    ClassChosen,
    Fatigued,
    Log,
    PhaseStarted,
    TurnEnded,
    TurnStarted,
)
from duelcreatures._engine.state import BATTLE_PHASE, Draft, Ending, put
from duelcreatures._engine.wounds import finish, lose_health


def choose_class(game: Draft, seat: int, hero_class: HeroClass, rng: Source, log: Log) -> None:
    """DU3: roll the army and deal its hand. The battle starts once seat 1 has chosen."""
    hero = roll_hero(game.rules, hero_class, rng)
    army = roll_creatures(army_designs(game.rules, seat, hero_class), rng)
    game._classes = put(game._classes, seat, hero_class)
    game._heroes = put(game._heroes, seat, hero)
    game._decks = put(game._decks, seat, tuple(army))
    if log is not None:
        log.append(ClassChosen(seat, hero_class, hero))
    _refill(game, seat, rng, log)
    if seat == 0:
        game.to_move = 1
        if log is not None:
            log.append(TurnStarted(1, 0, 0))
    else:
        game._phase = BATTLE_PHASE
        _start_turn(game, 0, rng, log)


def end_turn(game: Draft, seat: int, rng: Source, log: Log) -> None:
    """DU5: seat 0's turn, then seat 1's, then the refill."""
    if log is not None:
        log.append(TurnEnded(seat))
    creatures_attack(game, seat, rng, log)
    if seat == 0:
        _start_turn(game, 1, rng, log)
    else:
        _end_round(game, rng, log)


def _end_round(game: Draft, rng: Source, log: Log) -> None:
    """DU12: both seats finish the refill before an ending is checked."""
    first, second = game._hands
    if len(first) < game.rules.hand_size:
        _refill(game, 0, rng, log)
    if len(second) < game.rules.hand_size:
        _refill(game, 1, rng, log)
    if not (game._heroes[0].health and game._heroes[1].health):
        finish(game, Ending.OUT_OF_CARDS, log)
    elif game._round == game.rules.max_rounds:
        finish(game, Ending.ROUND_LIMIT, log)
    else:
        game._round += 1
        _start_turn(game, 0, rng, log)


def _refill(game: Draft, seat: int, rng: Source, log: Log) -> None:
    """DU11: fill the hand. Each card that cannot be drawn hurts the hero."""
    wanted = game.rules.hand_size - len(game._hands[seat])
    left = len(game._decks[seat])
    if left:
        draw_cards(game, seat, wanted if wanted < left else left, rng, log)
    if wanted > left:
        damage = (wanted - left) * game.rules.fatigue_damage
        health = lose_health(game, seat, damage)
        if log is not None:
            log.append(Fatigued(seat, wanted - left, damage, health))


def _start_turn(game: Draft, seat: int, rng: Source, log: Log) -> None:
    """Mana is set (DU6), hero mana arrives (DU10), and the seat's creatures are ready (DU7)."""
    hero_class = game._classes[seat]
    assert hero_class is not None
    bonus = game.rules._bonuses[hero_class]
    game.to_move = seat
    game._mana = game.rules.mana(game._round, seat, hero_class)
    first, second = game._hero_mana
    game._hero_mana = (
        (first, second + bonus.hero_mana) if seat else (first + bonus.hero_mana, second)
    )
    lanes, lane = game._field[seat], -1
    for card in lanes:  # `enumerate` is measurably slower, here and in combat.
        lane += 1
        if card is not None and not card.ready:
            lanes[lane] = changed(card, card.health, True)
    if log is not None:
        if seat == 0:
            log.append(PhaseStarted(game._round, BATTLE_PHASE))
        log.append(TurnStarted(seat, game._mana, game._hero_mana[seat]))
    if bonus.on_turn:  # DU18: the class's effects come before the creatures'.
        trigger(game, seat, None, hero_class.name.lower(), "on_turn", rng, log)
    if game.rules._effects["on_turn"]:
        _creatures_on_turn(game, seat, rng, log)


def _creatures_on_turn(game: Draft, seat: int, rng: Source, log: Log) -> None:
    """DU18: the list of each creature that is still there, from lane 0 up."""
    for lane in range(game.rules.lanes):
        if (card := game._field[seat][lane]) and card.name in game.rules._effects["on_turn"]:
            trigger(game, seat, lane, card.kind, "on_turn", rng, log)
