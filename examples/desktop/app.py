"""The Duel of Creatures in a window, with pygame-ce. It draws and clicks, and knows no rule."""

import argparse
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pygame

import cardrules
import duelcreatures as duel
from duelcreatures import Action, Event, View

SIZE = (1100, 720)
YOU, COMPUTER = 0, 1
NAMES = ("You", "Computer")
HERO_TOPS, LANE_TOPS, HAND_TOP = (400, 10), (260, 80), 470
BOARD_WIDTH, GAP = 830, 10
EVENT_SECONDS = 0.4
FELT, EMPTY, CARD, GREY, PICKED, INK = (
    "#14302a",
    "#1d453c",
    "#35608c",
    "#4a4f52",
    "#a87b1f",
    "white",
)


class Tile(NamedTuple):
    """A rectangle with words on it. `tip` shows while the pointer is over it."""

    rect: pygame.Rect
    text: str
    colour: str
    click: Callable[[], None] | None = None
    tip: str = ""


def slot(top: int, place: int, count: int, height: int = 130) -> pygame.Rect:
    width = min(BOARD_WIDTH // count, 207)
    left = GAP + (BOARD_WIDTH - width * count) // 2 + place * width
    return pygame.Rect(left, top, width - GAP, height)


def place_of(view: View, seat: int, lane: int | None) -> pygame.Rect:
    """Where a lane is drawn, or with `None` the hero."""
    if lane is None:
        return pygame.Rect(GAP, HERO_TOPS[seat], BOARD_WIDTH - GAP, 60)
    return slot(LANE_TOPS[seat], lane, len(view.own.lanes))


def stats(unit: duel.Creature | duel.Hero, gap: str = ", ") -> str:
    return f"attack {unit.attack}{gap}defence {unit.defence}{gap}health {unit.health}"


def face(view: View, card: duel.Creature) -> str:
    title = view.rules.card_list[card.kind].title
    return "\n".join([f"{title}, {card.cost} mana", stats(card, "\n"), *card.keywords])


class App:
    def __init__(self, save: Path, think_seconds: float) -> None:
        self.save, self.notice = save, ""
        self.agents = {COMPUTER: duel.agents.Search(seconds=think_seconds)}
        self.thinker = ThreadPoolExecutor(1)
        self.thinking: Future[cardrules.Answer[Action]] | None = None
        try:
            self.sit_at(cardrules.Table.load(duel.GAME, save, agents=self.agents))
        except FileNotFoundError:
            self.start(duel.Rules())
        except (cardrules.FormatError, OSError) as error:
            self.start(duel.Rules())
            self.notice = f"The saved game did not open, so this is a new one. {error}"

    def sit_at(self, table: cardrules.Table[duel.Rules, duel.State, View, Action, Event]) -> None:
        self.table, self.snapshot = table, table.snapshot(YOU)
        self.frames: deque[cardrules.Frame[View, Event]] = deque()
        """What is still to be animated. The first has played for `self.elapsed` seconds."""
        self.elapsed = 0.0
        self.picked: int | None = None
        self.log = [self.tell(frame) for frame in self.snapshot.frames]

    def start(self, rules: duel.Rules) -> None:
        self.sit_at(cardrules.Table(duel.GAME, rules=rules, agents=self.agents))
        try:
            if self.save.is_file():  # A slip of the hand must not cost a game.
                self.save.replace(self.save.with_suffix(".previous.json"))
        except OSError as error:
            self.notice = str(error)

    def start_from(self, rules_file: str) -> None:
        try:
            self.start(cardrules.load_rules(duel.GAME, rules_file))
        except (ValueError, OSError) as error:
            self.notice = str(error)

    def change(self, how: Callable[[], None]) -> None:
        """Every change of the table comes through here, to be animated and saved."""
        try:
            how()
            self.table.save(self.save)
        except cardrules.IllegalAction as refusal:
            self.notice = "" if refusal.reason == "stale" else str(refusal)
        except OSError as error:
            self.notice = f"The game is not saved. {error}"
        self.snapshot, self.picked = self.table.snapshot(YOU, self.snapshot.cursor), None
        self.frames += self.snapshot.frames

    def update(self, seconds: float) -> None:
        if self.thinking is None and (question := self.table.question()) is not None:
            self.thinking = self.thinker.submit(question.answer)
        elif self.thinking is not None and self.thinking.done():
            answer, self.thinking = self.thinking.result(), None
            self.change(partial(self.table.accept, answer))
        self.elapsed = self.elapsed + seconds if self.frames else 0.0
        if self.elapsed >= EVENT_SECONDS:
            self.log.append(self.tell(self.frames.popleft()))
            self.elapsed = 0.0

    def click(self, point: tuple[int, int]) -> None:
        self.notice = ""
        tile = self.tile_at(point)
        if tile is not None and tile.click is not None:
            tile.click()
        else:  # A click on anything else skips the animation.
            self.log += map(self.tell, self.frames)
            self.frames.clear()

    def pick(self, card: duel.Creature) -> None:
        self.picked = None if self.picked == card.id else card.id

    def tell(self, frame: cardrules.Frame[View, Event]) -> str:
        return duel.describe(frame.event, frame.view.rules, names=NAMES)

    def tile_at(self, point: tuple[int, int]) -> Tile | None:
        return next((tile for tile in self.tiles() if tile.rect.collidepoint(point)), None)

    def tiles(self) -> Iterator[Tile]:
        view = self.frames[0].view if self.frames else self.snapshot.view
        for seat in (YOU, COMPUTER):
            yield from self.side_tiles(view, seat)
        yield from self.hand_tiles(view)
        yield self.offer(Tile(slot(670, 3, 4, 40), "End turn", GREY), duel.EndTurn())
        menu: dict[str, Callable[[], None]] = {
            "New game": partial(self.start, duel.Rules()),
            "New, with the expansion": lambda: self.start(duel.expansion()),
            "Undo": partial(self.change, self.table.undo),
        }
        for place, (label, click) in enumerate(menu.items()):
            yield Tile(slot(670, place, 4, 40), label, EMPTY, click)

    def offer(self, tile: Tile, action: Action) -> Tile:
        """The tile plays `action` if that is legal now, and otherwise tells why not."""
        if self.frames:
            return tile
        if (refusal := duel.why_not(self.snapshot.view, action)) is not None:
            return tile._replace(tip=f"{tile.tip}\n{refusal}".strip())
        play = partial(self.change, partial(self.table.submit, YOU, action))
        return tile._replace(colour=PICKED, click=play)

    def side_tiles(self, view: View, seat: int) -> Iterator[Tile]:
        side = view.sides[seat]
        title = view.rules.title(side.hero_class) if side.hero_class else "no class yet"
        mana = f"mana {view.mana}, " if view.to_move == seat else ""
        words = f"{NAMES[seat]}, {title}: {stats(side.hero)}\n{mana}hero mana {side.hero_mana}"
        hero = Tile(place_of(view, seat, None), f"{words}, deck {side.deck_size}", CARD)
        yield hero if seat == YOU else self.offer(hero, duel.HeroAttack(None))
        for lane, card in enumerate(side.lanes):
            tile = Tile(place_of(view, seat, lane), f"lane {lane}", EMPTY)
            if card is not None:
                tile = Tile(tile.rect, face(view, card), CARD, tip=duel.describe(card, view.rules))
            if seat == COMPUTER:
                tile = self.offer(tile, duel.HeroAttack(lane))
            elif self.picked is not None:
                tile = self.offer(tile, duel.Summon(self.picked, lane))
            yield tile

    def hand_tiles(self, view: View) -> Iterator[Tile]:
        choices = [
            each for each in self.snapshot.legal_actions if isinstance(each, duel.ChooseClass)
        ]
        for place, choice in enumerate(choices):
            words = duel.describe(view.rules.class_bonuses[choice.hero_class], view.rules)
            text = f"{duel.describe(choice, view.rules)}\n{words}"
            yield self.offer(
                Tile(slot(HAND_TOP, place, len(choices)), text, GREY, tip=words), choice
            )
        for place, card in enumerate(view.hand):
            rect = slot(HAND_TOP, place, len(view.hand))
            tile = Tile(rect, face(view, card), GREY, tip=duel.describe(card, view.rules))
            summons = [duel.Summon(card.id, lane) for lane in range(len(view.own.lanes))]
            if self.frames:
                yield tile
            elif set(summons) & set(self.snapshot.legal_actions):
                colour = PICKED if card.id == self.picked else CARD
                yield tile._replace(colour=colour, click=partial(self.pick, card))
            else:  # Why not in an empty lane, if there is one.
                lanes = view.own.lanes
                reason = duel.why_not(view, summons[lanes.index(None) if None in lanes else 0])
                yield tile._replace(text=f"{tile.text}\n{reason}", tip=f"{tile.tip}\n{reason}")

    def status(self) -> str:
        if self.frames:
            return self.tell(self.frames[0])
        if self.snapshot.result is not None:
            return duel.describe(self.snapshot.result, names=NAMES)
        return "The computer is thinking." if self.thinking else "Click what is lit, or a card."


def draw(app: App, screen: pygame.Surface, font: pygame.Font) -> None:
    def write(text: str, rect: pygame.Rect) -> None:
        picture = font.render(text, True, INK, wraplength=max(rect.width - 12, 1))
        screen.blit(picture, rect.move(6, 6), (0, 0, rect.width - 6, rect.height - 6))

    screen.fill(FELT)
    for tile in app.tiles():
        pygame.draw.rect(screen, tile.colour, tile.rect, border_radius=8)
        write(tile.text, tile.rect)
    hovered = app.tile_at(pygame.mouse.get_pos())
    write(app.status(), pygame.Rect(GAP, 218, BOARD_WIDTH, 40))
    write(app.notice or (hovered.tip if hovered else ""), pygame.Rect(GAP, 602, BOARD_WIDTH, 66))
    write("\n".join(reversed(app.log[-36:])), pygame.Rect(BOARD_WIDTH + GAP, 0, 260, SIZE[1]))
    if app.frames:
        animate(app.frames[0], app.elapsed / EVENT_SECONDS, screen, font)


def animate(
    frame: cardrules.Frame[View, Event], done: float, screen: pygame.Surface, font: pygame.Font
) -> None:
    """Something flies from where the event began to where it lands. `done` goes from 0 to 1."""
    event = frame.event
    match event:
        case duel.CreatureHit() | duel.HeroHit():
            origin, words = (1 - event.seat, event.from_lane), f"-{event.damage}"
        case duel.CreatureDamaged() | duel.HeroDamaged() | duel.Fatigued():
            origin, words = (event.seat, None), f"-{event.damage}"
        case duel.Summoned():
            origin, words = (event.seat, None), "new"
        case _:
            return
    start = pygame.Vector2(place_of(frame.view, *origin).center)
    end = place_of(frame.view, event.seat, getattr(event, "lane", None)).center
    centre, label = start.smoothstep(end, done), font.render(words, True, INK)
    pygame.draw.circle(screen, "#b3322b", centre, 26)
    screen.blit(label, label.get_rect(center=centre))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rules", nargs="?", help="start a new game under this rules file")
    parser.add_argument("--save", type=Path, help="keep the game in this file")
    parser.add_argument("--think", type=float, default=0.5, help="the computer's seconds a move")
    args = parser.parse_args()
    if not args.think > 0:
        parser.error("--think must be above 0")
    pygame.display.init()
    pygame.font.init()
    pygame.display.set_caption("The Duel of Creatures")
    screen = pygame.display.set_mode(SIZE, pygame.SCALED | pygame.RESIZABLE)
    font, clock = pygame.Font(None, 20), pygame.Clock()
    save = args.save or Path(pygame.system.get_pref_path("cardrules", "duel")) / "save.json"
    app = App(save, args.think)
    if args.rules:
        app.start_from(args.rules)
    while True:
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                return
            if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
                app.click(event.pos)
            elif event.type == pygame.DROPFILE:
                app.start_from(event.file)
        app.update(clock.tick(60) / 1000)
        draw(app, screen, font)
        pygame.display.flip()


if __name__ == "__main__":
    main()
