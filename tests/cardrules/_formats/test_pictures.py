"""A view as SVG."""

import random
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import debtcycle
import duelcreatures
from debtcycle import Card
from duelcreatures import Tier
from tests.helpers import random_game, states_of

SVG = "{http://www.w3.org/2000/svg}"


def drawn(game, view):
    """Each piece of text, with where it stands."""

    def texts(element, x, y):
        if (move := element.get("transform", "")).startswith("translate"):
            right, down = map(int, move.removeprefix("translate(").removesuffix(")").split())
            x, y = x + right, y + down
        if element.tag == f"{SVG}text" and element.text:
            yield element.text, x + int(element.get("x")), y + int(element.get("y"))
        for child in element:
            yield from texts(child, x, y)

    root = ElementTree.fromstring(game.to_svg(view).encode("ascii"))
    found = list(texts(root, 0, 0))
    assert all(
        0 < x < int(root.get("width")) and 0 < y < int(root.get("height")) for _, x, y in found
    )
    assert len({(x, y) for _, x, y in found}) == len(found)
    for element in root.iter():
        assert element.tag.removeprefix(SVG) not in ("script", "style", "image", "use")
        assert not {"id", "class"} & element.attrib.keys()
    return found


def words(game, view):
    return [text for text, _, _ in drawn(game, view)]


@settings(max_examples=10)
@given(data=st.data(), seed=st.integers(0, 2**32))
def test_every_view_of_a_move_is_drawn_within_the_frame_and_stands_alone(game, data, seed):
    rules = data.draw(game.strategies.rules())
    seat = data.draw(st.none() | st.integers(0, rules.players - 1))
    moves = list(random_game(game, seed, rules))
    for state, _, events, _ in (moves[0], moves[len(moves) // 2], moves[-1]):
        view = game.view(state, seat)
        for event in events:
            view = game.follow(view, game.redact(event, seat))
            assert drawn(game, view)
    assert game.describe(view.result) in words(game, view)


def test_a_state_is_drawn_as_a_spectator_sees_it(game):
    state = states_of(game, 1)[12]
    twin = game.sample_state(game.view(state, None), random.Random(0))
    assert twin != state
    assert twin._repr_svg_() == state._repr_svg_() == game.view(state, None)._repr_svg_()
    with pytest.raises(TypeError, match="View"):
        game.to_svg(state)


def test_the_debt_cycle_shows_each_seats_debts_and_only_the_viewers_cards():
    hands = [[Card.GAMBLE_30] * 2, [Card.REVERSE], []]
    state = debtcycle.position(debtcycle.Rules(players=3), debts=[7, 5, 6], hands=hands)
    seen = words(debtcycle, debtcycle.view(state, 0))
    assert [seen[place - 1] for place, word in enumerate(seen) if word == "debts"] == [
        "7",
        "5",
        "6",
    ]
    assert seen[seen.index("Your hand") :][1:4] == ["Gamble", "30%", "2 cards"]
    assert "Reverse" not in seen


@pytest.mark.parametrize("seat", [0, 1])
def test_the_duel_has_the_viewer_at_the_bottom_of_the_widest_table(seat):
    rules = duelcreatures.Rules(lanes=32, hand_size=20)
    view = duelcreatures.view(states_of(duelcreatures, 0, rules)[2], seat)
    seen = drawn(duelcreatures, view)
    heights = {text[:6]: y for text, _, y in seen if text.startswith("Seat ") and y > 40}
    assert heights[f"Seat {seat}"] > heights[f"Seat {1 - seat}"]
    assert [text for text, _, _ in seen if text.startswith("lane")] == [
        f"lane {n}" for n in range(32)
    ]
    cards = [text for text, _, _ in seen if text.startswith(tuple(map(str, Tier)))]
    assert [int(card.split("#")[1]) for card in cards] == list(range(20 * seat, 20 * seat + 20))
