"""The terminal's board."""

import debtcycle
from debtcycle import Card, Rules, position
from tests.cli_support import board_of

HAND = [Card.STEAL_1, Card.STEAL_2, Card.DISCARD, Card.DISCARD, Card.DRAW_2]
STATE = position(Rules(players=2), debts=[3, 20], hands=[HAND, [Card.REVERSE]], round=4)


def test_the_board_shows_the_round_the_debts_and_the_numbered_hand():
    text = " ".join(" ".join(board_of(debtcycle, STATE, 0)).split())
    for fact in (
        "Round 4 of 10",
        "> You 3 ",
        "Red 20 ",
        "2 Steal x2",
        "3 Discard (2)",
        "4 Draw x2",
    ):
        assert fact in text
    assert "Reverse" not in text


def test_a_spectator_sees_no_hand():
    assert "Steal" not in "".join(board_of(debtcycle, STATE, None))


def test_a_full_table_with_every_kind_of_card_leaves_room_in_24_lines():
    every_kind = [card for card in Card if card is not Card.DEBT]
    state = position(Rules(players=8), hands=[every_kind] + [[]] * 7)
    lines = board_of(debtcycle, state, 0, [f"Long name {n}" for n in range(8)], "heuristic")
    assert len(lines) <= 16
    assert all(str(card) in "".join(lines) for card in every_kind)
