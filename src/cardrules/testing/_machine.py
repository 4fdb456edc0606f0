"""Hypothesis strategies for any game, and a state machine that checks every contract."""

import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from inspect import signature
from typing import Any, ClassVar, TypeVar

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from cardrules._core.card_lists import MAX_TITLE, Verb
from cardrules._core.game import A, E, R, S, StateLike, V
from cardrules._formats.game import AnyGame, Game
from cardrules._play.agent import random_move
from cardrules.testing import _contracts as contracts

Effect = TypeVar("Effect")

_DEEPEST_STATE = 2_000

_NAMES = ("aa", "b_2", "drache", "imp", "m\u00f6nch", "x9", "zz_top", "7up")

seeds = st.integers(0, 2**32)
titles = st.none() | st.text(st.characters(codec="utf-8"), max_size=MAX_TITLE)


def rule_sets(
    game: Game[R, S, V, A, E], rules: R | st.SearchStrategy[R] | None
) -> st.SearchStrategy[R]:
    if isinstance(rules, st.SearchStrategy):
        return rules
    return st.just(game.rules_type() if rules is None else rules)


def states(
    game: Game[R, S, V, A, E],
    rules: R | st.SearchStrategy[R] | None = None,
    *,
    finished: bool | None = None,
) -> st.SearchStrategy[S]:
    """States that random play reaches. They shrink toward the start of a game.

    `finished=False` gives only open games and `finished=True` only ended ones.
    """

    def reach(chosen: R, seed: int, steps: int) -> S:
        rng = random.Random(seed)
        path = [game.new_game(chosen)]
        while path[-1].result is None and (finished or len(path) <= _DEEPEST_STATE):
            action = random_move(None, game.legal_actions(path[-1]), rng)
            path.append(game.apply(path[-1], action, rng))
        if finished:
            return path[-1]
        if finished is not None and path[-1].result is not None:
            path.pop()
        return path[steps % len(path)]

    return st.builds(reach, rule_sets(game, rules), seeds, st.integers(0, _DEEPEST_STATE))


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


_LONGEST_GAME = 1_000_000
_ACTIONS_ASKED = 25


class GameMachine(RuleBasedStateMachine):
    """Subclass it and set `game`, and `rule_sets` to try more than the default rules.

    Add your own `@invariant()` methods over `self.state`, or override the three hooks.
    """

    game: ClassVar[AnyGame]
    rule_sets: ClassVar[st.SearchStrategy[Any] | None] = None

    state: Any
    game_rules: Any

    def on_start(self) -> None:
        """Hook: `self.state` is a new game."""

    def on_step(self, action: Any, events: list[Any]) -> None:
        """Hook: `action` has led to `self.state`, with these unredacted events."""

    def candidate_actions(self) -> Iterable[object]:
        """Hook: more actions for `apply` to refuse when they are not legal."""
        return ()

    @initialize(data=st.data())
    def start(self, data: st.DataObject) -> None:
        self.game_rules = data.draw(rule_sets(self.game, self.rule_sets), label="rules")
        self.state = self.game.new_game(self.game_rules)
        self._once_legal: dict[object, None] = dict.fromkeys(("pass", 0, None))
        self.on_start()

    @rule(choice=st.integers(0, 255), seed=seeds)
    def move(self, choice: int, seed: int) -> None:
        if legal := self.game.legal_actions(self.state):
            before, action = self.state, legal[choice % len(legal)]
            players = self.game_rules.players
            self.state, events = contracts.checked_step(self.game, before, action, seed)
            contracts.check_outcomes(self.game, before, action, self.state)
            contracts.check_events(self.game, events, players)
            contracts.check_following(self.game, before, events, self.state, players)
            contracts.check_preview(self.game, before, action, events)
            contracts.check_events_keep_secrets(
                self.game, before, action, players, random.Random(seed)
            )
            self.on_step(action, events)

    @rule(moves=st.integers(1, 30), seed=seeds)
    def play_on(self, moves: int, seed: int) -> None:
        self._play(moves, random.Random(seed))

    @rule(seed=seeds)
    def inspect(self, seed: int) -> None:
        rng = random.Random(seed)
        contracts.check_frozen(self.state)
        contracts.check_copies(self.game, self.state)
        contracts.check_views(self.game, self.state, self.game_rules.players, rng)
        contracts.check_refusals(self.game, self.state, self._all_candidates())
        self._check_why_not(self.state, rng)
        contracts.check_snapshots_keep_secrets(self.game, self.state, self.game_rules, rng)
        for action in self.game.legal_actions(self.state):
            self.game.apply(self.state, action, rng)
        ahead = self.state
        for _ in range(_LONGEST_GAME):
            if ahead.result is not None:
                break
            ahead = self.game.apply(
                ahead, random_move(None, self.game.legal_actions(ahead), rng), rng
            )
        contracts.expect(ahead.result is not None, "every game ends")
        contracts.check_turn_and_result(self.game, ahead, self.game_rules.players)
        contracts.check_refusals(self.game, ahead, self._once_legal)
        self._check_why_not(ahead, rng)

    @invariant()
    def turn_and_result_agree(self) -> None:
        contracts.check_turn_and_result(self.game, self.state, self.game_rules.players)
        self._once_legal.update(dict.fromkeys(self.game.legal_actions(self.state)))

    def _all_candidates(self) -> list[object]:
        return [*self._once_legal, *self.candidate_actions()]

    def _check_why_not(self, state: StateLike, rng: random.Random) -> None:
        candidates = self._all_candidates()
        some = rng.sample(candidates, min(len(candidates), _ACTIONS_ASKED))
        contracts.check_why_not(self.game, state, some, self.game_rules.players, rng)

    def _play(self, moves: int, rng: random.Random) -> None:
        for _ in range(moves):
            if legal := self.game.legal_actions(self.state):
                events: list[object] = []
                before, action = self.state, random_move(None, legal, rng)
                self.state = self.game.apply(before, action, rng, on_event=events.append)
                contracts.check_following(
                    self.game, before, events, self.state, self.game_rules.players
                )
                self.turn_and_result_agree()
                self.on_step(action, events)
