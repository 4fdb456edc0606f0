"""From one view to the next, an event at a time."""

from bisect import bisect

from attrs import evolve

from cardrules._core.timeline import can_become, fits, followed
from debtcycle._engine import events
from debtcycle._engine.cards import DEBT, Card, extension
from debtcycle._engine.effects import D10, target_die, target_of
from debtcycle._engine.events import Event, redact
from debtcycle._engine.state import DRAW_PHASE, PLAY_PHASE, Phase, plus
from debtcycle._engine.turns import next_waiting
from debtcycle._engine.views import View, result_shown


def follow(view: View, event: Event) -> View:
    """The view after one event, for animating a move step by step.

    After a move's last event, it is exactly that seat's `view` of the new state. The views in
    between are only for drawing. The event is redacted for the view's seat, if it was not before.

    Raises:
        cardrules.InvalidState: The event cannot come next.
        TypeError: It is no event of this game. A table's `cardrules.Rewind` is not one.
    """
    return followed(view, event, View, redact, _after)


def _after(view: View, event: Event) -> View:
    match event:
        case events.PhaseStarted(number, phase):
            return _phase_started(view, number, phase)
        case events.TurnStarted(seat):
            return _turn_started(view, seat)
        case events.CardDrawn(seat, card):
            return _card_drawn(view, seat, card)
        case events.GameEnded(result):
            shown = result_shown(view)
            fits(shown and can_become(shown, result), "the table does not show that result")
            return evolve(
                view, result=result, to_move=None, waiting=(), plays_left=0, doubled=False
            )
    fits(view.phase is PLAY_PHASE, "it is the draw phase")
    match event:
        case events.Reversed(direction):
            return _reversed(view, direction)
        case events.DebtDiscarded(seat):
            fits(view.debts[seat], "the seat has no debt")
            return evolve(view, debts=plus(view.debts, seat, -1), discard=(DEBT, *view.discard))
    fits(event.seat == view.to_move, f"it is seat {view.to_move}'s turn")
    match event:
        case events.CardPlayed(seat, card):
            return _card_played(view, seat, card)
        case events.Passed():
            fits(view.plays_left, "the turn is over")
            return evolve(view, plays_left=0)
        case events.TargetRolled(seat, roll, target):
            fits(roll in target_die(view.rules), "the die has no such face")
            fits(target == target_of(seat, roll, view.direction, view.rules), "it lands elsewhere")
            return view
        case events.GambleRolled(roll=roll):
            fits(roll in D10, "the die has no such face")
            return view
        case events.DebtsGiven(seat, target, count):
            fits(target != seat and 0 < count <= view.debts[seat], "those debts cannot be given")
            return evolve(view, debts=plus(plus(view.debts, seat, -count), target, count))
        case events.DebtsSwapped(seat, target, debts, target_debts):
            had = view.debts[target], view.debts[seat]
            fits(target != seat and (debts, target_debts) == had, "they have other debts")
            gap = debts - target_debts
            return evolve(view, debts=plus(plus(view.debts, seat, gap), target, -gap))
        case events.CardTaken(seat, target, card):
            fits(target != seat, "a seat cannot take from itself")
            return _gained(_lost(view, target, card), seat, card)
        case events.PlaysGranted(_, plays):
            fits(not view.doubled and plays >= 0, "the turn cannot be extended so")
            return evolve(view, plays_left=plays, doubled=True)


def _phase_started(view: View, number: int, phase: Phase) -> View:
    fits(not view.waiting and not view.plays_left, "a turn is still to come")
    due = (view.round, PLAY_PHASE) if view.phase is DRAW_PHASE else (view.round + 1, DRAW_PHASE)
    fits((number, phase) == due, "that phase is not next")
    return evolve(view, round=number, phase=phase, waiting=tuple(range(view.rules.players)))


def _turn_started(view: View, seat: int) -> View:
    fits(view.waiting and not view.plays_left, "no turn is due")
    players = view.rules.players
    first = view.leader if len(view.waiting) == players else view.to_move or 0
    due = next_waiting(first, sum(1 << each for each in view.waiting), view.direction, players)
    fits(seat == due, f"seat {due} is next")
    return evolve(
        view,
        to_move=seat,
        waiting=tuple([each for each in view.waiting if each != seat]),
        plays_left=int(view.phase is PLAY_PHASE),
        doubled=False,
    )


def _card_drawn(view: View, seat: int, card: Card | None) -> View:
    fits(view.deck_size, "the deck is empty")
    fits(view.phase is PLAY_PHASE or seat == view.to_move, f"it is seat {view.to_move}'s turn")
    view = evolve(view, deck_size=view.deck_size - 1)
    if card is DEBT:
        return evolve(view, debts=plus(view.debts, seat, 1))
    return _gained(view, seat, card)


def _card_played(view: View, seat: int, card: Card) -> View:
    fits(view.plays_left, "the turn is over")
    fits(card in view.rules._playable[view.doubled], "it cannot be played")
    view = evolve(_lost(view, seat, card), discard=_with(view.discard, card))
    extra = extension(view.rules.card_list[card])
    if extra and extra.odds is None:
        return evolve(view, plays_left=extra.amount, doubled=True)
    return evolve(view, plays_left=view.plays_left - 1)


def _gained(view: View, seat: int, card: Card | None) -> View:
    fits(card is not None or seat != view.seat, "it was redacted for another seat")
    fits(card is None or card in view.rules._playable[False], "these rules have no such card")
    hand = _with(view.hand, card) if card is not None and seat == view.seat else view.hand
    return evolve(view, hand=hand, hand_sizes=plus(view.hand_sizes, seat, 1))


def _lost(view: View, seat: int, card: Card | None) -> View:
    fits(card in view.hand if seat == view.seat else view.hand_sizes[seat], "it is not in the hand")
    hand = [*view.hand]
    if seat == view.seat and card is not None:
        hand.remove(card)
    return evolve(view, hand=tuple(hand), hand_sizes=plus(view.hand_sizes, seat, -1))


def _reversed(view: View, direction: int) -> View:
    fits(direction == -view.direction, "play does not turn that way")
    if not view.rules.reverse_restarts:
        return evolve(view, direction=direction)
    others = tuple([seat for seat in range(view.rules.players) if seat != view.to_move])
    return evolve(view, direction=direction, leader=view.to_move or 0, waiting=others)


def _with(cards: tuple[Card, ...], card: Card) -> tuple[Card, ...]:
    place = bisect(cards, card)
    return (*cards[:place], card, *cards[place:])
