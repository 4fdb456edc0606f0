"""`watch`, `replay`, `rules` and `schema`."""

import json
import re
from pathlib import Path

import pytest

import cardrules
import debtcycle
import duelcreatures
from cardrules import Table
from tests.cli_support import console, frames, run  # noqa: F401

pytestmark = pytest.mark.usefixtures("console")

COLOURS = ["Green", "Red", "Blue", "Yellow"]


def recorded(game, **options):
    agents = [game.agents.heuristic] * game.Rules().players
    record = cardrules.play(game.GAME, options.pop("agents", agents), seed=3, **options)
    record.save("record.json")
    return record


def test_a_long_pause_is_made_of_short_sleeps_so_that_no_signal_waits_for_its_end(monkeypatch):
    sleeps = []
    monkeypatch.setattr("time.sleep", sleeps.append)
    table = Table(duelcreatures.GAME, seed=1)
    table.submit(0, duelcreatures.ChooseClass(duelcreatures.HeroClass.ELF))
    table.save("one.json")
    run(duelcreatures, "replay", "one.json", "--delay", 60.1)
    assert max(sleeps) < 0.5
    assert sum(sleeps) == pytest.approx(60.1)


def test_a_piped_watch_never_pauses_and_tells_the_whole_game(game, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda _: pytest.fail("paused"))
    ran = run(game, "watch", "--seed", 1, "--save", "seen.json")
    record = Table.load(game.GAME, "seen.json").record()
    assert game.describe(record.result, names=COLOURS) in ran.words
    told = len(re.findall(r"(?m)^\w+ (?:played|summoned) ", ran.out))
    assert told == sum(type(move.action).__name__ in ("Play", "Summon") for move in record.moves)


def test_the_printed_seed_gives_the_same_game_again(game):
    first = run(game, "watch", "random").out
    seed = int(re.search(r"seed (\d+)", first)[1])
    assert run(game, "watch", "random", "--seed", seed).out == first


def test_drawn_cards_are_named_only_for_the_seat_that_was_asked_for():
    named = r"(\w+) drew (?!a Debt|an action card)"
    assert not re.findall(named, run(debtcycle, "watch", "--seed", 1).words)
    assert set(re.findall(named, run(debtcycle, "watch", "--seed", 1, "--seat", 1).words)) == {
        "Red"
    }


def test_the_bots_named_fill_the_table():
    first_line = run(debtcycle, "watch", "random", "search:3").out.partition("\n")[0]
    assert first_line.endswith(": Green (random), Red (search:3).")
    assert "seats 2, not 3" in run(duelcreatures, "watch", *["random"] * 3).err


def test_a_replay_tells_what_the_watch_told(game):
    watched = run(game, "watch", "--seed", 1, "--seat", 0, "--save", "seen.json").out
    replayed = run(game, "replay", "seen.json", "--seat", 0).out
    assert watched.split("\n")[1:-2] == replayed.split("\n")[:-1]


def test_replay_opens_a_record(game):
    record = recorded(game)
    assert game.describe(record.result, names=COLOURS) in run(game, "replay", "record.json").words


def test_replay_says_when_a_game_was_forfeited_or_left_unfinished():
    recorded(duelcreatures, agents=[lambda *_: None] * 2, on_error="forfeit")
    assert "Green forfeited" in run(duelcreatures, "replay", "record.json").out
    Table(duelcreatures.GAME).save("new.json")
    assert "not finished" in run(duelcreatures, "replay", "new.json").out


def test_stepping_goes_forward_back_and_to_any_move(game):
    last = len(recorded(game).moves)
    typed = ["b", "", "", "", "b", str(last), "x", str(last + 1), "2", "q"]
    out = run(game, "replay", "record.json", "--step", typed=typed, terminal=True).out
    assert list(map(int, re.findall(r"Move (\d+) of", out))) == [0, 0, 1, 2, 3, 2, *[last] * 3, 2]
    shown = [frame[:20] for frame in frames(out)]
    assert shown[3] == shown[5] == shown[9] != shown[4]


def test_replay_names_what_is_wrong_with_a_file(game):
    other = debtcycle if game is duelcreatures else duelcreatures
    recorded(other)
    assert f"this is for '{other.__name__}'" in run(game, "replay", "record.json").err
    Path("cut.json").write_text(recorded(game).to_json()[:300])
    assert "cut.json: the JSON is cut off" in run(game, "replay", "cut.json").err


def test_rules_given_to_replay_must_be_those_of_the_game():
    recorded(debtcycle, rules=debtcycle.Rules.digital())
    assert run(debtcycle, "replay", "record.json", "--preset", "digital").status == 0
    ran = run(debtcycle, "replay", "record.json", "--preset", "default")
    assert (ran.status, "other rules (must_play," in ran.err) == (1, True)


@pytest.mark.parametrize("form", [[], ["--json"]])
def test_printed_rules_read_back_equal(game, form):
    preset = "digital" if game is debtcycle else "balanced"
    Path("printed").write_text(run(game, "rules", "--preset", preset, *form).out)
    assert cardrules.load_rules(game.GAME, "printed") == getattr(game.Rules, preset)()


def test_every_option_is_explained_in_the_printed_file(game):
    top = run(game, "rules").out.split("\n\n")[1].splitlines()
    assert len(top) > 5
    assert all(" # " in line and len(line) <= 80 for line in top)


def test_the_file_lies_over_the_preset_and_the_players_over_both():
    Path("house.toml").write_text("players = 5\nmust_play = false")
    options = ["--preset", "digital", "--rules", "house.toml", "--players", 3, "--json"]
    assert debtcycle.from_json(run(debtcycle, "rules", *options).out, debtcycle.Rules) == (
        debtcycle.Rules(players=3, self_target=False, lost_gamble_draws=1, reverse_restarts=True)
    )


@pytest.mark.parametrize(
    "command", ["play", "watch", "replay", "review", "rules", "tournament", "balance"]
)
def test_every_subcommand_reads_the_rules_file(game, command):
    recorded(game)
    Path("house.toml").write_text("max_ronds = 3")
    file = ["record.json"] if command in ("replay", "review") else []
    ran = run(game, command, *file, "--preset", "default", "--rules", "house.toml")
    assert (ran.status, ran.out) == (1, "")
    assert ran.err == (
        f"{game.__name__}: house.toml: unknown key 'max_ronds'; "
        "did you mean 'max_rounds'? (line 1)\n"
    )


def test_the_schema_is_printed_as_json(game):
    assert json.loads(run(game, "schema").out) == game.json_schema()


def test_stepping_back_past_a_resignation_takes_it_off_the_screen():
    table = Table(
        debtcycle.GAME, seed=1, agents=dict.fromkeys(range(4), debtcycle.agents.heuristic)
    )
    table.advance(2)
    table.resign(3)
    table.advance(2)
    table.save("s.json")
    out = run(
        debtcycle, "replay", "s.json", "--step", typed=["2", "4", "2", "b"], terminal=True
    ).out
    shown = ["\n".join(frame) for frame in frames(out)]
    assert [screen.count("Yellow resigned") for screen in shown] == [0, 1, 1, 1, 0]
    assert [screen.count("RESIGNED") for screen in shown] == [0, 1, 1, 1, 0]
