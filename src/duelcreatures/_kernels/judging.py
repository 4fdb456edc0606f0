"""The value network's opinion of a board, and of a move. `_players/chances.py` is its twin."""

from functools import cache

import numpy as np

from cardrules._fast.bits import bit_count, lowest_bit
from cardrules._fast.compiling import kernel, routine
from cardrules._fast.dice import set_stream
from cardrules._fast.kernels import NOBODY
from cardrules._fast.network import (
    Weights,
    Workspace,
    add_piece,
    begin,
    compile_features,
    conclude,
    mixed,
    read_weights,
    recall,
)
from cardrules._fast.structs import Cells
from duelcreatures._engine.rules import Rules
from duelcreatures._kernels.board import CHOOSE, END_TURN, HIGH, LOW, Board, Card, Options
from duelcreatures._kernels.legality import choices, open_classes
from duelcreatures._kernels.step import damage, mana_for, payoff, step
from duelcreatures._players import features
from duelcreatures._players.chances import WEIGHTS
from duelcreatures._players.experience import is_familiar
from duelcreatures._players.features import (
    CARD,
    LANE,
    NO_PRESSURE,
    SETTING,
    Camp,
    Fighter,
    Prospects,
    card_features,
    fight,
    lane_features,
    pressed,
    setting_features,
    table_features,
)

_BRONZE, _SILVER, _GOLD = range(3)
_HERO_ROLLS = 16

compile_features(features, damage)


def weights_for(rules: Rules) -> np.void | None:
    return _weights() if is_familiar(rules) else None


@cache
def _weights() -> np.void:
    return read_weights(WEIGHTS.read_bytes())


@kernel
def cards_held(board: Board, seat: int) -> int:
    return board.sides[seat].hand


@kernel
def turn_is_spent(board: Board, rules: Options, seat: int) -> bool:
    """Whether `seat` is to move, and can only end its turn."""
    if board.to_move != seat:
        return False
    creatures, empty, targets = choices(board, rules)
    return targets == 0 and (creatures == 0 or empty == 0)


@routine
def judge_move(
    board: Board, spare: Cells[Board], rules: Options, move: int, weights: Weights, work: Workspace
) -> float:
    """The mover's expected payoff after `move`. It does not look at the cards that are drawn.

    For a class, it is the mean over some rolls of the heroes, against the best reply.
    """
    seat, trial, worst = board.to_move, spare[0], 1.0
    rolls, replies = _HERO_ROLLS if board.choosing else 1, 1
    while replies:
        total, reply = 0.0, lowest_bit(replies)
        for roll in range(rolls):
            spare[0] = board
            set_stream(trial.dice, board.round, roll)
            _step(trial, rules, move)
            if trial.choosing:
                replies = open_classes(trial, rules) >> reply << reply
                _step(trial, rules, CHOOSE + lowest_bit(replies))
            elif turn_is_spent(trial, rules, seat):
                _step(trial, rules, END_TURN)
            total += judge(trial, rules, seat, cards_held(board, seat), weights, work)
        worst = min(worst, total / rolls)
        replies &= replies - 1
    return worst


@routine
def _step(board: Board, rules: Options, move: int) -> None:
    step(board, rules, move)


@routine
def judge(
    board: Board, rules: Options, seat: int, seen: int, weights: Weights, work: Workspace
) -> float:
    """`seat`'s expected payoff in the battle, if it has looked at the cards in `seen`."""
    if board.to_move == NOBODY:
        return payoff(board, rules, seat)
    ours, theirs = board.sides[seat], board.sides[1 - seat]
    own, enemy = _camp(board, rules, seat), _camp(board, rules, 1 - seat)
    # A piece's key holds all that its features depend on.
    heroes = mixed(1, _key(ours.hero, 2 * ours.hero_class + own.moving))
    heroes = mixed(heroes, _key(theirs.hero, theirs.hero_class))
    begin(work)

    push = pull = NO_PRESSURE
    mover = board.sides[board.to_move]
    for lane in range(rules.lanes):
        card = _fighter(ours.lanes[lane], ours.occupied >> lane & 1)
        foe = _fighter(theirs.lanes[lane], theirs.occupied >> lane & 1)
        fresh = (mover.occupied & ~mover.ready) >> lane & 1
        stand, against = fight(rules, own, enemy, card, foe, fresh)
        push, pull = pressed(push, stand, own.moving), pressed(pull, against, enemy.moving)
        key = mixed(mixed(heroes, LANE), _key(card, card.health))
        key = mixed(key, 2 * _key(foe, foe.health) + fresh)
        if not recall(work, key):
            piece = lane_features(rules, own, enemy, stand, against, fresh)
            add_piece(work, weights, LANE, key, piece)

    known = cards = ours.hand & seen
    mana = board.mana if own.moving else _mana_in(board, rules, seat, 0)
    while cards:
        number = lowest_bit(cards)
        cards &= cards - 1
        card, cost = _fighter(ours.army[number], 1), rules.cost_of[number]
        affordable = int(cost <= mana)
        key = mixed(mixed(mixed(heroes, CARD), _key(card, card.health)), 2 * cost + affordable)
        if not recall(work, key):
            held = card_features(rules, own, enemy, card, cost, affordable)
            add_piece(work, weights, CARD, key, held)

    hidden, their_hidden = (ours.deck | ours.hand) ^ known, theirs.deck | theirs.hand
    key = mixed(mixed(mixed(heroes, SETTING), 2 * board.round + seat), _tiers_key(rules, hidden))
    key = mixed(key, _tiers_key(rules, their_hidden))
    if not recall(work, key):
        hope = _prospects(board, rules, seat, hidden)
        fear = _prospects(board, rules, 1 - seat, their_hidden)
        setting = setting_features(rules, own, enemy, hope, fear, seat, board.round)
        add_piece(work, weights, SETTING, key, setting)

    table = table_features(rules, own, enemy, push, pull, board.mana, bit_count(known))
    return conclude(work, weights, table)


@kernel
def _fighter(card: Card, present: int) -> Fighter:
    return Fighter(card.attack * present, card.defence * present, card.health * present)


@kernel
def _key(card: Card | Fighter, more: int) -> int:
    return card.attack + (card.defence << 16) + (more << 32)


@kernel
def _tiers_key(rules: Options, cards: int) -> int:
    bronze, gold = cards & rules.tiers[_BRONZE].members, cards & rules.tiers[_GOLD].members
    return bit_count(cards) + (bit_count(bronze) << 8) + (bit_count(gold) << 16)


@kernel
def _camp(board: Board, rules: Options, seat: int) -> Camp:
    side = board.sides[seat]
    moving, gain = int(board.to_move == seat), rules.class_bonuses[side.hero_class].hero_mana
    return Camp(
        _fighter(side.hero, 1),
        _average(rules, _SILVER, side.hero_class),
        _average(rules, _GOLD, side.hero_class),
        moving,
        side.hero_mana + gain * (1 - moving),
        gain,
        bit_count(side.deck | side.hand) - rules.hand_size,
        (rules.hero.health[LOW] + rules.hero.health[HIGH] + 1) / 2,
    )


@kernel
def _average(rules: Options, tier: int, hero_class: int) -> Fighter:
    ranges, bonus = rules.tiers[tier].ranges, rules.class_bonuses[hero_class]
    return Fighter(
        (ranges.attack[LOW] + ranges.attack[HIGH] + 1) // 2 + bonus.creature_attack,
        (ranges.defence[LOW] + ranges.defence[HIGH]) // 2 + bonus.creature_defence,
        (ranges.health[LOW] + ranges.health[HIGH]) // 2 + bonus.creature_health,
    )


@kernel
def _mana_in(board: Board, rules: Options, seat: int, turns: int) -> int:
    """The mana of `seat`'s next turn, or of the one that is `turns` after it."""
    round = board.round + int(seat <= board.to_move) + turns
    return mana_for(rules, round, seat, board.sides[seat].hero_class)


@kernel
def _prospects(board: Board, rules: Options, seat: int, unseen: int) -> Prospects:
    return Prospects(
        _mana_in(board, rules, seat, 0),
        _mana_in(board, rules, seat, 1),
        _mana_in(board, rules, seat, 5),
        bit_count(unseen & rules.tiers[_BRONZE].members),
        bit_count(unseen & rules.tiers[_SILVER].members),
        bit_count(unseen & rules.tiers[_GOLD].members),
    )
