"""Whatever happens at a table survives a save, an undo and a record."""

import random
from typing import Any

from cardrules._core.chance import Scripted
from cardrules._formats.game import AnyGame
from cardrules._play.agent import random_move
from cardrules._play.record import Record
from cardrules._play.table import Table
from cardrules.testing._contracts import expect, viewers

AnyTable = Table[Any, Any, Any, Any, Any]

_CHANGES = 12


def check_table(game: AnyGame, rules: Any, start: Any, rng: random.Random) -> None:
    """Move, undo and resign at random, from `start` or a new game, with the rng or real dice."""
    dice = Scripted(then=rng) if rng.random() < 0.5 else None
    seed = rng.getrandbits(32)
    table = Table(game, seed=seed, rules=rules, start=start, chance=dice, fair_undo=False)
    for _ in range(_CHANGES):
        if table.result is None:
            version = table.version
            _change(table, rng)
            expect(table.version > version, "the version rises with every change")
    _check_kept(game, table)
    if table.result is None:
        table = Table.from_json(game, table.to_json(), chance=dice)
        for seat in range(rules.players):
            table.assign(seat, random_move)
        table.advance()
        _check_kept(game, table)
    left = {resignation.seat for resignation in table.resignations}
    expect(table.result and left.isdisjoint(table.result.winners), "a seat that left cannot win")


def _change(table: AnyTable, rng: random.Random) -> None:
    left = {resignation.seat for resignation in table.resignations}
    if rng.random() < 0.08:
        state = table.state
        table.resign(rng.choice([s for s in range(table.rules.players) if s not in left]))
        expect(table.state == state, "resigning does not change the state")
    elif not table.advance(1):
        seat, before = table.state.to_move, table.record()
        table.submit(seat, rng.choice(table.legal_actions(seat)), expect=table.version)
        if rng.random() < 0.3:
            table.undo(seat)
            expect(table.record() == before, "an undo takes back the move, and nothing else")


def _check_kept(game: AnyGame, table: AnyTable) -> None:
    loaded = Table.from_json(game, table.to_json())
    expect(loaded.to_json() == table.to_json(), "a loaded save is written as it was read")
    since = max(0, len(table.events(None)) - 4 * _CHANGES)
    for seat in viewers(table.rules.players):
        same = loaded.snapshot(seat, since) == table.snapshot(seat, since)
        expect(same, "a save keeps every seat's snapshot")
    record = Record.from_json(game, table.record().to_json())
    expect(record == table.record() and record.result == table.result, "a record keeps the game")
    resumed = Table.from_record(record)
    same = (resumed.state, resumed.result) == (table.state, table.result)
    expect(same and resumed.resignations == table.resignations, "a record can be played on")
