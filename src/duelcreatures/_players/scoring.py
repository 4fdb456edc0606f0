"""What the heuristic makes of a summon or a hero attack.

The kernels compile this very code. A point is a creature's unit of health.
"""

from cardrules._search.bits import lowest_bit, quotient
from duelcreatures._players.tables import (
    Card,
    EffectList,
    EffectRow,
    Kind,
    Options,
    Side,
    damage,
    effects_of,
)
from duelcreatures._players.traits import (
    AT_HERO,
    KEYWORD,
    NO_TARGET,
    ON_DEATH,
    ON_SUMMON,
    ON_TURN,
    TO,
    VERB,
    targets,
)

HOLD = -2  # less than ending the turn
END_TURN_SCORE = -1
WINS = 10**9
HERO_HEALTH = 3
EACH_TURN = 8  # one damage that a hero takes, or is spared, turn after turn
_TURNS = 3  # about how many a creature lives


def best_summon(
    rules: Options, own: Side, enemy: Side, card: Card, kind: Kind, lanes: int, fatigue: int
) -> tuple[int, int]:
    """The best score that a card has in one of `lanes`, and the lowest lane that gives it.

    `fatigue` is what the hero would lose in each round for the card that the deck lacks.
    """
    if not kind.plain:
        return best_with_powers(rules, own, enemy, card, kind, lanes, fatigue)
    unopposed = lanes & ~enemy.occupied
    lanes ^= unopposed & unopposed - 1  # Open lanes all score alike.
    best, best_lane = HOLD, lowest_bit(lanes)
    while lanes:
        lane = lowest_bit(lanes)
        lanes &= lanes - 1
        score = _score(rules, own, enemy, card, kind, lane, 0, fatigue)
        if score > best:
            best, best_lane = score, lane
    return best, best_lane


def best_with_powers(
    rules: Options, own: Side, enemy: Side, card: Card, kind: Kind, lanes: int, fatigue: int
) -> tuple[int, int]:
    """`best_summon` of a card with a keyword or an effect."""
    if not kind.sideways:
        unopposed = lanes & ~_blocked_lanes(rules, enemy)
        lanes ^= unopposed & unopposed - 1
    best_lane = _winning_lane(rules, own, enemy, card, kind, lanes) if kind.burst else -1
    if best_lane >= 0:
        return WINS, best_lane
    best = HOLD
    best_lane = lowest_bit(lanes)
    lists = 0
    if kind.risky and _may_kill_own_hero(rules, own, enemy, card, fatigue):
        return best, best_lane
    is_stale = True
    while lanes:
        lane = lowest_bit(lanes)
        lanes &= lanes - 1
        if is_stale:
            lists = _lists_worth(rules, own, enemy, card, kind, lane)
            is_stale = kind.aims_by_lane > 0
        extra = lists + (_keyword_worth(rules, own, enemy, card, lane) if card.keywords else 0)
        score = _score(rules, own, enemy, card, kind, lane, extra, fatigue)
        if score > best:
            best, best_lane = score, lane
    return best, best_lane


def _score(
    rules: Options,
    own: Side,
    enemy: Side,
    card: Card,
    kind: Kind,
    lane: int,
    extra: int,
    fatigue: int,
) -> int:
    """`extra` is what its keywords and effects are worth in that lane."""
    if enemy.occupied >> lane & 1:
        foe = enemy.lanes[lane]
        worth = extra + EACH_TURN * threat(rules, foe, own)
        wins = _hits_to_kill(rules, card, foe) < _hits_to_kill(rules, foe, card)  # It hits second.
    else:
        worth, wins = extra + EACH_TURN * threat(rules, card, enemy), False
    if extra < 0 and worth + _bulk(card) // 2 < 0:
        return HOLD
    if fatigue > 0 and (fatigue >= own.hero.health or worth <= EACH_TURN * rules.fatigue_damage):
        return HOLD
    return max(0, worth + EACH_TURN * (kind.price + 3 * wins))


def _winning_lane(
    rules: Options, own: Side, enemy: Side, card: Card, kind: Kind, lanes: int
) -> int:
    """The lowest of `lanes` from which the card wins in this turn, or -1."""
    reach, ready = kind.burst + max(card.attack, rules.min_damage), own.ready
    while ready:
        reach += max(own.lanes[lowest_bit(ready)].attack, rules.min_damage)
        ready &= ready - 1
    if reach < enemy.hero.health:
        return -1
    if _wins_at_once(own, enemy, kind.effects[ON_SUMMON]):
        return lowest_bit(lanes)
    while lanes:
        if _wins_this_turn(rules, own, enemy, card, lowest_bit(lanes)):
            return lowest_bit(lanes)
        lanes &= lanes - 1
    return -1


def health_left(rules: Options, own: Side, enemy: Side) -> int:
    """The enemy hero's, after the unblocked creatures and all but one of the hero's attacks."""
    blow = damage(rules, own.hero.attack, enemy.hero.defence)
    left = enemy.hero.health - blow * (quotient(own.hero_mana, rules.hero_attack_cost) - 1)
    return left - _unblocked_damage(rules, own, enemy, own.ready & ~_blocked_lanes(rules, enemy), 0)


def _blocked_lanes(rules: Options, side: Side) -> int:
    """The lanes from which a creature does not reach that side's hero."""
    blocked = lanes = side.occupied
    while lanes and rules.keywords & KEYWORD.guard:
        lane = lowest_bit(lanes)
        lanes &= lanes - 1
        if side.lanes[lane].keywords & KEYWORD.guard:
            blocked |= 5 << lane >> 1
    return blocked


def _unblocked_damage(rules: Options, own: Side, enemy: Side, lanes: int, boost: int) -> int:
    total = 0
    while lanes:
        card = own.lanes[lowest_bit(lanes)]
        lanes &= lanes - 1
        if not card.keywords & KEYWORD.defender:
            total += damage(rules, max(0, card.attack + boost), enemy.hero.defence)
    return total


def _wins_this_turn(rules: Options, own: Side, enemy: Side, card: Card, lane: int) -> bool:
    """By its `charge` and its `on_summon`, with the attacks that are ready anyway."""
    effects = effects_of(rules, own, card, ON_SUMMON)
    left = enemy.hero.health
    boost = 0
    own_boost = 0
    cleared = 0
    for place in range(effects.count):
        effect = effects.items[place]
        if effect.verb == VERB.attack:
            boost += effect.amount * (effect.to == TO.allies)
            own_boost += effect.amount * (effect.to == TO.self)
        elif effect.to == TO.enemy_hero:
            left += effect.amount * (
                int(effect.verb == VERB.health) - int(effect.verb == VERB.damage)
            )
        elif effect.verb == VERB.damage and (effect.to == TO.opposite or effect.to == TO.enemies):
            cleared |= _felled(enemy, targets(effect.to, lane, 0, enemy.occupied)[1], effect.amount)
    open_lanes = ~_blocked_lanes(rules, enemy) | cleared
    left -= _unblocked_damage(rules, own, enemy, own.ready & open_lanes, boost)
    if card.keywords & (KEYWORD.charge | KEYWORD.defender) == KEYWORD.charge:
        attack = max(0, card.attack + own_boost)
        if open_lanes >> lane & 1:
            left -= damage(rules, attack, enemy.hero.defence)
        elif card.keywords & KEYWORD.trample and enemy.occupied >> lane & 1:
            foe = enemy.lanes[lane]
            if not foe.keywords & KEYWORD.ward:
                left -= max(0, damage(rules, attack, foe.defence) - foe.health)
    if left > 0:
        return False
    return _hero_damage(effects, TO.own_hero) + _backlash(rules, own, enemy) < own.hero.health


def _felled(side: Side, lanes: int, amount: int) -> int:
    """Those of `lanes` whose creature so much damage kills."""
    felled = 0
    while lanes:
        lane = lowest_bit(lanes)
        lanes &= lanes - 1
        card = side.lanes[lane]
        felled |= int(card.health <= amount and not card.keywords & KEYWORD.ward) << lane
    return felled


def hero_attack_score(rules: Options, own: Side, enemy: Side, lane: int, left: int) -> int:
    """`left` is `health_left`."""
    if lane == AT_HERO:
        blow = damage(rules, own.hero.attack, enemy.hero.defence)
        return 2 * WINS if blow >= left else 6 * blow
    foe = enemy.lanes[lane]
    dealt = 0 if foe.keywords & KEYWORD.ward else damage(rules, own.hero.attack, foe.defence)
    if dealt < foe.health:
        return dealt
    avenged = effects_of(rules, enemy, foe, ON_DEATH).count
    if avenged and _backlash(rules, own, enemy) >= own.hero.health:
        return HOLD
    if own.ready >> lane & 1 and threat(rules, own.lanes[lane], enemy) >= left:
        return WINS
    return _bulk(foe)


def threat(rules: Options, card: Card, victim: Side) -> int:
    """What the creature would deal to that side's hero in a turn."""
    if card.keywords & KEYWORD.defender:
        return 0
    return damage(rules, card.attack, victim.hero.defence)


def _bulk(card: Card) -> int:
    return card.health + 3 * card.attack


def _hits_to_kill(rules: Options, card: Card, foe: Card) -> int:
    if card.keywords & KEYWORD.defender:
        return WINS
    dealt = max(1, damage(rules, card.attack, foe.defence))
    hits = 1 if card.keywords & KEYWORD.lethal else 1 + quotient(foe.health - 1, dealt)
    return hits + int(foe.keywords & KEYWORD.ward != 0)


def extra_worth(rules: Options, own: Side, enemy: Side, card: Card, kind: Kind, lane: int) -> int:
    """What a creature's keywords and effects add to its stats, if it is put in that lane."""
    keywords = _keyword_worth(rules, own, enemy, card, lane)
    return keywords + _lists_worth(rules, own, enemy, card, kind, lane)


def _lists_worth(rules: Options, own: Side, enemy: Side, card: Card, kind: Kind, lane: int) -> int:
    worth = 0
    for when in range(3):
        effects = kind.effects[when]
        if effects.count:
            halves = 2 if when == ON_SUMMON else 1 if when == ON_DEATH else 2 * _TURNS
            worth += effects_worth(rules, own, enemy, card, lane, effects) * halves // 2
    return worth


def _wins_at_once(own: Side, enemy: Side, effects: EffectList) -> bool:
    """Whether the list brings down the enemy hero before its owner's."""
    ours, theirs = own.hero.health, enemy.hero.health
    for place in range(effects.count):
        effect = effects.items[place]
        change = effect.amount * (int(effect.verb == VERB.health) - int(effect.verb == VERB.damage))
        ours += change * (effect.to == TO.own_hero)
        theirs += change * (effect.to == TO.enemy_hero)
        if ours <= 0 or theirs <= 0:
            return theirs <= 0
    return False


def _keyword_worth(rules: Options, own: Side, enemy: Side, card: Card, lane: int) -> int:
    """`defender`, `lethal` and `ward` count in who wins the lane."""
    blocked = enemy.occupied >> lane & 1
    target = enemy.lanes[lane] if blocked else enemy.hero
    hit = 0 if card.keywords & KEYWORD.defender else damage(rules, card.attack, target.defence)
    worth = 0
    if card.keywords & KEYWORD.charge:
        worth += hit if blocked else HERO_HEALTH * hit
    if card.keywords & KEYWORD.drain:
        worth += EACH_TURN * hit // 2
    if card.keywords & KEYWORD.trample and blocked:
        worth += HERO_HEALTH * (-target.health % max(1, hit))
    if card.keywords & KEYWORD.lethal and blocked and hit:
        worth += target.health
    if card.keywords & KEYWORD.guard:
        beside = enemy.occupied & ~own.occupied & 5 << lane >> 1
        while beside:
            worth += EACH_TURN * threat(rules, enemy.lanes[lowest_bit(beside)], own) // 2
            beside &= beside - 1
    return worth


def effects_worth(
    rules: Options, own: Side, enemy: Side, card: Card, lane: int, effects: EffectList
) -> int:
    """What a list would do for its owner on the board as it is, with `card` in `lane`."""
    worth = 0
    for place in range(effects.count):
        effect = effects.items[place]
        if effect.to == NO_TARGET:
            worth += _gift_worth(rules, own, effect)
            continue
        hostile, lanes = targets(effect.to, lane, own.occupied | 1 << lane, enemy.occupied)
        side = enemy if hostile else own
        total = 0
        count = 0
        if effect.to == TO.own_hero or effect.to == TO.enemy_hero:
            total = _change_worth(effect, side.hero, HERO_HEALTH)
            lanes = 0
        while lanes:
            each = lowest_bit(lanes)
            total += _change_worth(effect, side.lanes[each] if hostile or each != lane else card, 1)
            lanes &= lanes - 1
            count += 1
        if effect.to == TO.random_enemy:
            total //= max(1, count)
        worth += -total if hostile else total
    return worth


def _change_worth(effect: EffectRow, card: Card, health_worth: int) -> int:
    """What an effect is worth to the owner of its target."""
    if effect.verb == VERB.damage:
        if card.keywords & KEYWORD.ward:
            return -min(effect.amount, 3)
        return -health_worth * (_bulk(card) if effect.amount >= card.health else effect.amount)
    if effect.verb == VERB.health:
        return health_worth * effect.amount
    if effect.verb == VERB.attack:
        return 4 * max(effect.amount, -card.attack)
    if effect.verb == VERB.defence:
        return 2 * health_worth * max(min(effect.amount, 20), -card.defence)
    return 0


def _gift_worth(rules: Options, own: Side, effect: EffectRow) -> int:
    if effect.verb == VERB.draw:
        return 2  # The hand is filled at the end of the round anyway.
    if effect.verb == VERB.mana:
        return 4 * min(effect.amount, 10)
    if effect.verb == VERB.hero_mana:
        return 2 * own.hero.attack * min(effect.amount, 100) // rules.hero_attack_cost
    return 0


def _may_kill_own_hero(rules: Options, own: Side, enemy: Side, card: Card, fatigue: int) -> bool:
    """Whether the worst that the card could set off, with what is due anyway, is too much."""
    harm, kills = 0, card.keywords & KEYWORD.charge != 0
    for when in range(3):
        effects = effects_of(rules, own, card, when)
        for place in range(effects.count):
            effect = effects.items[place]
            if effect.verb == VERB.damage and effect.to == TO.own_hero:
                harm += effect.amount * (2 * _TURNS if when == ON_TURN else 1)
            elif effect.verb == VERB.damage and effect.to != TO.enemy_hero:
                kills = True
    if kills:
        harm += _backlash(rules, own, enemy)
    if not harm:
        return False
    harm += max(0, fatigue) + _hero_damage(rules.class_bonuses[own.hero_class].on_turn, TO.own_hero)
    return harm + _fielded_damage(rules, own, ON_TURN, TO.own_hero) >= own.hero.health


def _backlash(rules: Options, own: Side, enemy: Side) -> int:
    """What the hero would lose if every creature died."""
    ours = _fielded_damage(rules, own, ON_DEATH, TO.own_hero)
    return ours + _fielded_damage(rules, enemy, ON_DEATH, TO.enemy_hero)


def _fielded_damage(rules: Options, side: Side, when: int, to: int) -> int:
    total, lanes = 0, side.occupied
    while lanes:
        total += _hero_damage(effects_of(rules, side, side.lanes[lowest_bit(lanes)], when), to)
        lanes &= lanes - 1
    return total


def _hero_damage(effects: EffectList, to: int) -> int:
    total = 0
    for place in range(effects.count):
        effect = effects.items[place]
        total += effect.amount * (effect.verb == VERB.damage and effect.to == to)
    return total
