"""The online example through its socket, as a client of any kind would use it."""

import json
import os
import random
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from http.client import HTTPConnection
from pathlib import Path

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

import cardrules
import duelcreatures as duel
from cardrules._formats.rules_text import MAX_BYTES
from tests.online_support import DEBT, DUEL, HUGE, PATIENCE, SERVE, Server, under_file

HARD_DUEL = DUEL | {"options": {"defence": "half", "level": "hard"}}
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="uses /proc or prlimit")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("online"), "--rooms-per-address", "1000") as server:
        yield server


@pytest.fixture
def own_server(tmp_path):
    with Server(tmp_path) as server:
        yield server


def goodbye(server, kind, **fields):
    visitor = server.connect()
    visitor.send(kind, **fields)
    answer = visitor.answer()
    assert answer["type"] == "Goodbye"
    return answer["reason"]


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


# Rooms and seats


def test_computers_play_the_empty_seats_to_the_end_and_a_spectator_follows(server):
    (ann,) = server.begin(DEBT, guests=())
    watcher = server.enter(ann.room_id)
    while ann.wait_for_turn():
        ann.move()
    assert ann.names() == ["Ann", None, None, None]
    assert watcher.catch_up().snapshot["result"] == ann.snapshot["result"]
    assert watcher.snapshot["view"]["seat"] is None
    tables = [table for text in watcher.heard if (table := json.loads(text).get("table"))]
    cursors = [table["snapshot"]["cursor"] for table in tables]
    assert [table["since"] for table in tables] == [0, *cursors[:-1]]


def test_only_the_host_starts_and_the_next_player_is_host_when_she_stands(server):
    ann = server.create(DEBT)
    bob = server.enter(ann.room_id)
    assert bob.ask("Start") == "not_seated"
    bob.do("Sit", name="Bob")
    assert bob.ask("Sit", name="Bob again") == "not_now"
    assert bob.ask("Start") == "not_host"
    ann.do("Stand")
    bob.do("Start")
    assert (bob.room["seat"], bob.names()) == (0, ["Bob", None, None, None])
    ann.catch_up().do("Sit", name="Ann")
    assert (ann.room["seat"], ann.room["queue"][0]["you"]) == (None, True)


def test_a_full_room_can_only_be_watched(server):
    ann = server.create()
    server.enter(ann.room_id).do("Sit", name="Bob")
    assert server.enter(ann.room_id).ask("Sit", name="Cy") == "no_seat"
    assert ann.catch_up().room["spectators"] == 1


def test_a_seat_answers_to_its_token_alone(server):
    ann, bob = server.begin()
    elsewhere = server.create()
    for token in ("", ann.token[:-1], elsewhere.token):
        stranger = server.enter(ann.room_id, token)
        assert stranger.room["seat"] is None
        assert stranger.ask("Move", **ann.next_move()) == "not_seated"
        assert stranger.ask("Resign") == "not_seated"
    assert bob.ask("Move", **ann.next_move()) == "wrong_seat"
    assert bob.ask("Move", seat=0, **ann.next_move()) == "malformed"
    assert server.come_back(ann).room["seat"] == 0
    assert len(ann.token) >= 43
    assert ann.token not in "".join(bob.heard)


def test_the_others_are_told_who_is_away(server):
    ann, bob = server.begin()
    bob.close()
    ann.wait_until(lambda _: not ann.room["seats"][1]["here"])
    server.come_back(bob)
    assert ann.catch_up().room["seats"][1]["here"]


@pytest.mark.parametrize("name", ["<b>x</b>", "'); DROP--", "{0} %s", "Zoë 李", "👩\u200d🚀"])
def test_a_name_stays_text(server, name):
    ann, _ = server.begin(guests=[name])
    assert ann.names() == ["Ann", name]


@pytest.mark.parametrize(
    "name", ["", "  ", "x" * 17, "a\0", "\u202eab", "\u200d", "you", " ANN ", "Magpie"]
)
def test_a_name_that_is_unreadable_or_could_pass_for_another_is_refused(server, name):
    assert server.enter(server.create().room_id).ask("Sit", name=name) == "bad_name"


@pytest.mark.parametrize(
    ("name", "why"), [("robin", "computer player"), ("YOU", "every player"), ("ann", "is taken")]
)
def test_a_refused_name_is_told_the_true_reason(server, name, why):
    guest = server.enter(server.create().room_id)
    guest.ask("Sit", name=name)
    assert why in json.loads(guest.heard[-1])["message"]


# Resigning, the clock and a rematch


def test_resigning_a_duel_ends_it_once(server):
    ann, bob = server.begin()
    bob.do("Resign")
    assert ann.catch_up().snapshot["result"]["winners"] == [0]
    assert bob.ask("Resign")
    assert ann.ask("Resign")
    assert ann.catch_up().snapshot["resignations"] == [{"seat": 1, "cause": "resigned", "move": 0}]


def test_the_rest_play_on_when_one_of_four_resigns(server):
    ann, bob = server.begin(DEBT)
    ann.do("Resign")
    while bob.wait_for_turn():
        bob.move()
    assert 0 not in bob.snapshot["result"]["winners"]


def test_a_player_whose_time_runs_out_loses(server):
    ann, bob = server.begin(turn_seconds=1)
    assert not bob.wait_for_turn()
    assert bob.snapshot["result"]["winners"] == [1]
    assert ann.catch_up().snapshot["resignations"][0]["cause"] == "timeout"
    assert ann.room["seconds_left"] is None


def test_the_clock_covers_a_whole_turn_and_a_reload_does_not_wind_it(server):
    ann, bob = server.begin(turn_seconds=600)
    ann.move()
    bob.catch_up().move()
    ann.catch_up()
    while True:  # Nearly every hand can summon at once.
        summons = [a for a in ann.snapshot["legal_actions"] if a["type"] == "Summon"]
        if summons:
            break
        ann.move()
        ann, bob = bob.catch_up(), ann
    time.sleep(0.3)
    ann.do("Move", action=summons[0], expect=ann.snapshot["version"])
    assert server.come_back(ann).room["seconds_left"] <= 599.7
    began = time.monotonic()
    ann.do("Move", action={"type": "EndTurn"}, expect=ann.snapshot["version"])
    assert ann.room["seconds_left"] >= 600 - (time.monotonic() - began) - 0.1


def test_a_rematch_needs_everyone_and_changes_who_goes_first(server):
    ann, bob = server.begin()
    old_move = ann.next_move()
    assert ann.ask("Rematch") == "not_now"
    ann.do("Resign")
    ann.do("Start")  # Bob is here, so he cannot be left out.
    assert ann.room["match"] == 1
    bob.do("Rematch")
    assert (bob.room["match"], bob.names()) == (2, ["Bob", "Ann"])
    assert (bob.snapshot["view"]["seat"], bob.snapshot["result"]) == (0, None)
    assert bob.ask("Move", match=1, **old_move) == "stale"
    assert ann.ask("Resign", match=1) == "stale"


def test_a_computer_may_take_the_place_of_one_who_left_before_the_rematch(server):
    ann, bob = server.begin()
    bob.do("Resign")
    bob.close()
    ann.wait_until(lambda _: not ann.room["seats"][1]["here"])
    ann.do("Rematch")
    assert ann.room["match"] == 1
    ann.do("Start")
    assert (ann.names(), ann.room["seats"][0]["replaced"]) == (["Bob", "Ann"], True)
    assert ann.wait_for_turn()


# Nothing acknowledged is lost


def test_a_repeated_move_is_played_once_though_it_is_legal_again(server):
    (ann,) = server.begin(guests=())
    ann.move()
    ann.wait_for_turn()
    end_turn = {"action": {"type": "EndTurn"}, "expect": ann.snapshot["version"]}
    ann.do("Move", **end_turn)
    ann.wait_for_turn()
    again = server.come_back(ann)
    assert again.ask("Move", **end_turn) == "stale"
    assert again.snapshot["view"] == ann.snapshot["view"]


def test_a_killed_server_keeps_each_seat_move_resignation_and_vote(own_server):
    waiting = own_server.create()
    leaver, _ = own_server.begin()
    leaver.do("Resign")
    leaver.do("Rematch")
    people = own_server.begin(turn_seconds=600)
    for _ in range(9):
        mover = next(p for p in people if p.catch_up().snapshot["legal_actions"])
        mover.move()
    own_server.restart()
    back = own_server.come_back(mover)
    for field in ("version", "cursor", "view", "legal_actions"):
        assert back.snapshot[field] == mover.snapshot[field]
    assert back.room["seconds_left"] is not None
    assert own_server.come_back(waiting).room["seat"] == 0
    back = own_server.come_back(leaver)
    assert back.snapshot["result"]["winners"] == [1]
    assert back.room["seats"][0]["wants_rematch"]
    own_server.kill()
    assert mover.token not in str(own_server.sql("SELECT * FROM rooms"))
    assert os.name != "posix" or own_server.database.stat().st_mode & 0o077 == 0


@linux_only
def test_a_move_that_cannot_be_saved_is_refused_and_can_be_made_later(server):
    import resource

    ann, bob = server.begin()
    pid, size = server.process.pid, resource.RLIMIT_FSIZE
    usual = resource.prlimit(pid, size)
    resource.prlimit(pid, size, (2000, usual[1]))
    assert ann.ask("Move", **ann.next_move()) == "not_saved"
    assert goodbye(server, "Create", **DUEL, name="Cy") == "not_saved"
    assert server.come_back(bob).snapshot["version"] == 0
    resource.prlimit(pid, size, usual)
    ann.move()
    assert bob.catch_up().snapshot["version"] == 1


def test_hidden_cards_change_no_byte_and_a_damaged_room_spoils_no_other(server):
    table = cardrules.Table(duel.GAME, seed=1)
    for seat in (0, 1):
        table.submit(seat, duel.ChooseClass(duel.HeroClass.ELF))
    starts = [duel.sample_state(table.view(0), random.Random(seed)) for seed in (1, 2)]
    saves = [cardrules.Table(duel.GAME, start=start).to_json() for start in starts]
    rooms = [server.begin() for _ in range(3)]
    server.kill()
    for (ann, _), save in zip(rooms, [*saves, saves[0][:-9]], strict=True):
        server.sql("UPDATE rooms SET save = ? WHERE id = ?", save, ann.room_id)
    server.start()
    assert goodbye(server, "Enter", room=rooms.pop()[0].room_id) == "unreadable"
    anns = [server.come_back(ann) for ann, _ in rooms]
    for ann in anns:
        ann.do("Move", action={"type": "EndTurn"}, expect=0)
        for card in range(0, 40, 3):  # A refusal must not tell what Bob holds either.
            assert ann.ask("Move", action={"type": "Summon", "card_id": card, "lane": 0}, expect=1)
    assert anns[0].heard[1:] == anns[1].heard[1:]
    bobs = [server.come_back(bob) for _, bob in rooms]
    assert bobs[0].heard[1:] != bobs[1].heard[1:]


def test_the_readmes_client_plays_a_game(server):
    (program,) = re.findall(r"```py\n(.*?)```", SERVE.with_name("README.md").read_text(), re.DOTALL)
    command = [sys.executable, "-c", program.replace("8001", str(server.port))]
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
    assert re.search("won|wins?|share", done.stdout), done.stderr


# Rules of one's own


def fetch(server, path, body=None, **headers):
    connection = HTTPConnection("127.0.0.1", server.port, timeout=PATIENCE)
    connection.request("GET" if body is None else "POST", path, body, headers)
    with connection.getresponse() as response:
        return response.status, response.read()


def consult(server, settings, **headers):
    question = json.dumps(settings | {"do": "guide"})
    return json.loads(fetch(server, "/library", question, **headers)[1])


def test_a_room_plays_its_hosts_file_and_anyone_with_the_link_gets_its_cards(server):
    settings = under_file("debtcycle", "players = 2\nmax_rounds = 2\ndeck.discard = 33")
    ann = server.create(settings)
    guide = json.loads(fetch(server, f"/cards/{ann.room_id}")[1])
    assert guide == consult(server, settings)["guide"]
    assert "33" in json.dumps(guide["cards"]["discard"])
    assert (ann.room["options"]["title"], "file" in ann.room["options"]) == ("mine.toml", False)
    ann.do("Start")
    while ann.wait_for_turn():
        ann.move()
    assert ann.snapshot["view"]["round"] <= 2
    assert len(ann.snapshot["view"]["debts"]) == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("lanes = 3\nhand_size = = 2", "line 2"),
        ("lanes = 33", "lanes"),
        ("#" * (MAX_BYTES + 1), "KiB"),
    ],
    ids=["syntax", "value", "size"],
)
def test_a_bad_file_gets_the_librarys_error_and_no_room(server, text, message):
    settings = under_file("duelcreatures", text)
    assert message in consult(server, settings)["error"]["message"]
    assert goodbye(server, "Create", **settings, name="Ann") == "bad_settings"


def test_the_longest_file_that_the_library_reads_makes_a_room(server):
    settings = under_file("duelcreatures", "lanes = 3 #".ljust(MAX_BYTES, "x"))
    assert server.create(settings).room["options"]["rules"] == "file"


def test_a_bad_question_is_refused(server):
    for body in ("", "[]", '{"options": 3}', '{"game": "chess"}', '{"game": [], "options": {}}'):
        assert "error" in json.loads(fetch(server, "/library", body)[1])
    assert consult(server, DUEL, Origin="http://127.0.0.1:1")["error"]["reason"] == "forbidden"
    assert json.loads(fetch(server, "/cards/gone")[1])["error"]["reason"] == "no_room"


def test_nobody_sits_through_ten_thousand_rounds_between_computers(server):
    (ann,) = server.begin(under_file("debtcycle", HUGE["debtcycle"]), guests=())
    ann.do("Resign")
    ann.do("Rematch")
    assert ann.room["match"] == 2
    ann.close()


# Slow work


def thinkers(server):
    tasks = Path(f"/proc/{server.process.pid}/task").iterdir()
    children = [int(pid) for task in tasks for pid in (task / "children").read_text().split()]
    return [pid for pid in children if b"spawn_main" in Path(f"/proc/{pid}/cmdline").read_bytes()]


def is_running(pid):
    try:
        return "State:\tZ" not in Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return False


def stall_a_computer(server):
    """Ann has ended her turn, and the process that must answer is stopped: it thinks for ever."""
    (ann,) = server.begin(HARD_DUEL, guests=())
    ann.move()
    ann.wait_for_turn()
    (thinker,) = thinkers(server)
    os.kill(thinker, signal.SIGSTOP)
    ann.do("Move", action={"type": "EndTurn"}, expect=ann.snapshot["version"])
    return ann, thinker


@linux_only
def test_a_thinker_holds_up_no_room_and_neither_its_death_nor_the_servers_loses_a_game(own_server):
    ann, thinker = stall_a_computer(own_server)
    assert os.getpriority(os.PRIO_PROCESS, thinker) >= 10
    try:
        (other,) = own_server.begin(DEBT, guests=())
        while other.wait_for_turn():
            other.move()
        assert ann.catch_up().snapshot["view"]["to_move"] == 1
    finally:
        os.kill(thinker, signal.SIGKILL)
    assert ann.wait_for_turn()
    assert "died" in own_server.log.read_text()

    ann, thinker = stall_a_computer(own_server)
    own_server.kill()
    os.kill(thinker, signal.SIGCONT)
    eventually(lambda: not is_running(thinker))
    own_server.start()
    assert own_server.come_back(ann).wait_for_turn()


@linux_only
def test_a_room_whose_own_rules_take_for_ever_holds_up_no_other_of_any_kind(own_server):
    (ann,) = own_server.begin(under_file("duelcreatures", "lanes = 3"), guests=())
    (worker,) = thinkers(own_server)
    os.kill(worker, signal.SIGSTOP)
    try:
        ann.send("Move", match=1, **ann.next_move())
        for settings in (DUEL, under_file("duelcreatures", "lanes = 4")):
            own_server.begin(settings, guests=())[0].move()
    finally:
        os.kill(worker, signal.SIGKILL)
    assert ann.answer()["reason"] == "too_heavy"
    ann.move()


# Limits


@pytest.mark.parametrize(
    "text",
    [
        "",
        "{",
        "null",
        "[" * 2000,
        b'{"type": "Ping"}',
        '{"type": "Undo", "match": 1}',
        '{"type": ["Move"]}',
        '{"type": "Resign"}',
        '{"type": "Resign", "match": true}',
        '{"type": "Sit", "match": 1, "name": 7}',
        '{"type": "Enter", "room": "x"}',
        '{"type": "Move", "match": 1, "action": {"type": "EndTurn"}}',
        '{"type": "Move", "match": 1, "action": {"type": "EndTurn"}, "expect": null}',
        '{"type": "Move", "match": 1, "action": {"type": "Draw"}, "expect": 0}',
        '{"type": "Move", "match": 1, "action": {"type": "Summon", "lane": NaN}, "expect": 0}',
        '{"type": "Move", "match": 1, "action": "EndTurn", "expect": 0}',
    ],
    ids=lambda text: ascii(text[:80]),
)
def test_a_malformed_message_is_refused_and_the_game_goes_on(server, text):
    (ann,) = server.begin(guests=())
    ann.socket.send(text)
    assert ann.answer()["reason"] == "malformed"
    ann.move()


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"game": "chess"}, "bad_settings"),
        ({"options": {"defence": "half", "level": "god"}}, "bad_settings"),
        ({"options": {"defence": "none", "level": "easy"}}, "bad_settings"),
        ({"options": {"level": ["easy"]}}, "malformed"),
        ({"turn_seconds": -1}, "bad_settings"),
        ({"turn_seconds": 3601}, "bad_settings"),
        ({"name": "You"}, "bad_name"),
        ({"seed": 1}, "malformed"),
    ],
)
def test_a_room_with_bad_settings_is_not_made(server, change, reason):
    assert goodbye(server, "Create", **DUEL | {"name": "Ann"} | change) == reason


def test_a_bad_greeting_is_told_why(server):
    assert goodbye(server, "Ping") == "malformed"
    assert goodbye(server, "Enter", room="' OR ''='") == "no_room"
    assert goodbye(server, "Enter", room="\ud800") == "malformed"


def test_an_oversized_message_closes_the_connection(server):
    ann = server.create()
    ann.send("Sit", match=0, name="x" * 2048)
    with pytest.raises(ConnectionClosed) as closed:
        ann.answer()
    assert closed.value.rcvd.code == 1009


def test_a_client_that_sends_too_fast_is_cut_off_and_may_come_back(server):
    ann = server.create()
    with suppress(ConnectionClosed):
        for _ in range(1000):
            ann.send("Ping")
    while (answer := ann.answer())["type"] == "Done":
        pass
    assert answer["reason"] == "too_fast"
    assert len(ann.heard) >= 60
    assert server.come_back(ann).room["seat"] == 0


def test_a_crowd_of_spectators_cannot_lock_a_player_out(server):
    ann = server.create()
    for _ in range(50):
        server.enter(ann.room_id)
    assert goodbye(server, "Enter", room=ann.room_id) == "crowded"
    assert server.come_back(ann).room["seat"] == 0


def test_a_page_of_another_site_cannot_connect(server):
    server.connect(origin=server.address.rstrip("/"))
    with pytest.raises(InvalidStatus, match="403"):
        server.connect(origin="http://127.0.0.1:1")


def test_rooms_are_bounded_for_each_user_of_a_proxy_and_an_expired_room_makes_way(tmp_path):
    def create(user):
        visitor = server.connect(additional_headers={"X-Forwarded-For": f"127.0.0.{user}"})
        visitor.send("Create", **DUEL, name="Ann")
        return visitor.answer()

    with Server(tmp_path, "--max-rooms", "2", "--rooms-per-address", "1") as server:
        old, again, new, third = map(create, (2, 2, 3, 4))
        assert "You have made too many" in again["message"]
        assert "This server is full" in third["message"]
        server.kill()
        server.sql("UPDATE rooms SET changed = changed - 25 * 3600 WHERE id = ?", old["room"])
        server.start()
        assert create(2)["type"] == "Welcome"
        assert goodbye(server, "Enter", room=old["room"]) == "no_room"
        assert server.enter(new["room"], new["token"]).room["seat"] == 0


def test_a_room_expires_even_with_somebody_in_it(tmp_path):
    with Server(tmp_path, "--keep-hours", "0.0002") as server:
        ann = server.connect()
        ann.send("Create", **DUEL, name="Ann")
        room = ann.answer()["room"]
        assert ann.answer()["reason"] == "no_room"
        assert goodbye(server, "Enter", room=room) == "no_room"


def test_only_the_two_page_folders_are_served(server):
    def status(path):
        return fetch(server, path)[0]

    assert {status(p) for p in ("/", "/online/page/main.js", "/web/page/js/match.js")} == {200}
    assert {status(p) for p in ("/online/serve.py", "/online/page/../serve.py")} == {404}


# The command


def failure(*arguments):
    command = [sys.executable, SERVE, "--port", "0", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == 1
    (line,) = done.stderr.splitlines()
    return line


def test_a_taken_port_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port}" in failure("--port", port, "--database", tmp_path / "rooms")


def test_a_second_server_cannot_share_the_database(server):
    assert "locked" in failure("--database", server.database)


def test_a_file_that_is_no_database_is_left_alone(tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("mine " * 100)
    assert "not a database" in failure("--database", notes)
    assert notes.read_text() == "mine " * 100


@linux_only
def test_ctrl_c_stops_the_server_quietly(own_server):
    own_server.begin(turn_seconds=600)
    (ann,) = own_server.begin(HARD_DUEL, guests=())
    ann.move()
    ann.catch_up()  # A thinker is now starting, and a terminal signals that too.
    for pid in (*thinkers(own_server), own_server.process.pid):
        os.kill(pid, signal.SIGINT)
    assert own_server.process.wait(PATIENCE) == 0
    assert own_server.log.read_text() == ""
