import json
import re
import signal
from itertools import repeat
from pathlib import Path

import pytest

import debtcycle
import duelcreatures
from cardrules import Table
from tests.cli_support import (
    ONLY_DISCARDS,
    TO_THE_END,
    any_move,
    console,  # noqa: F401
    frames,
    record_in,
    run,
    save_of,
)

pytestmark = pytest.mark.usefixtures("console")


def test_a_game_is_played_to_its_end_by_following_the_prompts(game):
    ran = run(game, "play", "--seed", 1, "--save", "end.json", typed=TO_THE_END)
    result = record_in(game, "end.json").result
    assert ran.status == 0
    assert game.describe(result, names=["You", "Red", "Blue", "Yellow"]) in ran.words
    assert "\x1b" not in ran.out


def test_the_first_seat_wins_a_race_of_discards():
    Path("race.toml").write_text(ONLY_DISCARDS)
    ran = run(debtcycle, "play", "--rules", "race.toml", typed=["1", "discard", "play disc"])
    assert ran.words.count("You played Discard; discarded a debt.") == 3
    assert "You won, with no debt left." in ran.words
    assert f"debtcycle review {save_of(debtcycle)}" in ran.words
    assert record_in(debtcycle, save_of(debtcycle)).result.winners == (0,)


@pytest.mark.parametrize(("stop", "status"), [(EOFError, 0), (KeyboardInterrupt, 130), ("q", 0)])
def test_leaving_saves_and_the_printed_command_goes_on_as_if_nothing_happened(game, stop, status):
    Path("short.toml").write_text("max_rounds = 4")
    options = ["--seed", 5, "--level", "random", "--rules", "short.toml"]
    run(game, "play", *options, "--save", "whole.json", typed=TO_THE_END)
    left = run(game, "play", *options, typed=[any_move, any_move, stop])
    assert left.status == status
    assert record_in(game, save_of(game)).result is None
    program, *command = left.out.partition("To go on: ")[2].split()
    assert program == game.__name__
    run(game, *command, "--save", "parts.json", typed=TO_THE_END)
    assert record_in(game, "parts.json") == record_in(game, "whole.json")


def test_an_interrupt_in_the_middle_of_a_move_waits_until_the_move_is_whole(game, monkeypatch):
    submit = Table.submit

    def interrupted(table, seat, action):
        signal.raise_signal(signal.SIGINT)
        submit(table, seat, action)

    monkeypatch.setattr(Table, "submit", interrupted)
    assert run(game, "play", "--seed", 5, typed=[any_move, any_move]).status == 130
    table = Table.load(game.GAME, save_of(game))
    table.undo()
    assert not table.can_undo


def test_a_second_ctrl_c_does_not_stop_the_save(game, monkeypatch):
    to_json = Table.to_json
    pressed = []

    def ctrl_c(*_):
        pressed.append(True)
        signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(Table, "to_json", lambda table: (pressed and ctrl_c()) or to_json(table))
    assert run(game, "play", "--seed", 5, typed=[any_move, ctrl_c]).status == 130
    assert len(pressed) > 1
    assert Table.load(game.GAME, save_of(game)).can_undo


def test_another_games_save_is_never_written_over(game):
    run(game, "play", "--seed", 1)
    first = save_of(game).read_bytes()
    assert "-save-2.json" in run(game, "play", "--seed", 5).out
    refused = run(game, "play", "--save", save_of(game))
    assert (refused.status, "already exists" in refused.err) == (1, True)
    assert "already exists" in run(game, "play", "--seed", 5, typed=[f"save {save_of(game)}"]).words
    assert save_of(game).read_bytes() == first


def test_a_resumed_game_goes_back_to_its_own_file(game):
    run(game, "play", "--seed", 5, typed=["save My Game.json"])
    assert "--resume 'My Game.json'" in run(
        game, "play", "--resume", "My Game.json", typed=[any_move]
    ).out.replace('"', "'")
    assert [path.name for path in Path().iterdir()] == ["My Game.json"]
    assert Table.load(game.GAME, "My Game.json").can_undo


def test_a_file_that_changed_during_the_game_is_left_alone(game):
    def replace_it(_):
        Path("a.json").write_text("somebody else's")
        return "q"

    run(game, "play", "--seed", 5, typed=["save a.json", replace_it])
    assert Path("a.json").read_text() == "somebody else's"
    assert record_in(game, save_of(game)).seed == 5


@pytest.mark.parametrize("name", ["no/such/folder.json", "a\0b", ".", "x" * 300])
def test_a_save_that_fails_says_so_and_the_game_goes_on(game, name):
    ran = run(game, "play", "--seed", 5, typed=[f"save {name}", any_move])
    assert re.search("Not saved|already exists", ran.words)
    assert Table.load(game.GAME, save_of(game)).can_undo


def test_mistyped_input_asks_again_and_changes_nothing(game):
    opening = ["elf"] if game is duelcreatures else []
    nonsense = ["", "zap", "99", "-1", "1.5", "99 0", "0 99", "a", "a 0", "\u00b2", "9" * 5000]
    nonsense += ["[/red]", "\x1b[2J", "debt", "draw", "play", "%", "+1", "d", "1,000", "gamble 3.0"]
    run(game, "play", "--seed", 5, "--save", "clean.json", typed=opening)
    ran = run(game, "play", "--seed", 5, "--save", "noisy.json", typed=opening + nonsense)
    assert Path("noisy.json").read_text() == Path("clean.json").read_text()
    assert "'[/red]' is not a move" in ran.out
    assert "\x1b" not in ran.out


def test_undo_takes_back_the_move_and_the_computers_replies(game):
    run(game, "play", "--seed", 5, "--save", "before.json")
    ran = run(game, "play", "--seed", 5, "--save", "after.json", typed=["u", any_move, "undo"])
    assert "There is no move to take back." in ran.out
    assert record_in(game, "after.json") == record_in(game, "before.json")


def test_at_a_terminal_enter_draws_and_undo_passes_over_the_draw():
    Path("race.toml").write_text(ONLY_DISCARDS)
    options = ["--rules", "race.toml", "--delay", 0, "--save", "s.json"]
    ran = run(debtcycle, "play", *options, typed=["1", "", "1", "draw", "u"], terminal=True)
    assert ran.out.count("Press Enter to draw") == 3
    assert "'1' is not a move." in ran.out
    assert [move.action for move in record_in(debtcycle, "s.json").moves] == [debtcycle.Draw()] * 4


def test_narration_is_dimmed_only_once_it_is_older_than_the_players_last_move():
    Path("race.toml").write_text(ONLY_DISCARDS)
    options = ["--rules", "race.toml", "--delay", 0]
    out = run(debtcycle, "play", *options, typed=["", "1", ""], terminal=True).out
    lines = out.rpartition("\x1b[H")[2].splitlines()
    dim = re.compile(r"\x1b\[2[;m]")
    assert dim.search(next(line for line in lines if "played Discard" in line))
    assert not dim.search(next(line for line in lines if "Round 2:" in line))


def test_the_log_leaves_out_what_was_taken_back():
    ran = run(duelcreatures, "play", typed=["elf", "u", "wizard", "log"])
    log = ran.out.partition("> log")[2]
    assert "You chose the Wizard" in log
    assert "You chose the Elf" not in log


def test_a_forfeit_stays_in_the_log_through_an_undo_and_in_its_place_when_resumed():
    Path("race.toml").write_text(ONLY_DISCARDS)
    Path("bot.py").write_text("bot = lambda *_: 1 / 0")
    options = ["--rules", "race.toml", "--level", "bot.py:bot", "random", "--isolate"]
    ran = run(debtcycle, "play", *options, "--save", "s.json", typed=["1", "u", "log", "p"])
    log = ran.words.partition("> log")[2].partition("> p")[0]
    assert ("Red forfeited" in log, "You played" in log) == (True, False)
    resumed = run(debtcycle, "play", "--resume", "s.json", "--level", "random").words
    assert 0 < resumed.index("Red forfeited") < resumed.index("You passed")


def test_undo_can_be_forbidden(game):
    ran = run(game, "play", "--seed", 5, "--no-undo", typed=[any_move, "u"])
    assert "does not allow undo" in ran.out


def test_a_hint_can_be_typed_as_it_says_and_changes_no_roll(game):
    def follow(output):
        return re.search(r"Hint: .*\(type (.*)\)", output)[1]

    opening = ["elf"] if game is duelcreatures else []
    hinted = run(game, "play", "--seed", 5, "--save", "a.json", typed=[*opening, "h", follow])
    run(game, "play", "--seed", 5, "--save", "b.json", typed=[*opening, follow(hinted.out)])
    moves = record_in(game, "a.json").moves
    assert moves == record_in(game, "b.json").moves
    advice = re.search(r"Hint: (.*) \(type", hinted.out)[1]
    assert advice in [game.describe(move.action) for move in moves if move.seat == 0]


def test_the_rules_page_tells_of_the_house_rules(game):
    Path("house.toml").write_text("max_rounds = 37")
    ran = run(game, "play", "--rules", "house.toml", "--seed", 5, typed=["rules", "?"])
    assert "fter round 37" in ran.words
    assert "take back your last move" in ran.words


@pytest.mark.parametrize(
    ("options", "names", "levels"),
    [
        ("", "You Red Blue Yellow", ["heuristic"] * 3),
        ("--opponents 1 --level random", "You Red", ["random"]),
        ("--seat 2 --players 3", "Green Red You", ["heuristic"] * 2),
        ("--level random search:5", "You Red Blue", ["random", "search:5"]),
        ("--people A B C", "A B C", []),
        ("--people A Blue --opponents 1", "A Blue Seat 2", ["heuristic"]),
    ],
)
def test_the_options_decide_who_sits_where(options, names, levels):
    run(debtcycle, "play", "--seed", 5, "--save", "s.json", *options.split())
    notes = Table.load(debtcycle.GAME, "s.json").notes
    assert " ".join(name for key, name in notes.items() if key.startswith("name")) == names
    assert [level for key, level in notes.items() if key.startswith("level")] == levels


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--opponents 8", "seats 2, not 9|from 2 to 8"),
        ("--seat 4", "there is no seat 4"),
        ("--people A a", "a name of their own"),
        ("--people \x1b[2J", "printable characters"),
        ("--level serch", "did you mean 'search'"),
        ("--level search:0", "a budget is"),
        ("--people A B --level random", "more bots than there are seats"),
        ("--resume missing.json", "missing.json: No such file"),
        ("--move 3", "needs a game to --resume"),
        ("--save no/where.json", "there is no folder no"),
        ("--delay nan", "must be from 0 to"),
        ("--preset nope", "invalid choice"),
    ],
)
def test_options_that_cannot_work_name_the_cause(game, options, cause):
    fixed = ["--players", "2"] if game is debtcycle and "--people" in options else []
    ran = run(game, "play", *options.split(), *fixed)
    assert ran.status in (1, 2)
    assert re.search(cause, ran.err)
    assert "\x1b" not in ran.err
    assert not list(Path().iterdir())


def test_every_screen_of_a_game_fits_80_by_24_and_the_terminal_is_restored(game):
    Path("short.toml").write_text("max_rounds = 6")
    typed = [any_move, "nonsense", "r", "", "", *TO_THE_END]
    options = ["--seed", 5, "--delay", 0, "--rules", "short.toml"]
    out = run(game, "play", *options, typed=typed, terminal=True).out
    assert out.count("\x1b[?1049h") == out.count("\x1b[?1049l") == 1
    assert len(frames(out)) > 10
    for lines in frames(out):
        assert len([line for line in lines if line]) <= 24
        assert max(map(len, lines)) <= 80


def test_a_board_too_tall_for_the_terminal_scrolls():
    Path("wide.toml").write_text("lanes = 20\nclasses = [elf, elf]")
    options = ["--rules", "wide.toml", "--delay", 0]
    after = run(duelcreatures, "play", *options, terminal=True).out.rpartition("\x1b[?1049l")[2]
    assert all(f"lane {lane} " in re.sub(r"\x1b\[.*?m", "", after) for lane in range(20))
    assert "\x1b[H" not in after


def test_no_color_leaves_out_every_colour(game, monkeypatch):
    def colours():
        out = run(game, "play", "--seed", 5, "--delay", 0, typed=[any_move], terminal=True).out
        return re.findall(r"\x1b\[(?:\d+;)*[349]\d(?:;\d+)*m", out)

    assert colours()
    monkeypatch.setenv("NO_COLOR", "1")
    assert not colours()


def test_names_are_shown_as_typed_and_a_saves_text_cannot_steer_the_terminal(game):
    ran = run(game, "play", "--seed", 5, "--people", "[/b]:cat:", "[red]", typed=[any_move] * 6)
    assert "[/b]:cat: " in ran.out
    assert "[red] " in ran.out
    save = json.loads(save_of(game).read_text())
    save["notes"] |= {"name.0": "\x1b[2J\n", "name.1": "\ud800\x9b"}
    save_of(game).write_text(json.dumps(save))
    for command in (["play", "--resume"], ["replay"]):
        ran = run(game, *command, save_of(game))
        assert "\\x1b[2J" in ran.out
        assert all(char.isprintable() for char in ran.out.replace("\n", ""))


def test_a_save_never_gets_a_bot_imported(game):
    Path("bot.py").write_text("open('imported', 'w').close()\nfirst = lambda v, a, r: a[0]")
    table = Table(game.GAME, seed=5)
    table.notes = {f"name.{seat}": "N" for seat in range(4)} | {"level.1": "bot.py:first"}
    table.save("sent.json")
    ran = run(game, "play", "--resume", "sent.json")
    assert (ran.status, "--level" in ran.err, Path("imported").exists()) == (1, True, False)
    ran = run(game, "play", "--resume", "sent.json", "--level", "bot.py:first")
    assert ran.out.endswith("--resume sent.json --level bot.py:first\n")


def test_a_save_from_another_program_can_be_resumed(game):
    Table(game.GAME, seed=5, rules=game.Rules(max_rounds=3)).save("other.json")
    run(game, "play", "--resume", "other.json", "--save", "end.json", typed=TO_THE_END)
    assert record_in(game, "end.json").result is not None


def test_a_person_who_takes_a_computers_place_keeps_it_when_the_game_is_resumed_again():
    run(duelcreatures, "play", "--save", "s.json")
    run(duelcreatures, "play", "--resume", "s.json", "--people", "A", "B")
    words = run(duelcreatures, "play", "--resume", "s.json", typed=["", "elf"]).words
    assert "Pass the keyboard to B" in words


def test_a_bot_that_fails_costs_nobody_their_moves():
    Path("bot.py").write_text("def bad(view, actions, rng):\n    return 1 / 0\n")
    ran = run(duelcreatures, "play", "--level", "bot.py:bad", typed=repeat("elf"))
    assert ran.status == 1
    assert re.search(r"bot.py:bad.*ZeroDivisionError.*bot.py, line 2", ran.err)
    (move,) = record_in(duelcreatures, save_of(duelcreatures)).moves
    assert move.action == duelcreatures.ChooseClass(duelcreatures.HeroClass.ELF)


def test_resigning_a_duel_ends_it_and_the_save_and_its_replay_say_so():
    ran = run(duelcreatures, "play", "--seed", 1, "--save", "s.json", typed=["elf", "resign"])
    assert record_in(duelcreatures, "s.json").result.winners == (1,)
    for words in (ran.words, run(duelcreatures, "replay", "s.json").words):
        assert "You resigned. Red won by forfeit." in words
        assert re.search("Red .* WINNER .* You .* RESIGNED", words.partition("by forfeit")[2])
        assert "the bot" not in words


def test_the_others_play_on_after_a_resignation_and_the_leaver_is_never_called_the_winner():
    rules = debtcycle.Rules(players=3, max_rounds=1)
    start = debtcycle.position(rules, debts=[1, 3, 4], hands=[[debtcycle.Card.DISCARD], [], []])
    Table(debtcycle.GAME, seed=1, start=start).save("s.json")
    ran = run(debtcycle, "play", "--resume", "s.json", typed=["resign"])
    for words in (ran.words, run(debtcycle, "replay", "s.json").words):
        assert "You resigned. You passed. Red passed. Blue passed. Red won" in words
        assert "You won" not in words


def at_position(game, start, *typed):
    Table(game.GAME, seed=1, start=start).save("s.json")
    return run(game, "play", "--resume", "s.json", typed=typed)


def test_the_duel_says_what_ending_the_turn_will_do_and_a_preview_changes_nothing():
    gold, bronze = duelcreatures.Tier.GOLD, duelcreatures.Tier.BRONZE
    start = duelcreatures.position(
        duelcreatures.Rules(defence_percent=0),
        hands=[[bronze], []],
        lanes=[dict.fromkeys((0, 1, 2), (gold, 10, 5, 30)), {1: (bronze, 2, 1, 3), 2: gold}],
    )
    ran = at_position(duelcreatures, start, "v", "preview 0 4", "v 0 0")
    assert "Ending the turn will hit their hero for 10; kill lane 1; wound lane 2." in ran.words
    assert "Red's creature in lane 1 took 10 damage (0 left). It died." in ran.words
    assert re.search(r"will say: You summoned Bronze creature 0 \S+ to lane 4", ran.words)
    assert (
        f"{duelcreatures.why_not(duelcreatures.view(start, 0), duelcreatures.Summon(0, 0))}."
        in ran.words
    )
    assert record_in(duelcreatures, "s.json").moves == ()


def test_a_preview_stops_at_the_first_roll():
    start = debtcycle.position(hands=[[debtcycle.Card.GAMBLE_50], [], [], []])
    words = at_position(debtcycle, start, "v gamble 50").words
    assert "the log will say: You played Gamble 50%. Then chance decides. Type" in words


def test_a_card_that_is_greyed_out_says_why():
    hand = [debtcycle.Card.DOUBLE_TURNS, debtcycle.Card.DISCARD]
    start = debtcycle.position(hands=[hand, [], [], []], doubled=True, plays_left=2)
    assert "- Double Turns You cannot play Double Turns:" in at_position(debtcycle, start).words
    start = duelcreatures.position(hands=[[duelcreatures.Tier.BRONZE, duelcreatures.Tier.GOLD], []])
    view = duelcreatures.view(start, 0)
    cheap, dear = view.hand
    words = at_position(duelcreatures, start, str(dear.id), str(cheap.id)).words
    assert f"{duelcreatures.why_not(view, duelcreatures.Summon(dear.id, 0))}." in words
    assert words.count("and then the lane") == 1


def test_a_bot_can_be_given_a_name():
    ran = run(debtcycle, "play", "--seed", 5, "--level", "Ada=random", "--opponents", 2)
    assert re.search(r"Ada \(random\).* Blue \(random\)", ran.words)
    assert "a name of their own" in run(debtcycle, "play", "--level", "you=random").err
