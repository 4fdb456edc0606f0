"""What release 1.0.0 stored still opens, and is still written byte for byte."""

import pytest

import cardrules
from tests.helpers import RELEASED
from tests.playthroughs import GAMES, facts
from tests.promises.documents import documents


@pytest.mark.parametrize("name", GAMES)
def test_a_seed_gives_the_game_that_it_always_gave(name):
    assert facts(*GAMES[name]) == (RELEASED / f"{name}.jsonl").read_text("utf-8")


@pytest.mark.parametrize("name", GAMES)
def test_a_game_that_uses_no_new_feature_is_written_as_format_1(name):
    written = dict(documents(name))
    assert len(written) == 5
    for file, text in written.items():
        assert text == (RELEASED / file).read_text("utf-8"), file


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
