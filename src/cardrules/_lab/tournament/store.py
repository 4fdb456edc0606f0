"""A folder that keeps a tournament's results as they come, so that a killed run can go on.

`results.sqlite` has the settings, and a row for each bout. Rows are written in order, in
transactions and after their records, so whatever survives is the start of the run.
"""

import contextlib
import json
import math
import os
import re
import sqlite3
import time
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from cardrules._core.checks import shown
from cardrules._core.errors import FormatError
from cardrules._core.leaving import Forfeit
from cardrules._formats.documents import seed_from_text
from cardrules._formats.files import FilePath
from cardrules._lab.tournament.identity import fingerprint
from cardrules._lab.tournament.playing import Bout, Plan, Played
from cardrules._lab.tournament.seating import Seating
from cardrules._play.record import Record

DATABASE = "results.sqlite"
RECORDS = "records"

_FORMAT = 1
_SETTINGS_ROW = -1
# A commit costs a tenth of a quick bout, so those wait: but not long, and never many of them.
_SECONDS_UNWRITTEN = 0.05
_SHARE_UNWRITTEN = 0.02
_LARGEST_ROW = 2**24
_SCHEMA = "CREATE TABLE bouts (number INTEGER PRIMARY KEY, json TEXT NOT NULL, crc INTEGER)"

AnyPlan = Plan[Any, Any, Any, Any, Any]


class OtherTournament(ValueError):
    """The folder has results that this run must not be added to."""


class Store:
    """An open results folder. Only one run at a time can have it."""

    def __init__(self, folder: FilePath, plan: AnyPlan) -> None:
        self._folder, self._plan = Path(folder), plan
        self._unwritten: dict[int, object] = {}
        self._written_at = 0.0
        settings = _settings(plan)
        self._folder.mkdir(parents=True, exist_ok=True)
        self._rows = _Rows(self._folder / DATABASE)
        try:
            self._open(settings)
        except BaseException:
            self.close()
            raise

    def _open(self, settings: dict[str, Any]) -> None:
        stored = self._rows.settings()
        if stored is None:
            if any((self._folder / RECORDS).glob("*")):
                raise OtherTournament(f"{self._folder / RECORDS} has files from something else")
        elif (difference := _difference(stored, settings)) and self._rows.has_bouts():
            raise OtherTournament(
                f"{self._folder} has the results of a tournament with {difference}; "
                "run it as it was, or choose another folder"
            )
        self._rows.begin(settings)
        if self._plan.keep_records is not False:
            (self._folder / RECORDS).mkdir(exist_ok=True)

    def bouts(self, count: int, *, with_records: bool) -> Iterator[Bout]:
        """The stored bouts, up to `count` of them. Raises `FormatError`."""
        plan = self._plan
        for number, data in zip(range(count), self._rows.bouts(), strict=False):
            seatings = plan.schedule.seatings(number, plan.seed)
            try:
                games = [_played(*pair) for pair in zip(seatings, data, strict=True)]
            except (ValueError, TypeError):
                raise self._rows.damaged(f"bout {number} is not one of this tournament") from None
            records = {
                place: Record.load(plan.game, self._record_path(number, place, game))
                for place, game in enumerate(games)
                if with_records and plan.wants_record(game)
            }
            yield Bout(games, records)

    def add(self, number: int, bout: Bout) -> None:
        for place, record in bout.records.items():
            record.save(self._record_path(number, place, bout.games[place]))
        self._unwritten[number] = [_as_data(game) for game in bout.games]
        waited = time.monotonic() - self._written_at
        if waited > _SECONDS_UNWRITTEN or len(self._unwritten) > _SHARE_UNWRITTEN * number:
            self._write()

    def close(self) -> None:
        with contextlib.closing(self._rows):
            if self._unwritten:
                self._write()

    def _write(self) -> None:
        rows, self._unwritten = self._unwritten, {}
        self._rows.write(rows)
        self._written_at = time.monotonic()

    def _record_path(self, number: int, place: int, game: Played) -> Path:
        names = (re.sub(r"[\W_]+", "_", name)[:40].strip("_") for name in game.seating)
        seats = "-".join(names).encode()[:120].decode(errors="ignore")
        ending = "" if game.forfeit is None else ".forfeit"
        count = number * self._plan.schedule.games_per_bout + place + 1
        return self._folder / RECORDS / f"{count:06}-{seats}{ending}.json"


def stored_seed(folder: FilePath) -> int | None:
    """The seed of the tournament in `folder`, if there is one."""
    if not os.path.isfile(path := Path(folder, DATABASE)):
        return None
    with contextlib.closing(_Rows(path)) as rows:
        settings = rows.settings()
    return None if settings is None else seed_from_text(str(settings.get("seed")))


def _settings(plan: AnyPlan) -> dict[str, Any]:
    settings = {
        "format": _FORMAT,
        "game": plan.game.name,
        "seed": str(plan.seed),
        "rules": plan.game.to_data(plan.rules),
        "start": plan.game.to_data(plan.start),
        "bots": [[name, fingerprint(one.agent)] for name, one in plan.entrants.items()],
        "lineup": plan.lineup,
        "gauntlet": plan.gauntlet,
        "move_seconds": plan.move_seconds,
        "keep_records": plan.keep_records,
    }
    as_read: dict[str, Any] = json.loads(json.dumps(settings))
    return as_read


def _difference(stored: dict[str, Any], asked: dict[str, Any]) -> str | None:
    key = next((key for key in asked if stored.get(key) != asked[key]), None)
    if key == "bots":
        with contextlib.suppress(TypeError, ValueError):
            before = dict(stored["bots"] if key in stored else ())
            if list(before) != [name for name, _ in asked[key]]:
                return f"other bots, or another order of them: {shown(list(before))}"
            changed = next(name for name, mark in asked[key] if before[name] != mark)
            return f"other bots: the code or settings of {shown(changed)} have changed"
    words = {"rules": "other rules", "start": "another start", "bots": "other bots"}
    return key and words.get(key, f"another {key} setting, {shown(stored.get(key))}")


def _as_data(game: Played) -> list[object]:
    forfeit = game.forfeit and [game.forfeit.seat, game.forfeit.cause]
    return [game.payoffs, forfeit, game.decisions, game.seconds]


def _played(seating: Seating, data: Any) -> Played:
    payoffs, forfeit, decisions, seconds = data
    for values, most in ((payoffs, 1), (decisions, 2**53), (seconds, 2**53)):
        if len(values) != len(seating) or not all(0 <= value <= most for value in values):
            raise ValueError
    if not math.isclose(sum(payoffs), 1):
        raise ValueError
    if forfeit is not None:
        forfeit = Forfeit(*forfeit)
        if forfeit.seat not in range(len(seating)) or not isinstance(forfeit.cause, str):
            raise ValueError
    return Played(seating, payoffs, forfeit, decisions, seconds)


class _Rows:
    """Numbered rows of JSON. SQLite does not notice a changed byte, so each has a checksum."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with self._explained():
            self._db = sqlite3.connect(path.absolute(), isolation_level=None, timeout=1)
            self._db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _LARGEST_ROW)
            self._db.text_factory = bytes
            # The lock keeps a second run out, and lets the log work on a network drive too.
            self._db.execute("PRAGMA locking_mode = EXCLUSIVE")

    def settings(self) -> dict[str, Any] | None:
        """`None` if nothing has been stored yet."""
        with self._explained():
            schema = self._db.execute("SELECT sql FROM sqlite_master LIMIT 2").fetchall()
            if not schema:
                return None
            if schema != [(_SCHEMA.encode(),)]:
                raise FormatError(f"{self._path}: this is not a tournament's results")
            row = self._db.execute("SELECT * FROM bouts ORDER BY number LIMIT 1").fetchone()
        settings = self._checked(_SETTINGS_ROW, row)
        if not isinstance(settings, dict) or settings.get("format") != _FORMAT:
            raise FormatError(f"{self._path}: this library does not read its format; upgrade")
        return settings

    def has_bouts(self) -> bool:
        return next(self.bouts(), None) is not None

    def begin(self, settings: dict[str, Any]) -> None:
        with self._explained():
            # A commit then survives a kill without waiting for the disk. A power cut can lose
            # the last few, but damages nothing.
            self._db.execute("PRAGMA journal_mode = WAL")
            self._db.execute("PRAGMA synchronous = NORMAL")
        self.write({_SETTINGS_ROW: settings})

    def bouts(self) -> Iterator[Any]:
        with self._explained():
            rows = self._db.execute("SELECT * FROM bouts WHERE number >= 0 ORDER BY number")
            for number, row in enumerate(rows):
                yield self._checked(number, row)

    def write(self, rows: Mapping[int, object]) -> None:
        """All of them or none."""
        texts = ((number, json.dumps(data)) for number, data in rows.items())
        checked = [(number, text, zlib.crc32(text.encode(), number)) for number, text in texts]
        with self._explained(), self._db:
            self._db.execute("BEGIN EXCLUSIVE")
            self._db.execute(_SCHEMA.replace("TABLE", "TABLE IF NOT EXISTS"))
            self._db.executemany("REPLACE INTO bouts VALUES (?, ?, ?)", checked)

    def close(self) -> None:
        self._db.close()

    def damaged(self, how: str) -> FormatError:
        return FormatError(f"{self._path}: is damaged, or not a tournament's results: {how}")

    def _checked(self, number: int, row: Any) -> Any:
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
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code == sqlite3.SQLITE_BUSY:
                raise OSError(f"{self._path}: another tournament is using it") from None
            if code in _DISK_FAULTS:
                raise OSError(f"{self._path}: {error}") from None
            raise self.damaged(shown(str(error))) from None


_DISK_FAULTS = (
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_READONLY,
)
