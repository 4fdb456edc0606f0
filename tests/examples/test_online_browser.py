"""People play online on phone-sized screens, while all that the server sends them is kept."""

import json
import re
import signal
import time
from types import SimpleNamespace

import pytest

import cardrules
import debtcycle
import duelcreatures as duel
from examples.web import bridge
from examples.web.bridge.duel.creatures import name_of
from tests.examples.web_support import UNPAINTED, UPRIGHT, Player, chromium
from tests.online_support import DEBT, SERVE, Server

pytestmark = pytest.mark.browser

MARKUP = "<img src=x>"
SETTINGS = {"cardrules:speed": "Instant", "cardrules:tips": "off", "cardrules:mute": "true"}
TIERS = [tier for tier, row in duel.Rules().tiers.items() for _ in range(row.count)] * 2
NAMED = {
    name_of(SimpleNamespace(id=card, tier=tier, name=None), duel.Rules()): card
    for card, tier in enumerate(TIERS)
}
ROOM = "game options turn_seconds match seat seats queue spectators mover over offers seconds_left"
PERSON = "name you here host wants_rematch replaced out"
OWN_RULES = f"""players = 2
max_rounds = 3
starting_debt = 9
[cards.audit]
title = "{MARKUP}"
count = 1000
on_play = [{{ draw = 1, to = "others" }}, {{ discard_debt = 2, odds = 4 }}]
"""
BREAK_HARD = "bridge.FRONTENDS['duelcreatures'].levels['hard'] = divmod"
OWN_TURN = "#board[aria-busy=false] [data-legal]"


class Friend(Player):
    """A player whose traffic is kept."""

    def __init__(self, browser, server):
        super().__init__(browser, server.address, reduced_motion="reduce")
        self.page.set_viewport_size(UPRIGHT)
        self.heard, self.sent, self.downloads = [], [], {}
        self.page.add_init_script(UNPAINTED)
        self.page.add_init_script(f"Object.assign(localStorage, {json.dumps(SETTINGS)})")
        self.page.on("response", self._keep_download)
        self.page.on("websocket", self._listen)
        self.page.goto(self.address)

    def _keep_download(self, response):
        self.downloads.setdefault(response.url.partition("#")[0], response)

    def _listen(self, socket):
        socket.on("framereceived", lambda text: self.heard.append(text))
        socket.on("framesent", lambda text: self.sent.append(json.loads(text)))

    def messages(self, kind):
        return [message for message in map(json.loads, self.heard) if message["type"] == kind]

    def wait_for_text(self, selector, text):
        self.page.locator(selector, has_text=text).first.wait_for()

    def act(self, *selectors):
        """One move. It returns when the page has the server's answer."""
        for selector in selectors:
            self.tap(f"#board[aria-busy=false] {selector}[data-legal]")
        self.settle()

    def take_turn(self, *, summon):
        """Says whether the game was still on."""
        self.page.wait_for_selector(f"{OWN_TURN}, #ending")
        if self.sees("#ending"):
            return False
        if summon and self.sees(".held[data-legal]"):
            self.act(".held", ".slot")
        self.act("[data-key=e]")
        return True

    def take(self, offer):
        self.page.click(f"#notice [data-offer={offer}]")

    def resign(self):
        self.page.click("#resign")
        self.page.click("#confirm-yes")

    def leave(self):
        self.link = self.page.url
        self.page.evaluate("location.hash = ''")
        self.page.wait_for_selector("#lobby")

    def come_back(self):
        self.page.goto(self.link)

    def play_on(self):
        """Click whatever is on offer until the game ends, no faster than the server allows."""
        self.page.evaluate(
            """() => {
                const timer = setInterval(() => {
                    if (document.querySelector("#ending")) return clearInterval(timer);
                    document.querySelector("#board[aria-busy=false] [data-legal]")?.click();
                }, 40);
            }"""
        )

    def is_cut(self, selector):
        return self.page.eval_on_selector(
            selector, "e => e.scrollWidth > e.clientWidth || e.scrollHeight > e.clientHeight"
        )

    def position(self):
        return self.texts("#board .side, #board .slot, #board .held, #log li")


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("online")
    with Server(folder, "--away-seconds", "0.2", prelude=BREAK_HARD) as server:
        yield server


@pytest.fixture(scope="module")
def regulars(browser, server):
    return Friend(browser, server), Friend(browser, server)


@pytest.fixture
def friends(regulars):
    """Two people at the first screen. They keep their pages, since a new one is slow to load."""
    for each in regulars:
        each.faults.clear()
        each.heard.clear()
        each.sent.clear()
    yield regulars
    for each in regulars:
        each.leave()
        each.set_speed("Instant")
        each.page.evaluate("settings => Object.assign(localStorage, settings)", SETTINGS)
    assert [fault for each in regulars for fault in each.faults if "WebSocket" not in fault] == []


def make_room(host, game, **options):
    form = f"form[data-game={game}]"
    for name, value in ({"level": "normal", "clock": 0} | options).items():  # The form remembers.
        host.page.check(f"{form} [name={name}][value='{value}']")
    host.page.fill(f"{form} [name=name]", "Ann")
    host.page.click(f"{form} .primary")
    host.page.wait_for_selector("#room")
    return host.page.input_value("#link")


def sit_down(guest, link, name):
    guest.page.goto(link)
    guest.page.fill("#guest-name", name)
    guest.page.keyboard.press("Enter")


def begin(ann, bob, game="duelcreatures", **options):
    sit_down(bob, make_room(ann, game, **options), "Bob")
    ann.wait_for_text("#seats", "Bob")
    ann.page.click("#start")
    bob.settle()


def cards_in(value):
    """The id of every card that a message mentions, as an object, an id or a name."""
    match value:
        case dict():
            ids = {value[key] for key in ("id", "card_id") if key in value}
            return ids.union(*map(cards_in, value.values()))
        case list():
            return set().union(*map(cards_in, value))
        case str():
            return {NAMED[word] for word in re.findall(r"\w+", value) if word in NAMED}
    return set()


def visible_cards(state, seat):
    """What the rules show `seat`: its hand, the lanes and the graveyards."""
    shown = [*duel.view(state, seat).hand]
    for side in duel.view(state, None).sides:
        shown += [*filter(None, side.lanes), *side.graveyard]
    return {card.id for card in shown}


def search(updates, record, seat):
    """The cards that the updates mention while `seat` may not see them."""
    states = [record.first_state, *(step.state for step in record.replay())]
    found, state = set(), states[0]
    for update in updates:
        table = update["table"] or {}
        state = states[table["snapshot"]["version"]] if table else state
        # The guide names all forty creatures. It is made from the rules alone, as `rebuilt` shows.
        found |= cards_in([update["room"], table | {"guide": None}]) - visible_cards(state, seat)
    return found


def rebuilt(update, record, seat):
    """The text of an update, made again from the room's public facts and that seat's snapshot."""
    room, table = update["room"], update["table"]
    seats = [person and {key: person[key] for key in PERSON.split()} for person in room["seats"]]
    if table:
        then = cardrules.Table.from_record(record, upto=table["snapshot"]["version"])
        frontend = bridge.FRONTENDS["duelcreatures"]
        table = bridge.update(frontend, then, seat, table["since"], ["Ann", MARKUP])
    room = {key: room[key] for key in ROOM.split()} | {"seats": seats}
    message = {"type": "Update", "room": room, "table": table}
    return json.dumps(message, separators=(",", ":"), ensure_ascii=False)


def test_two_people_play_a_duel_through_a_restart_and_neither_is_sent_a_secret(server, friends):
    ann, bob = friends
    link = make_room(ann, "duelcreatures")
    sit_down(bob, link, MARKUP)
    ann.wait_for_text("#seats", MARKUP)
    ann.page.click("#start")
    for each in friends:
        each.act(".choice")  # the Warrior, so that the game is short
    for _ in range(2):
        for each in friends:
            assert each.take_turn(summon=True)

    ann.page.wait_for_selector(OWN_TURN)
    before = bob.position()
    bob.page.reload()
    bob.settle()
    assert bob.position() == before

    # Ann ends her turn while the server is dead, and her page sends the move when it is back.
    server.kill()
    ann.wait_for_text("#notice", "No connection")
    ann.page.click(f"{OWN_TURN}[data-key=e]")
    server.start()
    while bob.take_turn(summon=False) and ann.take_turn(summon=True):
        pass

    verdicts = [each.text("#verdict") for each in friends]
    assert MARKUP in ann.text("#standings")
    assert MARKUP in "".join(ann.texts("#log li"))
    assert ann.page.locator("img").count() == 0
    server.kill()
    ((save,),) = server.sql("SELECT save FROM rooms WHERE id = ?", link.partition("#")[2])
    server.start()
    record = cardrules.Table.from_json(duel.GAME, save).record()
    assert verdicts == ["Victory" if seat in record.result.winners else "Defeat" for seat in (0, 1)]

    for seat, (one, other) in enumerate([(ann, bob), (bob, ann)]):
        sent = {each["expect"]: each["action"] for each in one.sent if each["type"] == "Move"}
        played = {n: move.action for n, move in enumerate(record.moves) if move.seat == seat}
        assert sent == {n: duel.to_data(action) for n, action in played.items()}
        updates = one.messages("Update")
        assert search(updates, record, seat) == set()
        assert len(search(updates, record, 1 - seat)) >= 6, "the search must find one's own hand"
        welcome = json.dumps(one.messages("Welcome")[-1], separators=(",", ":"))
        assert re.fullmatch(r'{"type":"Welcome","room":"[\w-]{22}","token":"\w{64}"}', welcome)
        expected = {welcome, '{"type":"Done"}', *(rebuilt(each, record, seat) for each in updates)}
        assert set(one.heard) - {'{"type":"Pulse"}'} == expected
        for secret in (str(record.seed), other.messages("Welcome")[-1]["token"]):
            assert secret not in "".join(one.heard)

    for url, response in ann.downloads.items():  # All else is the menu's, or a file as it lies.
        path = url.removeprefix(server.address) or "online/page/index.html"
        assert path == "library" or response.body() == (SERVE.parents[1] / path).read_bytes()


def test_a_guest_in_two_tabs_starts_without_the_host_who_takes_her_seat_back(friends):
    ann, bob = friends
    link = make_room(ann, "duelcreatures")
    other_tab = bob.page.context.new_page()
    other_tab.goto(link)
    other_tab.fill("#guest-name", "Robert")
    sit_down(bob, link, "ann")
    bob.wait_for_text("#toast", "is taken")
    sit_down(bob, link, "Robin")
    bob.wait_for_text("#toast", "Robin is the name of a computer player")
    bob.page.fill("#guest-name", "Bob")
    bob.tap("#sit button")
    bob.page.wait_for_selector("#stand")
    bob.page.hover("#stand")
    bob.page.mouse.down(click_count=2)  # the second half of a double click
    bob.page.mouse.up(click_count=2)
    other_tab.wait_for_selector("#stand")
    other_tab.eval_on_selector("#sit", "form => form.requestSubmit()")
    other_tab.close()
    bob.page.reload()
    bob.wait_for_text("#seats .mine", "Bob")
    assert not bob.sees("#start")
    assert "Stand" not in [message["type"] for message in bob.sent]

    ann.leave()
    bob.page.dblclick("#start")
    bob.page.wait_for_selector(OWN_TURN)
    assert bob.texts("#toast") == [""]
    ann.page.click("#my-rooms a")
    ann.take("TakeBack")
    bob.act(".choice")
    assert ann.take_turn(summon=False)
    ann.page.goto(f"{ann.address}#gone")
    ann.wait_for_text("#problem", "no such room")


def test_a_rematch_never_waits_for_one_who_has_left_and_a_latecomer_gets_in(friends):
    ann, bob = friends
    begin(ann, bob)
    bob.resign()
    ann.wait_for_text("#standings", "resigned")
    assert "0 health" not in ann.text("#standings")

    bob.page.click("#again")
    ann.wait_for_text("#notice", "Bob wants a rematch")
    bob.leave()
    ann.page.wait_for_selector("#notice", state="hidden")
    ann.page.click("#again")
    ann.wait_for_text("#notice", "Bob is away. Let the computer play")
    ann.take("Withdraw")
    ann.page.wait_for_selector("#again")
    bob.come_back()
    bob.wait_for_text("#notice", "Waiting for Ann")
    ann.leave()  # the other way round: he has asked, and then she goes
    bob.take("Start")
    bob.page.wait_for_selector("#ending", state="detached")
    assert "resigned" not in "".join(bob.texts("[role=status]"))

    cy = ann  # who comes back as a stranger
    cy.page.evaluate("localStorage.clear()")
    cy.come_back()
    cy.wait_for_text("#notice", "began without you")
    assert not cy.sees("#resign")
    cy.take("Sit")
    cy.page.fill("#late-name", "Cy")
    cy.page.keyboard.press("Enter")
    cy.wait_for_text("#notice", "a seat in the next game")
    bob.resign()
    bob.page.click("#again")
    cy.page.wait_for_selector(OWN_TURN)


def test_a_player_who_leaves_on_their_turn_is_replaced_or_loses(friends):
    ann, bob = friends
    begin(ann, bob)
    ann.page.wait_for_selector(OWN_TURN)
    ann.leave()
    # This is what her page keeps of a move that the network has not taken.
    action = {"type": "ChooseClass", "hero_class": "elf"}
    ann.page.evaluate(
        "([room, move]) => localStorage[`cardrules:online:move:${room}`] = JSON.stringify({move})",
        [ann.link.partition("#")[2], {"type": "Move", "match": 1, "action": action, "expect": 0}],
    )
    bob.take("Replace")
    bob.page.wait_for_selector(OWN_TURN)
    ann.come_back()
    ann.wait_for_text("#notice", "Your last move came too late, and was not made.")
    ann.take("TakeBack")
    for each, first, last in [(ann, "you", "You"), (bob, "Ann", "Ann")]:
        each.wait_for_text("#log", f"{last} took over from Robin.")
        handed, chose, _ = each.texts("#log li")
        assert (handed, chose.split()[:2]) == (f"Robin took over from {first}.", ["Robin", "chose"])

    bob.leave()
    ann.take("Claim")
    ann.page.wait_for_selector("#confirm")
    bob.come_back()
    ann.page.wait_for_selector("#confirm", state="detached")
    bob.leave()
    ann.take("Claim")
    ann.page.click("#confirm-yes")
    ann.wait_for_text("#verdict", "Victory")
    assert ann.text("#outcome") == "You won. Bob left the game."
    assert "left the game" in ann.text("#standings")


def test_an_absence_is_seen_beside_a_picked_card_and_the_results_name_the_absent(friends):
    ann, bob = friends
    ann.open_file(duel, "[cards.wall]\ncount = 100\ncost = 1\nkeywords = ['guard']")
    ann.page.keyboard.press("Escape")
    bob.page.goto(make_room(ann, "duelcreatures"))
    bob.page.click("#cards button")
    sit_down(bob, bob.page.url, "Bob")
    ann.wait_for_text("#seats", "Bob")
    ann.page.click("#start")
    ann.act(".choice")
    bob.act(".choice")
    bob.leave()
    ann.act(".held:has-text('Wall')")
    ann.wait_for_text("#notice", "Bob is away")
    assert "Guard" in ann.text("#reader")
    assert ann.is_in_sight("#notice")
    assert ann.is_in_sight("#reader")
    ann.press("Escape", "e")
    ann.take("Replace")
    ann.wait_for_text("#log", "Magpie took over from Bob.")
    ann.resign()
    assert ann.text("#outcome") == "Magpie (for Bob) won. You resigned."
    assert "Magpie (for Bob)" in ann.text("#standings")


def test_a_computer_that_fails_drops_a_level_and_the_room_is_told(friends):
    ann = friends[0]
    make_room(ann, "duelcreatures", rules="half", level="hard")
    ann.page.click("#start")
    ann.act(".choice")
    ann.page.wait_for_selector("#log:has-text('so it plays as Normal')", state="attached")
    assert ann.take_turn(summon=False)
    assert ann.text("#caption").startswith("Normal")


@pytest.mark.skipif(not hasattr(signal, "SIGSTOP"), reason="pauses a process")
def test_a_paused_server_is_told_on_every_screen_and_its_clock_waits(server, friends):
    ann, bob = friends
    make_room(ann, "duelcreatures", rules="half", clock=60)
    began = time.monotonic()
    ann.page.click("#start")
    ann.page.wait_for_selector("#clock")
    ann.page.click("#rules")
    server.process.send_signal(signal.SIGSTOP)
    paused = time.monotonic()
    try:
        bob.page.fill("[data-game=duelcreatures] [name=name]", "Bob")
        bob.page.keyboard.press("Enter")
        bob.wait_for_text("#slow:visible", "has not answered")
        assert bob.is_in_sight("#slow")
        ann.wait_for_text("#help #notice", "No connection")
        assert ann.is_in_sight("#notice")
    finally:
        paused = time.monotonic() - paused
        server.process.send_signal(signal.SIGCONT)
    bob.page.wait_for_selector("#room")
    assert not bob.sees("#slow")
    minutes, seconds = map(int, ann.text("#clock:visible").split(":"))
    assert 60 * minutes + seconds >= 60 - (time.monotonic() - began - paused) - 1


def test_one_of_three_who_runs_out_of_time_is_told_and_watches(server, friends):
    ann = friends[0]
    host = server.create(
        DEBT | {"options": DEBT["options"] | {"opponents": "2"}}, "Bob", turn_seconds=1
    )
    sit_down(ann, f"{server.address}#{host.room_id}", "Ann")
    host.wait_until(lambda _: "Ann" in host.names())
    host.do("Stand")
    host.close()
    cy = server.connect().greet("Enter", room=host.room_id, live=True)  # whose clock is held
    cy.do("Sit", name="Cy")
    ann.wait_for_text("#seats", "Cy")
    ann.page.click("#start")
    ann.wait_for_text("#board [data-left]", "Ann")
    assert not ann.sees("#resign")
    assert not ann.sees("#board [data-key=p]")
    cy.catch_up()  # On a slow machine Cy has been silent for so long that he is away.
    ann.wait_for_text("#notice", "You ran out of time")


def test_the_clock_starts_when_the_computers_moves_have_been_shown(friends):
    ann = friends[0]
    ann.set_speed("Fast")
    make_room(ann, "debtcycle", opponents=7, rules="digital", clock=60)
    ann.page.click("#start")
    ann.page.wait_for_selector("#clock")
    assert not ann.is_cut("#bar hgroup")
    ann.page.wait_for_selector(OWN_TURN)
    log, left = ann.page.evaluate(
        """() => new Promise((resolve) => {
            const restarted = () => clock.hidden || resolve([log.textContent, clock.textContent]);
            const watch = (then) => new MutationObserver(then).observe(clock, {attributes: true});
            watch(() => clock.hidden && watch(restarted));
            document.querySelector("[data-key=d]").click();
        })"""
    )
    assert "Chough" in log  # the last of the seven
    assert left == "1:00"


def test_a_hosts_file_is_checked_shown_to_the_guest_and_played_to_the_end(friends):
    ann, bob = friends
    ann.open_file(debtcycle, OWN_RULES.replace("count =", "count = ="))
    assert "line 6" in ann.text(".news .bad")
    ann.open_file(debtcycle, OWN_RULES, name="<b>ours</b>.toml")
    ann.page.wait_for_selector("#cards")
    ann.page.keyboard.press("Escape")
    bob.page.goto(make_room(ann, "debtcycle"))
    bob.wait_for_text("#cards", MARKUP)
    bob.page.keyboard.press("Escape")
    assert "<b>ours</b>.toml" in bob.text("#room-settings")
    sit_down(bob, bob.page.url, "Bob")
    ann.wait_for_text("#seats", "Bob")
    ann.page.click("#start")
    for each in friends:
        each.play_on()
    for each in friends:
        each.wait_for_text("#log", MARKUP)
        assert each.text("#verdict") in {"Victory", "Defeat", "A tie"}
        assert each.page.locator("img, #caption b").count() == 0


@pytest.mark.parametrize(
    ("game", "name"),
    [(game, name) for game, frontend in bridge.FRONTENDS.items() for name in frontend.expansions],
)
def test_an_expansion_is_played_to_the_end(friends, game, name):
    ann = friends[0]
    make_room(ann, game, rules=name, **{"opponents": 1} if game == "debtcycle" else {})
    ann.page.click("#start")
    ann.play_on()
    ann.page.wait_for_selector("#ending")
    first = next(update["table"] for update in ann.messages("Update") if update["table"])
    expected = bridge.FRONTENDS[game].expansions[name].rules
    assert first["rules"]["cards"] == bridge.FRONTENDS[game].game.to_data(expected)["cards"]


def test_a_bad_network_is_shown_to_both_and_a_move_made_then_is_played_once(server, friends):
    (ann, bob), lines = friends, []

    def relay(page_side):
        server_side, line = page_side.connect_to_server(), {"out": True, "in": True}
        page_side.on_message(lambda text: line["out"] and server_side.send(text))
        server_side.on_message(lambda text: line["in"] and page_side.send(text))
        lines.append((line, page_side))

    ann.page.route_web_socket(
        server.socket_address, relay
    )  # It cannot be undone, so this test is last.
    ann.page.reload()
    begin(ann, bob)
    ann.page.wait_for_selector(OWN_TURN)
    lines[-1][0].update({"out": False, "in": False})
    ann.tap(".choice")
    ann.wait_for_text("#notice", "No connection. Your move is waiting")
    bob.wait_for_text("#notice", "Ann")
    ann.page.reload()
    bob.act(".choice")

    ann.page.wait_for_selector(OWN_TURN)
    line, page_side = lines[-1]
    line["in"] = False  # Her move gets through, and its answer does not.
    ann.tap("[data-key=e]")
    assert bob.take_turn(summon=False)
    page_side.close()
    ann.wait_for_text("#board[aria-busy=false] .prompt b", "Round 2")
    assert ann.sees(OWN_TURN)
    assert not ann.sees("#notice")
    assert ann.texts("#toast") == [""]
