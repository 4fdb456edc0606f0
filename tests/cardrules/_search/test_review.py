"""A review finds real mistakes, and takes no noise for one."""

import math
import pickle
import random

import attrs
import pytest

import cardrules
import debtcycle
import duelcreatures
from cardrules import Table, review
from duelcreatures import EndTurn, HeroAttack, Summon, Tier
from tests.helpers import run_python
from tests.missed_wins import missed_win


@attrs.define
class Biased:
    """Knows that the last legal action is worth 0.5 and any other `others`, give or take."""

    game: object
    others: float
    noise: float = 0.0
    views: list = attrs.Factory(list)

    def estimate(self, view, actions, rng):
        self.views.append(view)
        last = self.game.legal_actions(self.game.sample_state(view, random.Random(0)))[-1]
        return {a: rng.gauss(0.5 if a == last else self.others, self.noise) for a in actions}


def last_action(view, actions, rng):
    return actions[-1]


def played_by(game, agent, seed=1, **options):
    rules = game.Rules(**options)
    return cardrules.play(game.GAME, [agent] * rules.players, seed=seed, rules=rules)


@pytest.mark.parametrize("analyst", ["Search", "Expert"])
def test_a_missed_win_is_the_worst_mistake(game, analyst):
    table, played, winning = missed_win(game)
    found = review(table.record(), getattr(game.agents, analyst)())
    (mistake,) = found.mistakes
    assert (mistake.move, mistake.seat, mistake.played, mistake.best) == (0, 0, played, winning)
    assert (mistake.chance, mistake.loss) == pytest.approx((1, 1), abs=0.02)
    assert found.average_loss[0] == mistake.loss


def test_the_analyst_finds_almost_nothing_in_its_own_games(game):
    expert = game.agents.Expert()
    seeds = range(4 if game is debtcycle else 1)
    reviews = [review(played_by(game, expert, seed), expert) for seed in seeds]
    decisions = [decision for found in reviews for decision in found.decisions]
    assert len(decisions) > 15
    assert sum(len(found.mistakes) for found in reviews) <= 0.05 * len(decisions)
    assert sum(decision.loss for decision in decisions) / len(decisions) < 0.005


def test_a_random_player_loses_more_a_move_than_the_analyst_does():
    expert = duelcreatures.agents.Expert()
    record = cardrules.play(duelcreatures.GAME, [duelcreatures.agents.random_move, expert], seed=1)
    losses = review(record, expert).average_loss
    assert losses[0] > 5 * losses[1]


def test_an_exact_analyst_gives_exact_losses_for_every_move_with_a_choice(game):
    record = played_by(game, last_action)
    states = [record.first_state, *(step.state for step in record.replay())]
    found = review(record, Biased(game, others=0.75))
    choices = [n for n, state in enumerate(states) if len(game.legal_actions(state)) > 1]
    assert [decision.move for decision in found.decisions] == choices
    for decision in found.decisions:
        move = record.moves[decision.move]
        assert (decision.seat, decision.played) == (move.seat, move.action)
        assert (decision.chance, decision.loss) == (0.75, 0.25)
        assert decision.best == game.legal_actions(states[decision.move])[0]


ATTACK, LEFT, RIGHT = HeroAttack(None), Summon(0, 0), Summon(1, 4)


@attrs.frozen
class Wishing:
    """Wants these moves in this order, and thinks little of any other."""

    wishes: tuple

    def estimate(self, view, actions, rng):
        legal = duelcreatures.legal_actions(duelcreatures.sample_state(view, rng))
        wish = next(wish for wish in (*self.wishes, EndTurn()) if wish in legal)
        return {action: 0.8 if action == wish else 0.6 for action in actions}


def reviewed_turn(played, wishes):
    start = duelcreatures.position(round=9, hero_mana=(10, 0), hands=([Tier.BRONZE] * 2, []))
    table = Table(duelcreatures.GAME, seed=1, start=start)
    for action in (*played, EndTurn()):
        table.submit(0, action)
    return review(table.record(), Wishing(wishes))


def test_the_same_moves_in_another_order_are_no_mistake():
    assert reviewed_turn([ATTACK, RIGHT, LEFT], (LEFT, RIGHT, ATTACK)).average_loss == {0: 0}


@pytest.mark.parametrize(
    ("played", "wishes", "move", "best", "better", "instead_of", "advice"),
    [
        ([ATTACK, RIGHT], (RIGHT,), 0, RIGHT, (), (ATTACK,), 'Leave out "Hero attack'),
        ([ATTACK, RIGHT], (RIGHT, ATTACK, LEFT), 2, LEFT, (LEFT,), (), 'Add "Summon'),
        ([ATTACK, RIGHT], (RIGHT, LEFT), 0, LEFT, (LEFT,), (ATTACK,), 'instead of "Hero attack'),
        ([ATTACK, LEFT], (), 0, EndTurn(), (), (ATTACK, LEFT), 'enemy hero", then "Summon'),
    ],
)
def test_a_turn_has_one_mistake_that_says_what_should_have_been_different(
    played, wishes, move, best, better, instead_of, advice
):
    found = reviewed_turn(played, wishes)
    (mistake,) = found.mistakes
    assert (mistake.move, mistake.best) == (move, best)
    assert (mistake.better, mistake.instead_of) == (better, instead_of)
    assert advice in found.advice(mistake)


def test_advice_gives_the_order_when_a_missed_move_had_to_come_first():
    double, discard = (debtcycle.Play(debtcycle.Card[name]) for name in ("DOUBLE_TURNS", "DISCARD"))
    hands = [[double.card, discard.card, discard.card], []]
    start = debtcycle.position(debtcycle.Rules(players=2), debts=(2, 1), hands=hands, round=10)
    table = Table(debtcycle.GAME, seed=1, start=start)
    table.submit(0, discard)
    found = review(table.record(), debtcycle.agents.Search())
    (mistake,) = found.mistakes
    assert (mistake.in_order, mistake.better) == (True, (double, discard, discard))
    assert found.advice(mistake).startswith('"Play Double Turns", then "Play Discard", then')


def test_the_class_is_noted_apart_from_the_mistakes_of_play():
    record = played_by(duelcreatures, last_action, max_rounds=2)
    found = review(record, Biased(duelcreatures, others=0.75))
    assert [(choice.move, choice.loss) for choice in found.opening] == [(0, 0.25), (1, 0.25)]
    assert [mistake.move for mistake in found.mistakes] == [2, 3, 4, 5]
    assert '"Choose the Warrior" instead of "Choose the Wizard"' in str(found).split("Before")[1]


def test_a_tiny_loss_counts_in_the_average_but_is_no_mistake(game):
    found = review(played_by(game, last_action), Biased(game, others=0.51))
    assert found.mistakes == ()
    assert found.average_loss[0] == pytest.approx(0.01)


@pytest.mark.parametrize(("others", "least", "most"), [(0.5, 0, 0.04), (0.9, 0.9, 1)])
def test_noise_is_no_mistake_and_does_not_hide_a_plain_one(others, least, most):
    record = played_by(duelcreatures, last_action, fatigue_damage=0, max_rounds=150)
    found = review(record, Biased(duelcreatures, others, noise=0.1))
    assert len(found.decisions) > 250
    assert least <= len(found.mistakes) / len(found.decisions) <= most
    assert all((d.loss == 0) == (d.best == d.played) for d in found.decisions)
    if least:  # Picking the highest of some thirty figures would make it 0.6.
        assert found.average_loss[0] == pytest.approx(0.4, abs=0.03)


def test_the_analyst_sees_only_the_view_of_the_seat_to_move(game):
    record, analyst = played_by(game, game.agents.heuristic), Biased(game, others=0.5)
    states = [record.first_state, *(step.state for step in record.replay())]
    found = review(record, analyst, seat=1)
    assert analyst.views == [game.view(states[each.move], 1) for each in found.decisions]
    assert analyst.views == [decision.view for decision in found.decisions] != []


def test_the_seed_decides_the_review_and_one_seats_part_is_the_same_alone(game):
    record, analyst = played_by(game, game.agents.heuristic), Biased(game, 0.6, noise=0.1)
    whole = review(record, analyst, seed=3)
    assert whole == review(record, analyst, seed=3) != review(record, analyst, seed=4)
    assert pickle.loads(pickle.dumps(whole)).decisions == whole.decisions
    alone = review(record, analyst, seed=3, seat=1).decisions
    assert alone == tuple(decision for decision in whole.decisions if decision.seat == 1)


def test_the_moves_that_a_table_makes_for_a_leaver_are_not_its_decisions():
    table = Table(debtcycle.GAME, seed=1, agents=dict.fromkeys(range(4), last_action))
    table.advance(20)
    table.resign(0)
    table.advance()
    found = review(table.record(), Biased(debtcycle, others=0.75))
    assert max(d.move for d in found.decisions if d.seat == 0) < 20 < found.decisions[-1].move


@pytest.mark.parametrize(
    ("change", "error", "cause"),
    [
        ({"record": "game.json"}, TypeError, "must be a Record"),
        ({"analyst": debtcycle.agents.heuristic}, TypeError, "agent with estimate"),
        ({"analyst": debtcycle.agents.Search}, TypeError, "agent with estimate"),
        ({"analyst": Biased(debtcycle, math.nan)}, ValueError, "is nan, not a number"),
        ({"seat": 2}, ValueError, "there is no seat 2"),
        ({"seed": 0.5}, TypeError, "seed must be an integer"),
    ],
)
def test_bad_arguments_are_named(change, error, cause):
    arguments = {"record": missed_win(debtcycle)[0].record(), "analyst": debtcycle.agents.Search()}
    with pytest.raises(error, match=cause):
        review(**arguments | change)


@pytest.mark.parametrize("game", [debtcycle, duelcreatures])
@pytest.mark.parametrize(
    ("thrown", "caught"),
    [
        (SystemExit(0), RuntimeError),
        (KeyError(), KeyError),
        (KeyboardInterrupt(), KeyboardInterrupt),
    ],
)
def test_an_analyst_cannot_end_the_program_as_if_all_were_well(game, thrown, caught):
    class Failing:
        def estimate(self, view, actions, rng):
            raise thrown

    with pytest.raises(caught) as failure:
        review(missed_win(game)[0].record(), Failing())
    assert thrown in (failure.value, failure.value.__cause__)


def test_a_review_shows_as_text_as_a_table_and_as_a_plot():
    game = attrs.evolve(debtcycle.GAME, describe=lambda action, **_: f"<b>{action!r}")
    record = attrs.evolve(missed_win(debtcycle)[0].record(), game=game)
    found = review(record, debtcycle.agents.Search(iterations=10))
    assert '0        0  100%  "<b>Play(Card.DISCARD)" instead of "<b>Pass()".' in str(found)
    assert "instead of &quot;&lt;b&gt;Pass()&quot;.</td>" in found._repr_html_()
    figure = found.plot(names=["$\\frac$", "_B"])
    figure.draw_without_rendering()
    assert figure.axes[0].lines[0].get_xydata().tolist() == [[0, 1], [2, 0]]
    assert [text.get_text() for text in figure.legends[0].texts][:2] == ["$\\frac$", "_B"]


def test_a_review_needs_no_extra():
    script = """
import sys
sys.modules.update(dict.fromkeys(["numpy", "numba", "matplotlib", "rich"]))
import cardrules, debtcycle
from tests.missed_wins import missed_win
print(repr(cardrules.review(missed_win(debtcycle)[0].record(), debtcycle.agents.Search())))
"""
    assert run_python("-c", script).stdout == "<Review of debtcycle: 2 decisions, 1 mistake>\n"
