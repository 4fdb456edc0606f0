"""What each release stored opens whole, and a seed gives the game that it gave."""

import json

import pytest

import cardrules
from tests.helpers import FIXTURES, RELEASES
from tests.playthroughs import GAMES, facts
from tests.promises import meanings
from tests.promises.meanings import RULE_SETS, game_of

FIRST = FIXTURES / "release-1.0.0"
MEANINGS = {
    release / file: meaning
    for release in RELEASES
    for file, meaning in json.loads((release / "meanings.json").read_bytes()).items()
}
SEEDS = [json.loads((release / "seeds.json").read_bytes()) for release in RELEASES]
RULES_FILES = sorted(file for release in RELEASES for file in release.glob("*-rules.toml"))


def short(path):
    return f"{path.parent.name}/{path.name}"


@pytest.mark.parametrize("name", GAMES)
def test_a_seed_gives_the_playthrough_that_it_always_gave(name):
    def values(text):
        return [json.loads(line) | {"format": None} for line in text.splitlines()]

    assert values(facts(*GAMES[name])) == values((FIRST / f"{name}.jsonl").read_text("utf-8"))


@pytest.mark.parametrize("name", RULE_SETS)
@pytest.mark.parametrize(
    ("of", "needs"),
    [("of_seed", "cardrules"), ("of_encoding", "numpy"), ("of_spiel_history", "pyspiel")],
)
def test_seeds_give_the_same_games_vectors_and_action_numbers(of, needs, name):
    pytest.importorskip(needs)
    stored = [seeds[of][name] for seeds in SEEDS if name in seeds[of]]
    today = [getattr(meanings, of)(name, seed) for seed in range(len(stored[0]))]
    assert stored == [today] * len(stored)


@pytest.mark.parametrize("file", MEANINGS, ids=short)
def test_a_save_or_record_means_what_it_meant(file):
    assert meanings.of_text(file.name, file.read_bytes()) == MEANINGS[file]


@pytest.mark.parametrize("file", [f for f in MEANINGS if "real-cards" not in f.name], ids=short)
def test_it_means_the_same_once_it_is_written_again(file):
    kind = cardrules.Record if file.name.endswith("record.json") else cardrules.Table
    text = kind.load(game_of(file.name).GAME, file).to_json()
    assert meanings.of_text(file.name, text) == MEANINGS[file]


@pytest.mark.parametrize("file", RULES_FILES, ids=short)
def test_rules_files_and_json_values_open_whole(file):
    name = file.name.removesuffix("-rules.toml")
    game = game_of(name)
    assert cardrules.load_rules(game.GAME, file) == RULE_SETS[name]
    for line in (file.parent / f"{name}-values.jsonl").read_text("utf-8").splitlines():
        stored = json.loads(line)
        kind = getattr(game, stored["type"], None) or getattr(cardrules, stored["type"])
        written = json.loads(game.to_json(game.from_json(line, kind)))
        assert written | {"format": None} == stored | {"format": None}


@pytest.mark.parametrize("name", GAMES)
def test_the_first_releases_files_open_whole(name):
    game, rules, seed = GAMES[name]
    assert cardrules.load_rules(game.GAME, FIRST / f"{name}-rules.toml") == rules
    for ending in ("record", "forfeit-record"):
        stored = json.loads((path := FIRST / f"{name}-{ending}.json").read_text("utf-8"))
        record = cardrules.Record.load(game.GAME, path)
        assert (record.rules, record.seed) == (rules, seed)
        assert game.to_data([record.moves, record.forfeit]) == [stored["moves"], stored["forfeit"]]
        assert record.result is not None
    for ending in ("open-save", "save"):
        stored = json.loads((path := FIRST / f"{name}-{ending}.json").read_text("utf-8"))
        table = cardrules.Table.load(game.GAME, path)
        assert (table.version, table.notes) == (len(stored["history"]), {"player": "Zoë"})
    assert table.record() == cardrules.Record.load(game.GAME, FIRST / f"{name}-record.json")
