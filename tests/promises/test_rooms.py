"""The online example opens the rooms that each release's server stored."""

import json
import shutil

import pytest

from tests.helpers import RELEASES
from tests.online_support import Server
from tests.promises.freeze import sight


@pytest.mark.parametrize(("release", "open_games"), [(RELEASES[0], 2), (RELEASES[1], 4)])
def test_everyone_comes_back_to_their_seat_and_plays_on(tmp_path, release, open_games):
    people = json.loads((release / "rooms.json").read_text("utf-8"))
    shutil.copy(release / "rooms.sqlite", tmp_path)
    with Server(tmp_path, "--keep-hours", "1000000") as server:
        visitors = [server.enter(one["room"], one["token"]) for one in people]
        for visitor, one in zip(visitors, people, strict=True):
            # Whoever has resigned from a game that goes on is shown it as a spectator.
            watching = visitor.snapshot and visitor.snapshot["view"]["seat"] is None
            assert not watching or visitor.room["seats"][visitor.room["seat"]]["out"]
            assert (
                sight(visitor) | ({"table": one["sees"]["table"]} if watching else {})
                == one["sees"]
            )
        movers = [one for one in visitors if one.snapshot and one.snapshot["legal_actions"]]
        assert len(movers) == open_games
        for mover in movers:
            mover.move()
