"""Damages JSON values, saves and records: only `FormatError` may come out, and what is accepted
must be playable. `python -m tests.json_fuzz CASES` is the long run, within 2 GiB."""

import json
import random
import sys
from collections import Counter

import debtcycle
import duelcreatures
from cardrules import FormatError, IllegalAction, Move, Record, Snapshot, Table
from cardrules._formats.files import parse_object
from tests.helpers import FIXTURES

ODD_VALUES = [
    None,
    True,
    False,
    0,
    1,
    -1,
    2,
    7,
    1000,
    2**63,
    10**99,
    0.5,
    1e308,
    "",
    "undo",
    "\ud800",
]
ODD_VALUES += [[], {}, [[]], [None], [0, 1], {"type": []}, "debt", "elf", "gold", "play", "choose"]


def places(data):
    for key in list(data) if isinstance(data, dict) else range(len(data)):
        yield data, key
        if isinstance(data[key], dict | list):
            yield from places(data[key])


def damage(text, rng):
    if rng.random() < 0.15:
        raw = bytearray(text.encode())
        at = rng.randrange(len(raw))
        raw[at : at + rng.choice([0, 1, 9, len(raw)])] = rng.randbytes(rng.randrange(3))
        return bytes(raw)
    data = json.loads(text)
    for _ in range(rng.choice([1, 1, 1, 2, 4])):
        everywhere = list(places(data))
        # Half of the changes go near the top, which long lists would otherwise drown out.
        top = [(holder, key) for holder, key in everywhere if holder is data]
        holder, key = rng.choice(rng.choice([everywhere, top]) or [({"": 0}, "")])
        kind = rng.randrange(5)
        if kind == 0:
            del holder[key]
        elif kind == 1 and everywhere:
            other, name = rng.choice(everywhere)
            holder[key] = json.loads(json.dumps(other[name]))
        elif kind <= 3 and type(holder[key]) is int:
            holder[key] += rng.choice([-2, -1, 1, 2])
        else:
            holder[key] = json.loads(json.dumps(rng.choice(ODD_VALUES)))
    return json.dumps(data)


def play_on(game, state, rng):
    for _ in range(300):
        if state.result is not None:
            break
        view, actions = game.view(state, state.to_move), game.legal_actions(state)
        state = game.apply(state, game.agents.heuristic(view, actions, rng), rng)
    assert game.describe(game.view(state, 0))
    assert game.from_json(game.to_json(state), game.State) == state


def use(game, kind, text, rng):
    """Read `text`, which began as a `kind`. False if it was refused."""
    readers = {
        "Save": lambda: Table.from_json(game.GAME, text),
        "Snapshot": lambda: game.from_data(parse_object(text), Snapshot),
        "Move": lambda: game.from_data(parse_object(text), Move),
        "Record": lambda: Record.from_json(game.GAME, text),
        **{t.__name__: lambda: game.action_from_json(text) for t in game.GAME.action_types},
        **{t.__name__: lambda: game.event_from_json(text) for t in game.GAME.event_types},
    }
    try:
        value = readers[kind]() if kind in readers else game.from_json(text, getattr(game, kind))
    except FormatError:
        return False
    if isinstance(value, Table):
        assert len(value.snapshot(None).frames) == len(value.events(None))
        while value.can_undo and rng.random() < 0.5:
            value.undo()
        play_on(game, Table.from_json(game.GAME, value.to_json()).state, rng)
    elif isinstance(value, Record):
        assert [value.first_state, *(s.state for s in value.replay())][-1] == value.state
        assert Table.from_record(value).state == value.state
        assert value.result is None or sum(value.result.payoffs) > 0.99
    elif isinstance(value, game.Rules):
        play_on(game, game.new_game(value), rng)
    elif isinstance(value, game.View):
        play_on(game, game.sample_state(value, rng), rng)
    elif isinstance(value, game.State):
        play_on(game, value, rng)
    else:
        assert game.describe(value)
        if isinstance(value, game.Action):
            try:
                game.apply(game.position(), value, rng)
            except IllegalAction:
                assert value not in game.legal_actions(game.position())
    return True


def fuzz(game, cases, seed):
    """How many cases were accepted (True) and refused (False)."""
    rng, name = random.Random(seed), game.__name__
    small = (FIXTURES / f"{name}-values-1.jsonl").read_text().splitlines()
    large = [path.read_text() for path in sorted(FIXTURES.glob(f"{name}-*-[12].json"))]
    table = Table.load(game.GAME, FIXTURES / f"{name}-save-2.json")
    early = Table.from_record(table.record(), upto=2, seed=1)
    for seat in range(1, early.rules.players):
        early.resign(seat)
    large += [game.to_json(early.snapshot(0))]
    small += map(game.to_json, (early.result, *table.record().moves[:2]))
    large += [line for line in small if json.loads(line)["type"] in ("Rules", "State", "View")]
    verdicts = Counter()
    for _ in range(cases):
        sample = rng.choice(rng.choice([small, large, large]))
        text = damage(sample, rng)
        try:
            verdicts[use(game, json.loads(sample)["type"], text, rng)] += 1
        except Exception as error:
            error.add_note(f"The input was: {text!r}")
            raise
    return verdicts


if __name__ == "__main__":
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
    for package in (debtcycle, duelcreatures):
        print(package.__name__, dict(fuzz(package, int(sys.argv[1]), seed=2)))
