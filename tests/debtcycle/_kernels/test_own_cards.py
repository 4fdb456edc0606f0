"""Any card list in the kernels, against the Python rules."""

import random

import attrs
import numpy as np
import pytest
from numba.core import event

import debtcycle as game
from debtcycle import Card, CardDesign, Effect, Play, Rules, _kernels, fast
from debtcycle._engine.cards import TARGETS, VERB_FORMS
from debtcycle._kernels.step import play_card
from tests.lockstep import play_in_lockstep

FEW_DEBTS = dict.fromkeys(Card, 0) | {Card.DEBT: 8}


def lockstep(rules, seed=0):
    return play_in_lockstep(game, _kernels, game.agents.heuristic, rules, seed)


def effects_of(verb, amount):
    number = True if attrs.fields_dict(Effect)[verb].default is False else amount
    for to in TARGETS if VERB_FORMS[verb].targeted else [None]:
        for odds in (None, 6):
            yield Effect(**{verb: number}, to=to, odds=odds)


@pytest.mark.parametrize("verb", VERB_FORMS)
def test_the_kernels_and_the_heuristic_know_each_verb_with_each_target(verb):
    for seed, effect in enumerate(effects_of(verb, 3)):
        cards = {
            "one": CardDesign(count=15, on_play=[effect]),
            "turned": CardDesign(count=15, on_play=[Effect(reverse=True), effect]),
        }
        options = {"players": 3, "must_play": True, "lost_gamble_draws": seed // 2 % 2}
        assert lockstep(Rules(deck=FEW_DEBTS, cards=cards, starting_debt=9, **options), seed) > 3


def test_the_largest_game_overflows_nothing():
    effects = [effect for verb in VERB_FORMS for effect in effects_of(verb, 1_000)]
    plain = [effect for effect in effects if effect.verb in ("swap_debts", "take_card")]
    whim = random.Random(0)
    cards = {
        f"own_{n}": CardDesign(count=1_000, on_play=[*whim.sample(plain, 7), whim.choice(effects)])
        for n in range(50)
    }
    deck = dict.fromkeys(Card, 1_000)
    rules = Rules(players=8, deck=deck, starting_debt=1_000, max_rounds=2, cards=cards)
    assert lockstep(rules) > 8

    last = [*rules.card_list][-1]
    state = game.position(rules, hands=[[*[*rules.card_list][1:], *[last] * 999], *[[]] * 7])
    board = fast.Board(state, seed=0)
    assert fast.legal_moves(board).tolist() == list(range(1, 62))
    assert board.action_of(60) == Play(last)
    assert board.get_state() == state
    encoding = game.envs.encoding(rules)
    assert np.array_equal(fast.observe(board, 0), encoding.observe(game.view(state, 0)))


def test_a_card_that_frees_a_rival_ends_the_game_and_all_who_are_free_share_the_win():
    jubilee = CardDesign(count=1, on_play=[Effect(discard_debt=2, to="others")])
    rules = Rules(cards={"jubilee": jubilee})
    state = game.position(rules, debts=[1, 2, 3, 1], hands=[[Card("jubilee")], [], [], []])
    board = fast.Board(state, seed=0)
    fast.step(board, board.move_of(Play(Card("jubilee"))))
    assert [fast.payoff(board, seat) for seat in range(4)] == [0, 0.5, 0, 0.5]


@pytest.mark.parametrize("word", ["verb", "to"])
def test_a_word_that_the_kernels_do_not_know_is_not_played_as_another(word):
    rules = Rules()
    board = _kernels.pack_state(game.new_game(rules)).view(np.recarray)[0]
    options = _kernels.pack_rules(rules).view(np.recarray)[0]
    kind = [*rules.card_list].index(Card.DISCARD)
    options.kinds[kind].effects[0][word] = 99
    with pytest.raises(NotImplementedError, match="do not know"), np.errstate(over="ignore"):
        play_card(board, options, 0, kind)


def test_a_new_card_list_compiles_nothing():
    def use(rules):
        fast.simulate(2, seed=0, rules=rules, policies="expert")
        fast.VectorEnv(2, seed=0, rules=rules).reset()

    use(Rules(max_rounds=2))
    with event.install_recorder("numba:compile") as compiles:
        use(Rules(max_rounds=2, cards={"loan": CardDesign(count=9, on_play=[Effect(draw=2)])}))
    assert compiles.buffer == []
