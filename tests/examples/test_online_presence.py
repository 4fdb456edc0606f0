"""Whatever has happened in a room, those who are there can go on without losing.

The rooms run in this process, on a real database, with a clock that the test moves.
"""

import asyncio
import sqlite3
import sys
import tempfile
import threading
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import orjson
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from tests.online_support import DEBT, DUEL, SERVE

sys.path += [str(SERVE.parent), str(SERVE.parents[1] / "web")]

import bridge
from server import messages, presence, room
from server.presence import Client
from server.room import Limits
from server.rooms import Rooms
from server.store import Row, Store
from server.workers import Workers

NAMES = ["Ann", "Bob", "Cy", "Di"]
THREE = DEBT | {"options": DEBT["options"] | {"opponents": "2"}}
AWAY_SECONDS = Limits().away_seconds


class Tab:
    """What a page knows: the updates that it has been sent, and nothing else."""

    def __init__(self, name, room):
        self.name, self.client, self._room = name, Client(name, live=True), room
        self.snapshot, self._visit = None, ExitStack()
        self._visit.enter_context(room.visit(self.client))

    def close(self):
        self._visit.close()

    async def read(self):
        if self.client.news.is_set():
            self.client.news.clear()
            update = orjson.loads(orjson.dumps(await self._room.update_for(self.client)))
            self.room = update["room"]
            if update["table"]:
                self.table, self.snapshot = update["table"], update["table"]["snapshot"]

    async def ask(self, kind):
        """The reason for which it was refused, or None."""
        version, legal = (self.snapshot or {}).get("version", 0), self.legal
        fields = {
            "Sit": {"name": self.name},
            "Move": {"action": legal[-1] if legal else {"type": "Pass"}, "expect": version},
            "Ready": {"expect": version},
            **{kind: {"seat": self.room["mover"] or 0} for kind in ("Replace", "Claim")},
        }.get(kind, {})
        try:
            await self._room.handle(
                self.client, getattr(messages, kind)(self.room["match"], **fields)
            )
        except messages.Refusal as refusal:
            return refusal.reason
        return None

    @property
    def legal(self):
        return self.snapshot["legal_actions"] if self.snapshot else []

    @property
    def me(self):
        people = [*self.room["seats"], *self.room["queue"]]
        return next((person for person in people if person and person["you"]), None)


class House:
    """One server, and the tabs that are open on its one room."""

    def __init__(self, folder, time):
        self.path, self.time, self.tabs = Path(folder, "rooms.sqlite"), time, []

    async def start(self):
        self.store = Store(self.path)
        self.store._db.execute("PRAGMA synchronous = OFF")  # for speed; no power is cut here
        self.rooms = Rooms(self.store, Limits())

    async def stop(self):
        while self.tabs:
            self.tabs.pop().close()
        await self.rooms.close()

    async def create(self, game, turn_seconds=0):
        await self.start()
        request = messages.Create(**game, name="Ann", turn_seconds=turn_seconds)
        self.room_id = (await self.rooms.create(request, "Ann", "")).id
        return await self.enter("Ann")

    async def enter(self, name):
        self.room = await self.rooms.find(self.room_id)
        self.tabs.append(Tab(name, self.room))
        await self.settle()
        return self.tabs[-1]

    async def leave(self, tab):
        self.tabs.remove(tab)
        tab.close()
        await self.settle()

    async def ask(self, tab, kind):
        reason = await tab.ask(kind)
        await self.settle()
        return reason

    async def wait(self, seconds):
        self.time[0] += seconds
        self.room.recount()  # as the room's own timer would
        await self.settle()

    async def settle(self):
        """Until the room has done all that it does by itself."""
        while True:
            for _ in range(3):
                await asyncio.sleep(0)
            async with self.room._lock:
                if not self.room._stirred.is_set():
                    break
        for tab in self.tabs:
            await tab.read()

    @property
    def present(self):
        return [tab for tab in self.tabs if not tab.client.quiet]


@pytest.fixture(autouse=True)
def time(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(presence, "uptime", lambda: now[0])
    monkeypatch.setattr(room, "BREATH_SECONDS", 1000)  # Computers on their own wait for the test.
    return now


class Evening(RuleBasedStateMachine):
    def __init__(self, time):
        super().__init__()
        self.folder, self.runner = tempfile.TemporaryDirectory(), asyncio.Runner()
        self.house, self.run = House(self.folder.name, time), self.runner.run

    @initialize(game=st.sampled_from([DUEL, THREE]), guests=st.integers(0, 2), begun=st.booleans())
    def make_a_room(self, game, guests, begun):
        ann = self.run(self.house.create(game))
        for name in NAMES[1 : 1 + guests]:
            self.run(self.house.ask(self.run(self.house.enter(name)), "Sit"))
        if begun:
            assert self.run(self.house.ask(ann, "Start")) is None

    def pick(self, tabs, number):
        return tabs[number % len(tabs)]

    @precondition(lambda self: len(self.house.tabs) < 6)
    @rule(name=st.sampled_from(NAMES))
    def join_return_or_open_another_tab(self, name):
        self.run(self.house.enter(name))

    @precondition(lambda self: self.house.tabs)
    @rule(number=st.integers(0, 5))
    def close_a_tab(self, number):
        self.run(self.house.leave(self.pick(self.house.tabs, number)))

    @precondition(lambda self: self.house.tabs)
    @rule(number=st.integers(0, 5))
    def lose_or_regain_the_network(self, number):
        client = self.pick(self.house.tabs, number).client
        client.quiet = not client.quiet
        self.run(self.house.wait(0))

    @rule()
    def let_time_pass(self):
        self.run(self.house.wait(AWAY_SECONDS))

    @precondition(lambda self: any(tab.room["offers"] for tab in self.house.present))
    @rule(numbers=st.lists(st.integers(0, 29), min_size=1, max_size=3))
    def take_offers(self, numbers):
        for number in numbers:
            offers = [(tab, kind) for tab in self.house.present for kind in tab.room["offers"]]
            tab, kind = self.pick(offers, number)
            match, playing = tab.room["match"], self.playing()
            expected = "wrong_seat" if kind == "Move" and not tab.legal else None
            assert self.run(self.house.ask(tab, kind)) in {expected, expected and "malformed"}
            if tab.room["match"] == match and not tab.room["over"]:
                assert playing - self.playing() <= {tab.name if kind == "Resign" else None}
            if tab.room["match"] != match:
                assert not playing, "a game was taken from somebody who was playing it"
                self.check_the_new_game(tab.room)

    @precondition(lambda self: self.house.present)
    @rule(number=st.integers(0, 5))
    def ask_for_what_is_not_offered(self, number):
        tab = self.pick(self.house.present, number)
        for kind in ("Sit", "Stand", "Start", "Resign", "Replace", "Claim", "TakeBack", "Rematch"):
            if kind not in tab.room["offers"]:
                assert self.run(tab.ask(kind))

    @precondition(lambda self: self.house.tabs)
    @rule()
    def restart_the_server(self):
        def kept(room):
            people = [*room["seats"], *room["queue"]]
            return room["match"], [p and (p["name"], p["replaced"], p["out"]) for p in people]

        before = self.house.tabs[0].room
        self.run(self.house.stop())
        self.run(self.house.start())
        stranger = self.run(self.house.enter("Stranger"))
        assert kept(stranger.room) == kept(before)
        self.run(self.house.leave(stranger))

    @precondition(lambda self: self.house.present)
    @rule()
    def go_on(self):
        """Those who are here get to make a move, by offers that cost none of them a game."""
        ways = ["Sit", "TakeBack", "Replace", "Rematch", "Start"]
        for _ in range(20):
            if movers := [tab for tab in self.house.present if tab.legal]:
                assert self.run(self.house.ask(movers[0], "Move")) is None
                return
            self.run(self.house.wait(AWAY_SECONDS))
            offers = (
                (tab, kind)
                for kind in ways
                for tab in self.house.present
                if kind in tab.room["offers"]
                and not (kind == "Rematch" and tab.me["wants_rematch"])
            )
            offer = next(offers, None)
            if not any(tab.legal for tab in self.house.present):
                assert offer, f"stuck: {[tab.room for tab in self.house.present]}"
                assert self.run(self.house.ask(*offer)) is None
        raise AssertionError("the offers go round in a circle")

    @invariant()
    def two_tabs_are_one_person(self):
        seen = {}
        for tab in self.house.tabs:
            assert seen.setdefault(tab.name, (tab.room, tab.legal)) == (tab.room, tab.legal)
            assert tab.me is None or tab.me["name"] == tab.name

    @invariant()
    def nobody_sees_another_seat(self):
        for tab in self.house.tabs:
            assert not tab.snapshot or tab.snapshot["view"]["seat"] in (tab.room["seat"], None)

    def playing(self):
        return {tab.name for tab in self.house.present if "Move" in tab.room["offers"]}

    def check_the_new_game(self, room):
        here = {tab.name for tab in self.house.present}
        people = {p["name"] for p in room["seats"] if p and not p["replaced"]}
        assert people <= here, "the game would wait for somebody who is away"
        assert not room["queue"] or len(people) == len(room["seats"])

    def teardown(self):
        try:
            if hasattr(self.house, "room") and self.house.present:
                self.go_on()
        finally:
            if hasattr(self.house, "room"):
                self.run(self.house.stop())
            self.runner.close()
            self.folder.cleanup()


def test_those_who_are_there_always_have_a_way_on(time):
    steps = settings(max_examples=40, stateful_step_count=25)
    run_state_machine_as_test(lambda: Evening(time), settings=steps)


@pytest.fixture
def run():
    with asyncio.Runner() as runner:
        yield runner.run


@pytest.fixture
def house(tmp_path, time, run):
    house = House(tmp_path, time)
    yield house
    run(house.stop())


@pytest.fixture
def begin(house, run):
    def begin(game=DUEL, turn_seconds=0):
        ann, bob = run(house.create(game, turn_seconds)), run(house.enter("Bob"))
        run(house.ask(bob, "Sit"))
        run(house.ask(ann, "Start"))
        return ann, bob

    return begin


def test_a_game_can_be_claimed_only_after_the_wait_and_not_by_a_stranger(house, run, begin):
    ann, bob = begin()
    cy = run(house.enter("Cy"))
    run(house.leave(ann))
    run(house.wait(AWAY_SECONDS - 1))
    assert run(house.ask(bob, "Claim")) == "not_now"
    run(house.wait(1))
    assert run(house.ask(cy, "Claim")) == "not_seated"
    run(house.ask(cy, "Sit"))
    assert run(house.ask(cy, "Replace")) == "not_now"
    assert run(house.ask(bob, "Claim")) is None
    assert bob.snapshot["result"]["winners"] == [1]


def test_an_empty_room_runs_down_neither_the_clock_nor_the_wait(house, run, begin):
    ann, bob = begin(turn_seconds=60)
    run(house.ask(ann, "Ready"))
    run(house.wait(10))
    run(house.leave(ann))
    run(house.leave(bob))
    run(house.wait(3600))
    bob = run(house.enter("Bob"))
    assert (bob.room["seconds_left"], bob.room["offers"]) == (50, ["Move", "Resign"])


def test_the_clock_is_held_until_the_page_is_ready_but_not_for_ever(house, run, begin):
    ann, bob = begin(turn_seconds=60)
    run(house.wait(9))
    run(house.ask(bob, "Ready"))
    assert ann.room["seconds_left"] is None
    run(house.ask(ann, "Ready"))
    assert ann.room["seconds_left"] == 60
    run(house.ask(ann, "Move"))
    run(house.wait(30 + 59))
    assert bob.room["seconds_left"] == 1
    run(house.wait(1))
    assert bob.me["out"] == "timeout"


def test_a_pause_of_the_server_is_not_counted(monkeypatch):
    readings = iter([0, 0.25, 3600, 3600.25])
    monkeypatch.setattr(presence, "monotonic", lambda: next(readings))
    uptime = presence.Uptime()
    assert [uptime(), uptime(), uptime()] == [0.25, 0.75, 1]


def log_of(tab):
    """The whole log of a tab that has just come, without its headings."""
    remarks = [(each["at"], each["text"]) for each in tab.table["remarks"]]
    lines = sorted([*remarks, *enumerate(tab.table["lines"])], key=lambda pair: pair[0])
    return [line for _, line in lines if line and not line.startswith("Round")]


def test_the_log_keeps_who_moved_and_when_seats_changed_hands_through_a_restart(house, run, begin):
    ann, bob = begin(THREE)
    late = messages.Move(1, ann.legal[0], ann.snapshot["version"])
    run(house.leave(ann))
    run(house.wait(AWAY_SECONDS))
    run(house.ask(bob, "Replace"))
    assert bob.table["names"] == ["Robin (for Ann)", "You", "Vulture"]
    ann = run(house.enter("Ann"))
    run(house.ask(ann, "TakeBack"))
    with pytest.raises(messages.Refusal, match="too_late"):
        run(house.room.handle(ann.client, late))
    run(house.ask(bob, "Resign"))
    run(house.ask(ann, "Move"))
    run(house.stop())
    run(house.start())
    expected = [
        "Robin took over from you.",
        "Robin drew",
        "You took over from Robin.",
        "Bob resigned.",
        "Bob drew",
        "Vulture drew",
        "You passed.",
    ]
    log = log_of(run(house.enter("Ann")))
    assert [line[: len(start)] for line, start in zip(log, expected, strict=False)] == expected


def test_a_move_is_too_late_when_the_clock_has_run_out_but_not_when_it_was_made(house, run, begin):
    ann, bob = begin(turn_seconds=60)
    made = messages.Move(1, ann.legal[0], 0)
    run(house.room.handle(ann.client, made))
    run(house.settle())
    late = messages.Move(1, bob.legal[0], 1)
    run(house.wait(30 + 60))
    for tab, move, reason in [(ann, made, "not_now"), (bob, late, "too_late")]:
        with pytest.raises(messages.Refusal, match=reason):
            run(house.room.handle(tab.client, move))
    assert ann.table["ending"]["text"] == "You won. Bob ran out of time."


def test_a_computer_that_fails_drops_a_level(house, run, monkeypatch):
    monkeypatch.setitem(bridge.FRONTENDS["duelcreatures"].levels, "normal", divmod)
    ann = run(house.create(DUEL))
    run(house.ask(ann, "Start"))
    run(house.ask(ann, "Move"))
    assert ann.legal
    assert ann.room["options"]["level"] == "easy"


def test_a_vote_counts_only_while_the_voter_is_here(house, run, begin):
    ann, bob = begin()
    run(house.ask(bob, "Resign"))
    run(house.ask(bob, "Rematch"))
    run(house.leave(bob))
    run(house.ask(ann, "Rematch"))
    assert ann.room["match"] == 1
    run(house.ask(ann, "Withdraw"))
    run(house.leave(run(house.enter("Bob"))))
    run(house.ask(ann, "Rematch"))
    assert ann.room["match"] == 1
    run(house.enter("Bob"))
    assert ann.room["match"] == 2


class SlowDisk(sqlite3.Connection):
    """Counts the commits, and finishes none until it is allowed to."""

    def __init__(self, *arguments, **keywords):
        super().__init__(*arguments, **keywords)
        self.commits, self.flushing, self.allowed = 0, threading.Event(), threading.Event()
        self.allowed.set()

    def commit(self):
        self.commits += 1
        self.flushing.set()
        assert self.allowed.wait(60)
        super().commit()


@pytest.fixture
def slow_disk(monkeypatch):
    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda *a, **k: connect(*a, **k, factory=SlowDisk))


@pytest.mark.usefixtures("slow_disk")
def test_a_move_is_neither_answered_nor_shown_before_its_flush(house, run, begin):
    ann, bob = begin()
    disk = house.store._db

    async def move():
        disk.allowed.clear()
        disk.flushing.clear()
        moving = asyncio.create_task(ann.ask("Move"))
        await asyncio.to_thread(disk.flushing.wait)
        newcomer = Tab("Cy", house.room)
        arriving = asyncio.create_task(newcomer.read())
        await bob.read()
        await asyncio.sleep(0.01)
        seen = moving.done(), bob.snapshot["version"], newcomer.snapshot
        disk.allowed.set()
        await asyncio.gather(moving, arriving)
        return seen, newcomer.snapshot["version"]

    assert run(move()) == ((False, 0, None), 1)


@pytest.mark.usefixtures("slow_disk")
def test_rooms_share_a_flush_and_it_is_a_full_one(tmp_path, run):
    async def write():
        store = Store(tmp_path / "rooms.sqlite")
        pragmas = ("synchronous", "fullfsync", "checkpoint_fullfsync")
        assert [store._db.execute(f"PRAGMA {p}").fetchone()[0] for p in pragmas] == [2, 1, 1]
        await asyncio.gather(*(store.add(str(n), Row("{}", None), "") for n in range(50)))
        assert store._db.commits == 1
        assert len(await store.addresses()) == 50
        await store.close()

    run(write())


def test_a_job_that_never_ends_is_stopped_and_the_next_one_runs(run):
    workers = Workers()
    try:
        with pytest.raises(messages.Refusal, match="too_heavy"):
            run(workers.run(partial(exec, "while True: pass"), 0.01))
        assert run(workers.run(partial(abs, -1), 60))[0] == 1
    finally:
        workers.close()
