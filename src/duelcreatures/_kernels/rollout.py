"""How the expert plays on where the network is out of its range.

Each move gets a weighted sum of features. Damage is measured in whole heroes, so that the weights
carry over to other rules. `tests/benchmarks/fast_tune_rollout.py` fits them.
"""

from typing import NamedTuple

from cardrules._fast.bits import lowest_bit, quotient
from cardrules._fast.compiling import kernel
from duelcreatures._kernels.board import (
    AT_HERO,
    CHOOSE,
    CREATURE,
    END_TURN,
    HERO_ATTACK,
    HIGH,
    SUMMON,
    Board,
    Options,
    Side,
)
from duelcreatures._kernels.legality import choices
from duelcreatures._kernels.policies import best_class, unblocked
from duelcreatures._kernels.step import damage


class Weights(NamedTuple):
    # The race
    turns: float = 1.89
    turns_per_life: float = 2.48
    attack: float = 0.32
    attack_when_close: float = 1.52
    attack_when_ahead: float = -0.11
    defence: float = 1.54
    defence_when_close: float = 4.08
    defence_when_ahead: float = -0.15
    # Any summon
    summon: float = 0.77
    mana_used: float = 0.50
    mana_for_another: float = -0.19
    health: float = -0.26
    threat: float = -0.43
    deck_empty: float = -2.10
    # Into an open lane
    open_lane: float = -0.27
    open_lane_turns: float = -0.04
    open_lane_health: float = -0.01
    finishing: float = -0.11
    # In front of a foe
    block_turns: float = 1.52
    wins_lane: float = 1.93
    attacks_after_win: float = 0.28
    saves_after_win: float = 1.04
    wears_down: float = 0.27
    block_in_danger: float = 8.60
    hero_could_kill: float = -0.15
    # The hero's attack
    at_hero: float = 0.55
    at_hero_damage: float = 9.16
    at_hero_finishing: float = 2.52
    at_creature: float = 2.05
    wound: float = 1.19
    foe_threat: float = 9.97
    kill: float = -0.28
    kill_unblocked: float = -0.05
    kill_threat: float = 0.83
    kill_health: float = 1.07
    kill_opens_lane: float = -0.02
    kill_opens_lane_now: float = 0.12
    kill_in_danger: float = 2.48


FITTED = Weights()
_WIN = 1e9


class Race(NamedTuple):
    """How the game stands for the mover."""

    unit: float  # one health, in whole heroes
    turns: float  # a guess at how many are left
    attack: float  # the worth of one damage dealt
    defence: float  # the worth of one damage stopped
    danger: float  # 1 if the enemy can win next turn as things stand
    outgoing: int  # what unblocked creatures will deal this turn
    enemy_health_soon: int  # after this turn and the next, as things stand


@kernel
def rollout_move(board: Board, rules: Options) -> int:
    return weighted_move(board, rules, FITTED)


@kernel
def weighted_move(board: Board, rules: Options, w: Weights) -> int:
    if board.choosing:
        return CHOOSE + best_class(board, rules)
    own, enemy = board.sides[board.to_move], board.sides[1 - board.to_move]
    creatures, empty, targets = choices(board, rules)
    if not (targets or (creatures and empty)):
        return END_TURN
    race = _race(own, enemy, rules, w)
    move = _hero_attack(own, enemy, rules, race, w) if targets else END_TURN
    if move == END_TURN:
        move = _summon(board, rules, creatures, empty, race, w)
    return move


@kernel
def _next_turn(side: Side, victim: Side, rules: Options) -> int:
    """What `side` will deal to the hero in its next turn, as things stand."""
    hero_mana = side.hero_mana + rules.class_bonuses[side.hero_class].hero_mana
    blow = damage(rules, side.hero.attack, victim.hero.defence)
    creatures = unblocked(side, victim, rules, side.occupied)
    return creatures + blow * int(hero_mana >= rules.hero_attack_cost)


@kernel
def _race(own: Side, enemy: Side, rules: Options, w: Weights) -> Race:
    unit = 1 / (1 + rules.hero.health[HIGH])
    life, enemy_life = own.hero.health * unit, enemy.hero.health * unit
    outgoing, incoming = unblocked(own, enemy, rules, own.ready), _next_turn(enemy, own, rules)
    following = _next_turn(own, enemy, rules)
    ahead = life - enemy_life + (outgoing + 2 * (following - incoming)) * unit
    attack = w.attack + w.attack_when_close / (enemy_life + 0.2) + w.attack_when_ahead * ahead
    defence = w.defence + w.defence_when_close / (life + 0.2) + w.defence_when_ahead * ahead
    return Race(
        unit,
        w.turns + w.turns_per_life * min(life, enemy_life),
        attack * unit,
        defence * unit,
        1.0 if incoming >= own.hero.health else 0.0,
        outgoing,
        enemy.hero.health - outgoing - following,
    )


@kernel
def _summon(
    board: Board, rules: Options, creatures: int, empty: int, race: Race, w: Weights
) -> int:
    own, enemy = board.sides[board.to_move], board.sides[1 - board.to_move]
    unopposed = empty & ~enemy.occupied
    best, best_score, untried = END_TURN, 0.0, creatures
    while untried:
        number = lowest_bit(untried)
        untried &= untried - 1
        card, cost = own.army[number], rules.cost_of[number]
        threat = damage(rules, card.attack, enemy.hero.defence)
        base = w.summon + w.mana_used * cost / (1 + board.mana) + w.deck_empty * (own.deck == 0)
        base += (w.health * card.health + w.threat * threat) * race.unit
        others = creatures ^ 1 << number
        if others and cost + rules.cost_of[lowest_bit(others)] <= board.mana:
            base += w.mana_for_another
        if unopposed:
            score = base + w.open_lane + race.attack * threat * (race.turns + w.open_lane_turns)
            score += w.open_lane_health * card.health * race.unit
            score += w.finishing * (threat >= race.enemy_health_soon)
            if score > best_score:
                best, best_score = SUMMON + number * CREATURE + lowest_bit(unopposed), score
        lanes = empty & enemy.occupied
        while lanes:
            lane = lowest_bit(lanes)
            lanes &= lanes - 1
            foe = enemy.lanes[lane]
            stopped = damage(rules, foe.attack, own.hero.defence)
            dealt = max(1, damage(rules, card.attack, foe.defence))
            to_win = 1 + quotient(foe.health - 1, dealt)
            to_lose = 1 + quotient(card.health - 1, max(1, damage(rules, foe.attack, card.defence)))
            score = base + race.defence * stopped * (min(to_lose, race.turns) + w.block_turns)
            worn = min(1.0, (to_lose - 1) / to_win)
            score += (w.wears_down * worn + w.block_in_danger * race.danger) * stopped * race.unit
            score += w.hero_could_kill * (damage(rules, own.hero.attack, foe.defence) >= foe.health)
            after = w.attacks_after_win * race.attack * threat * max(0.0, race.turns - to_win)
            after += w.saves_after_win * race.defence * stopped * max(0.0, race.turns - to_lose)
            score += (w.wins_lane + after) * (to_win < to_lose)
            if score > best_score:
                best, best_score = SUMMON + number * CREATURE + lane, score
    return best


@kernel
def _hero_attack(own: Side, enemy: Side, rules: Options, race: Race, w: Weights) -> int:
    """The best attack, or END_TURN if the hero mana is better kept."""
    blow = damage(rules, own.hero.attack, enemy.hero.defence)
    needed = enemy.hero.health - race.outgoing
    if blow * quotient(own.hero_mana, rules.hero_attack_cost) >= needed:
        return HERO_ATTACK + AT_HERO
    best, best_score = END_TURN, 0.0
    score = w.at_hero + w.at_hero_damage * race.attack * blow
    score += w.at_hero_finishing * (blow >= race.enemy_health_soon)
    if score > best_score:
        best, best_score = HERO_ATTACK + AT_HERO, score
    lanes = enemy.occupied
    while lanes:
        lane = lowest_bit(lanes)
        lanes &= lanes - 1
        foe, card = enemy.lanes[lane], own.lanes[lane]
        facing, ready = own.occupied >> lane & 1, own.ready >> lane & 1
        dealt = damage(rules, own.hero.attack, foe.defence)
        stopped = damage(rules, foe.attack, own.hero.defence)
        freed = facing * damage(rules, card.attack, enemy.hero.defence)
        score = (
            w.at_creature + (w.wound * min(dealt, foe.health) + w.foe_threat * stopped) * race.unit
        )
        if dealt + ready * damage(rules, card.attack, foe.defence) >= foe.health:
            score += w.kill + w.kill_health * foe.health * race.unit
            score += (
                race.defence
                * stopped
                * (w.kill_threat + w.kill_unblocked * race.turns * (1 - facing))
            )
            score += w.kill_opens_lane * race.attack * freed * race.turns
            score += w.kill_in_danger * race.danger * stopped * race.unit * (1 - facing)
        if ready and dealt >= foe.health:
            score += _WIN if freed >= needed else w.kill_opens_lane_now * race.attack * freed
        if score > best_score:
            best, best_score = HERO_ATTACK + lane, score
    return best
