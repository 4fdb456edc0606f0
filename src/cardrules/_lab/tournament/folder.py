"""A folder that keeps a tournament's results in SQLite as they come, so that a killed run goes on.

Rotations are written in order, in transactions and after their records, so whatever survives is the
start of the run. Format 1 has no moves, one forfeit a game at most, and no word of the run's end.
"""

import contextlib
import json
import os
import platform
import re
import shutil
import sqlite3
import tempfile
import time
import zlib
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any

import attrs

from cardrules._core.checks import shown
from cardrules._core.errors import FormatError
from cardrules._core.game import A, E, R, S, V
from cardrules._core.timeline import Resignation
from cardrules._formats.documents import seed_from_text
from cardrules._formats.files import FilePath
from cardrules._formats.game import AnyGame, Game
from cardrules._lab.processes.supervisor import read
from cardrules._lab.tournament.playing import Outcome, Rotation, Schedule, Seating
from cardrules._play.record import Record

FORMAT = 2
Settings = dict[str, Any]

_SETTINGS_ROW = -1
_LARGEST_ROW = 2**24
_SCHEMA = "CREATE TABLE bouts (number INTEGER PRIMARY KEY, json TEXT NOT NULL, crc INTEGER)"
_DISK_FAULTS = ("CANTOPEN", "FULL", "IOERR", "PERM", "READONLY")


class Database:
    """SQLite does not notice a changed byte, so each row has a checksum."""

    def __init__(self, path: Path, name: Path) -> None:
        """Errors call it `name`."""
        self._name = name
        with self._explained():
            self._db = sqlite3.connect(path, isolation_level=None)
            self._db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _LARGEST_ROW)
            self._db.text_factory = bytes

    def lock(self) -> None:
        """Until it is closed, no other connection can have the file, even in this process."""
        with self._explained():
            self._db.executescript("PRAGMA busy_timeout = 1000; PRAGMA journal_mode = OFF")
            self._db.execute("BEGIN EXCLUSIVE")

    def settings(self) -> Settings | None:
        """`None` if nothing has been stored yet."""
        with self._explained():
            schema = self._db.execute("SELECT sql FROM sqlite_master LIMIT 2").fetchall()
            if not schema:
                return None
            if schema != [(_SCHEMA.encode(),)]:
                raise FormatError(f"{self._name}: this is not a tournament's results")
            row = self._db.execute("SELECT * FROM bouts ORDER BY number LIMIT 1").fetchone()
        settings = self._checked(_SETTINGS_ROW, row)
        if not isinstance(settings, dict) or settings.get("format") not in (1, FORMAT):
            raise FormatError(f"{self._name}: this library does not read its format; upgrade")
        return settings

    def count(self) -> int:
        """Of the rotations. Call it only if there are settings."""
        with self._explained():
            return int(self._db.execute("SELECT count(*) FROM bouts").fetchone()[0]) - 1

    def rows(self, count: int) -> Iterator[Any]:
        with self._explained():
            query = "SELECT * FROM bouts WHERE number >= 0 ORDER BY number LIMIT ?"
            for number, row in enumerate(self._db.execute(query, [count])):
                yield self._checked(number, row)

    def begin(self, settings: Settings) -> None:
        with self._explained():
            # With a log, readers hold up no commit, and a commit survives a kill without waiting
            # for the disk. A power cut can lose the last few, but damages nothing. Without
            # fullfsync, macOS only pretends to flush.
            self._db.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                "PRAGMA fullfsync = ON; PRAGMA checkpoint_fullfsync = ON"
            )
        self.write({_SETTINGS_ROW: settings})

    def write(self, rows: Mapping[int, object]) -> None:
        """All of them or none."""
        texts = ((number, json.dumps(data)) for number, data in rows.items())
        checked = [(number, text, zlib.crc32(text.encode(), number)) for number, text in texts]
        with self._explained(), self._db:
            self._db.execute("BEGIN IMMEDIATE")
            self._db.execute(_SCHEMA.replace("TABLE", "TABLE IF NOT EXISTS"))
            self._db.executemany("REPLACE INTO bouts VALUES (?, ?, ?)", checked)

    def close(self) -> None:
        self._db.close()

    def damaged(self, how: str) -> FormatError:
        return FormatError(f"{self._name}: is damaged, or not a tournament's results: {how}")

    def _checked(self, number: int, row: tuple[int, bytes, int]) -> object:
        with contextlib.suppress(TypeError, ValueError, RecursionError):
            found, text, crc = row
            if (found, crc) == (number, zlib.crc32(text, number)):
                return json.loads(text)
        raise self.damaged(f"row {number} is missing or has changed")

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, UnicodeDecodeError) as error:
            kind = getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_")
            if kind.startswith("BUSY"):
                raise OSError(f"{self._name}: another tournament is using it") from None
            if kind.startswith(_DISK_FAULTS):
                raise OSError(f"{self._name}: {error}") from None
            raise self.damaged(shown(str(error))) from None


@contextlib.contextmanager
def for_reading(path: Path) -> Iterator[Database]:
    """A run may be using it, so only SQLite may open it: a closed file drops all its locks."""
    path.stat()  # SQLite would make one that is missing.
    with tempfile.TemporaryDirectory() as scratch:
        readable = path
        if not os.access(path.parent, os.W_OK):  # SQLite needs to make a file beside it.
            for part in path.parent.glob(f"{path.name}*"):
                shutil.copyfile(part, Path(scratch, part.name))
            readable = Path(scratch, path.name)
        with contextlib.closing(Database(readable, path)) as database:
            yield database


DATABASE = "results.sqlite"
LOCK = "lock"
RECORDS = "records"

# A commit costs a tenth of a quick rotation, so those wait: but not long, and never many of them.
_SECONDS_UNWRITTEN = 0.05
_SHARE_UNWRITTEN = 0.02
_STORED_AS_IT_IS = ("lineup", "gauntlet", "move_seconds", "keep_records", "deal_bits", "own_deals")
_MUST_AGREE = {
    "rules": "other rules",
    "start": "another start",
    "names": "other bots, or another order of them: {}",
    **{key: f"another {key} setting, {{}}" for key in ("seed", *_STORED_AS_IT_IS[:4])},
}


class OtherTournament(ValueError):
    """The folder has results that this run must not be added to."""


class StoredRun:
    """What a folder held when it was opened. Reading it raises `FormatError` if it is damaged."""

    count = 0
    """Of its rotations."""

    def __init__(self, path: Path, database: Database) -> None:
        self._path, self._database = path, database
        self.unchecked: list[str] = []

    def _read(self, game: AnyGame, settings: Settings) -> None:
        self.count = self._database.count()
        try:
            self.schedule = _schedule(game, settings)
            self.wanted = int(settings.get("bouts", 0))
            """How many rotations the last run was asked for."""
            self.stop_early = bool(settings.get("stop_early"))
            self.unchecked = [n for n in self.schedule.names if n in settings.get("unchecked", ())]
        except (ValueError, TypeError, KeyError, OverflowError) as error:
            raise self._database.damaged(f"its settings are unsound: {shown(str(error))}") from None

    def rotations(self, most: int, with_records: bool) -> Iterator[Rotation]:
        """A record whose file has been taken away is left out."""
        schedule = self.schedule
        for number, data in enumerate(self._database.rows(min(most, self.count))):
            try:
                games = [
                    _outcome(*pair) for pair in zip(schedule.seatings(number), data, strict=True)
                ]
            except (ValueError, TypeError, KeyError):
                raise self._database.damaged(f"row {number} is not of this tournament") from None
            records = {}
            for place, game in enumerate(games):
                if with_records and game.is_wanted(schedule.keep_records):
                    with contextlib.suppress(FileNotFoundError):
                        path = self._record_path(number, place, game)
                        records[place] = Record.load(schedule.game, path)
            yield Rotation(games, records)

    def _record_path(self, number: int, place: int, game: Outcome) -> Path:
        names = (re.sub(r"[\W_]+", "_", name)[:40].strip("_") for name in game.seating)
        seats = "-".join(names).encode()[:120].decode(errors="ignore")
        ending = ".forfeit" if game.forfeits else ""
        name = f"{self.schedule.game_number(number, place):06}-{seats}{ending}.json"
        return self._path / RECORDS / name


@contextlib.contextmanager
def reading(game: AnyGame, folder: FilePath) -> Iterator[StoredRun]:
    with for_reading(path := Path(folder, DATABASE)) as database:
        if (settings := database.settings()) is None:
            raise FormatError(f"{path}: no tournament has begun there")
        if settings.get("game") != game.name:
            raise FormatError(f"{path}: is of {shown(settings.get('game'))}, not of {game.name}")
        stored = StoredRun(Path(folder), database)
        stored._read(game, settings)
        yield stored


def stored_seed(folder: FilePath) -> int | None:
    """The seed of the tournament in `folder`, if there is one."""
    with contextlib.suppress(FileNotFoundError), for_reading(Path(folder, DATABASE)) as database:
        if settings := database.settings():
            return seed_from_text(str(settings.get("seed")))
    return None


class Folder(StoredRun):
    """A folder that a run adds to. Only one run at a time can have it.

    `bots` has each bot's name with its limits or its budget.
    """

    def __init__(self, folder: FilePath, schedule: Schedule, bots: list[list[object]]) -> None:
        self._name, self.schedule, self._bots = Path(folder), schedule, bots
        self._unwritten: dict[int, object] = {}
        self._written_at = 0.0
        self._first_processor: object = _processor()
        self._name.mkdir(parents=True, exist_ok=True)
        path = self._name.absolute()  # A bot may change the current folder.
        with contextlib.ExitStack() as opened:
            lock, database = (
                opened.enter_context(contextlib.closing(Database(path / file, self._name / file)))
                for file in (LOCK, DATABASE)
            )
            lock.lock()
            super().__init__(path, database)
            self._check(schedule)
            opened.callback(self._write)
            self.close = opened.pop_all().close

    def _check(self, asked: Schedule) -> None:
        settings = self._database.settings()
        if settings is None and any((self._path / RECORDS).glob("*")):
            raise OtherTournament(f"{self._name / RECORDS} has files from something else")
        if settings is None or not self._database.count():
            return
        if settings.get("game") != asked.game.name:
            raise self._refusal(f"another game, {shown(settings.get('game'))}")
        self._read(asked.game, settings)
        for key, words in _MUST_AGREE.items():
            if (was := getattr(self.schedule, key)) != getattr(asked, key):
                raise self._refusal(words.format(shown(was)))
        for (name, was), (_, now) in zip(settings["bots"], self._bots, strict=True):
            if isinstance(was, dict) and was != now:
                raise self._refusal(f"other settings for {shown(name)}: {shown(was)}")
        self._first_processor = settings.get("processor", self._first_processor)

    def _refusal(self, difference: str) -> OtherTournament:
        return OtherTournament(
            f"{self._name} has the results of a tournament with {difference}; "
            "run it as it was, or choose another folder"
        )

    @property
    def has_moved(self) -> bool:
        """Whether it began on another kind of processor, whose arithmetic may round otherwise."""
        return self._first_processor != _processor()

    def begin(self, rotations: int, stop_early: bool, unchecked: Collection[str]) -> None:
        """No result or setting changes before this."""
        schedule = self.schedule
        if rotations > self.count:
            self.unchecked = [n for n in schedule.names if n in unchecked or n in self.unchecked]
        settings = {
            "format": FORMAT,
            "game": schedule.game.name,
            "seed": str(schedule.seed),
            "rules": schedule.game.to_data(schedule.rules),
            "start": schedule.game.to_data(schedule.start),
            "bots": self._bots,
            **{key: getattr(schedule, key) for key in _STORED_AS_IT_IS},
            "processor": self._first_processor,
            "bouts": rotations,
            "stop_early": stop_early,
            "unchecked": self.unchecked,
        }
        self._database.begin(settings)
        if schedule.keep_records is not False:
            (self._path / RECORDS).mkdir(exist_ok=True)

    def add(self, number: int, rotation: Rotation) -> None:
        """One that it had already is passed over."""
        if number < self.count:
            return
        for place, record in rotation.records.items():
            record.save(self._record_path(number, place, rotation.games[place]))
        self._unwritten[number] = [*map(_row, rotation.games)]
        waited = time.monotonic() - self._written_at
        if waited > _SECONDS_UNWRITTEN or len(self._unwritten) > _SHARE_UNWRITTEN * number:
            self._write()

    def _write(self) -> None:
        rows, self._unwritten = self._unwritten, {}
        if rows:
            self._database.write(rows)
        self._written_at = time.monotonic()


def _row(game: Outcome) -> list[object]:
    forfeits = [*map(attrs.astuple, game.forfeits)]
    moves = [] if game.moves is None else [game.moves]
    return [game.payoffs, forfeits, game.decisions, game.seconds, *moves]


def _outcome(seating: Seating, row: list[Any]) -> Outcome:
    payoffs, left, decisions, seconds, *moves = row
    for values, most in ((payoffs, 1), (decisions, 2**53), (seconds, 2**53)):
        if len(values) != len(seating) or not all(0 <= value <= most for value in values):
            raise ValueError
    if left and isinstance(left[0], int):  # Format 1.
        left = [[*left, 0]]
    forfeits = [Resignation(*each) for each in left or ()]
    for each in forfeits:
        kinds = type(each.seat), type(each.cause), type(each.move)
        if kinds != (int, str, int) or each.seat not in range(len(seating)):
            raise ValueError
    if round(sum(payoffs), 9) not in ((0, 1) if forfeits else (1,)):
        raise ValueError
    return Outcome(seating, payoffs, forfeits, decisions, seconds, *map(list, moves))


def _schedule(game: Game[R, S, V, A, E], settings: Settings) -> Schedule:
    names, start = tuple(dict(settings["bots"])), settings["start"]
    is_sound = names and len(names) == len(settings["bots"]) and {*map(type, names)} == {str}
    if not is_sound or settings.get("deal_bits", 64) not in (64, 128):
        raise ValueError("bots")
    return Schedule(
        game=game,
        rules=game.from_data(settings["rules"], game.rules_type),
        start=None if start is None else game.from_data(start, game.state_type),
        seed=seed_from_text(str(settings["seed"])),
        names=names,
        **{key: settings[key] for key in _STORED_AS_IT_IS if key in settings},
    )


def _processor() -> str:
    model = re.search(rb"(?:model name|CPU part)\s*: (.*)", read("/proc/cpuinfo"))
    name = model[1].decode(errors="replace") if model else platform.processor()
    return f"{platform.machine()} {os.environ.get('NUMBA_CPU_NAME', name)}"
