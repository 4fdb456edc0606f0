"""The `duelcreatures` command."""

from collections.abc import Sequence
from importlib import import_module

import duelcreatures
from cardrules._cli.frontend import Beat, Frontend
from cardrules._cli.main import run_command
from duelcreatures import GAME, Event, Rules, agents
from duelcreatures._terminal.help import (
    HELP,
    OPTIONS,
    OWN_CARD,
    card_list,
    cards_in_sight,
    how_to_play,
    prompt,
)
from duelcreatures._terminal.train import TRAIN

# Each of these begins a line, and what follows from it runs on.
_CAUSES = (
    duelcreatures.ClassChosen,
    duelcreatures.Summoned,
    duelcreatures.HeroAttacked,
    duelcreatures.Triggered,
    duelcreatures.Fatigued,
    duelcreatures.GameEnded,
)


def _beat(event: Event) -> Beat:
    match event:
        case duelcreatures.PhaseStarted():
            return Beat.HEADING
        # The board shows whose turn it is, and what was drawn.
        case duelcreatures.TurnStarted() | duelcreatures.TurnEnded() | duelcreatures.CardDrawn():
            return Beat.SILENT
        case duelcreatures.CreatureHit(from_lane=lane) | duelcreatures.HeroHit(from_lane=lane):
            return Beat.SAME_LINE if lane is None else Beat.NEW_LINE
    return Beat.NEW_LINE if isinstance(event, _CAUSES) else Beat.SAME_LINE


FRONTEND = Frontend(
    game=GAME,
    title="The Duel of Creatures",
    presets={
        "default": Rules,
        "balanced": Rules.balanced,
        "expansion": lambda: duelcreatures.expansion(),
    },
    options=OPTIONS,
    own_card=OWN_CARD,
    describe=duelcreatures.describe,
    how_to_play=how_to_play,
    card_list=card_list,
    cards_in_sight=cards_in_sight,
    beat=_beat,
    asides={duelcreatures.CreatureDied: "It died."},
    prompt=prompt,
    help=HELP,
    ending=duelcreatures.EndTurn(),
    board=lambda *scene: import_module("duelcreatures._terminal.drawing").draw(*scene),
    agents={"random": agents.random_move, "heuristic": agents.heuristic},
    search=agents.Search,
    expert=lambda **budget: agents.Expert(**budget),
    balance=lambda *rules, **how: duelcreatures.balance(*rules, **how),
    load_network=agents.Network.load,
    subcommands=(TRAIN,),
)


def main(argv: Sequence[str] | None = None) -> int:
    return run_command(FRONTEND, argv)


if __name__ == "__main__":
    raise SystemExit(main())
