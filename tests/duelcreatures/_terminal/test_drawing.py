"""The terminal's board, and how moves are typed at it."""

import re

import pytest

import duelcreatures
from cardrules._cli.frontend import CommandError
from duelcreatures import EndTurn, HeroAttack, Summon, Tier, legal_actions, position, view
from duelcreatures._terminal.controls import CONTROLS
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
    assert len(lines) <= 15
    assert len(re.findall(r"\d\d Silver", text)) == 6
    assert text.count("15/11/51") == text.count("hero mana 12/10") == 2


@pytest.mark.parametrize(
    ("typed", "action"),
    [
        ("12 3", Summon(12, 3)),
        ("12,3", Summon(12, 3)),
        ("summon  12 to lane 3", Summon(12, 3)),
        ("a3", HeroAttack(3)),
        ("attack hero", HeroAttack(None)),
        ("end", EndTurn()),
    ],
)
def test_a_move_can_be_typed_short_or_in_words(typed, action):
    assert CONTROLS.read(typed, view(STATE, 0)) == action


@pytest.mark.parametrize("typed", ["123", "a", "e 2", "1 2 3"])
def test_an_unclear_move_is_not_guessed(typed):
    with pytest.raises(CommandError):
        CONTROLS.read(typed, view(STATE, 0))


@pytest.mark.parametrize("state", [STATE, duelcreatures.new_game()])
def test_every_legal_move_can_be_typed(state):
    seen, legal = view(state, 0), legal_actions(state)
    assert tuple(CONTROLS.read(CONTROLS.typed(action, seen), seen) for action in legal) == legal
