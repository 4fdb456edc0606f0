"""Card lists as designers write them, and their mistakes."""

import copy
import gc
import importlib
import pickle
import re
import weakref
from xml.etree import ElementTree

import pytest
from jsonschema import Draft202012Validator

import debtcycle as dc
import duelcreatures as du
from cardrules import FormatError, InvalidRules, load_rules, rules_to_toml
from cardrules._formats.sheets import width
from tests.helpers import ROOT, random_game

NECROMANCER = """
[cards.wall]
count = 2
cost = 2
attack = 0
health = [20, 24]
keywords = ["guard", "defender"]

[cards.vampire]
tier = "silver"
count = 0
keywords = ["drain"]
on_death = [{ damage = 3, to = "enemies" }]

[class_bonuses.necromancer]
hero_health = -10
on_turn = [{ damage = 1, to = "enemy_hero" }]
deck = { vampire = 8, wall = 4, bronze = 4, gold = 4 }
"""
AUDIT = """
[cards.audit]
title = "Tax audit"
count = 3
on_play = [{ draw = 1, to = "others" }, { discard_debt = 2, odds = 4 }]
"""


@pytest.fixture
def read(tmp_path):
    def read(game, text, **options):
        (tmp_path / "own.toml").write_text(text, "utf-8")
        return load_rules(game.GAME, tmp_path / "own.toml", **options)

    return read


def test_a_file_gives_the_rules_that_python_gives(read):
    effects = [dc.Effect(draw=1, to="others"), dc.Effect(discard_debt=2, odds=4, to="self")]
    audit = dc.CardDesign(title="Tax audit", count=3, on_play=effects)
    assert read(dc, AUDIT) == dc.Rules(cards={"Audit": audit})
    assert hash(read(dc, AUDIT)) == hash(dc.Rules(cards={"audit": audit}))


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("[cards.wall]", "[Cards.Wall]"),
        ('["guard", "defender"]', "[Defender, Guard]"),
        ('["guard", "defender"]', '"guard, defender"'),
        ('["drain"]', "drain"),
        ('{ damage = 3, to = "enemies" }', '{\n  damage = 3,  # Ouch.\n  to = "enemies",\n}'),
        ("[20, 24]", '"20 to 24"'),
        ('[{ damage = 3, to = "enemies" }]', "{ Damage = 3, to = Enemies }"),
        ('[{ damage = 3, to = "enemies" }]', '[\n  { damage = 3, to = "enemies" },\n]'),
        (
            'on_death = [{ damage = 3, to = "enemies" }]',
            "[[cards.vampire.on death]]\ndamage = 3\nto = enemies",
        ),
        ('"enemy_hero"', "enemy hero"),
        ("vampire = 8", "Vam-pire = 8"),
        ("[20, 24]", "20-24"),
        ("attack = 0", "attack = [0, 0]"),
    ],
)
def test_a_card_list_reads_the_same_however_it_was_typed(read, clean, typed):
    assert read(du, NECROMANCER.replace(clean, typed)) == read(du, NECROMANCER)


def test_neighbours_may_be_spelled_the_american_way(read):
    rules = read(du, NECROMANCER.replace("enemies", "neighbors"))
    assert rules.cards["vampire"].on_death[0].to == "neighbours"


def test_a_class_may_be_named_above_its_row_or_in_the_base(read):
    given = "classes = [Necro mancer, any]\n"
    rules = read(du, given + NECROMANCER)
    assert rules.classes == (du.HeroClass("necromancer"), None)
    assert read(du, given, base=read(du, NECROMANCER)) == rules


@pytest.mark.parametrize(
    "title",
    [
        "\u201cA\u2019s\u201d \u2013 10\u00b2 1.000",
        "none",
        '<b>&"\\#{',
        "\x1b[2J\n\u202e",
        "\u9f8d" * 40,
    ],
)
def test_a_title_is_kept_as_it_is_and_shown_as_text(game, read, title):
    rules = game.Rules(cards={"own": game.CardDesign(title=title, count=60)})
    assert read(game, rules_to_toml(game.GAME, rules)) == rules
    assert read(game, game.to_json(rules)) == rules
    for *_, events, state in [*random_game(game, 1, rules)][:20]:
        view = game.view(state, 0)
        words = game.describe(view).splitlines() + [game.describe(e, rules) for e in events]
        assert all(line.isprintable() for line in words)
    assert not ElementTree.fromstring(game.to_svg(view)).findall(".//{*}b")


def test_a_title_may_have_curly_quotes_around_it(read):
    text = AUDIT.replace('"Tax audit"', "\u201cKing\u2019s tax\u201d")
    assert read(dc, text).cards["audit"].title == "King\u2019s tax"


MANY = "".join(f"[cards.c{n}]\ncount = 0\n" for n in range(51))


@pytest.mark.parametrize(
    ("clean", "typed", "message"),
    [
        (
            '"guard"',
            '"gaurd"',
            'cards.wall.keywords[0]: no keyword "gaurd"; did you mean "guard"? (line 7)',
        ),
        (
            '"enemies"',
            '"enemys"',
            'cards.vampire.on_death[0].to: no target "enemys"; did you mean "enemies"? (line 13)',
        ),
        ('"drain"', '"lifesteal"', 'no keyword "lifesteal"; choose from charge, defender, guard'),
        ("on_death", "on_hit", "unknown key 'on_hit'; choose from title, count, tier"),
        ("on_death", "on_attack", "on_summon, on_death, on_turn (line 13)"),
        ('"guard", "defender"', '\n"guard", # ]\n"defnder",\n', '"defender"? (line 9)'),
        ("on_death = [", "on_death = [\n{ mana = 1 },\n{\ndrew = 1 },\n", "'draw'? (line 16)"),
        (
            'on_death = [{ damage = 3, to = "enemies" }]',
            "[[cards.vampire.on_death]]\nmana = 1\n[[cards.vampire.on_death]]\nmana = -1",
            "on_death[1].mana: must be from 0 to 1000, not -1 (line 16)",
        ),
        ("attack = 0", 'attack = "none"', "cards.wall.attack: must be a number, or a range"),
        ("cost = 2", "cost = none", "cards.wall.cost: must be an integer, not 'none'"),
        ("damage = 3,", 'damage = 3, draw = "any",', "on_death[0].draw: must be an integer"),
        ("{ vampire = 8, wall = 4, bronze = 4, gold = 4 }", "none", "deck: must be a table"),
        ("odds = 4", 'odds = 4, to = "any"', 'on_play[1].to: no target "any"; choose from self'),
        ("odds = 4", 'odds = "none"', "on_play[1].odds: must be an integer, not 'none'"),
        ("damage = 3", "damge = 3", "on_death[0]: unknown key 'damge'; did you mean 'damage'?"),
        ("cost = 2", "cots = 2", "cards.wall: unknown key 'cots'; did you mean 'cost'? (line 4)"),
        ("damage = 3,", "damage = 3, draw = 1,", "on_death[0]: an effect needs exactly one verb"),
        ("damage = 3,", "", "on_death[0]: an effect needs exactly one verb; choose from damage"),
        (', to = "enemies"', "", "cards.vampire.on_death[0].to: damage needs a target"),
        ("damage = 3", "draw = 3", "cards.vampire.on_death[0].to: draw takes no target"),
        ("damage = 3", "damage = 1001", "on_death[0].damage: must be from 0 to 1000"),
        ("damage = 3", "health = -3", "on_death[0].health: must be from 0 to 1000"),
        ('"enemies"', '"self"', 'cards.vampire.on_death[0].to: cannot be "self"'),
        ('"enemy_hero"', '"opposite"', "class_bonuses.necromancer.on_turn[0].to: cannot be"),
        ("on_death = [", "on_death = [" + "{ mana = 1 }," * 8, "may have at most 8 effects"),
        ("vampire = 8", "vampyre = 8", 'deck.vampyre: no card "vampyre"; did you mean "vampire"?'),
        ("vampire = 8, wall = 4, bronze = 4, ", "", "necromancer.deck: has 4 cards, but must have"),
        ("count = 2\n", "", "cards.wall.count: is missing"),
        ("[20, 24]", "0", "cards.wall.health: can be 0"),
        (
            "hero_health = -10",
            "creature_attack = -1",
            "creature_attack: lets cards.wall.attack be -1",
        ),
        ("cards.wall", "cards.Gold", "cards.gold: the published game uses this name"),
        ("cards.vampire", "cards.Wall", "'wall' and 'Wall' are the same key"),
        ("cards.wall", "cards." + "w" * 33, "cards: a name must have 1 to 32 letters"),
        ("necromancer", "any", "class_bonuses.any: this word means a free choice"),
        ("count = 2", f"count = 2\ntitle = '{'x' * 41}'", "title: may have at most 40 characters"),
        ("[cards.wall]", MANY + "[cards.wall]", "cards: may have at most 50 entries"),
        (
            "[cards.wall]",
            "".join(f"[class_bonuses.c{n}]\n" for n in range(12)) + "[cards.wall]",
            "at most 12 own",
        ),
        ("[cards.wall]", "classes = [necromancr, any]\n[cards.wall]", "mean 'necromancer'?"),
        ("cards.audit", "cards.Steal x1", "cards.steal_x1: the published game uses this name"),
        ("odds = 4", "odds = 10", "cards.audit.on_play[1].odds: must be from 1 to 9"),
        ("draw = 1", "swap_debts = false", "on_play[0]: an effect needs exactly one verb"),
        ("on_play = [", "on_play = [{ extra_plays = 1 }, { extra_plays = 2 },", "only once"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_is_one_error_with_its_path(read, clean, typed, message):
    game, text = (du, NECROMANCER) if clean in NECROMANCER else (dc, AUDIT)
    with pytest.raises(InvalidRules, match=re.escape(message)) as caught:
        read(game, text.replace(clean, typed))
    assert isinstance(caught.value, FormatError)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("warior", "warrior"), ("Worrier", "warrior"), ("Golum", "gollum"), ("efl", "elf")],
)
def test_a_slip_in_a_classs_name_makes_no_new_class(read, typed, meant):
    text = f"[class_bonuses.{typed}]\nhero_attack = 5\n"
    with pytest.raises(InvalidRules, match=rf"did you mean '{meant}'\?.*\(line 1\)"):
        read(du, text)
    for sign in ("title = 'Mine'", "deck = { gold = 9 }"):
        assert len(read(du, text + sign).class_bonuses) == 5


@pytest.mark.parametrize("name", ["monk", "warlock", "warlord", "wolf", "elf_2"])
def test_a_class_with_a_name_of_its_own_needs_no_title(read, name):
    assert du.HeroClass(name) in read(du, f"[class_bonuses.{name}]\nhero_attack = 5").class_bonuses


@pytest.mark.parametrize("row", ["cards.vampir", "class_bonuses.necromancr"])
def test_a_slip_in_a_name_from_the_base_makes_nothing_new(read, row):
    with pytest.raises(InvalidRules, match=r"did you mean '(vampire|necromancer)'"):
        read(du, f"[{row}]", base=du.expansion())


def test_near_names_that_the_library_wrote_still_open(read):
    usual = du.expansion()
    bonuses = {**usual.class_bonuses, du.HeroClass("warior"): du.ClassBonus()}
    rules = du.Rules(class_bonuses=bonuses, cards={**usual.cards, "bear": du.CardDesign(count=1)})
    for text in (rules_to_toml(du.GAME, rules), du.to_json(rules)):
        assert read(du, text) == read(du, text, base=usual) == rules


def test_a_free_seat_needs_a_class_to_choose():
    bonuses = dict.fromkeys(du.HeroClass, du.ClassBonus(offered=False))
    with pytest.raises(InvalidRules, match=r"classes\[1\]: is free to choose, but no class"):
        du.Rules(class_bonuses=bonuses, classes=(du.HeroClass.ELF, None))


def test_an_own_member_is_one_object_for_as_long_as_it_is_used():
    card = dc.Card("Tax audit")
    assert card is dc.Card("tax_audit") is pickle.loads(pickle.dumps(card)) is copy.deepcopy(card)
    assert (repr(card), str(card), len(dc.Card)) == ("Card('tax_audit')", "Tax audit", 11)
    assert dc.Card("Steal x1") is dc.Card.STEAL_1 < card
    alive = weakref.ref(card)
    del card
    gc.collect()
    assert alive() is None


def test_a_name_is_read_against_the_rules_at_hand(read):
    rules, data = read(dc, AUDIT), {"type": "Play", "card": "audit"}
    assert dc.from_data(data, dc.Play, rules=rules) == dc.action_from_json(data)
    with pytest.raises(FormatError, match='card: no card "audi"; did you mean "audit"'):
        dc.from_data(data | {"card": "audi"}, dc.Play, rules=rules)


def test_a_card_is_data_for_a_client_in_another_language(read):
    rows = du.to_data(read(du, NECROMANCER).card_list)
    assert [*rows] == ["bronze", "silver", "gold", "vampire", "wall"]
    assert rows["vampire"]["on_death"] == [{"damage": 3, "to": "enemies"}]
    assert (rows["vampire"]["title"], rows["vampire"]["health"]) == ("Vampire", [16, 20])


def test_the_schema_and_the_reader_both_take_a_whole_number_with_a_point(game):
    data = game.to_data(game.new_game()) | {"round": 1.0}
    assert Draft202012Validator(game.json_schema()).is_valid(data)
    assert game.to_json(game.from_data(data, game.State)) == game.to_json(game.new_game())


def code_of(path):
    """Without its docstrings, whose examples may name any card."""
    return re.sub(r'(?s)""".*?"""', "", path.read_text("utf-8"))


def test_a_published_name_is_in_the_source_only_in_the_card_list():
    # Debt is what the game is about. Reverse and Discard are also a verb and a pile.
    words = [text for c in dc.Card for text in (c.name, str(c)) if re.search("[ _]", text)]
    words += [each.name for each in (*du.Tier, *du.HeroClass)]
    name = re.compile(rf"(?i:(?<![a-z])({'|'.join(words)})(?![a-z]))|Card\.(REVERSE|DISCARD)")
    found = [path for path in ROOT.glob("src/**/*.py") if name.search(code_of(path))]
    assert {path.relative_to(ROOT / "src").as_posix() for path in found} == {
        "debtcycle/_engine/cards.py",
        "duelcreatures/_engine/cards.py",  # The members, whose rows are in the next.
        "duelcreatures/_engine/card_list.py",
    }


def test_a_cards_name_gives_its_title_and_text(game):
    rules = game.expansion()
    key = [*rules.card_list][-1]
    name = [*rules.cards][-1]
    assert rules.title(name) == rules.card_list[key].title
    assert game.describe(name, rules) == game.describe(rules.card_list[key], rules)
    with pytest.raises(ValueError, match="these rules"):
        game.describe(name)


def test_a_class_need_not_suit_a_card_that_only_another_deck_has():
    def rules(count):
        bonuses = {
            **du.Rules().class_bonuses,
            du.HeroClass("leper"): du.ClassBonus(creature_attack=-1),
            du.HeroClass("mason"): du.ClassBonus(deck={"wall": 9}),
        }
        return du.Rules(cards={"wall": du.CardDesign(count=count, attack=0)}, class_bonuses=bonuses)

    assert "wall" not in rules(0).army(du.HeroClass("leper"))
    with pytest.raises(InvalidRules, match=r"lets cards\.wall\.attack be -1"):
        rules(1)


def test_a_duels_title_is_found_by_any_spelling_or_by_tier():
    rules = du.Rules(cards={"bone_wall": du.CardDesign(count=1, title="Ossuary")})
    assert [rules.title(of) for of in ("Bone Wall", du.Tier.GOLD)] == ["Ossuary", "Gold"]
    with pytest.raises(TypeError, match="has a title, not None"):
        rules.title(None)
    with pytest.raises(ValueError, match="not a HeroClass of these rules"):
        rules.army(du.HeroClass("monk"))


def test_the_other_games_effect_is_refused_by_its_full_name():
    with pytest.raises(InvalidRules, match=r"must be a duelcreatures\.Effect, not Effect"):
        du.CardDesign(count=1, on_turn=[dc.Effect(draw=1)])
    with pytest.raises(InvalidRules, match="must be an Effect, not 3"):
        dc.CardDesign(count=1, on_play=[3])


def test_python_takes_a_tier_or_a_class_by_name_as_a_file_does():
    assert du.CardDesign(count=1, tier="Gold") == du.CardDesign(count=1, tier=du.Tier.GOLD)
    assert du.Rules(classes=("elf", "any")).classes == (du.HeroClass.ELF, None)


def test_a_cards_text_says_when_an_effect_does_nothing():
    card = du.CardDesign(count=1, on_turn=[du.Effect(draw=2)], on_death=[du.Effect(mana=1)])
    assert du.describe(card) == (
        "When it dies, gain 1 mana if it is your turn. "
        "At the start of your turn, draw 2 cards, or until your hand is full."
    )
    assert "+1 mana every round" in du.describe(du.ClassBonus(extra_mana=1, extra_mana_rounds=1))


@pytest.mark.parametrize("title", ["The longest title that a card has", "\u9f8d" * 9])
def test_the_explanations_columns_line_up_whatever_the_titles(game, title):
    terminal = importlib.import_module(f"{game.__name__}._terminal.help")
    rules = game.Rules(cards={"own": game.CardDesign(count=2, title=title)})
    rows = [
        entry
        for entry in terminal.card_list(rules)
        if entry.title in map(rules.title, rules.card_list)
    ]
    starts = {width(re.match(rf".*?{each.title} +", each.text)[0]) for each in rows}
    assert (len(starts), len(rows)) == (1, len(rules.card_list))
