"""Whose turn comes next (DC4, DC9), and how a game ends (DC11)."""

from functools import lru_cache

from debtcycle._engine.events import GameEnded, Log, PhaseStarted, TurnStarted
from debtcycle._engine.state import DRAW_PHASE, PLAY_PHASE, Draft, Ending, Pile, Result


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
    game.result = least_debt_wins(game._debts, ending)
    game.to_move = None
    game._waiting = game._plays_left = 0
    game._doubled = False
    if log is not None:
        log.append(GameEnded(game.result))


def everyone_but(seat: int, players: int) -> int:
    return (1 << players) - 1 - (1 << seat)


@lru_cache(maxsize=512)
def seats_in(waiting: int, players: int) -> tuple[int, ...]:
    return tuple([seat for seat in range(players) if waiting >> seat & 1])


def next_waiting(seat: int, waiting: int, direction: int, players: int) -> int:
    """DC9: the first seat from `seat` on, in the current direction, that has not had its turn."""
    while not waiting >> seat & 1:
        seat = (seat + direction) % players
    return seat


def end_turn(game: Draft, seat: int, log: Log) -> None:
    """DC4: play passes to the next seat, or else to the next phase."""
    waiting = game._waiting
    if waiting:
        seat = next_waiting(seat, waiting, game._direction, game.rules.players)
        game._waiting = waiting - (1 << seat)
    elif game._phase is PLAY_PHASE and game._round == game.rules.max_rounds:
        finish(game, Ending.ROUND_LIMIT, log)
        return
    else:
        seat = _start_next_phase(game, log)
    game.to_move = seat
    game._plays_left = 1 if game._phase is PLAY_PHASE else 0
    game._doubled = False
    if log is not None:
        log.append(TurnStarted(seat))


def _start_next_phase(game: Draft, log: Log) -> int:
    """DC4: a draw phase, then a play phase. Returns the seat that starts it."""
    if game._phase is DRAW_PHASE:
        game._phase = PLAY_PHASE
    else:
        game._phase = DRAW_PHASE
        game._round += 1
    game._waiting = everyone_but(game._leader, game.rules.players)
    if log is not None:
        log.append(PhaseStarted(game._round, game._phase))
    return game._leader
