"""The terminal's board."""

import re

import pytest

import duelcreatures
from duelcreatures import Tier, position
from tests.cli_support import board_of

STATE = position(
    hands=[[(Tier.BRONZE, 2, 1, 7), (Tier.GOLD, 10, 5, 27)], [(Tier.SILVER, 6, 3, 19)]],
    lanes=[{1: (Tier.SILVER, 5, 4, 16)}, {3: (Tier.GOLD, 12, 6, 30)}],
    hero_mana=[10, 4],
    round=5,
    mana=5,
)


def place(lines, text):
    return next((row, line.index(text)) for row, line in enumerate(lines) if text in line)


@pytest.mark.parametrize(
    ("viewer", "near", "far"), [(0, "5/4/16", "12/6/30"), (1, "12/6/30", "5/4/16")]
)
def test_the_viewers_side_is_at_the_bottom_and_creatures_stand_in_their_lanes(viewer, near, far):
    lines = board_of(duelcreatures, STATE, viewer)
    assert place(lines, far)[0] < place(lines, "lane 0")[0] < place(lines, near)[0]
    for stats, lane in (("5/4/16", "lane 1"), ("12/6/30", "lane 3")):
        assert abs(place(lines, stats)[1] - place(lines, lane)[1]) <= 1


def test_only_the_viewers_hand_is_shown_and_what_can_be_paid_for_stands_out():
    text = "\n".join(board_of(duelcreatures, STATE, 0))
    assert re.search("\u2551 +2/1/7 +\u2551\u2502 +10/5/27 +\u2502", text)
    assert "mana 5  hero mana 10/10" in text
    assert "6/3/19" not in text


def test_a_full_hand_and_long_names_lose_no_number():
    state = position(hands=[[Tier.SILVER] * 6] * 2, hero_mana=[12, 12], round=20)
    lines = board_of(duelcreatures, state, 1, ["Twelve chars", "Twelve again"], "heuristic")
    text = "\n".join(lines)
    assert len(lines) == len(board_of(duelcreatures, state, 1, ["A", "B"]))
    assert len(re.findall(r"\d\d Silver", text)) == 6
    assert text.count("15/11/51") == text.count("hero mana 12/10") == 2
