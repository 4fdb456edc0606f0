"""The expansions that ship, and the preset under the Duel's. The benchmarks have the figures."""

import shutil

import attrs
import pytest

import debtcycle as dc
import duelcreatures as du
from debtcycle._engine import cards as debt_words
from debtcycle.fast import simulate
from duelcreatures._engine import cards as duel_words
from tests.helpers import ROOT, run_python


def test_the_debt_cycles_uses_every_verb():
    used = {effect.verb for card in dc.expansion().cards.values() for effect in card.on_play}
    assert used == set(debt_words.VERBS)


def test_the_duels_uses_every_verb_keyword_and_trigger():
    cards, triggers = du.expansion().cards.values(), duel_words.TRIGGERS
    effects = [(when, one) for card in cards for when in triggers for one in getattr(card, when)]
    assert {effect.verb for _, effect in effects} == set(duel_words.VERBS)
    assert {when for when, _ in effects} == set(triggers)
    assert {word for card in cards for word in card.keywords} == set(duel_words.KEYWORDS)


def test_they_load_from_a_zip_file(game, tmp_path):
    ignored = shutil.ignore_patterns("__pycache__")
    source = shutil.copytree(ROOT / "src", tmp_path / "source", ignore=ignored)
    archive = shutil.make_archive(tmp_path / "packages", "zip", source)
    code = f"import {game.__name__} as g; print(g.envs.__file__, g.to_json(g.expansion()), sep='|')"
    where, rules = run_python("-c", code, cwd=tmp_path, PYTHONPATH=archive).stdout.split("|", 1)
    assert where.startswith(archive)
    assert game.from_json(rules, game.Rules) == game.expansion()


def test_the_duels_only_adds_to_the_balanced_rules():
    rules = du.expansion()
    published = {each: rules.class_bonuses[each] for each in du.HeroClass}
    assert attrs.evolve(rules, cards={}, class_bonuses=published) == du.Rules.balanced()


def test_each_of_the_duels_cards_is_in_a_deck_on_offer():
    rules = du.expansion()
    assert {name for each in rules.offered_classes for name in rules.army(each)} >= {*rules.cards}


@pytest.mark.parametrize("rules", [du.Rules.balanced, du.expansion])
def test_neither_a_seat_nor_a_class_decides_a_duel_between_heuristics(rules):
    figures = du.balance(rules(), games=4_000, seed=1, engine="fast").figures["house"]
    assert 0.4 < figures["seats_free_choice"]["Seat 0"].mean < 0.6
    # The classes are tuned for `Expert`, which gets more out of the decks.
    assert all(0.35 < score.mean < 0.65 for score in figures["classes"].values())


def test_the_debt_cycles_rewards_skill_more_than_the_published_game():
    policies = ["random", "random", "heuristic", "random"]
    published, expanded = (
        simulate(4_000, seed=1, rules=rules, policies=policies).payoffs[:, 2].mean()
        for rules in (dc.Rules(), dc.expansion())
    )
    assert expanded > published + 0.04
