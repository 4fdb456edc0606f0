"""What the value network is told of a position. Each feature is a number from 0 to 15.

A card is known only by its `Outlook`. As in `worth.py`, Numba compiles these same functions.
Changing one means training the network again.
"""

from collections.abc import Sequence
from typing import NamedTuple

from cardrules._search.network import Judge, signed, soft
from debtcycle._engine.state import DEBTS
from debtcycle._players.worth import (
    Options,
    Position,
    Table,
    best_few,
    gain,
    outlook,
    position_of,
    worth,
)

PIECES = "rival", "setting", "card"
_RIVAL, _SETTING, _CARD = range(len(PIECES))


class Sight(NamedTuple):
    """What the viewer knows beyond the fields that a view and a board share."""

    seat: int
    looked: int  # 1 if it has looked at its hand
    waiting: int  # a bit for each seat
    hand: Sequence[int]  # piles
    discard: Sequence[int]


class Stock(NamedTuple):
    """What a card that the viewer has not seen would do for one seat, on the average."""

    useful: float  # the share that are worth playing; the others count as 0 below
    shed: float
    burden: float
    cards: float
    win: float
    loss: float
    large: float  # the share that gain more than two debts
    plays: float
    debts: float  # the share of the deck that are debts


class Player(NamedTuple):
    at: Position
    stock: Stock
    hand_size: int
    turn: int  # its place in the round
    plays: int  # left in the turn, with 3 more if that has been extended
    turns: float  # left in the game
    draws: float


def survey(game: Table, rules: Options, sight: Sight, judge: Judge) -> float:
    """The viewer's expected payoff in an open game."""
    own = player_of(game, rules, sight, sight.seat)
    judge.begin()
    judge.add_piece(_SETTING, 0, setting_features(game, rules, own))
    for away in range(1, rules.players):
        rival = player_of(game, rules, sight, (sight.seat + away * game.direction) % rules.players)
        judge.add_piece(_RIVAL, 0, rival_features(rules, own, rival, away))
    for kind in range(rules.kind_count):
        if sight.looked and sight.hand[kind]:
            judge.add_piece(_CARD, 0, card_features(rules, own, kind, sight.hand[kind]))
    return judge.conclude(table_features(game, rules, sight, own))


def player_of(game: Table, rules: Options, sight: Sight, seat: int) -> Player:
    at, playing = position_of(game, rules, seat), game.plays_left > 0
    moving = game.to_move == seat
    to_come = moving | sight.waiting >> seat & 1
    rounds = _rounds_left(game, rules)
    return Player(
        at,
        _stock(game, rules, sight, at),
        game.hand_sizes[seat],
        4 * playing + 2 * moving + to_come,
        moving * (min(game.plays_left, 8) + 3 * game.doubled),
        rounds + (to_come if playing else 1),
        rounds + (0 if playing else to_come),
    )


def _stock(game: Table, rules: Options, sight: Sight, at: Position) -> Stock:
    useful = shed = burden = cards = win = loss = large = plays = 0.0
    unseen = 0
    for kind in range(DEBTS + 1, rules.kind_count):
        count = rules.kinds[kind].copies - sight.discard[kind] - sight.looked * sight.hand[kind]
        if count:
            seen = outlook(rules, at, kind)
            unseen += count
            plays += count * min(seen.plays, 4.0)
            if rules.must_play or worth(rules, at, seen) > 0:
                useful += count
                large += count * (gain(rules, seen) > 2)
                shed += count * seen.shed
                burden += count * seen.burden
                cards += count * seen.cards
                win += count * seen.win
                loss += count * seen.loss
    debts = game.deck_size - unseen - sight.looked * game.hand_sizes[sight.seat]
    for seat in range(rules.players):
        debts += game.hand_sizes[seat]
    one = 1 / max(1, unseen)
    return Stock(
        one * useful,
        one * shed,
        one * burden,
        one * cards,
        one * win,
        one * loss,
        one * large,
        one * plays,
        debts / game.deck_size,
    )


def rival_features(rules: Options, own: Player, rival: Player, away: int) -> tuple[float, ...]:
    """`away` counts seats from the viewer, in the direction of play."""
    at, stock = rival.at, rival.stock
    future = at.debt + _drift(rival, rival.turns, rival.hand_size)
    return (
        at.debt,
        signed(at.debt - own.at.debt, 3),
        at.debt - own.at.least,
        rival.hand_size,
        rival.turn,
        rival.plays,
        away,
        rules.players - away,
        soft(rival.turns, 4),
        signed(future - own.at.debt, 3),
        signed(future, 4),
        rules.players,
        signed(stock.shed, 0.7),
        signed(stock.burden, 0.3),
        soft(stock.win, 0.25),
        soft(stock.loss, 0.05),
        soft(stock.large, 0.1),
        soft(stock.useful, 0.7),
    )


def setting_features(game: Table, rules: Options, own: Player) -> tuple[float, ...]:
    stock = own.stock
    return (
        rules.players,
        2 * rules.must_play + rules.self_target,
        rules.lost_gamble_draws,
        rules.reverse_restarts,
        soft(game.deck_size / rules.players, 8),
        soft(stock.debts, 0.4),
        soft(stock.useful, 0.7),
        signed(stock.shed, 0.7),
        signed(stock.burden, 0.3),
        soft(stock.cards, 0.2),
        soft(stock.win, 0.25),
        soft(stock.loss, 0.05),
        soft(stock.large, 0.1),
        soft(stock.plays, 0.2),
        soft(rules.usual_worth, 0.5),
        soft(_rounds_left(game, rules), 4),
    )


def card_features(rules: Options, own: Player, kind: int, count: int) -> tuple[float, ...]:
    """A kind in the hand: what it would do now, and if its player were far ahead or behind."""
    at = own.at
    seen = outlook(rules, at, kind)
    ahead = outlook(rules, Position(1, 4, 4.0, 4, 4, 2.0, 2.0, False), kind)
    behind = outlook(rules, Position(6, 2, 3.0, 3, 3, 2.0, 2.0, True), kind)
    return (
        count,
        signed(seen.shed, 1.5),
        signed(seen.burden, 0.7),
        soft(seen.cards, 1),
        15 * seen.win,
        15 * seen.loss,
        soft(seen.plays, 2),
        soft(seen.luck, 2),
        signed(worth(rules, at, seen), 2),
        signed(at.debt - seen.shed, 2),
        signed(at.least + seen.burden - at.debt + seen.shed, 3),
        15 * ahead.win,
        signed(gain(rules, ahead), 1.5),
        signed(gain(rules, behind), 2),
        soft(own.turns, 4),
        own.turn,
    )


def table_features(game: Table, rules: Options, sight: Sight, own: Player) -> tuple[float, ...]:
    at, turns = own.at, own.turns
    best = total = burden = win = extra = 0.0
    useful = second = leaders = 0
    for kind in range(DEBTS + 1, rules.kind_count):
        count = sight.looked * sight.hand[kind]
        if count:
            seen = outlook(rules, at, kind)
            spent = seen.plays > 0 and own.plays > 0 and game.doubled > 0
            extra = extra if spent else max(extra, seen.plays)
            if worth(rules, at, seen) > 0:
                best = max(best, seen.shed)
                burden = max(burden, seen.burden)
                win = max(win, seen.win)
                total += count * max(0.0, seen.shed)
                useful += count
    for seat in range(rules.players):
        behind = game.debts[seat] - at.least
        leaders += seat != sight.seat and behind == 0
        second += seat != sight.seat and behind == 1
    plays = max(extra, 1.0 * game.plays_left if own.plays else 1.0)
    at_once = best_few(plays, best, total, useful)
    in_time = best_few(min(turns, 1.0) * plays + max(0.0, turns - 1), best, total, useful)
    hidden = (1 - sight.looked) * own.hand_size
    future = at.debt - in_time + _drift(own, max(0.0, turns - useful), hidden)
    return (
        at.debt,
        soft(at.debt, 6),
        at.least,
        7 + at.least - at.debt,
        signed(at.least - at.debt, 4),
        signed(at.mean - at.debt, 4),
        leaders,
        second,
        rules.players,
        own.turn,
        own.plays,
        soft(turns, 4),
        soft(_rounds_left(game, rules), 4),
        hidden,
        useful,
        15 * win,
        soft(burden, 0.7),
        soft(extra, 2),
        signed(at.debt - at_once, 2),
        signed(at.debt - in_time, 3),
        signed(at.least - at.debt + in_time, 3),
        signed(at.least - future, 3),
        signed((at.least - future) / (turns + 0.5) ** 0.5, 1.5),
    )


def _rounds_left(game: Table, rules: Options) -> float:
    """After this one. The deck may run out before the limit."""
    by_deck = game.deck_size / (rules.players + 0.25) - 1 + (game.plays_left > 0) / 2
    by_limit = rules.max_rounds - game.round if rules.max_rounds else by_deck
    return max(0.0, min(by_deck, by_limit))


def _drift(player: Player, turns: float, hidden: int) -> float:
    """The debt that a player is likely to gain by drawing, less what unseen cards will shed."""
    debts = player.draws * player.stock.debts
    return debts - min(turns, player.draws - debts + hidden / 3) * player.stock.shed
