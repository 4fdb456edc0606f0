"""A folder that keeps a tournament's results as they come, so that a killed run can go on.

Bouts are written in order, in transactions and after their records, so whatever survives is the
start of the run. Format 1 has no moves, one forfeit a game at most, and no word of the run's end.
"""

import contextlib
import os
import platform
import re
import time
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

import attrs

from cardrules._core.checks import shown
from cardrules._core.errors import FormatError
from cardrules._core.leaving import Resignation
from cardrules._formats.documents import seed_from_text
from cardrules._formats.files import FilePath
from cardrules._formats.game import AnyGame
from cardrules._lab.processes.keeper import read
from cardrules._lab.tournament.playing import Bout, Plan, Played, is_opening
from cardrules._lab.tournament.rows import FORMAT, Rows, copy_of
from cardrules._lab.tournament.seating import Seating
from cardrules._lab.tournament.terms import AnyTerms, Terms
from cardrules._play.record import Record

DATABASE = "results.sqlite"
RECORDS = "records"

# A commit costs a tenth of a quick bout, so those wait: but not long, and never many of them.
_SECONDS_UNWRITTEN = 0.05
_SHARE_UNWRITTEN = 0.02


class OtherTournament(ValueError):
    """The folder has results that this run must not be added to."""


class Stored:
    """What a folder holds. Reading it raises `FormatError` if it is damaged."""

    def __init__(self, folder: Path, rows: Rows, game: AnyGame, settings: dict[str, Any]) -> None:
        self._folder, self._rows, self.count = folder, rows, rows.count()
        try:
            self.terms = _terms(game, settings)
            self.wanted = int(settings.get("bouts", 0))
            """How many bouts the last run was asked for."""
            self.stop_early = bool(settings.get("stop_early"))
            self.unchecked = [n for n in self.terms.names if n in settings.get("unchecked", ())]
        except (ValueError, TypeError, KeyError, OverflowError) as error:
            raise rows.damaged(f"its settings cannot be read: {shown(str(error))}") from None

    def bouts(self, *, with_records: bool) -> Iterator[Bout]:
        """A record whose file has been taken away is left out."""
        terms = self.terms
        for number, data in enumerate(self._rows.bouts()):
            try:
                games = [_played(*pair) for pair in zip(terms.seatings(number), data, strict=True)]
            except (ValueError, TypeError, KeyError):
                raise self._rows.damaged(f"bout {number} is not one of this tournament") from None
            records = {}
            for place, game in enumerate(games):
                if with_records and game.is_wanted(terms.keep_records):
                    with contextlib.suppress(FileNotFoundError):
                        path = _record_path(self._folder, terms, number, place, game)
                        records[place] = Record.load(terms.game, path)
            yield Bout(games, records)


@contextlib.contextmanager
def reading(game: AnyGame, folder: FilePath) -> Iterator[Stored]:
    with copy_of(path := Path(folder, DATABASE)) as rows:
        if (settings := rows.settings()) is None:
            raise FormatError(f"{path}: no tournament has begun there")
        if settings.get("game") != game.name:
            raise FormatError(f"{path}: is of {shown(settings.get('game'))}, not of {game.name}")
        yield Stored(Path(folder), rows, game, settings)


class Store:
    """A folder that a run adds to. Only one run at a time can have it."""

    def __init__(self, folder: FilePath, plan: Plan) -> None:
        self._folder, self.terms = Path(folder), plan.terms
        self._unwritten: dict[int, object] = {}
        self._written_at = 0.0
        self._failures: set[tuple[str, str]] = set()
        self._stored: Stored | None = None
        self._bots = [[name, one.settings(plan.terms.game)] for name, one in plan.entrants.items()]
        self._first_processor: object = _processor()
        self.count = 0
        """How many bouts it had when it was opened."""
        self.unchecked: list[str] = []
        self._folder.mkdir(parents=True, exist_ok=True)
        self._rows = Rows(self._folder / DATABASE)
        try:
            self._open()
        except BaseException:
            self.close()
            raise

    def _open(self) -> None:
        settings = self._rows.settings()
        if settings is None and any((self._folder / RECORDS).glob("*")):
            raise OtherTournament(f"{self._folder / RECORDS} has files from something else")
        if settings is None or not self._rows.count():
            return
        if settings.get("game") != self.terms.game.name:
            raise self._refusal(f"another game, {shown(settings.get('game'))}")
        stored = self._stored = Stored(self._folder, self._rows, self.terms.game, settings)
        for field in attrs.fields(Terms):
            was = getattr(stored.terms, field.name)
            if field.name not in _FOLDERS_OWN and was != getattr(self.terms, field.name):
                words = _DIFFERENCES.get(field.name, f"another {field.name} setting, {{}}")
                raise self._refusal(words.format(shown(was)))
        for (name, was), (_, now) in zip(settings["bots"], self._bots, strict=True):
            if isinstance(was, dict) and was != now:
                raise self._refusal(f"other settings for {shown(name)}: {shown(was)}")
        self.terms, self.count, self.unchecked = stored.terms, stored.count, stored.unchecked
        self._first_processor = settings.get("processor", self._first_processor)

    def _refusal(self, difference: str) -> OtherTournament:
        return OtherTournament(
            f"{self._folder} has the results of a tournament with {difference}; "
            "run it as it was, or choose another folder"
        )

    @property
    def has_moved(self) -> bool:
        """Whether it began on another kind of processor, whose arithmetic may round otherwise."""
        return self._first_processor != _processor()

    def bouts(self, *, with_records: bool) -> Iterator[Bout]:
        return iter(()) if self._stored is None else self._stored.bouts(with_records=with_records)

    def begin(self, bouts: int, stop_early: bool, unchecked: Collection[str]) -> None:
        """Nothing in the folder changes before this."""
        terms = self.terms
        if bouts > self.count:
            self.unchecked = [n for n in terms.names if n in unchecked or n in self.unchecked]
        settings = {
            "format": FORMAT,
            "game": terms.game.name,
            "seed": str(terms.seed),
            "rules": terms.game.to_data(terms.rules),
            "start": terms.game.to_data(terms.start),
            "bots": self._bots,
            **{key: getattr(terms, key) for key in _AS_THEY_ARE},
            "processor": self._first_processor,
            "bouts": bouts,
            "stop_early": stop_early,
            "unchecked": self.unchecked,
        }
        self._rows.begin(settings)
        if terms.keep_records is not False:
            (self._folder / RECORDS).mkdir(exist_ok=True)

    def add(self, number: int, bout: Bout) -> None:
        """One that it had already is passed over."""
        if number < self.count:
            return
        for place, record in bout.records.items():
            record.save(_record_path(self._folder, self.terms, number, place, bout.games[place]))
        self._unwritten[number] = [self._as_data(number, game) for game in bout.games]
        waited = time.monotonic() - self._written_at
        if waited > _SECONDS_UNWRITTEN or len(self._unwritten) > _SHARE_UNWRITTEN * number:
            self._write()

    def close(self) -> None:
        with contextlib.closing(self._rows):
            if self._unwritten:
                self._write()

    def _as_data(self, number: int, game: Played) -> list[object]:
        """After the opening, moves are kept only where a bot fails in a new way."""
        forfeits = [[each.seat, each.cause, each.move] for each in game.forfeits]
        data: list[object] = [game.payoffs, forfeits, game.decisions, game.seconds]
        if game.moves is not None:
            failures = {(game.seating[f.seat], f.cause.partition(" ")[0]) for f in game.forfeits}
            if is_opening(self.terms, number) or not failures <= self._failures:
                self._failures |= failures
                data.append(game.moves)
        return data

    def _write(self) -> None:
        rows, self._unwritten = self._unwritten, {}
        self._rows.write(rows)
        self._written_at = time.monotonic()


_AS_THEY_ARE = ("lineup", "gauntlet", "move_seconds", "keep_records", "deal_bits", "own_deals")
_FOLDERS_OWN = ("game", "schedule", "deal_bits", "own_deals")
_DIFFERENCES = {
    "rules": "other rules",
    "start": "another start",
    "names": "other bots, or another order of them: {}",
}


def stored_seed(folder: FilePath) -> int | None:
    """The seed of the tournament in `folder`, if there is one."""
    if not os.path.isfile(path := Path(folder, DATABASE)):
        return None
    with contextlib.closing(Rows(path)) as rows:
        settings = rows.settings()
    return None if settings is None else seed_from_text(str(settings.get("seed")))


def _terms(game: AnyGame, settings: dict[str, Any]) -> AnyTerms:
    found: dict[str, Any] = {"deal_bits": 64, "own_deals": False} | settings
    names, start, lineup = tuple(dict(found["bots"])), found["start"], found["lineup"]
    is_sound = names and len(names) == len(found["bots"]) and found["deal_bits"] in (64, 128)
    if not is_sound or not all(isinstance(name, str) for name in names):
        raise ValueError("bots")
    return Terms(
        game=game,
        rules=game.from_data(found["rules"], game.rules_type),
        start=None if start is None else game.from_data(start, game.state_type),
        seed=seed_from_text(str(found["seed"])),
        names=names,
        lineup=None if lineup is None else tuple(lineup),
        **{key: found[key] for key in _AS_THEY_ARE if key != "lineup"},
    )


def _processor() -> str:
    model = re.search(rb"(?:model name|CPU part)\s*: (.*)", read("/proc/cpuinfo"))
    name = model[1].decode(errors="replace") if model else platform.processor()
    return f"{platform.machine()} {os.environ.get('NUMBA_CPU_NAME', name)}"


def _record_path(folder: Path, terms: AnyTerms, number: int, place: int, game: Played) -> Path:
    names = (re.sub(r"[\W_]+", "_", name)[:40].strip("_") for name in game.seating)
    seats = "-".join(names).encode()[:120].decode(errors="ignore")
    ending = ".forfeit" if game.forfeits else ""
    return folder / RECORDS / f"{terms.game_number(number, place):06}-{seats}{ending}.json"


def _played(seating: Seating, data: Any) -> Played:
    payoffs, left, decisions, seconds, *moves = data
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
    return Played(seating, payoffs, forfeits, decisions, seconds, *map(list, moves))
