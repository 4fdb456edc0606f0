"""Whom an effect reaches (DC6, DC14). Targets sit side by side in the current direction."""

from cardrules._fast.compiling import kernel
from cardrules._fast.dice import below
from debtcycle._kernels.board import Board
from debtcycle._players.codes import TO, Options


@kernel
def targets(board: Board, rules: Options, seat: int, to: int) -> tuple[int, int]:
    """How many seats away the first is, and how many there are."""
    if to == TO.self:
        return 0, 1
    if to == TO.rolled:
        return _rolled(board, rules), 1
    if to == TO.next:
        return 1, 1
    if to == TO.others:
        return 1, rules.players - 1
    if to == TO.everyone:
        return 0, rules.players
    if to == TO.fewest_debts:
        return _fewest_debts(board, rules, seat), 1
    raise NotImplementedError("the kernels do not know this target")


@kernel
def seat_at(board: Board, rules: Options, seat: int, away: int) -> int:
    """DC6: seats are counted in the current direction, at most once round the table."""
    target = seat + away * board.direction
    return target + rules.players * (target < 0) - rules.players * (target >= rules.players)


@kernel
def _rolled(board: Board, rules: Options) -> int:
    """DC6: the top face lands on the player, unless the rules stop one short."""
    return 1 + below(board.dice, rules.players - 1 + rules.self_target)


@kernel
def _fewest_debts(board: Board, rules: Options, seat: int) -> int:
    """DC14: of the others with the fewest debts, the first."""
    first, fewest = 0, 1 << 30
    for away in range(1, rules.players):
        debts = board.debts[seat_at(board, rules, seat, away)]
        if debts < fewest:
            first, fewest = away, debts
    return first
