"""What the games say of themselves, in `help`, in a repr and in a notebook."""

import inspect
import re
import textwrap
from xml.etree import ElementTree

import attrs
import pytest

import debtcycle as dc
import duelcreatures as du


def example(value):
    """The block of code after the first `::` in a docstring."""
    block = re.search(r"^( *)\S.*::\n\n((?:\1 +.*\n|\n)+)", inspect.getdoc(value) + "\n", re.M)
    return textwrap.dedent(block[2])


@pytest.mark.parametrize(("game", "designer"), [(dc, "pranavcl"), (du, "The Code Note")])
def test_a_packages_help_credits_the_designers_and_plays_a_whole_game(game, designer, capsys):
    assert designer in game.__doc__.splitlines()[0]
    names = {}
    exec(example(game), names)
    assert capsys.readouterr().out == game.describe(names["state"].result) + "\n"


def test_the_example_position_is_won_in_one_move(game):
    state = eval(example(game.position), {name: getattr(game, name) for name in game.__all__})
    assert {
        after.result.winner for after in game.outcomes(state, game.legal_actions(state)[0])
    } == {0}


def test_the_example_of_each_design_builds_rules_that_differ(game):
    names = {name: getattr(game, name) for name in game.__all__}
    assert eval(example(game.Rules), names) != game.Rules()
    for design in [game.CardDesign, *([du.ClassBonus] if game is du else [])]:
        exec(example(design), names)
        assert names.pop("rules") != game.Rules()


def test_the_help_of_rules_gives_each_numbers_true_default(game):
    text = " ".join(inspect.getdoc(game.Rules).split())
    numbers = {f.name: f.default for f in attrs.fields(game.Rules) if type(f.default) is int}
    told = {name: re.search(rf" {name}: .*?The default is (\w+)", text)[1] for name in numbers}
    assert told == {name: str(default) for name, default in numbers.items()}


def test_the_repr_of_rules_with_many_cards_is_short_and_names_what_is_changed():
    rules = attrs.evolve(du.expansion(), lanes=4)
    assert repr(rules) == (
        f"Rules(class_bonuses=<{len(rules.class_bonuses)} in all>, lanes=4, second_seat_bonus=2, "
        f"cards=<{len(rules.cards)} in all>)"
    )
    assert len(repr(dc.expansion())) < 80


def test_rules_draw_their_cards_in_a_notebook_and_a_title_stays_text(game):
    title = "<script>alert(1)</script> & co"
    rules = game.Rules(cards={"odd": game.CardDesign(title=title, count=7)})
    page = ElementTree.fromstring(rules._repr_html_())
    rows = [[cell.text for cell in row] for row in page.iter("tr")]
    assert [title, "7"] in [row[:2] for row in rows]
    assert {*map(rules.title, rules.card_list)} <= {row[0] for row in rows}
    assert not [*page.iter("script")]
