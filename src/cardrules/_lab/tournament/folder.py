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

DATABASE = "results.sqlite"
RECORDS = "records"

_FORMAT = 2
_Settings = dict[str, Any]
_SETTINGS_ROW = -1
_LARGEST_ROW = 2**24
_SCHEMA = "CREATE TABLE bouts (number INTEGER PRIMARY KEY, json TEXT NOT NULL, crc INTEGER)"
_SELECT = "SELECT * FROM bouts WHERE number >= ? ORDER BY number LIMIT ?"
_ROWS_AT_ONCE = 64
# Until that connection is closed, no other can have the file, even in this process.
_LOCK = "PRAGMA busy_timeout = 1000; PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE"
# With a log, readers hold up no commit, and a commit survives a kill without waiting for the disk.
# A power cut can lose the last few, but damages nothing. Without fullfsync, macOS only pretends.
_USE_LOG = """
    PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
    PRAGMA fullfsync = ON; PRAGMA checkpoint_fullfsync = ON
"""
# A commit costs a tenth of a quick rotation, so those wait: but not long, and never many of them.
_SECONDS_UNWRITTEN = 0.05
_SHARE_UNWRITTEN = 0.02
_OPTIONS = ("lineup", "gauntlet", "move_seconds", "keep_records")
_STORED_AS_IT_IS = (*_OPTIONS, "deal_bits", "own_deals")
_MUST_AGREE = {
    "rules": "other rules",
    "start": "another start",
    "names": "other bots, or another order of them: {}",
    **{key: f"another {key} setting, {{}}" for key in ("seed", *_OPTIONS)},
}


class OtherTournament(ValueError):
    """The folder has results that this run must not be added to."""


class _Database(sqlite3.Connection):
    """Numbered rows of JSON. SQLite does not notice a changed byte, so each has a checksum.

    No query is left half read, for that would keep the file open after `close`.
    """

    def __init__(self, path: Path, name: Path) -> None:
        self.name = name
        """What errors call it."""
        with self._explained():
            super().__init__(path, isolation_level=None)
        self.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _LARGEST_ROW)
        self.text_factory = bytes

    def run(self, script: str) -> None:
        with self._explained():
            self.executescript(script)

    def query(self, sql: str, *values: int) -> list[Any]:
        with self._explained():
            return self.execute(sql, values).fetchall()

    def settings(self) -> _Settings | None:
        """`None` if nothing has been stored yet."""
        if not (schema := self.query("SELECT sql FROM sqlite_master LIMIT 2")):
            return None
        if schema != [(_SCHEMA.encode(),)]:
            raise FormatError(f"{self.name}: this is not a tournament's results")
        [settings] = self.rows(_SETTINGS_ROW, 0)
        if not isinstance(settings, dict) or settings.get("format") not in (1, _FORMAT):
            raise FormatError(f"{self.name}: this library does not read its format; upgrade")
        return settings

    def rows(self, first: int, end: int) -> Iterator[Any]:
        found: list[Any] = []
        for number in range(first, end):
            found = found or self.query(_SELECT, number, min(_ROWS_AT_ONCE, end - number))
            yield self._checked(number, found)

    def _checked(self, number: int, found: list[Any]) -> object:
        with contextlib.suppress(IndexError, TypeError, ValueError, RecursionError):
            stored_as, text, crc = found.pop(0)
            if (stored_as, crc) == (number, zlib.crc32(text, number)):
                return json.loads(text)
        raise self.damaged(f"row {number} is missing or has changed")

    def write(self, rows: Mapping[int, object]) -> None:
        """All of them or none."""
        with self._explained(), self:
            self.execute("BEGIN IMMEDIATE")
            self.execute(_SCHEMA.replace("TABLE", "TABLE IF NOT EXISTS"))
            for number, data in rows.items():
                text = json.dumps(data)
                crc = zlib.crc32(text.encode(), number)
                self.execute("REPLACE INTO bouts VALUES (?, ?, ?)", (number, text, crc))

    def damaged(self, how: str) -> FormatError:
        return FormatError(f"{self.name}: is damaged, or not a tournament's results: {how}")

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, UnicodeDecodeError) as error:
            kind = getattr(error, "sqlite_errorname", "")
            if "BUSY" in kind:
                raise OSError(f"{self.name}: another tournament is using it") from None
            if re.search("CANTOPEN|FULL|IOERR|PERM|READONLY", kind):
                raise OSError(f"{self.name}: {error}") from None
            raise self.damaged(shown(str(error))) from None


@contextlib.contextmanager
def for_reading(folder: FilePath) -> Iterator[_Database]:
    """A run may be using it, so only SQLite may open it: a closed file drops all its locks."""
    path = Path(folder, DATABASE)
    path.stat()  # SQLite would make one that is missing.
    with tempfile.TemporaryDirectory() as scratch:
        if not os.access(folder, os.W_OK):  # SQLite needs to make a file beside it.
            for part in path.parent.glob(f"{DATABASE}*"):
                shutil.copyfile(part, Path(scratch, part.name))
            folder = scratch
        with contextlib.closing(_Database(Path(folder, DATABASE), path)) as database:
            yield database


def stored_seed(folder: FilePath) -> int | None:
    """The seed of the tournament in `folder`, if there is one."""
    with contextlib.suppress(FileNotFoundError), for_reading(folder) as database:
        if settings := database.settings():
            return seed_from_text(str(settings.get("seed")))
    return None


class StoredRun:
    """What a folder held when it was opened. Reading it raises `FormatError` if it is damaged."""

    count = 0
    """Of its rotations."""

    def __init__(self, database: _Database) -> None:
        self._database = database
        self._records = database.name.absolute().with_name(RECORDS)  # A bot may call `os.chdir`.
        self.unchecked: list[str] = []

    def read_settings(self, game: AnyGame) -> None:
        database = self._database
        if (settings := database.settings()) is None:
            raise FormatError(f"{database.name}: no tournament has begun there")
        if (name := settings.get("game")) != game.name:
            raise FormatError(f"{database.name}: is of {shown(name)}, not of {game.name}")
        self.count = _rotations_in(database)
        try:
            self.schedule = _schedule(game, settings)
            is_whole = not self.count % self.schedule.rotations_per_deal
            self.is_complete = is_whole and self.count >= max(1, settings.get("bouts", 0))
            self.stop_early = bool(settings.get("stop_early"))
            self.unchecked = [n for n in self.schedule.names if n in settings.get("unchecked", ())]
        except (ValueError, TypeError, KeyError, OverflowError) as error:
            raise database.damaged(f"its settings are unsound: {shown(str(error))}") from None

    def rotations(self, most: int, with_records: bool) -> Iterator[Rotation]:
        """A record whose file has been taken away is left out."""
        for number, row in enumerate(self._database.rows(0, min(most, self.count))):
            try:
                pairs = zip(self.schedule.seatings(number), row, strict=True)
                games = [_outcome(*pair) for pair in pairs]
            except (ValueError, TypeError, KeyError):
                raise self._database.damaged(f"row {number} is not of this tournament") from None
            records = {}
            for place, game in enumerate(games):
                if with_records and game.is_wanted(self.schedule.keep_records):
                    with contextlib.suppress(FileNotFoundError):
                        path = self._record_path(number, place, game)
                        records[place] = Record.load(self.schedule.game, path)
            yield Rotation(games, records)

    def _record_path(self, number: int, place: int, game: Outcome) -> Path:
        names = (re.sub(r"[\W_]+", "_", name)[:40].strip("_") for name in game.seating)
        seats = "-".join(names).encode()[:120].decode(errors="ignore")
        ending = ".forfeit" if game.forfeits else ""
        return self._records / f"{self.schedule.game_number(number, place):06}-{seats}{ending}.json"


class Folder(StoredRun):
    """A folder that a run adds to. Only one run at a time can have it.

    `bots` has each bot's name with its limits or its budget.
    """

    def __init__(self, folder: FilePath, schedule: Schedule, bots: list[list[object]]) -> None:
        path = Path(folder, DATABASE)
        self.schedule = schedule
        self._bots = bots
        self._unwritten: dict[int, object] = {}
        self._written_at = 0.0
        self._first_processor = _processor()
        path.parent.mkdir(parents=True, exist_ok=True)
        with contextlib.ExitStack() as opened:
            lock, database = (
                opened.enter_context(contextlib.closing(_Database(file.absolute(), file)))
                for file in (path.with_name("lock"), path)
            )
            lock.run(_LOCK)
            super().__init__(database)
            if (settings := database.settings()) is None and any(self._records.glob("*")):
                raise OtherTournament(f"{path.with_name(RECORDS)} has files from something else")
            if settings and _rotations_in(database):
                self._go_on_from(settings, schedule)
            opened.callback(self._write)
            self.close = opened.pop_all().close

    def _go_on_from(self, settings: _Settings, asked: Schedule) -> None:
        if (game := settings.get("game")) != asked.game.name:
            raise self._refusal(f"another game, {shown(game)}")
        self.read_settings(asked.game)
        for key, words in _MUST_AGREE.items():
            if (was := getattr(self.schedule, key)) != getattr(asked, key):
                raise self._refusal(words.format(shown(was)))
        for (name, was), (_, now) in zip(settings["bots"], self._bots, strict=True):
            if isinstance(was, dict) and was != now:
                raise self._refusal(f"other settings for {shown(name)}: {shown(was)}")
        self._first_processor = settings.get("processor", self._first_processor)

    def _refusal(self, difference: str) -> OtherTournament:
        return OtherTournament(
            f"{self._database.name.parent} has the results of a tournament with {difference}; "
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
            "format": _FORMAT,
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
        self._database.run(_USE_LOG)
        self._database.write({_SETTINGS_ROW: settings})
        if schedule.keep_records is not False:
            self._records.mkdir(exist_ok=True)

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


def _rotations_in(database: _Database) -> int:
    return int(database.query("SELECT count(*) - 1 FROM bouts")[0][0])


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
    for each in left or ():
        if [*map(type, each)] != [int, str, int] or each[0] not in range(len(seating)):
            raise ValueError
    if round(sum(payoffs), 9) not in ((0, 1) if forfeits else (1,)):
        raise ValueError
    return Outcome(seating, payoffs, forfeits, decisions, seconds, *map(list, moves))


def _schedule(game: Game[R, S, V, A, E], settings: _Settings) -> Schedule:
    names = tuple(dict(settings["bots"]))
    is_sound = len(names) == len(settings["bots"]) and {*map(type, names)} == {str}
    if not is_sound or settings.get("deal_bits", 64) not in (64, 128):
        raise ValueError("bots")
    start = settings["start"]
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
