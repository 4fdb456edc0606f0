"""How a game ends (DC11)."""

from debtcycle._engine.events import GameEnded, Log
from debtcycle._engine.piles import Pile
from debtcycle._engine.state import Draft, Ending, Result


def sudden_ending(debts: tuple[int, ...], deck: Pile) -> Ending | None:
    """The endings that can follow any action, in the order in which they are checked."""
    if 0 in debts:
        return Ending.DEBT_FREE
    if not any(deck):
        return Ending.DECK_EMPTY
    return None


def least_debt_wins(debts: tuple[int, ...], ending: Ending) -> Result:
    least = min(debts)
    winners = [seat for seat, debt in enumerate(debts) if debt == least]
    return Result.shared_by(winners, len(debts), ending)


def finish(game: Draft, ending: Ending, log: Log) -> None:
    game.result = least_debt_wins(game.debts, ending)
    game.to_move = None
    game.waiting = game.plays_left = 0
    game.doubled = False
    if log is not None:
        log.append(GameEnded(game.result))
