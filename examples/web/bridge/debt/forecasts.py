"""What playing a card will do, as far as the first roll or draw."""

import random
from collections import Counter
from collections.abc import Collection, Sequence
from functools import reduce
from itertools import groupby

import debtcycle
from debtcycle import CardDrawn, CardTaken, Event, Play, View

from ..frontend import Data, counted


def forecast(view: View, action: Play, names: Sequence[str], left: Collection[int]) -> Data:
    """`left` is the seats that have left the game."""
    certain = debtcycle.preview(view, action)
    after = reduce(debtcycle.follow, certain, view)
    verb, dealt = _dealt_next(view, action, len(certain)) if certain.cut_short else ("", Counter())
    marks, said = [], []
    for seat, name in enumerate(names):
        debts, cards = after.debts[seat] - view.debts[seat], dealt[seat]
        if debts:
            said.append(f"{name} will have {counted(after.debts[seat], 'debt')}.")
        if cards:
            deed = verb if cards > 0 else "lose"
            said.append(f"{name} will {deed} {counted(abs(cards), 'card')}.")
        if debts or cards:
            marks.append({"seat": seat, "debts": debts, "cards": cards})
    if after.direction != view.direction:
        said.append("The arrows will turn round.")
    if after.result is not None:
        said.append(_outcome(view.seat, [s for s in after.result.winners if s not in left]))
    elif after.doubled and not view.doubled:
        said.append(f"You may play {counted(after.plays_left, 'more card')}.")
    if said and certain.cut_short:
        said.append("The rest depends on chance.")
    return {
        "action": debtcycle.GAME.to_data(action),
        "marks": marks,
        "text": f"If you play it now: {' '.join(said)}" if said else "",
    }


def _outcome(seat: int | None, winners: Sequence[int]) -> str:
    """A preview knows only the rules, under which a seat that has left could win."""
    if not winners:
        return "The game will end."
    if seat not in winners:
        return "You will lose."
    return "You will win." if len(winners) == 1 else "You will share the win."


def _dealt_next(view: View, action: Play, told: int) -> tuple[str, Counter[int]]:
    """A preview stops where cards change hands. Which cards is luck, but how many is not."""
    dealt: Counter[int] = Counter()
    if any(effect.to == "fewest_debts" for effect in view.rules.card_list[action.card].on_play[1:]):
        return "", dealt  # Whom that reaches can depend on what is drawn before it.
    rng = random.Random(0)
    events: list[Event] = []
    debtcycle.apply(debtcycle.sample_state(view, rng), action, rng, on_event=events.append)
    kind, run = next(groupby(events[told:], type))
    for event in run:
        if isinstance(event, CardDrawn | CardTaken):
            dealt[event.seat] += 1
        if isinstance(event, CardTaken):
            dealt[event.target] -= 1
    return "draw" if kind is CardDrawn else "take", dealt
