"""Hypothesis strategies for any game, and a state machine that checks every contract."""

import pickle
import random
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from inspect import signature
from itertools import islice
from typing import Any, ClassVar, TypeVar

from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from cardrules._core.card_lists import MAX_TITLE, Verb
from cardrules._core.checks import integer
from cardrules._core.game import A, E, R, S, V
from cardrules._formats.game import AnyGame, Game, rules_or_default
from cardrules._play.agent import random_move
from cardrules.testing import _contracts as contracts

Effect = TypeVar("Effect")

_DEEPEST_STATE = 2_000
_LONGEST_GAME = 1_000_000
_NAMES = ("aa", "b_2", "drache", "imp", "m\u00f6nch", "x9", "zz_top", "7up")

_seeds = st.integers(0, 2**32)
titles = st.none() | st.text(st.characters(codec="utf-8"), max_size=MAX_TITLE)


def check_game(
    game: Game[R, S, V, A, E],
    rules: R | st.SearchStrategy[R] | None = None,
    *,
    examples: int = 25,
) -> None:
    """Check that a `Game` keeps every promise on which the shared tools rely.

    States must be frozen, and survive JSON and pickling. `apply` must take exactly the legal
    actions, and depend on its rng alone. Views, events and refusals must give away no secret.
    Every game must end. Saves, records and the schema must work. Each run plays the same games.

    Args:
        game: The game to check.
        rules: A rule set, or a Hypothesis strategy for them. By default, the game's own.
        examples: How many games to play.

    Raises:
        AssertionError: A promise is broken. The message names it, and says where: for a leak, the
            seat, the action and the two events that differ.

    Example:
        As a test for pytest::

            def test_my_game():
                cardrules.testing.check_game(GAME)
    """
    strategy = _rule_sets(game, rules)
    seeded = settings(
        max_examples=integer("examples", examples),
        stateful_step_count=20,
        derandomize=True,
        deadline=None,
        database=None,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
    )

    # A seed has no simpler form, so shrinking would only be slow.
    @settings(seeded, max_examples=max(1, seeded.max_examples // 3), phases=[Phase.generate])
    @given(strategy, _seeds)
    def shared_tools_work(chosen: R, seed: int) -> None:
        contracts.check_shared_tools(game, chosen, seed)

    shared_tools_work()
    machine = type("Machine", (GameMachine,), {"game": game, "rule_sets": strategy})
    run_state_machine_as_test(machine, settings=seeded)
    contracts.expect(pickle.loads(pickle.dumps(game)) == game, "the game can be pickled")


class GameMachine(RuleBasedStateMachine):
    """The Hypothesis state machine that `check_game` runs, to extend with checks of your own.

    Subclass it and set `game`. Then add `@invariant()` methods that read `self.state`, or override
    `on_start`, `on_step` and `candidate_actions`. Hypothesis calls the other methods.

    Attributes:
        game: The `Game` to play.
        rule_sets: A strategy for its rules, to try more than the default ones.
        state: The state that play has reached.
        game_rules: The rules of the game in progress.

    Example:
        With pytest::

            class Debts(GameMachine):
                game = debtcycle.GAME

                @hypothesis.stateful.invariant()
                def no_debt_is_negative(self):
                    assert min(debtcycle.view(self.state, None).debts) >= 0

            TestDebts = Debts.TestCase
    """

    game: ClassVar[AnyGame]
    rule_sets: ClassVar[st.SearchStrategy[Any] | None] = None

    state: Any
    game_rules: Any

    def on_start(self) -> None:
        """Called when `self.state` is a new game."""

    def on_step(self, action: Any, events: list[Any]) -> None:
        """Called when `action` has led to `self.state`. The events have their secrets."""

    def candidate_actions(self) -> Iterable[object]:
        """More actions that `apply` must refuse whenever they are not legal."""
        return ()

    @initialize(data=st.data())
    def start(self, data: st.DataObject) -> None:
        """Draw the rules, and begin a game."""
        self.game_rules = data.draw(_rule_sets(self.game, self.rule_sets), label="rules")
        self._players: int = self.game_rules.players
        self.state = self.game.new_game(self.game_rules)
        self._once_legal: dict[object, None] = dict.fromkeys(("pass", 0, None))
        self.on_start()

    @rule(choice=st.integers(0, 255), seed=_seeds)
    def move(self, choice: int, seed: int) -> None:
        """Make one move, with every check of a move and its events."""
        if legal := self.game.legal_actions(self.state):
            action = legal[choice % len(legal)]
            self.state, events = contracts.checked_step(
                self.game, self.state, action, self._players, seed
            )
            self.on_step(action, events)

    @rule(moves=st.integers(1, 30), seed=_seeds)
    def play_on(self, moves: int, seed: int) -> None:
        """Make several random moves, with only the quick checks."""
        game, rng = self.game, random.Random(seed)
        for _ in range(moves):
            if legal := game.legal_actions(before := self.state):
                events: list[object] = []
                action = random_move(None, legal, rng)
                self.state = game.apply(before, action, rng, on_event=events.append)
                contracts.check_following(game, before, action, events, self.state, self._players)
                self.turn_and_result_agree()
                self.on_step(action, events)

    @rule(seed=_seeds)
    def inspect(self, seed: int) -> None:
        """Check the state, its views and its refusals, and that the game can end from here."""
        game, state, rng = self.game, self.state, random.Random(seed)
        contracts.check_frozen(state)
        contracts.check_copies(game, state)
        contracts.check_views(game, state, self._players, rng)
        contracts.check_refusals(game, state, [*self._once_legal, *self.candidate_actions()])
        for action in game.legal_actions(state):
            game.apply(state, action, rng)
        [end] = deque(_random_states(game, state, rng), maxlen=1)
        contracts.expect(end.result is not None, "every game ends")
        contracts.check_turn_and_result(game, end, self._players)
        contracts.check_refusals(game, end, self._once_legal)

    @invariant()
    def turn_and_result_agree(self) -> None:
        """Check that `to_move`, `result` and the legal actions fit each other."""
        contracts.check_turn_and_result(self.game, self.state, self._players)
        self._once_legal.update(dict.fromkeys(self.game.legal_actions(self.state)))


def states(
    game: Game[R, S, V, A, E],
    rules: R | st.SearchStrategy[R] | None = None,
    *,
    finished: bool | None = None,
) -> st.SearchStrategy[S]:
    """A Hypothesis strategy for the states that random play reaches.

    They shrink toward the start of a game.

    Args:
        game: The game to play.
        rules: A rule set, or a strategy for them. By default, the game's own.
        finished: `False` gives only open games, and `True` only ended ones.
    """

    def reach(chosen: R, seed: int, steps: int) -> S:
        reached = _random_states(game, game.new_game(chosen), random.Random(seed))
        wanted = (state for state in reached if finished in (None, state.result is not None))
        path = [*islice(wanted, _DEEPEST_STATE + 1)]
        return path[steps % len(path)]

    return st.builds(reach, _rule_sets(game, rules), _seeds, st.integers(0, _DEEPEST_STATE))


def _random_states(game: Game[R, S, V, A, E], state: S, rng: random.Random) -> Iterator[S]:
    """`state` and those after it, until the game ends or has gone on for too long."""
    for _ in range(_LONGEST_GAME):
        yield state
        if state.result is not None:
            return
        state = game.apply(state, random_move(None, game.legal_actions(state), rng), rng)


def _rule_sets(
    game: Game[R, S, V, A, E], rules: R | st.SearchStrategy[R] | None
) -> st.SearchStrategy[R]:
    if isinstance(rules, st.SearchStrategy):
        rules_or_default(game, None)
        return rules
    return st.just(rules_or_default(game, rules))


def own_names(most: int) -> st.SearchStrategy[list[str]]:
    """Names for own cards or classes, which sort before, among and after the published ones."""
    return st.lists(st.sampled_from(_NAMES), min_size=1, max_size=most, unique=True)


@st.composite
def effects(
    draw: st.DrawFn,
    /,
    effect: Callable[..., Effect],
    verbs: Mapping[str, Verb],
    targets: Sequence[str],
    largest: int,
    **more: st.SearchStrategy[object],
) -> Effect:
    """An `effect` with any verb and target, and an amount of at most `largest`."""
    name = draw(st.sampled_from([*verbs]))
    is_switch = signature(effect).parameters[name].default is False
    amounts = st.integers(1, largest) | st.integers(max(verbs[name].least, -largest), largest)
    return effect(
        **{name: is_switch or draw(amounts)},
        to=draw(st.sampled_from(targets)) if verbs[name].targeted else None,
        **{field: draw(values) for field, values in more.items()},
    )
