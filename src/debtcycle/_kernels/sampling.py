"""Dealing the hidden cards afresh."""

from cardrules._fast.compiling import kernel
from debtcycle._engine.piles import DEBTS
from debtcycle._kernels.board import Board
from debtcycle._kernels.effects import draw_card
from debtcycle._players.codes import Options


@kernel
def redeal(board: Board, rules: Options, viewer: int) -> None:
    """`sample_state` of the viewer's view, in place and on the same random numbers."""
    # Drawn debts are public, so those in the deck stay there.
    deck_debts = board.deck[DEBTS]
    board.deck[DEBTS] = 0
    board.deck_size -= deck_debts
    for seat in range(rules.players):
        if seat != viewer:
            board.deck_size += board.hand_sizes[seat]
            for kind in range(rules.kind_count):
                board.deck[kind] += board.hands[seat][kind]
                board.hands[seat][kind] = 0
    for seat in range(rules.players):
        if seat != viewer:
            size = board.hand_sizes[seat]
            board.held[seat] = board.hand_sizes[seat] = 0
            for _ in range(size):
                draw_card(board, seat)
    board.deck[DEBTS] = deck_debts
    board.deck_size += deck_debts
