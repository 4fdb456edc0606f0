"""Set-up, turns and rounds (DU3, DU5, DU6, DU11)."""

from cardrules._core.chance import Source, take
from duelcreatures._engine.armies import army_designs, roll_creatures, roll_hero
from duelcreatures._engine.cards import BY_ID, HeroClass, changed, with_card
from duelcreatures._engine.effects import creatures_attack, set_lane, wound_hero
from duelcreatures._engine.endings import finish
from duelcreatures._engine.events import (
    CardDrawn,
    ClassChosen,
    Fatigued,
    Log,
    PhaseStarted,
    TurnEnded,
    TurnStarted,
)
from duelcreatures._engine.state import BATTLE_PHASE, Draft, Ending, put


def choose_class(game: Draft, seat: int, hero_class: HeroClass, rng: Source, log: Log) -> None:
    """DU3: roll the army and deal its hand. The battle starts once seat 1 has chosen."""
    hero = roll_hero(game.rules, hero_class, rng)
    army = roll_creatures(army_designs(game.rules, seat, hero_class), rng)
    game.classes = put(game.classes, seat, hero_class)
    game.heroes = put(game.heroes, seat, hero)
    game.decks = put(game.decks, seat, tuple(army))
    if log is not None:
        log.append(ClassChosen(seat, hero_class, hero))
    _refill(game, seat, rng, log)
    if seat == 0:
        game.to_move = 1
        if log is not None:
            log.append(TurnStarted(1, 0, 0))
    else:
        game.phase = BATTLE_PHASE
        _start_round(game, log)


def end_turn(game: Draft, seat: int, rng: Source, log: Log) -> None:
    """DU5: seat 0's turn, then seat 1's, then the refill."""
    if log is not None:
        log.append(TurnEnded(seat))
    creatures_attack(game, seat, log)
    if game.result is not None:
        return
    if seat == 0:
        _start_turn(game, 1, log)
    else:
        _end_round(game, rng, log)


def _end_round(game: Draft, rng: Source, log: Log) -> None:
    """DU12: both seats finish the refill before an ending is checked."""
    _refill(game, 0, rng, log)
    _refill(game, 1, rng, log)
    if not (game.heroes[0].health and game.heroes[1].health):
        finish(game, Ending.OUT_OF_CARDS, log)
    elif game.round == game.rules.max_rounds:
        finish(game, Ending.ROUND_LIMIT, log)
    else:
        game.round += 1
        _start_round(game, log)


def _refill(game: Draft, seat: int, rng: Source, log: Log) -> None:
    """DU11: fill the hand. Each card that cannot be drawn hurts the hero."""
    wanted = game.rules.hand_size - len(game.hands[seat])
    drawn = wanted if wanted <= len(game.decks[seat]) else len(game.decks[seat])
    if drawn:
        _draw_cards(game, seat, drawn, rng, log)
    if missing := wanted - drawn:
        damage = missing * game.rules.fatigue_damage
        health = wound_hero(game, seat, damage)
        if log is not None:
            log.append(Fatigued(seat, missing, damage, health))


def _draw_cards(game: Draft, seat: int, count: int, rng: Source, log: Log) -> None:
    deck, hand = [*game.decks[seat]], game.hands[seat]
    for card in take(rng, "card", deck, BY_ID, count):
        hand = with_card(hand, card)
        if log is not None:
            log.append(CardDrawn(seat, card))
    game.decks = put(game.decks, seat, tuple(deck))
    game.hands = put(game.hands, seat, hand)


def _start_round(game: Draft, log: Log) -> None:
    if log is not None:
        log.append(PhaseStarted(game.round, BATTLE_PHASE))
    _start_turn(game, 0, log)


def _start_turn(game: Draft, seat: int, log: Log) -> None:
    """Mana is set (DU6), hero mana arrives (DU10), and the seat's creatures are ready (DU7)."""
    hero_class = game.classes[seat]
    assert hero_class is not None
    hero_mana = game.hero_mana[seat] + game.rules.class_bonuses[hero_class].hero_mana
    game.to_move = seat
    game.mana = game.rules.mana(game.round, seat, hero_class)
    game.hero_mana = put(game.hero_mana, seat, hero_mana)
    for lane, card in enumerate(game.lanes[seat]):
        if card is not None and not card.ready:
            set_lane(game, seat, lane, changed(card, card.health, True))
    if log is not None:
        log.append(TurnStarted(seat, game.mana, hero_mana))
