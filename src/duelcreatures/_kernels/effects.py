"""Armies and draws, damage and death, and the verbs and targets of effects (DU14, DU17, DU18)."""

from collections.abc import Sequence

from cardrules._fast.compiling import kernel, routine
from cardrules._fast.kernels import NOBODY
from cardrules._fast.primitives import Dice, below, nth_bit
from cardrules._search.bits import bit_count, lowest_bit
from duelcreatures._engine.state import Ending
from duelcreatures._engine.wounds import HIGHEST_STAT
from duelcreatures._kernels.board import Board, bonus_of, card_in, kind_of, side_of
from duelcreatures._players.tables import HIGH, LOW, Card, EffectRow, Options, Side, effects_of
from duelcreatures._players.traits import AT_HERO, KEYWORD, NO_TARGET, ON_DEATH, TO, VERB, targets


@kernel
def _roll(dice: Dice, ends: Sequence[int]) -> int:
    return ends[LOW] + below(dice, ends[HIGH] - ends[LOW] + 1)


@kernel
def roll_hero(side: Side, rules: Options, dice: Dice) -> None:
    bonus = bonus_of(rules, side)
    side.hero.attack = _roll(dice, rules.hero.attack) + bonus.hero_attack
    side.hero.defence = _roll(dice, rules.hero.defence) + bonus.hero_defence
    side.hero.health = _roll(dice, rules.hero.health) + bonus.hero_health


@kernel
def roll_deck(side: Side, rules: Options, dice: Dice) -> None:
    """Roll every creature that is in the deck."""
    bonus = bonus_of(rules, side)
    unrolled = side.deck
    while unrolled:
        number = lowest_bit(unrolled)
        unrolled &= unrolled - 1
        kind, card = kind_of(rules, side, number), side.army[number]
        card.attack = _roll(dice, kind.ranges.attack) + bonus.creature_attack
        card.defence = _roll(dice, kind.ranges.defence) + bonus.creature_defence
        card.health = _roll(dice, kind.ranges.health) + bonus.creature_health
        card.number, card.keywords = number, kind.keywords


@kernel
def draw_cards(side: Side, count: int, dice: Dice) -> int:
    """Draw up to `count` cards. Returns how many the deck could not give."""
    while count and side.deck:
        drawn = 1 << nth_bit(side.deck, below(dice, bit_count(side.deck)))
        side.deck ^= drawn
        side.hand |= drawn
        count -= 1
    return count


_HERO_DEFEATED = Ending.HERO_DEFEATED.value

kernel(targets)


@kernel
def finish(board: Board, ending: int) -> None:
    board.ending = ending
    board.to_move = NOBODY
    board.mana = 0


@kernel
def wound(board: Board, rules: Options, seat: int, lane: int, damage: int) -> int:
    """All damage but DU11's goes through here (DU8, DU18). Returns the health that is lost."""
    side = side_of(board, seat)
    card = card_in(side, lane)
    if _ward_stops(side, card, damage):
        return 0
    lost = min(damage, card.health)
    card.health -= lost
    # Arithmetic instead of branches, since the processor cannot guess who dies.
    died = int(card.health == 0) & int(lane != AT_HERO)
    side.occupied &= ~(died << lane)
    side.ready &= side.occupied
    side.graveyard |= died << card.number
    if died << card.number & bonus_of(rules, side).triggered[ON_DEATH]:
        enqueue(board, seat, lane, ON_DEATH)
    if side.hero.health == 0:
        finish(board, _HERO_DEFEATED)
    return lost


@kernel
def _ward_stops(side: Side, card: Card, damage: int) -> bool:
    """DU16: the first time that it would take 1 damage or more, it loses `ward` instead."""
    if not (card.keywords & KEYWORD.ward and damage):
        return False
    card.keywords ^= KEYWORD.ward
    side.army[card.number] = card
    return True


@kernel
def enqueue(board: Board, seat: int, lane: int, when: int) -> None:
    trigger = board.queue[board.queued]
    trigger.seat = seat
    trigger.lane = lane
    trigger.when = when
    board.queued += 1


@routine
def work_off(board: Board, rules: Options) -> None:
    """DU18: each list runs to its end, the oldest first, unless a hero falls."""
    done = 0
    while done < board.queued:
        trigger = board.queue[done]
        seat, lane = trigger.seat, trigger.lane
        side = side_of(board, seat)
        if lane == AT_HERO:
            effects = bonus_of(rules, side).on_turn
        else:  # Nothing is summoned meanwhile, so the dead still lie in their lanes.
            effects = effects_of(rules, side, side.lanes[lane], trigger.when)
        for place in range(effects.count):
            if board.to_move != NOBODY:
                _happen(board, rules, effects.items[place], seat, lane)
        done += 1
    board.queued = 0


@kernel
def _happen(board: Board, rules: Options, effect: EffectRow, seat: int, lane: int) -> None:
    """DU18: an effect finds its targets when it begins, and takes them from lane 0 up."""
    if effect.to == NO_TARGET:
        _give(board, rules, effect, seat)
        return
    own, enemy = side_of(board, seat).occupied, side_of(board, 1 - seat).occupied
    hostile, lanes = targets(effect.to, lane, own, enemy)
    if effect.to == TO.random_enemy and lanes:
        lanes = 1 << nth_bit(lanes, below(board.dice, bit_count(lanes)))
    while lanes:
        _affect(board, rules, effect, seat ^ hostile, lowest_bit(lanes))
        lanes &= lanes - 1


@kernel
def _affect(board: Board, rules: Options, effect: EffectRow, seat: int, lane: int) -> None:
    """DU17: the verbs that have a target."""
    side, amount = side_of(board, seat), effect.amount
    card = card_in(side, lane)
    if effect.verb == VERB.damage:
        wound(board, rules, seat, lane, amount)
    elif effect.verb == VERB.health:
        card.health = changed(card.health, amount)
    elif effect.verb == VERB.attack:
        card.attack = changed(card.attack, amount)
    elif effect.verb == VERB.defence:
        card.defence = changed(card.defence, amount)
    else:
        raise NotImplementedError("the kernels do not know this verb")
    if lane != AT_HERO:  # The graveyard shows a creature as it last was.
        side.army[card.number] = card


@kernel
def _give(board: Board, rules: Options, effect: EffectRow, seat: int) -> None:
    """DU17: the verbs that concern the owner."""
    side = side_of(board, seat)
    if effect.verb == VERB.draw:
        _draw(board, rules, side, effect.amount)
    elif effect.verb == VERB.mana:
        _mana(board, seat, effect.amount)
    elif effect.verb == VERB.hero_mana:
        side.hero_mana += effect.amount
    else:
        raise NotImplementedError("the kernels do not know this verb")


@kernel
def _draw(board: Board, rules: Options, side: Side, count: int) -> None:
    """DU17: the owner stops at `hand_size` or an empty deck, unhurt."""
    draw_cards(side, min(count, rules.hand_size - bit_count(side.hand)), board.dice)


@kernel
def _mana(board: Board, seat: int, amount: int) -> None:
    """DU17: only in the owner's turn."""
    if board.to_move == seat:
        board.mana += amount


@kernel
def changed(stat: int, amount: int) -> int:
    """DU17: a stat stays from 0 to 30,000."""
    return max(0, min(stat + amount, HIGHEST_STAT))
