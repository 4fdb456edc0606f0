"""A game as users and the shared tools see it: its functions, and what follows from them."""

from __future__ import annotations

import random
from collections.abc import Callable, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import cached_property, partial
from inspect import signature
from itertools import takewhile
from types import UnionType
from typing import TYPE_CHECKING, Any, Generic, NoReturn, Self, TypeVar, overload

import attrs

from cardrules._core.chance import FirstOption, LastOption, NoPicks, Source, Undecided
from cardrules._core.checks import integer, printable, shown, wrong_seat
from cardrules._core.errors import IllegalAction
from cardrules._core.foresight import Preview, enumerate_outcomes
from cardrules._core.game import A, Apply, Describe, E, NewGame, R, S, StoredState, V
from cardrules._core.timeline import AnySnapshot, Rewind, Snapshot
from cardrules._formats.files import parse_object

if TYPE_CHECKING:
    from cardrules._formats.codec import Codec

T = TypeVar("T")

_RANDOM_DEALS = 4


def cannot_follow(view: object, event: object) -> NoReturn:
    raise NotImplementedError("this Game was given no follow function")


def cannot_draw(view: object) -> NoReturn:
    raise NotImplementedError("this Game was given no to_svg function")


def cannot_use_words(view: object, move: object) -> NoReturn:
    raise NotImplementedError("this Game was given no parse_action and action_text functions")


def _describe_by_repr(value: object, /, rules: object = None, *, names: object = None) -> str:
    return repr(value)


@attrs.frozen
class _IgnoringRules:
    describe: Callable[..., str]

    def __call__(self, value: object, /, rules: object = None, **names: object) -> str:
        return self.describe(value, **names)


def _taking_rules(describe: Callable[..., str]) -> Describe[Any]:
    with suppress(ValueError):  # A built-in, such as `str`, has no signature.
        if "rules" in signature(describe).parameters:
            return describe
    return _IgnoringRules(describe)


@attrs.frozen(kw_only=True, repr=False, cache_hash=True)
class Game(Generic[R, S, V, A, E]):
    """One game's types and functions, as the shared tools take them.

    `debtcycle.GAME` and `duelcreatures.GAME` are of this class, and its methods are also functions
    of those packages, such as `debtcycle.to_json`. A `Game` can be pickled. Its type arguments are
    `Game[Rules, State, View, Action, Event]`.

    For a game of your own, write frozen attrs classes and the six functions from `new_game` to
    `sample_state`, and then run `cardrules.testing.check_game`. The fields after those six are
    optional. Make every random choice with `pick`. Three habits help the shared tools:

    - Give the view a `seat`, so that `why_not` can always tell whose view it is.
    - Call `on_event` as things happen, so that `preview` can show what comes before a roll.
    - If an event depends on something that the mover cannot see, such as which card is taken from
      another hand, let a `pick` decide it. `preview` stops at the first `pick`, so it is then
      exact. Otherwise it can only guess: it tries the move in six deals of the hidden cards, and
      keeps the events on which all six agree. It could then promise an event that a rare deal
      prevents.

    Attributes:
        name: What its JSON and its files call the game.
        rules_type: The class of a rule set. With no arguments it gives the default rules, and it
            has `players`, the number of seats.
        state_type: The class of a whole position, secrets included. It has `to_move`, a seat or
            `None`, and `result`, which is `None` until the end. Then it is a subclass of `Result`
            that gives `reason` the type of your own enum. `Result.shared_by` builds one.
        view_type: The class of what one seat may know.
        action_types: The classes of the moves.
        event_types: The classes of the things that happen during a move.
        new_game (Callable):
            `new_game(rules)` gives the first state.
        legal_actions: `legal_actions(state)` gives a tuple that has each legal move once, in a
            stable order. It is empty exactly when the game is over.
        apply (Callable):
            `apply(state, action, rng, on_event=None)` gives the next state, and calls
            `on_event` with each event. It raises `IllegalAction` before it touches `rng`.
        view: `view(state, seat)` gives what that seat may know. `None` is a spectator.
        redact: `redact(event, seat)` gives the event without what that seat may not know.
        sample_state: `sample_state(view, rng)` invents a state that gives this view.
        describe (Callable):
            `describe(value, rules, names=None)` gives English for a view, an action, an
            event or a result. Your own need not take `rules`. The default is `repr`.
        check: `check(state_or_view)` raises `InvalidState` if the rules do not allow it. It is
            called on whatever is read from JSON, and on a `start`.
        stored_state (type | None):
            An attrs class that is a state's JSON form, so that the state's own layout
            can change. It has a class method `of(state)` and a method `restore()`.
        follow: `follow(view, event)` gives the view after one event. Without it, each `Frame` has
            the view after its whole move.
        to_svg: `to_svg(view)` gives a picture. Without it, a notebook shows words.
        passive_action: `passive_action(state)` gives the move of a seat that has resigned. The
            default is the last legal action.
        merit: `merit(state, seat)` gives a number that ranks the other seats when the only winner
            has resigned. By default they share the win.
        opening_types: The classes of action that come before play, which `review` notes apart.
        parse_action: `parse_action(view, text)` gives the legal action that a text stands for.
        action_text: `action_text(view, action)` gives the text for an action. Like `follow`,
            `to_svg` and `parse_action`, it raises `NotImplementedError` if it was not given.
    """

    name: str
    rules_type: type[R]
    state_type: type[S]
    view_type: type[V]
    action_types: tuple[type[A], ...]
    event_types: tuple[type[E], ...]
    new_game: NewGame[R, S]
    legal_actions: Callable[[S], tuple[A, ...]]
    apply: Apply[S, A, E]
    view: Callable[[S, int | None], V]
    redact: Callable[[E, int | None], E]
    sample_state: Callable[[V, Source], S]
    describe: Describe[R] = attrs.field(default=_describe_by_repr, converter=_taking_rules)
    check: Callable[[S | V], None] | None = None
    stored_state: type[StoredState[S]] | None = None
    follow: Callable[[V, E], V] = cannot_follow
    to_svg: Callable[[V], str] = cannot_draw
    passive_action: Callable[[S], A] | None = None
    merit: Callable[[S, int], float] | None = None
    opening_types: tuple[type[A], ...] = ()
    parse_action: Callable[[V, str], A] = cannot_use_words
    action_text: Callable[[V, A], str] = cannot_use_words

    def why_not(self, view: V, action: A) -> IllegalAction | None:
        """Why the view's seat may not play `action` now, or `None` if it may.

        It needs only the view, so a client can ask it, to grey out a card.

        Returns:
            The `IllegalAction` that playing it would raise. Off turn, its reason is `wrong_seat`.
        """
        try:
            _Trials.of(self, view).try_once(action)
        except IllegalAction as error:
            return error.with_traceback(None)  # Its frames hold a state that we made up.
        return None

    def preview(self, view: V, action: A) -> Preview[E]:
        """The events that the view's seat will be told if it plays `action`.

        They stop at the first roll or draw, and the result's `cut_short` says whether more
        follows. Pass them through `follow` to get the view as it will be.

        Raises:
            IllegalAction: The seat may not play that action now.
        """
        return _Trials.of(self, view).certain_events(action)

    def outcomes(self, state: S, action: A, *, limit: int = 200_000) -> Mapping[S, Fraction]:
        """Each state that `action` can lead to, with its exact probability.

        Raises:
            TooManyOutcomes: There may be more than `limit`, as when choosing a class in the Duel
                rolls a whole army. It is raised at once, without listing them.
            IllegalAction: The action is not legal.
        """
        return enumerate_outcomes(partial(self.apply, state, action), integer("limit", limit))

    def to_data(self, value: object) -> Any:
        """A value as plain dicts and lists, to put inside a message of your own.

        It takes rules, states, views, actions, events and their parts, what a `Table` hands out,
        and sequences or mappings of those. An enum member becomes its name in lower case.

        Raises:
            TypeError: The value is none of this game's.
        """
        return self._codec().write(value)

    @overload
    def from_data(
        self, data: object, cls: type[AnySnapshot], *, rules: R | None = None
    ) -> Snapshot[V, A, E]: ...
    @overload
    def from_data(self, data: object, cls: type[T], *, rules: R | None = None) -> T: ...
    @overload
    def from_data(self, data: object, cls: UnionType, *, rules: R | None = None) -> object: ...
    def from_data(self, data: object, cls: object, *, rules: R | None = None) -> Any:
        """The value that `to_data` turned into `data`. Reading is strict, and never runs code.

        Args:
            data: Plain dicts and lists.
            cls: What it should be: a class such as `View`, a union such as `Action`, or a
                `list[...]` or `tuple[..., ...]` of those.
            rules: The game's rules. Only a client's first `Snapshot` has them, so pass them to
                read a later one. With them, an own card that they lack is refused too.

        Raises:
            FormatError: A field is unknown, missing or of the wrong type, or the rules do not
                allow that state or view. The message has the path, such as `sides[0].hand[2]`.
        """
        return self._codec().read(data, cls, rules=self._known(rules))

    def to_json(self, value: object) -> str:
        """One value as a JSON document to keep, which every later release can open.

        It has the fields of `to_data`, after `game`, `format` and `type`.

        Raises:
            TypeError: The value is none of this game's. For a list or a dict, use `to_data`.
        """
        return self._codec().dumps(value)

    @overload
    def from_json(
        self, text: str | bytes, cls: type[AnySnapshot], *, rules: R | None = None
    ) -> Snapshot[V, A, E]: ...
    @overload
    def from_json(self, text: str | bytes, cls: type[T], *, rules: R | None = None) -> T: ...
    def from_json(self, text: str | bytes, cls: type[Any], *, rules: R | None = None) -> Any:
        """The value of class `cls` that `to_json` wrote. `rules` is as for `from_data`.

        For an action or an event of unknown class, use `action_from_json` or `event_from_json`.

        Raises:
            FormatError: The text is not valid JSON, is for another game or a newer release, or
                holds what `from_data` refuses.
        """
        return self._codec().loads(text, cls, self._known(rules))

    def action_from_json(self, text: str | bytes | Mapping[str, object]) -> A:
        """The action in JSON text, or in the dict that `to_data` gives.

        A client may leave out `game` and `format`, and send just `{"type": "Pass"}`.

        Raises:
            FormatError: It is no action of this game. Whether it is legal is not checked.
        """
        return self._one_of(text, self.action_types)

    def event_from_json(self, text: str | bytes | Mapping[str, object]) -> E | Rewind:
        """The event or `Rewind` in JSON text, or in the dict that `to_data` gives.

        Raises:
            FormatError: It is no event of this game.
        """
        return self._one_of(text, (*self.event_types, Rewind))

    def json_schema(self) -> dict[str, Any]:
        """A JSON Schema (2020-12) of all that `to_data` and `to_json` write for this game.

        Its `$defs` have `Rules`, `State`, `View`, `Action`, `Event`, `Snapshot`, `SnapshotView` (a
        view without its rules) and their parts. It checks only fields and types.
        """
        from cardrules._formats.schema import schema_of

        return schema_of(self._codec())

    def _one_of(self, given: object, classes: tuple[type[T], ...]) -> T:
        if isinstance(given, str | bytes):
            given = parse_object(given)
        value: T = self._codec().read(dict(given) if isinstance(given, Mapping) else given, classes)
        return value

    def _picture(self, view: V) -> str | None:
        return None if self.to_svg in (cannot_draw, None) else self.to_svg(view)

    def _known(self, rules: R | None) -> R | None:
        return None if rules is None else rules_or_default(self, rules)

    def _codec(self) -> Codec:
        from cardrules._formats.codec import codec_for  # cattrs is slow to import.

        return codec_for(self)

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __repr__(self) -> str:
        return f"<Game {printable(self.name)}>"


AnyGame = Game[Any, Any, Any, Any, Any]


class _Trials:
    """Tries actions in worlds, which are states that give one view."""

    _latest: _Trials | None = None

    def __init__(self, game: AnyGame, view: object) -> None:
        if not isinstance(view, game.view_type):
            raise TypeError(f"view must be {game.name}'s View, not {shown(view)}")
        self._game, self._view = game, view
        self._world = game.sample_state(view, FirstOption())

    @classmethod
    def of(cls, game: AnyGame, view: object) -> _Trials:
        """A frontend asks about many actions of one view, and the worlds are most of the cost."""
        found = cls._latest
        if found is None or found._game is not game or found._view is not view:
            found = cls._latest = cls(game, view)
        return found

    def try_once(self, action: object) -> None:
        """Raises `IllegalAction`. One world will do, since no refusal depends on a secret."""
        self._check_turn(action)
        with suppress(Undecided):
            self._game.apply(self._world, action, NoPicks())

    def certain_events(self, action: object) -> Preview[Any]:
        """The events before the first pick, as far as they agree in several worlds."""
        self._check_turn(action)
        certain = self._events_before_chance(self._world, action)
        for world in self._other_worlds if certain or not certain.cut_short else ():
            other = self._events_before_chance(world, action)
            if other != certain or other.cut_short:
                same = takewhile(lambda pair: pair[0] == pair[1], zip(certain, other, strict=False))
                certain = Preview(event for event, _ in same)
                certain.cut_short = True
        return certain

    @cached_property
    def _other_worlds(self) -> list[object]:
        deals: list[Source] = [LastOption(), *[random.Random(0)] * _RANDOM_DEALS]
        return [self._game.sample_state(self._view, deal) for deal in deals]

    def _check_turn(self, action: object) -> None:
        if (mover := self._world.to_move) is None:
            return
        if hasattr(self._view, "seat"):
            is_mover = self._view.seat == mover
        else:  # Another game's view need not name its seat.
            is_mover = self._game.view(self._world, mover) == self._view
        if not is_mover:
            raise wrong_seat(action, mover)

    def _events_before_chance(self, world: object, action: object) -> Preview[object]:
        events: list[object] = []
        after = None
        with suppress(Undecided):
            after = self._game.apply(world, action, NoPicks(), on_event=events.append)
        told = Preview(self._game.redact(event, self._world.to_move) for event in events)
        told.cut_short = after is None
        return told


def rules_or_default(game: Game[R, S, V, A, E], rules: R | None) -> R:
    """The rule set that a shared tool was asked to use."""
    if not isinstance(game, Game):
        raise TypeError(f"game must be a Game, such as debtcycle.GAME, not {shown(game)}")
    if rules is None:
        return game.rules_type()
    if not isinstance(rules, game.rules_type):
        raise TypeError(f"rules must be {game.name}'s Rules, not {shown(rules)}")
    return rules


def rules_and_start(game: Game[R, S, V, A, E], rules: R | None, start: S | None) -> tuple[R, S]:
    """The rule set and first state that a shared tool was asked to use. A start has its rules."""
    chosen = rules_or_default(game, rules)
    if start is None:
        return chosen, game.new_game(chosen)
    if not isinstance(start, game.state_type):
        raise TypeError(f"start must be {game.name}'s State, not {shown(start)}")
    own: R = getattr(start, "rules", chosen)  # Another game's state need not hold its rules.
    if rules is not None and rules != own:
        raise ValueError(f"start is a position under {own!r}, not under {rules!r}")
    if game.check is not None:
        game.check(start)
    return own, start
