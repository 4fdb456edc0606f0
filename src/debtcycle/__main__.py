"""The `debtcycle` command."""

from collections.abc import Sequence
from importlib import import_module

import debtcycle
from cardrules._cli.frontend import Beat, Frontend
from cardrules._cli.main import run_command
from debtcycle import GAME, Event, Phase, Rules, agents
from debtcycle._terminal.help import (
    HELP,
    OPTIONS,
    OWN_CARD,
    card_list,
    cards_in_sight,
    how_to_play,
    prompt,
)


def _beat(event: Event) -> Beat:
    match event:
        case debtcycle.PhaseStarted(phase=Phase.DRAW):
            return Beat.HEADING
        case debtcycle.TurnStarted() | debtcycle.PhaseStarted():
            return Beat.SILENT
        case debtcycle.CardPlayed() | debtcycle.Passed() | debtcycle.GameEnded():
            return Beat.NEW_LINE
    return Beat.SAME_LINE


FRONTEND = Frontend(
    game=GAME,
    title="The Debt Cycle",
    presets={
        "default": Rules,
        "digital": Rules.digital,
        "expansion": lambda: debtcycle.expansion(),
    },
    options=OPTIONS,
    own_card=OWN_CARD,
    describe=debtcycle.describe,
    how_to_play=how_to_play,
    card_list=card_list,
    cards_in_sight=cards_in_sight,
    beat=_beat,
    prompt=prompt,
    help=HELP,
    ending=debtcycle.Pass(),
    ritual=debtcycle.Draw(),
    board=lambda *scene: import_module("debtcycle._terminal.drawing").draw(*scene),
    agents={"random": agents.random_move, "heuristic": agents.heuristic},
    search=agents.Search,
    expert=lambda **budget: agents.Expert(**budget),
    balance=lambda *rules, **how: debtcycle.balance(*rules, **how),
)


def main(argv: Sequence[str] | None = None) -> int:
    return run_command(FRONTEND, argv)


if __name__ == "__main__":
    raise SystemExit(main())
