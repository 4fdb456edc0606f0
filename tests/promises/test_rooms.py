"""The online example opens the rooms that the last release's server stored."""

import json
import shutil

from tests.helpers import RELEASED
from tests.online_support import Server
from tests.promises.freeze import sight


def test_everyone_comes_back_to_their_seat_and_plays_on(tmp_path):
    people = json.loads((RELEASED / "rooms.json").read_text("utf-8"))
    shutil.copy(RELEASED / "rooms.sqlite", tmp_path)
    with Server(tmp_path, "--keep-hours", "1000000") as server:
        visitors = [server.enter(one["room"], one["token"]) for one in people]
        assert [sight(visitor) for visitor in visitors] == [one["sees"] for one in people]
        movers = [one for one in visitors if one.snapshot and one.snapshot["legal_actions"]]
        assert len(movers) == 2
        for mover in movers:
            mover.move()
