import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

import debtcycle
import duelcreatures
from cardrules import FormatError, load_rules, rules_to_toml
from debtcycle import Card
from duelcreatures import HeroClass, Tier
from tests.rules_file_fuzz import fuzz

HOUSE = (
    'max_rounds = "none"  # r\u00e8gle\nmust_play = true\n\n[deck]\ngamble_30 = 2\nsteal_1 = 9\n'
)
HOUSE_JSON = '{"max_rounds": null,\n"must_play": true, "deck": {"gamble_30": 2, "steal_1": 9}}'
HOUSE_RULES = debtcycle.Rules(
    max_rounds=None,
    must_play=True,
    deck=debtcycle.Rules().deck.replace(Card.GAMBLE_30, 2).replace(Card.STEAL_1, 9),
)


@pytest.fixture
def read(tmp_path):
    def read(game, content, **options):
        path = tmp_path / "house.toml"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return load_rules(game.GAME, path, **options)

    return read


def test_any_rule_set_reads_back_equal_from_toml_and_from_json(game, read):
    @given(st.data())
    def check(data):
        rules = data.draw(game.strategies.rules())
        assert read(game, rules_to_toml(game.GAME, rules)) == rules
        assert read(game, game.to_json(rules)) == rules

    check()


def test_the_largest_card_list_is_within_a_files_limits(read):
    effects = dict.fromkeys(
        ("on_summon", "on_death", "on_turn"), [duelcreatures.Effect(damage=1, to="enemies")] * 8
    )
    design = duelcreatures.CardDesign(
        title="A",
        count=1,
        tier="gold",
        cost=1,
        attack=1,
        defence=1,
        health=1,
        keywords=duelcreatures.GLOSSARY.keys(),
        **effects,
    )
    cards = {f"c{n}": design for n in range(50)}
    bonus = duelcreatures.ClassBonus(deck=dict.fromkeys(cards, 1), on_turn=design.on_turn)
    bonuses = dict.fromkeys([*HeroClass, *(HeroClass(f"k{n}") for n in range(12))], bonus)
    rules = duelcreatures.Rules(cards=cards, class_bonuses=bonuses)
    assert read(duelcreatures, rules_to_toml(duelcreatures.GAME, rules)) == rules


def test_a_printed_file_is_strict_toml_that_names_its_game_and_format(game):
    data = tomllib.loads(rules_to_toml(game.GAME, game.Rules()))
    assert (data["game"], data["format"]) == (game.__name__, 1)


@pytest.mark.parametrize("text", [HOUSE, HOUSE_JSON])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_a_file_reads_the_same_however_it_was_saved(read, text, newline, encoding):
    assert read(debtcycle, text.replace("\n", newline).encode(encoding)) == HOUSE_RULES


@pytest.mark.parametrize(
    "line",
    [
        'title = "Дракон"'.encode("cp1251"),
        'title = "ルール"'.encode("shift_jis"),
        'title = "Bär"'.encode("cp1252"),
        'title = "Bär"  # '.encode() + b"\xe9",
    ],
)
@pytest.mark.parametrize("newline", [b"\n", b"\r\n", b"\r"])
def test_an_encoding_is_never_guessed(game, read, line, newline):
    with pytest.raises(FormatError, match="line 3 is not utf-8 text; save the file as UTF-8"):
        read(game, newline.join([b"[cards.own]", b"count = 1", line]))


@pytest.mark.parametrize("elsewhere", ["count = 1", "Count = \u201c1\u201d # it's\x07"])
@pytest.mark.parametrize(
    ("written", "title"),
    [
        ("'''Bob's audit'''", "Bob's audit"),
        ('"""The "Big" audit"""', 'The "Big" audit'),
        ('""""Big" = [it]""""', '"Big" = [it]"'),
        ('"""\nTax \\\n   audit # 1.000"""', "Tax audit # 1.000"),
        ('"\\x41\\u00e9 \u201c\uff22\u201d \u2013"', "A\u00e9 \u201c\uff22\u201d \u2013"),
        ("'C:\\new'", "C:\\new"),
    ],
)
@pytest.mark.parametrize("key", ["title", '"\\u0074itle"'])
def test_valid_toml_means_what_the_standard_says_even_beside_what_is_forgiven(
    game, read, key, written, title, elsewhere
):
    rules = read(game, f"[cards.2-for-1]\n{key} = {written}\n{elsewhere}")
    assert rules.cards == {"2_for_1": game.CardDesign(title=title, count=1)}


@pytest.mark.parametrize(
    "content",
    [
        b"name,count,cost\nwall,2,2\n",
        b'name;on_play\nimp;"[{ draw = 1 }]"',
        b"players: 3",
        b'<?xml version="1.0"?>',
        b"PK\x03\x04\x14\x00\x06\x00\x08\x00\xb5\xff",
        b"PK\x03\x04\x14\x00\x06\x00",
    ],
)
def test_another_kind_of_file_is_told_what_a_rules_file_is(game, read, content):
    with pytest.raises(FormatError, match="a rules file is TOML or JSON text") as caught:
        read(game, content)
    assert "\\x" not in str(caught.value)


@pytest.mark.parametrize("piece", ["title=\u201c", '"\u201d \\', "'''a", "[a", "1 - ", "a b"])
def test_the_longest_file_of_one_unfinished_piece_is_refused(game, read, piece):
    """A cost that grew as a square would take many minutes here."""
    with pytest.raises(FormatError, match="line 1"):
        read(game, piece * (250_000 // len(piece.encode())))


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("gamble_30", '"Gamble 30%"'),
        ("gamble_30", "Gamble 30%"),
        ("gamble_30", "GAMBLE-30"),
        ("steal_1", "Steal x1"),
        ("[deck]", "[ Deck ]"),
        ("max_rounds", "Max rounds"),
        ("max_rounds", "maxRounds"),
        ('"none"', "None"),
        ('"none"', "\u201cnone\u201d"),
        ("true", "True"),
        ("true", "yes"),
        ("= 2", '= "2"'),
        ("= 2", "= 2.0"),
        ("= 2", "=\u00a02"),
    ],
)
def test_a_file_reads_the_same_however_it_was_spelled(read, clean, typed):
    assert read(debtcycle, HOUSE.replace(clean, typed)) == HOUSE_RULES


@pytest.mark.parametrize("text", [HOUSE, HOUSE_JSON])
def test_a_file_may_keep_the_fence_that_a_chat_put_around_it(read, text):
    assert read(debtcycle, f"```toml\n{text}\n```\n") == HOUSE_RULES


def test_curly_quotes_and_dashes_are_read_as_plain_ones(read):
    text = "classes\u00a0= [\u201celf\u201d, \u2018any\u2019]\nhero.attack = 10\u201314 # \u20ac"
    rules = read(duelcreatures, text)
    assert (rules.classes, rules.hero.attack) == ((HeroClass.ELF, None), (10, 14))
    assert read(duelcreatures, 'classes = ["elf\u201d, "any"]\nhero.attack = "10\u201314"') == rules


@pytest.mark.parametrize("form", ["\nmax_rounds = {}", '{{\n"max_rounds": {}}}'])
@pytest.mark.parametrize(
    "number",
    [
        *("10\u00b2", '"10\u00b2"', "1\u2080", "\u24601", "1\u200b\u00b2", "\u24880"),
        *("1.000", "10.000", "\uff11\uff0e000", "3.00000000000000000001", "1e-999"),
    ],
)
def test_a_number_that_would_be_misread_is_refused_with_its_line(game, read, form, number):
    with pytest.raises(FormatError, match="line 2"):
        read(game, form.format(number))


@pytest.mark.parametrize(
    "ten",
    ["10.0", "10.00", "1e1", "1.000e1", "1_0", "\uff11\uff10", "\u2469", "10 # 1.000 10\u00b2"],
)
def test_a_number_with_one_meaning_is_read(game, read, ten):
    assert read(game, f"max_rounds = {ten}").max_rounds == 10


def test_part_of_a_table_changes_only_that_part(read):
    rules = read(
        duelcreatures,
        """
        classes = [Elf, any]
        defense_percent = 100
        tiers.Gold.attack = 10-14
        [class_bonuses.GOLLUM]
        creature_defense = 2
        """,
    )
    usual = duelcreatures.Rules()
    assert rules == duelcreatures.Rules(
        classes=(HeroClass.ELF, None),
        defence_percent=100,
        tiers=usual.tiers.replace(Tier.GOLD, attack=(10, 14)),
        class_bonuses=usual.class_bonuses.replace(HeroClass.GOLLUM, creature_defence=2),
    )


def test_what_a_file_leaves_out_comes_from_the_base(read):
    rules = read(debtcycle, "deck.debt = 1", base=HOUSE_RULES)
    assert (rules.deck[Card.DEBT], rules.deck[Card.STEAL_1], rules.max_rounds) == (1, 9, None)


@pytest.mark.parametrize(
    ("package", "text", "cause"),
    [
        (debtcycle, "max_round = 3", "unknown key 'max_round'; did you mean 'max_rounds'"),
        (
            debtcycle,
            "deck.gambel_50 = 3",
            "deck: unknown key 'gambel_50'; did you mean 'gamble_50'",
        ),
        (debtcycle, "zzz = 3", "choose from players, deck"),
        (debtcycle, "[deck]\nplayers = 3", "above the first"),
        (debtcycle, "[deck]\nsteal_1 = 1\nSteal x1 = 2", "are the same key"),
        (debtcycle, "players = 3\nplayers = 4", "line 2, 'players = 4'.*given twice"),
        (debtcycle, "[deck]\ndebt = 3\n[deck]\nreverse = 4", "line 3.*twice, first in line 1"),
        (debtcycle, "[deck]\ndebt: 3", "line 2, 'debt: 3', is not valid TOML"),
        (debtcycle, 'players = "3\nmust_play = no', "line 1.*missing quote"),
        (debtcycle, '[deck]\n\n"Steal x1" = -1', r"deck.steal_1: .*\(line 3\)"),
        (debtcycle, '{"players": 3,\n"deck": {\n"debt": -1}}', r"deck.debt: .*\(line 3\)"),
        (debtcycle, "".join(f"a.b.c{n} = 1\n" for n in range(2001)), "at most 4,000 dots"),
        (debtcycle, "players = 9", "players: must be from 2 to 8, not 9"),
        (debtcycle, "players = 2.5", "players: must be an integer"),
        (debtcycle, "players = true", "players: must be an integer"),
        (debtcycle, "must_play = 1", "must_play: must be true or false"),
        (debtcycle, "max_rounds = never", 'must be an integer or "none"'),
        (debtcycle, "max_rounds = 0", "max_rounds: must be from 1"),
        (debtcycle, "deck = 3", "deck: must be a table"),
        (debtcycle, 'game = "duelcreatures"', "this is for 'duelcreatures'"),
        (debtcycle, "format = 99", "version 99 is newer"),
        (debtcycle, '{"type": "Save"}', "must be Rules, not 'Save'"),
        (debtcycle, '{"players": 3', "cut off"),
        (debtcycle, "// mine\n{}", "not valid JSON"),
        (debtcycle, " \n", "the file is empty"),
        (debtcycle, "#" * 300_000, "at most 256 KiB"),
        (debtcycle, "a = [" + "1," * 10_000 + "]", "10,000 values at most"),
        (duelcreatures, "".join(f"[class_bonuses.c{n}]\n" for n in range(1000)), "far too many"),
        (debtcycle, "a = " + "[" * 5000, "nested deeper"),
        (debtcycle, "a." * 20_000 + "a = 1", "nested deeper"),
        (debtcycle, "players = " + "9" * 5000, "too many digits"),
        (duelcreatures, "classes = [Elv, any]", r"classes\[0\]: .*did you mean 'elf'"),
        (duelcreatures, "classes = [Elf]", "must have 2 entries"),
        (duelcreatures, "max_rounds = none", "max_rounds: must be an integer"),
        (duelcreatures, "hero.attack = [9, 1]", "hero.attack: the range 9-1 is reversed"),
        (duelcreatures, "class_bonuses.elf.creature_health = -6", "must be at least 1"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else value.__name__,
)
def test_a_file_that_cannot_be_used_names_itself_and_the_cause(read, package, text, cause):
    with pytest.raises(FormatError, match=f"house.toml: .*{cause}"):
        read(package, text)


def test_a_damaged_file_is_refused_or_can_be_played(game, tmp_path):
    assert 20 < fuzz(game, tmp_path / "rules", rounds=300, seed=1) < 280
