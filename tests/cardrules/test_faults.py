"""Faults that other game libraries have had. The conformance suite covers several more."""

import copy
import pickle
import random

import attrs
import pytest

import cardrules
import debtcycle as dc
import duelcreatures as du
from cardrules import Scripted
from cardrules.testing._contracts import check_frozen
from tests.helpers import random_game, run_python, states_of


def test_states_that_differ_only_in_hidden_cards_look_and_read_the_same(game):
    rng, differed = random.Random(0), 0
    for state in states_of(game, 3):
        for seat in (None, 0, 1):
            view = game.view(state, seat)
            twin = game.sample_state(view, rng)
            differed += twin != state
            assert game.to_json(game.view(twin, seat)) == game.to_json(view)
            assert repr(twin) == repr(state)
    assert differed > 50


def test_a_draw_that_a_seat_cannot_see_gives_it_the_same_events():
    def heard(game, state, action, *answers):
        events = []
        game.apply(state, action, Scripted(*answers), on_event=events.append)
        return [[game.redact(event, seat) for event in events] for seat in (1, None)]

    start = dc.new_game()
    assert heard(dc, start, dc.Draw(), dc.Card.REVERSE) == heard(
        dc, start, dc.Draw(), dc.Card.DISCARD
    )
    refill = du.position(hands=([du.Tier.SILVER] * 5, [du.Tier.SILVER] * 6), to_move=1)
    assert heard(du, refill, du.EndTurn(), 0) == heard(du, refill, du.EndTurn(), 19)


def test_no_seed_shows_in_a_view_or_a_feed(game):
    seed = 918273645546372819
    table = cardrules.Table(game.GAME, seed=seed)
    table.submit(0, table.legal_actions(0)[0])
    sent = [game.to_json(table.view(0)), *map(game.to_json, table.events(0)), repr(table)]
    assert str(seed) not in "".join(sent)
    assert str(seed) in table.to_json()


def test_samples_vary_and_seldom_give_the_true_hand(game):
    rng = random.Random(0)
    state = next(s for s in states_of(game, 4)[::-1] if len(game.view(s, 1).hand) >= 3)
    hands = [game.view(game.sample_state(game.view(state, 0), rng), 1).hand for _ in range(60)]
    assert len(set(hands)) > 20
    assert hands.count(game.view(state, 1).hand) < 10


def test_an_agent_that_burns_random_numbers_changes_no_roll(game):
    def first(view, actions, rng):
        return actions[0]

    def burner(view, actions, rng):
        rng.seed(rng.random() + random.random())
        return actions[0]

    players = game.Rules().players
    calm, wasteful = (cardrules.play(game.GAME, [a] * players, seed=5) for a in (first, burner))
    assert calm == wasteful


def test_no_agents_rng_is_the_games_or_another_seats(game):
    numbers = {}

    def spy(view, actions, rng):
        numbers.setdefault(view.seat, rng.getstate())
        return actions[0]

    record = cardrules.play(game.GAME, [spy] * game.Rules().players, seed=5)
    assert len(set(numbers.values())) == game.Rules().players
    for seen in [*numbers.values(), random.Random(5).getstate()]:
        rng, state = random.Random(), game.new_game()
        rng.setstate(seen)
        guessed = [state := game.apply(state, move.action, rng) for move in record.moves[:2]]
        guessed.append(game.apply(state, game.legal_actions(state)[-1], rng))
        assert guessed != [step.state for step in record.replay()][:3]


def test_a_seed_gives_one_game_whatever_the_process_and_its_hash_seed(game):
    code = (
        f"import cardrules, {game.__name__} as g\n"
        "agents = [g.agents.Search(iterations=3), *[g.agents.random_move] * 3]\n"
        "print(cardrules.play(g.GAME, agents[:g.Rules().players], seed=1).to_json())"
    )
    assert len({run_python("-c", code, PYTHONHASHSEED=seed).stdout for seed in "12"}) == 1


def test_a_table_survives_copy_and_pickle_mid_turn_and_after_the_end(game):
    agents = dict.fromkeys(range(game.Rules().players), game.agents.random_move)
    table = cardrules.Table(game.GAME, seed=1, agents=agents)
    table.advance(7)
    twins = [copy.deepcopy(table), pickle.loads(pickle.dumps(table))]
    table.advance()
    twins += [copy.deepcopy(table), pickle.loads(pickle.dumps(table))]
    assert [bool(twin.advance()) for twin in twins] == [True, True, False, False]
    assert {twin.to_json() for twin in twins} == {table.to_json()}


def test_nothing_mutable_is_kept_from_a_callers_lists():
    hands, deck = [[dc.Card.REVERSE], []], dict(dc.Rules().deck)
    debt = dc.position(dc.Rules(players=2, deck=deck), debts=[1, 2], hands=hands, waiting=[1])
    rules = du.Rules(classes=[None, None], hero=du.HeroStats(attack=[15, 18]))
    duel = du.position(rules, hands=[[du.Tier.GOLD], []], lanes=[{0: [du.Tier.GOLD, 9, 5, 3]}, {}])
    for state in (debt, duel):
        check_frozen(state)
    with pytest.raises(AssertionError, match="found a list"):
        check_frozen(attrs.evolve(debt, debts=[1, 2]))


def test_a_listener_that_raises_leaves_the_state_as_it_was(game):
    state = game.new_game()
    with pytest.raises(ZeroDivisionError):
        game.apply(state, game.legal_actions(state)[0], random.Random(), on_event=lambda e: 1 / 0)
    assert state == game.new_game()


def changed_values(value):
    """`value` with one leaf changed, for each of its leaves."""
    if isinstance(value, bool):
        yield not value
    elif isinstance(value, int):
        yield (value + 3 if value < 10 else value // 2)
    elif value is None:
        yield du.HeroClass.ELF
    elif isinstance(value, tuple):
        for index, item in enumerate(value):
            for new in [item + (3 if index else -1)] if item else changed_values(item):
                yield (*value[:index], new, *value[index + 1 :])
    elif isinstance(value, cardrules.RuleTable):
        for key, row in value.items():
            yield from (value.replace(key, new) for new in changed_values(row))
    else:
        for name, part in attrs.asdict(value, recurse=False).items():
            if part is not None:  # A title or a deck that is not given.
                yield from (attrs.evolve(value, **{name: new}) for new in changed_values(part))


def test_every_number_and_switch_in_the_rules_changes_some_game(game):
    def transcript(rules, seed):
        steps = random_game(game, seed, rules)
        return [(game.legal_actions(state), events) for state, _, events, _ in steps]

    base = game.Rules()
    if game is du:  # so that every option comes into play
        bonuses = {c: attrs.evolve(b, extra_mana=1) for c, b in base.class_bonuses.items()}
        base = du.Rules(class_bonuses=bonuses, max_rounds=24)
    before = [transcript(base, seed) for seed in range(25)]
    variants = list(changed_values(base))
    assert len(variants) == (18 if game is dc else 83)
    for rules in variants:
        assert any(transcript(rules, seed) != old for seed, old in enumerate(before)), rules
