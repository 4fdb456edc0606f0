"""How a game ends (DU12)."""

from duelcreatures._engine.cards import Hero
from duelcreatures._engine.events import GameEnded, Log
from duelcreatures._engine.state import Draft, Ending, Result


class GameOver(Exception):
    """DU18: nothing more happens. It carries the `Ending` out of whatever rule was running."""


def survivor_wins(heroes: tuple[Hero, Hero], ending: Ending) -> Result:
    """With both heroes standing, or neither, the seats share the win."""
    standing = [seat for seat, hero in enumerate(heroes) if hero.health]
    return Result.shared_by(standing or (0, 1), 2, ending)


def finish(game: Draft, ending: Ending, log: Log) -> None:
    game.result = survivor_wins(game.heroes, ending)
    game.to_move = None
    game.mana = 0
    game.dying = ()
    if log is not None:
        log.append(GameEnded(game.result))
