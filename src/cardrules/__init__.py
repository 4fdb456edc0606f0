"""What knows no game: chance, errors, tables, records, search and tournaments."""

from typing import TYPE_CHECKING

from cardrules._core import started as _started  # noqa: F401  (It notes the time.)
from cardrules._core.chance import Chance, Rng, Scripted, pick
from cardrules._core.errors import (
    ChanceError,
    FormatError,
    IllegalAction,
    InvalidRules,
    InvalidState,
    TooManyOutcomes,
)
from cardrules._core.lazy import lazy_names as _lazy_names
from cardrules._core.result import Result
from cardrules._core.rule_table import RuleTable

if TYPE_CHECKING:
    from cardrules import testing as testing
    from cardrules._balance.report import BalanceReport
    from cardrules._core.foresight import Preview
    from cardrules._core.leaving import Forfeit, Resignation
    from cardrules._core.moves import Move, Step
    from cardrules._core.rewind import Rewind
    from cardrules._core.snapshot import Frame, Snapshot
    from cardrules._formats.game import Game
    from cardrules._formats.rules_file import load_rules, rules_to_toml
    from cardrules._lab.processes.agent import ProcessAgent
    from cardrules._lab.statistics import Estimate
    from cardrules._lab.tournament.director import tournament
    from cardrules._lab.tournament.report import Report
    from cardrules._lab.tournament.standings import Standing
    from cardrules._play.agent import Agent, AgentError
    from cardrules._play.match import play
    from cardrules._play.questions import Answer, Question
    from cardrules._play.record import Record
    from cardrules._play.table import Table
    from cardrules._search.agent import Search
    from cardrules._search.review import review
    from cardrules._search.review_report import Decision, Review
else:
    __getattr__, __dir__ = _lazy_names(
        __name__,
        {
            "cardrules._play.agent": ("Agent", "AgentError"),
            "cardrules._formats.game": ("Game",),
            "cardrules._core.foresight": ("Preview",),
            "cardrules._play.questions": ("Answer", "Question"),
            "cardrules._play.match": ("play",),
            "cardrules._core.moves": ("Move", "Step"),
            "cardrules._core.leaving": ("Forfeit", "Resignation"),
            "cardrules._core.snapshot": ("Frame", "Snapshot"),
            "cardrules._search.review": ("review",),
            "cardrules._search.review_report": ("Decision", "Review"),
            "cardrules._play.record": ("Record",),
            "cardrules._core.rewind": ("Rewind",),
            "cardrules._search.agent": ("Search",),
            "cardrules._play.table": ("Table",),
            "cardrules._lab.tournament.director": ("tournament",),
            "cardrules._lab.tournament.report": ("Report",),
            "cardrules._lab.tournament.standings": ("Standing",),
            "cardrules._lab.processes.agent": ("ProcessAgent",),
            "cardrules._lab.statistics": ("Estimate",),
            "cardrules._balance.report": ("BalanceReport",),
            "cardrules._formats.rules_file": ("load_rules", "rules_to_toml"),
        },
        submodules=("testing",),
    )

__all__ = [
    "Agent",
    "AgentError",
    "Answer",
    "BalanceReport",
    "Chance",
    "ChanceError",
    "Decision",
    "Estimate",
    "Forfeit",
    "FormatError",
    "Frame",
    "Game",
    "IllegalAction",
    "InvalidRules",
    "InvalidState",
    "Move",
    "Preview",
    "ProcessAgent",
    "Question",
    "Record",
    "Report",
    "Resignation",
    "Result",
    "Review",
    "Rewind",
    "Rng",
    "RuleTable",
    "Scripted",
    "Search",
    "Snapshot",
    "Standing",
    "Step",
    "Table",
    "TooManyOutcomes",
    "load_rules",
    "pick",
    "play",
    "review",
    "rules_to_toml",
    "tournament",
]
