"""Drives the web example's page as a person would."""

import contextlib
import shutil
import threading
from collections import defaultdict
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import cardrules
import duelcreatures
from examples.web import bridge

WEB = Path(bridge.__file__).parents[1]
DESKTOP = {"width": 1280, "height": 800}
UPRIGHT = {"width": 375, "height": 667}
SIDEWAYS = {"width": 667, "height": 375}
PATIENCE_MS = 90_000
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
# Stands in for worker.js. Each worker gets a bridge of its own, as it does in Pyodide.
RELAY = b"""
const address = `/bridge/${Math.random()}`;
let last = Promise.resolve();
const post = (request) => fetch(address, {method: "POST", body: JSON.stringify(request)});
const send = async (request) => (await post(request)).json();
onmessage = ({data}) => (last = last.then(async () => postMessage(data ? await send(data) : {})));
"""
SPIES = """
    window.spied = {notes: 0, animations: 0, audio: null, held: null};
    const start = OscillatorNode.prototype.start, animate = Element.prototype.animate;
    OscillatorNode.prototype.start = function (when) {
        spied.notes++;
        spied.audio = this.context;
        start.call(this, when);
    };
    Element.prototype.animate = function (...args) {
        spied.animations++;
        return animate.apply(this, args);
    };
    // While `held` is a list, timers go into it and do not run: an animation stands still.
    const wait = setTimeout;
    window.setTimeout = (run, ms) => (spied.held && ms ? spied.held.push(run) : wait(run, ms));
"""
# Painting in software is much of a test's cost. Layout and hit tests go on without it.
# Nor does anything slide into place, since a forced click would not wait for it to arrive.
UNPAINTED = """
    document.adoptedStyleSheets = [new CSSStyleSheet()];
    document.adoptedStyleSheets[0].replaceSync(
        "body {opacity: 0} * {animation: none !important; transition: none !important}"
    );
"""
MEASURE = Path(__file__).with_name("web_measure.js").read_text(encoding="utf-8")
MINUS = "\N{MINUS SIGN}"


class _Handler(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"  # A connection and a thread for each move would be slow.
    disable_nagle_algorithm = True

    def do_GET(self):
        if self.path == "/js/worker.js":
            self._answer(RELAY, "text/javascript")
        else:
            super().do_GET()

    def do_POST(self):
        request = self.rfile.read(int(self.headers["Content-Length"])).decode()
        self._answer(self.server.bridges[self.path].handle(request).encode(), "application/json")

    def _answer(self, body, kind):
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def handle(self):
        with contextlib.suppress(ConnectionError):
            super().handle()

    def log_message(self, *_):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 64


@contextlib.contextmanager
def page_on_cpython():
    """The address of the page with its bridge in this process, which is quick to start."""
    with _Server(("127.0.0.1", 0), partial(_Handler, directory=WEB / "page")) as server:
        server.bridges = defaultdict(bridge.Bridge)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


@contextlib.contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    path = shutil.which("chromium") or shutil.which("chromium-browser")
    assert path, "these tests need chromium on PATH"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=FLAGS)
        try:
            yield browser
        finally:
            browser.close()


class Player:
    """One tab. `faults` gathers its errors, and its requests to other hosts."""

    def __init__(self, browser, address, **context_options):
        self.address, self.game, self.faults = address, None, []
        context = browser.new_context(viewport=DESKTOP, **context_options)
        context.set_default_timeout(PATIENCE_MS)
        note = self.faults.append
        context.on("weberror", lambda error: note(str(error.error)))
        context.on("console", lambda line: line.type in ("error", "warning") and note(line.text))
        context.on("request", lambda sent: sent.url.startswith(address) or note(sent.url))
        self.page = context.new_page()

    def reset(self):
        """Back to the menu of a first visit, silent and at Instant speed, with no new load."""
        self.page.evaluate(
            """() => {
                document.querySelectorAll("dialog").forEach(one => one.close());
                document.querySelector("#mute[aria-pressed=false]")?.click();
                // Leave first: a game whose computers are still moving would save itself again.
                document.querySelector("#home").click();
                localStorage.clear();
                if (window.spied) spied.held = null;
            }"""
        )
        self.to_menu()
        self.set_speed("Instant")
        self.page.set_viewport_size(DESKTOP)
        self.page.emulate_media(reduced_motion="no-preference")

    def to_menu(self):
        self._go("menu")

    def _go(self, fragment):
        self.page.evaluate(
            """fragment => new Promise(done => {
                addEventListener("hashchange", () => done(), {once: true});
                location.hash = fragment;
            })""",
            fragment,
        )

    def settle(self):
        self.page.wait_for_selector("#game:visible #board[aria-busy=false]")

    def tap(self, selector, **options):
        """A real click. Forced, since Playwright would refuse a control that is greyed out."""
        self.page.locator(selector).first.click(force=True, **options)

    def click(self, *selectors):
        for selector in selectors:
            self.tap(selector)
            self.settle()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.settle()

    def double_click(self, selector):
        self.tap(selector, click_count=2)

    def is_in_sight(self, selector):
        """Whether it is on the screen with nothing over it."""
        return self.page.eval_on_selector(
            selector,
            """one => {
                const {x, y, width, height} = one.getBoundingClientRect();
                return one.contains(document.elementFromPoint(x + width / 2, y + height / 2));
            }""",
        )

    def sees(self, selector):
        return self.page.locator(selector).first.is_visible()

    def text(self, selector):
        return self.page.inner_text(selector)

    def texts(self, selector):
        return self.page.locator(selector).all_text_contents()

    def wait_until(self, condition):
        # Not wait_for_function: it needs eval, which the page's security policy forbids.
        for _ in range(PATIENCE_MS // 50):
            if self.page.evaluate(condition):
                return
            self.page.wait_for_timeout(50)
        raise AssertionError(f"never true: {condition}")

    def set_speed(self, speed):
        self.page.eval_on_selector(
            "#speed",
            """(button, speed) => {
                for (let tries = 3; tries-- && button.textContent !== speed; ) button.click();
            }""",
            speed,
        )

    def freeze_after(self, selector):
        """Make a move whose animation stands still at its first pause."""
        self.set_speed("Steady")
        self.page.evaluate("spied.held = []")
        self.tap(selector)
        self.wait_until("spied.held.length > 0")

    def thaw(self):
        """Let the animation go on, with no more pauses."""
        self.page.evaluate("""() => {
            const held = spied.held;
            spied.held = {push: (run) => queueMicrotask(run)};
            held.forEach(run => run());
        }""")

    def animate_without_waiting(self):
        self.set_speed("Steady")
        self.page.evaluate("""() => {
            spied.animations = 0;
            spied.held = {push: (run) => queueMicrotask(run)};
        }""")

    def check_layout(self):
        for size in (UPRIGHT, SIDEWAYS, DESKTOP):
            self.page.set_viewport_size(size)
            found = self.page.evaluate(MEASURE)
            assert found["measured"] > 10
            assert found["problems"] == [], (size, found["problems"])

    def start(self, game, seed, **options):
        self.game = game
        self.page.evaluate("seed => history.replaceState(null, '', `?seed=${seed}`)", seed)
        form = f"form[data-game={game.__name__}]"
        for name, value in options.items():
            self.tap(f"{form} [name={name}][value='{value}']")
        self.click(f"{form} .new")

    def open_file(self, game, text, name="mine.toml"):
        self.game = game
        with self.page.expect_file_chooser() as chooser:
            self.tap(f"form[data-game={game.__name__}] .open-file")
        chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": text.encode()})
        self.page.wait_for_selector("#cards, .news .bad")

    def resume(self, table, level="normal"):
        """Open a table as if the page had saved it."""
        self.game = __import__(table.record().game.name)
        table.notes["level"] = level
        if self.page.evaluate("location.hash"):
            self.to_menu()
        key = f"cardrules:save:{self.game.__name__}"
        self.page.evaluate("([key, save]) => localStorage[key] = save", [key, table.to_json()])
        self._go(self.game.__name__)
        self.settle()

    def move(self):
        """Click the first thing on offer. A Duel move can take two clicks."""
        self.click("#board [data-legal]")

    def finish(self):
        """Play on to the ending with clicks made in the page, which is much quicker."""
        self.page.evaluate(
            """async (patience) => {
                const deadline = performance.now() + patience;
                while (!document.querySelector("#ending")) {
                    if (performance.now() > deadline) throw new Error("the game did not end");
                    document.querySelector("#board[aria-busy=false] [data-legal]")?.click();
                    await new Promise(resolve => setTimeout(resolve));
                }
            }""",
            PATIENCE_MS * 2,
        )

    def save(self):
        return self.page.evaluate(f"localStorage['cardrules:save:{self.game.__name__}']")

    def table(self):
        return cardrules.Table.from_json(self.game.GAME, self.save())

    def own_actions(self):
        return [move.action for move in self.table().record().moves if move.seat == 0]


def spied_tab():
    """The body of a fixture: a tab whose bridge is in this process, with `SPIES` in it."""
    with page_on_cpython() as address, chromium() as browser:
        player = Player(browser, address, has_touch=True)
        player.page.context.add_init_script(SPIES + UNPAINTED)
        player.page.goto(address)
        yield player


def fresh(player):
    """The body of a fixture: the tab at its menu, and no fault by the end of the test."""
    player.faults.clear()
    player.reset()
    yield player
    assert player.faults == [], player.faults


def lost_duel(hero_class):
    """Careless play. In round 5 the person attacks the hero if they can, and summons to lane 4."""
    table = cardrules.Table(duelcreatures.GAME, seed=2, agents={1: duelcreatures.agents.heuristic})
    table.submit(0, duelcreatures.ChooseClass(hero_class))
    table.advance()
    while actions := table.legal_actions(0):
        wanted = [action for action in actions if isinstance(action, duelcreatures.Summon)]
        if table.view(0).round == 5:
            wanted = [action for action in wanted[::-1] if action.lane == 3]
            wanted[:0] = {duelcreatures.HeroAttack(None)} & set(actions)
        table.submit(0, [*wanted, duelcreatures.EndTurn()][0])
        table.advance()
    return table


def table_where(game, wanted, *, rules=None, choose=None):
    """The first game against Normal in which `wanted(table)` holds on the person's turn or at the
    end. `choose(actions)` picks the person's moves; the first on offer if it is not given."""
    for seed in range(300):
        table = cardrules.Table(game.GAME, seed=seed, rules=rules)
        for seat in range(1, table.rules.players):
            table.assign(seat, game.agents.heuristic)
        while not wanted(table):
            actions = table.legal_actions(0)
            if not actions:
                break
            table.submit(0, choose(actions) if choose else actions[0])
            table.advance()
        else:
            return table
    raise AssertionError("no game reaches such a position")
