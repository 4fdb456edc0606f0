"""A user's program. `test_package` type-checks it against the installed wheel, and runs it."""

import random
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import assert_never, assert_type

import cardrules
import debtcycle as dc
import duelcreatures as du


def words(action: du.Action) -> str:
    match action:
        case du.ChooseClass(hero_class):
            return hero_class.name
        case du.Summon(card_id, lane):
            return f"{card_id + lane}"
        case du.HeroAttack() | du.EndTurn():
            return "other"
        case _:
            assert_never(action)


def bot(view: dc.View, actions: Sequence[dc.Action], rng: random.Random) -> dc.Action:
    return rng.choice(actions)


rules = dc.Rules(players=2, deck=dc.Rules().deck.replace(dc.Card.DEBT, 30))
whole = dc.Rules(deck=dict.fromkeys(dc.Card, 2))
state = dc.apply(dc.new_game(rules), dc.Draw(), cardrules.Scripted(dc.Card.DEBT), on_event=print)
assert_type(rules.deck[dc.Card.DEBT], int)
assert_type(dc.outcomes(state, dc.Draw()), Mapping[dc.State, Fraction])
assert_type(dc.from_json(dc.to_json(state), dc.State), dc.State)
assert_type(dc.action_from_json(dc.to_json(dc.Pass())), dc.Action)

record = cardrules.play(dc.GAME, [bot, dc.agents.Search(iterations=2)], seed=1, rules=rules)
assert_type(record.state, dc.State)
assert record.state.result is not None
assert_type(record.state.result.reason, dc.Ending)
report = cardrules.tournament(dc.GAME, {"mine": bot, "any": dc.agents.random_move}, games=2, seed=1)
assert_type(report.standings["mine"].interval, tuple[float, float])

table = cardrules.Table(du.GAME, seed=1, agents={1: du.agents.heuristic})
assert_type(table.view(0).sides[0].lanes, tuple[du.Creature | None, ...])
assert_type(table.events(0), tuple[du.Event | cardrules.Rewind, ...])
assert_type(cardrules.Table.from_json(du.GAME, table.to_json()).state, du.State)
assert_type(du.Summon(1, 2).lane, int)
snapshot = table.snapshot(0)
assert_type(snapshot, cardrules.Snapshot[du.View, du.Action, du.Event])
assert_type(du.from_data(du.to_data(snapshot), cardrules.Snapshot).view, du.View)
assert_type(du.from_data(du.to_data(snapshot.view), du.View), du.View)
assert_type(du.from_data([], list[du.Action]), list[du.Action])
assert_type(du.why_not(snapshot.view, du.EndTurn()), cardrules.IllegalAction | None)
assert_type(du.preview(snapshot.view, snapshot.legal_actions[0]), cardrules.Preview[du.Event])
assert_type(cardrules.Table.from_record(record).view(0), dc.View)
for frame in snapshot.frames:
    assert_type(frame.view, du.View)
    du.describe(frame.event)
wall = du.CardDesign(
    count=2, attack=0, health=(20, 24), keywords=["guard"], on_turn=[du.Effect(mana=1)]
)
monks = {**du.Rules().class_bonuses, du.HeroClass("monk"): du.ClassBonus(deck={"wall": 9})}
assert_type(du.Rules(cards={"wall": wall}, class_bonuses=monks).card_list["wall"].cost, int)
assert_type(dc.expansion().card_list[dc.Card.STEAL_1].on_play[0].amount, int)
keyword: du.Keyword = "guard"
aims: tuple[du.Target, dc.Target] = ("enemies", "rolled")
assert_type(du.Effect(damage=1, to=aims[0]).to, du.Target | None)
assert_type(dc.Effect(draw=1, to=aims[1]).to, dc.Target | None)
assert_type(du.CardDesign(count=1, keywords=[keyword]).keywords, tuple[du.Keyword, ...])
assert_type(du.Triggered(0, 1, "on_turn", "wall").trigger, du.Trigger)
assert_type(du.HeroChanged(0, du.Hero(1, 1, 1), "health", 1).stat, du.Stat)
assert_type(du.GAME.describe(du.TurnEnded(0), du.Rules(), names=["You"]), str)
assert_type(dc.Card("audit").value, int | str)
assert_type(du.HeroClass("monk").value, int | str)
assert_type(table.question(), cardrules.Question[du.View, du.Action] | None)
print(words(table.legal_actions(0)[0]))


def mistakes() -> None:
    """Strict mypy reports an ignore that is not needed, so each of these must be an error."""
    dc.apply(state, du.EndTurn(), random.Random())  # type: ignore[arg-type]
    table.submit(0, dc.Pass())  # type: ignore[arg-type]
    dc.Rules(player=2)  # type: ignore[call-arg]
    dc.GAME.describe(dc.Pass(), du.Rules())  # type: ignore[arg-type]
    dc.no_such_name()  # type: ignore[attr-defined]
    du.Effect(damage=1, to="rolled")  # type: ignore[arg-type]
    dc.Effect(draw=1, to="enemies")  # type: ignore[arg-type]
    du.CardDesign(count=1, keywords=["gaurd"])  # type: ignore[list-item]
