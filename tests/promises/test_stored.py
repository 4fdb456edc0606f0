"""What release 1.0.0 stored still opens."""

import pytest

import cardrules
from tests.helpers import RELEASED
from tests.playthroughs import GAMES, facts


@pytest.mark.parametrize("name", GAMES)
def test_a_seed_gives_the_game_that_it_always_gave(name):
    assert facts(*GAMES[name]) == (RELEASED / f"{name}.jsonl").read_text("utf-8")


@pytest.mark.parametrize("name", GAMES)
def test_the_first_releases_files_open_whole(name):
    game, rules, _ = GAMES[name]
    assert cardrules.load_rules(game.GAME, RELEASED / f"{name}-rules.toml") == rules
    for kind, endings in [
        (cardrules.Table, ["save", "open-save"]),
        (cardrules.Record, ["record", "forfeit-record"]),
    ]:
        for path in (RELEASED / f"{name}-{ending}.json" for ending in endings):
            assert kind.load(game.GAME, path).to_json() == path.read_text("utf-8")
