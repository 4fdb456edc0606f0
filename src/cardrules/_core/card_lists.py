"""What both games' card lists have in common: names, titles, effects and their limits."""

import pickle
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache, partial
from typing import Any, NamedTuple, Self, TypeVar, cast, get_args

import attrs

from cardrules._core.checks import instance, shown, switch, within
from cardrules._core.errors import InvalidRules
from cardrules._core.names import Named, folded, no_such, own_name
from cardrules._core.rule_table import RuleTable, table_of

T = TypeVar("T")

MAX_OWN_CARDS = 50
MAX_EFFECTS = 8
MAX_AMOUNT = 1_000
MAX_TITLE = 40

NOUNS: dict[tuple[str, ...], str] = {}
"""What to call a word of each vocabulary, in an error."""


def vocabulary(noun: str, literal: object) -> tuple[Any, ...]:
    """The words of a `Literal` type."""
    NOUNS[get_args(literal)] = noun
    return get_args(literal)


def known_word(field: str, word: object, words: tuple[str, ...]) -> None:
    if not isinstance(word, str) or word not in words:
        raise InvalidRules(field, no_such(NOUNS[words], word, words))


class WithDerived:
    """A frozen attrs class that works out more from its fields, into slots of its base class.

    Those are as quick to read as a field, but no part of its data or equality.
    """

    __slots__ = ()

    def _keep(self, **worked: object) -> None:
        for name, value in worked.items():
            object.__setattr__(self, name, value)

    def __reduce__(self) -> tuple[object, ...]:
        fields = attrs.asdict(cast(attrs.AttrsInstance, self), recurse=False)
        return partial(type(self), **fields), ()

    def __deepcopy__(self, memo: object) -> Self:
        return self


class RulesWithCards(WithDerived):
    """Rules that may add members to an enum, and that `describe` needs for their titles."""

    __slots__ = ("_members", "_pickled")
    _members: Collection[Named]
    _pickled: bytes

    def __reduce__(self) -> tuple[object, ...]:
        """Every state and view holds its rules, so they go as bytes that a reader can recognise."""
        if not hasattr(self, "_pickled"):
            self._keep(_pickled=pickle.dumps(super().__reduce__()[0]))
        return _unpickled_rules, (self._pickled,)


@lru_cache(maxsize=16)
def _unpickled_rules(pickled: bytes) -> object:
    return pickle.loads(pickled)()


class Verb(NamedTuple):
    """How an effect with this verb is written."""

    targeted: bool
    default_target: str | None = None
    least: int = 0


class BaseEffect(WithDerived):
    """Exactly one of the fields that are named after verbs is given."""

    __slots__ = ("amount", "verb")
    to: str | None
    verb: str
    amount: int

    def _settle(self, verbs: Mapping[str, Verb], targets: tuple[str, ...]) -> None:
        fields = attrs.fields_dict(cast(type, type(self)))
        given = [verb for verb in verbs if getattr(self, verb) is not fields[verb].default]
        if len(given) != 1:
            found = f"has {' and '.join(given)}" if given else f"choose from {', '.join(verbs)}"
            raise InvalidRules("", f"an effect needs exactly one verb; {found}")
        [name] = given
        verb, value = verbs[name], getattr(self, name)
        if fields[name].default is not False:
            value = within(name, value, verb.least, MAX_AMOUNT)
        elif not (value := switch(name, value)):
            raise InvalidRules(name, "must be true")
        to = verb.default_target if self.to is None else self.to
        if not verb.targeted and to is not None:
            raise InvalidRules("to", f"{name} takes no target")
        if verb.targeted and to is None:
            raise InvalidRules("to", f"{name} needs a target; choose from {', '.join(targets)}")
        if to is not None:
            known_word("to", to, targets)
        self._keep(**{name: value}, verb=name, amount=int(value), to=to)


def listed(field: str, items: Iterable[T]) -> tuple[T, ...]:
    if isinstance(items, str | Mapping) or not isinstance(items, Iterable):
        raise InvalidRules(field, f"must be a list, not {shown(items)}")
    return tuple(items)


def effect_list(field: str, effects: Iterable[T], kind: type[T]) -> tuple[T, ...]:
    items = listed(field, effects)
    if len(items) > MAX_EFFECTS:
        raise InvalidRules(field, f"may have at most {MAX_EFFECTS} effects, not {len(items)}")
    return tuple([instance(f"{field}[{n}]", effect, kind) for n, effect in enumerate(items)])


def checked_title(title: str | None) -> str | None:
    if title is None:
        return None
    if not isinstance(title, str) or any("\ud800" <= char <= "\udfff" for char in title[:99]):
        raise InvalidRules("title", f"must be text, not {shown(title)}")
    if len(title) > MAX_TITLE:
        raise InvalidRules("title", f"may have at most {MAX_TITLE} characters, not {len(title)}")
    return title if title.strip() else None


def check_names(field: str, names: Iterable[str], taken: Collection[str]) -> None:
    """No two names may read the same, and none may read as one of `taken`, which are folded."""
    seen: dict[str, str] = {}
    for name in names:
        if folded(name) in taken:
            raise InvalidRules(f"{field}.{name}", "the published game uses this name")
        if folded(name) in seen:
            raise InvalidRules(field, f"{seen[folded(name)]!r} and {name!r} are the same name")
        seen[folded(name)] = name


def named_rows(
    field: str, rows: Mapping[str, T], most: int, taken: Collection[str] = ()
) -> RuleTable[str, T]:
    """`rows` by their proper names and in order of those, so that the order given is nothing."""
    if not isinstance(rows, Mapping):
        raise InvalidRules(field, f"must map names to entries, not {shown(rows)}")
    if len(rows) > most:
        raise InvalidRules(field, f"may have at most {most} entries, not {len(rows)}")
    keys = [instance(field, key, str) for key in rows]
    try:
        names = [*map(own_name, keys)]
    except ValueError as error:
        raise InvalidRules(field, str(error)) from None
    check_names(field, names, taken)
    return table_of(dict(sorted(zip(names, rows.values(), strict=True))))


def own_cards(rows: Mapping[str, T], kind: type[T], taken: Collection[str]) -> RuleTable[str, T]:
    table = named_rows("cards", rows, MAX_OWN_CARDS, taken)
    for name, row in table.items():
        instance(f"cards.{name}", row, kind)
    return table
