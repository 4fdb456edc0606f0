"""Whatever the page foretells agrees with the events of the move, under any rules."""

import json
import random
from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

import cardrules
import debtcycle
import debtcycle.strategies
import duelcreatures as duel
import duelcreatures.strategies
from examples.web import bridge

NAMES = ["Ann", *bridge.COMPUTER_NAMES]
DAMAGE = duel.CreatureHit | duel.HeroHit | duel.CreatureDamaged | duel.HeroDamaged


def forecasts_and_events(game, rules, seed):
    """Along a random game: each forecast, the view before its move, and the move's outcome."""
    rng = random.Random(seed)
    table, cursors = cardrules.Table(game.GAME, rules=rules, seed=seed), Counter()
    for _ in range(40):
        if (seat := table.state.to_move) is None:
            return
        frontend, names = bridge.FRONTENDS[game.__name__], NAMES[: rules.players]
        update = json.loads(json.dumps(bridge.update(frontend, table, seat, cursors[seat], names)))
        cursors[seat] = update["snapshot"]["cursor"]
        for forecast in update["details"]["forecasts"]:
            events, action = [], game.GAME.action_from_json(forecast["action"])
            after = game.apply(table.state, action, rng, on_event=events.append)
            yield forecast, table.view(seat), events, game.view(after, seat)
        table.submit(seat, rng.choice(table.legal_actions(seat)))


@settings(max_examples=10)
@given(duel.strategies.rules(), st.integers(0, 99))
def test_the_duels_tags_are_what_the_move_then_does(rules, seed):
    for forecast, before, events, after in forecasts_and_events(duel, rules, seed):
        dealt, killed = Counter(), set()
        for event in events:
            place = (getattr(event, "seat", None), getattr(event, "lane", None))
            if isinstance(event, DAMAGE):
                dealt[place] += event.damage
                killed |= set() if event.health else {place}
        marks = {(mark["seat"], mark["lane"]): mark for mark in forecast["marks"]}
        foretold = Counter({place: mark.get("damage", 0) for place, mark in marks.items()})
        doomed = {place for place, mark in marks.items() if mark.get("fatal")}
        won = after.result is not None and after.result.winner == before.seat
        if any(mark.get("maybe") for mark in marks.values()):
            assert (foretold <= dealt, doomed <= killed, forecast["wins"]) == (True, True, False)
        else:
            assert (+foretold, doomed, forecast["wins"]) == (+dealt, killed, won)


@settings(max_examples=10)
@given(debtcycle.strategies.rules(), st.integers(0, 99))
def test_the_debt_cycles_tags_are_what_the_card_then_does(rules, seed):
    for forecast, before, events, after in forecasts_and_events(debtcycle, rules, seed):
        marks = {mark["seat"]: mark for mark in forecast["marks"]}
        drawn = Counter(each.seat for each in events if isinstance(each, debtcycle.CardDrawn))
        for seat, debts in enumerate(before.debts):
            if forecast["text"] and "chance" not in forecast["text"]:
                assert after.debts[seat] == debts + marks.get(seat, {}).get("debts", 0)
            if "will draw" in forecast["text"]:
                assert marks.get(seat, {}).get("cards", 0) <= drawn[seat]
        assert "You will win" not in forecast["text"] or after.result.winners == (before.seat,)
