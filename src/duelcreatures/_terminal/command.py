"""The `duelcreatures` command."""

from collections.abc import Sequence
from importlib import import_module

import duelcreatures
from cardrules._cli.frontend import Beat, Frontend
from cardrules._cli.main import run_command
from duelcreatures import GAME, Event, Rules, agents
from duelcreatures._terminal.controls import CONTROLS
from duelcreatures._terminal.help import OPTIONS, how_to_play


def _beat(event: Event) -> Beat:
    match event:
        case duelcreatures.PhaseStarted():
            return Beat.HEADING
        # The board shows whose turn it is, and what was drawn.
        case duelcreatures.TurnStarted() | duelcreatures.TurnEnded() | duelcreatures.CardDrawn():
            return Beat.SILENT
        case duelcreatures.CreatureDied() | duelcreatures.CreatureHit(from_lane=None):
            return Beat.SAME_LINE
        case duelcreatures.HeroHit(from_lane=None):
            return Beat.SAME_LINE
    return Beat.NEW_LINE


FRONTEND = Frontend(
    game=GAME,
    title="The Duel of Creatures",
    presets={"default": Rules, "balanced": lambda: Rules.balanced()},
    options=OPTIONS,
    how_to_play=how_to_play,
    beat=_beat,
    asides={duelcreatures.CreatureDied: "It died."},
    controls=CONTROLS,
    board=lambda *scene: import_module("duelcreatures._terminal.drawing").draw(*scene),
    agents={"random": agents.random_move, "heuristic": agents.heuristic},
    search=agents.Search,
    expert=lambda **budget: agents.Expert(**budget),
    balance=lambda *rules, **how: duelcreatures.balance(*rules, **how),
)


def main(argv: Sequence[str] | None = None) -> int:
    return run_command(FRONTEND, argv)
