"""Two copies of Chromium play online, while all that the server sends them is kept and searched."""

import json
import re
import shutil
from types import SimpleNamespace

import pytest

import cardrules
import duelcreatures as duel
from examples.web import bridge
from examples.web.bridge.duel.creatures import name_of
from tests.examples.web_support import FLAGS, UPRIGHT, Player, chromium
from tests.online_support import SERVE, Server

pytestmark = pytest.mark.browser

MARKUP = "<img src=x>"
SETTINGS = {"cardrules:speed": "Instant", "cardrules:tips": "off", "cardrules:mute": "true"}
TIERS = [tier for tier, row in duel.Rules().tiers.items() for _ in range(row.count)] * 2
NAMED = {
    name_of(SimpleNamespace(id=card, tier=tier, name=None), duel.Rules()): card
    for card, tier in enumerate(TIERS)
}
ROOM = ["game", "options", "turn_seconds", "match", "seat", "seats", "spectators", "seconds_left"]
PERSON = ["name", "here", "wants_rematch"]
OWN_TURN = "#board[aria-busy=false] [data-legal]"


class Friend(Player):
    """A player whose traffic is kept."""

    def __init__(self, browser, server):
        super().__init__(browser, server.address, reduced_motion="reduce")
        self.page.set_viewport_size(UPRIGHT)  # It is cheaper to paint.
        self.heard, self.sent, self.downloads = [], [], {}
        self.page.add_init_script(f"Object.assign(localStorage, {json.dumps(SETTINGS)})")
        self.page.on("response", self._keep_download)
        self.page.on("websocket", self._listen)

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

    def position(self):
        return self.texts("#board .side, #board .slot, #board .held, #log li")


@pytest.fixture(scope="module")
def browsers():
    with chromium() as first:
        path = shutil.which("chromium") or shutil.which("chromium-browser")
        second = first.browser_type.launch(executable_path=path, args=FLAGS)
        yield first, second
        second.close()


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path) as server:
        yield server


@pytest.fixture
def friends(browsers, server):
    friends = [Friend(browser, server) for browser in browsers]
    yield friends
    for friend in friends:
        friend.page.context.close()
        assert [fault for fault in friend.faults if "WebSocket" not in fault] == []


def make_room(host, game, **options):
    form = f"form[data-game={game}]"
    host.page.goto(host.address)
    for name, value in options.items():
        host.page.check(f"{form} [name={name}][value='{value}']")
    host.page.fill(f"{form} [name=name]", "Ann")
    host.page.click(f"{form} .primary")
    host.page.wait_for_selector("#room")
    return host.page.input_value("#link")


def sit_down(guest, link, name):
    guest.page.goto(link)
    guest.page.fill("#guest-name", name)
    guest.page.keyboard.press("Enter")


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
    seats = [person and {key: person[key] for key in PERSON} for person in room["seats"]]
    if table:
        then = cardrules.Table.from_record(record, upto=table["snapshot"]["version"])
        frontend = bridge.FRONTENDS["duelcreatures"]
        table = bridge.update(frontend, then, seat, table["since"], ["Ann", MARKUP])
    room = {key: room[key] for key in ROOM} | {"seats": seats}
    message = {"type": "Update", "room": room, "table": table}
    return json.dumps(message, separators=(",", ":"), ensure_ascii=False)


def test_two_people_play_a_duel_through_a_restart_and_neither_is_sent_a_secret(server, friends):
    ann, bob = friends
    sit_down(bob, make_room(ann, "duelcreatures"), MARKUP)
    ann.wait_for_text("#seats", MARKUP)
    ann.page.click("#start")
    for friend in friends:
        friend.act(".choice")  # the Warrior, so that the game is short
    for _ in range(2):
        for friend in friends:
            assert friend.take_turn(summon=True)

    ann.page.wait_for_selector(OWN_TURN)
    before = bob.position()
    bob.page.reload()
    bob.settle()
    assert bob.position() == before

    # Ann ends her turn while the server is dead, and her page sends the move when it is back.
    server.kill()
    ann.wait_for_text("#caption", "Reconnecting")
    ann.page.click(f"{OWN_TURN}[data-key=e]")
    server.start()
    while bob.take_turn(summon=False) and ann.take_turn(summon=True):
        pass

    verdicts = [friend.text("#verdict") for friend in friends]
    assert MARKUP in ann.text("#standings")
    assert MARKUP in "".join(ann.texts("#log li"))
    assert ann.page.locator("img").count() == 0
    server.kill()
    ((save,),) = server.sql("SELECT save FROM rooms")
    record = cardrules.Table.from_json(duel.GAME, save).record()
    assert verdicts == ["Victory" if seat in record.result.winners else "Defeat" for seat in (0, 1)]

    for seat, (friend, other) in enumerate([(ann, bob), (bob, ann)]):
        sent = {each["expect"]: each["action"] for each in friend.sent if each["type"] == "Move"}
        played = {n: move.action for n, move in enumerate(record.moves) if move.seat == seat}
        assert sent == {n: duel.to_data(action) for n, action in played.items()}
        updates = friend.messages("Update")
        assert search(updates, record, seat) == set()
        assert len(search(updates, record, 1 - seat)) >= 6, "the search must find one's own hand"
        welcome = json.dumps(friend.messages("Welcome")[-1], separators=(",", ":"))
        assert re.fullmatch(r'{"type":"Welcome","room":"[\w-]{12}","token":"[\w-]{43}"}', welcome)
        expected = {welcome, '{"type":"Done"}', *(rebuilt(each, record, seat) for each in updates)}
        assert set(friend.heard) == expected
        for secret in (str(record.seed), other.messages("Welcome")[-1]["token"]):
            assert secret not in "".join(friend.heard)

    for url, response in ann.downloads.items():  # All else that she received is a file as it lies.
        path = url.removeprefix(server.address) or "online/page/index.html"
        assert response.body() == (SERVE.parents[1] / path).read_bytes()


def test_a_spectator_watches_computers_a_resignation_and_a_rematch(server, friends):
    ann, watcher = friends
    link = make_room(ann, "debtcycle", opponents=1, clock=180)
    sit_down(watcher, link, "ann")
    watcher.wait_for_text("#toast", "is taken")
    ann.page.click("#start")
    watcher.wait_for_text("#caption", "You are watching")
    ann.page.wait_for_selector("#clock")
    assert not watcher.sees("#resign")
    ann.page.click("#resign")
    ann.page.click("#confirm-yes")
    watcher.wait_for_text("#standings", "resigned")
    assert not watcher.sees("#again")
    ann.page.click("#again")
    watcher.page.wait_for_selector("#ending", state="detached")
    ann.page.click("#home")
    ann.page.click("#my-rooms a")
    ann.page.wait_for_selector("#resign, #ending")
    assert ann.messages("Update")[-1]["room"]["seat"] == 1
    ann.page.goto(f"{server.address}#gone")
    ann.wait_for_text("#problem", "no such room")


def test_a_move_whose_answer_is_lost_is_sent_again_and_played_once(server, browsers):
    ann, turns_ended = Friend(browsers[0], server), []

    def relay(page_side):
        server_side, losing = page_side.connect_to_server(), []

        def to_server(text):
            if "EndTurn" in text:
                losing.append(not turns_ended)
                turns_ended.append(text)
            server_side.send(text)

        def to_page(text):
            if not any(losing):
                page_side.send(text)
            elif json.loads(text)["type"] == "Done":
                page_side.close()

        page_side.on_message(to_server)
        server_side.on_message(to_page)

    ann.page.route_web_socket(server.socket_address, relay)
    make_room(ann, "duelcreatures")
    ann.page.click("#start")
    ann.act(".choice")
    ann.take_turn(summon=False)
    ann.page.wait_for_selector(OWN_TURN)
    assert len(turns_ended) == 2
    assert ann.text("#board .prompt b") == "Round 2"
    assert ann.texts("#toast") == [""]
    ann.page.context.close()
