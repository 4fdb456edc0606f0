"""What both games' rule sets are made of: tables, and cards with their names and effects."""

import pickle
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import lru_cache, partial
from typing import Any, NamedTuple, Self, TypeVar, cast, get_args

import attrs

from cardrules._core.checks import instance, shown, switch, within
from cardrules._core.errors import InvalidRules
from cardrules._core.names import Named, folded, no_such, own_name

K = TypeVar("K", bound=Named | str)
N = TypeVar("N", bound=Named)
V = TypeVar("V")
T = TypeVar("T")
C = TypeVar("C", bound=type)

SPARSE_FIELDS: dict[type, tuple[str, ...]] = {}
"""The fields that data leaves out while they have their default, by class."""

_MOST_ENTRIES = 1_000  # A look-up reads every key, so checking more would take too long.
_LONGEST_REPR = 200


MAX_OWN_CARDS = 50
MAX_EFFECTS = 8
MAX_AMOUNT = 1_000
MAX_TITLE = 40

NOUNS: dict[tuple[str, ...], str] = {}
"""What to call a word of each vocabulary, in an error."""


@attrs.frozen(eq=False, repr=False)
class RuleTable(Mapping[K, V]):
    """A table in a rule set, such as a deck: a mapping that is frozen and hashable.

    `Rules` makes one of any mapping that you give it. To change one entry, use `replace`.

    Example:
        A deck with fewer debts::

            deck = debtcycle.Rules().deck.replace(debtcycle.Card.DEBT, 30)
            rules = debtcycle.Rules(deck=deck)
    """

    _keys: tuple[K, ...]
    _rows: tuple[V, ...]
    _numbers: tuple[object, ...] = attrs.field(init=False)

    @_numbers.default
    def _flatten(self) -> tuple[object, ...]:
        """Caches compare equal rule sets often, and plain tuples compare many times quicker."""
        return tuple(
            (repr(type(row)), *attrs.astuple(row, recurse=False)) if attrs.has(type(row)) else row
            for row in cast("tuple[attrs.AttrsInstance, ...]", self._rows)
        )

    def replace(self, key: K, entry: V | None = None, /, **fields: object) -> "RuleTable[K, V]":
        """A copy with one entry changed. Give the new entry, or some of its fields by name.

        Raises:
            KeyError: The table has no such key.
            TypeError: Both an entry and fields are given, or neither.
        """
        if key not in self:
            kind = type(self._keys[0]).__name__ if self._keys else "key"
            raise KeyError(f"{shown(key)} is not a {kind} of this table")
        if (entry is None) == (not fields):
            raise TypeError("give either a new entry or some of its fields")
        old: Any = self[key]
        if fields and not attrs.has(type(old)):
            raise TypeError(f"this table's entries have no fields; use replace({key!r}, number)")
        new = attrs.evolve(old, **fields) if entry is None else entry
        return RuleTable(self._keys, tuple(new if k == key else self[k] for k in self._keys))

    def __getitem__(self, key: K) -> V:
        try:
            return self._rows[self._keys.index(key)]
        except ValueError:
            raise KeyError(key) from None

    def __iter__(self) -> Iterator[K]:
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._keys)

    def __eq__(self, other: object) -> bool:
        if type(other) is RuleTable:
            return self._numbers == other._numbers and self._keys == other._keys
        return Mapping.__eq__(self, other)

    def __hash__(self) -> int:
        return hash(self._rows)

    def __repr__(self) -> str:
        return repr(dict(self))


def table_of(entries: Mapping[K, V]) -> RuleTable[K, V]:
    return RuleTable(tuple(entries), tuple(entries.values()))


def whole_table(field: str, keys: type[N], entries: Mapping[N, V]) -> RuleTable[N, V]:
    """`entries` as a table, which must have every listed member of `keys`. Own ones come last."""
    if not isinstance(entries, Mapping):
        raise InvalidRules(field, f"must map each {keys.__name__} to its entry")
    if len(entries) > _MOST_ENTRIES:
        raise InvalidRules(field, f"has far too many entries: {len(entries):,}")
    for key in entries:
        if not isinstance(key, keys):
            raise InvalidRules(field, f"{shown(key)} is not a {keys.__name__}")
    if missing := [key.name for key in keys if key not in entries]:
        raise InvalidRules(
            field,
            f"has no entry for {', '.join(missing)}; "
            f"to change part of the table, use Rules().{field}.replace(...)",
        )
    return table_of({key: entries[key] for key in sorted(entries)})


def sparse(*names: str) -> Callable[[C], C]:
    """Marks these fields of an attrs class, or with no names all that have a default."""

    def mark(cls: C) -> C:
        optional = [f.name for f in attrs.fields(cls) if f.default is not attrs.NOTHING]
        SPARSE_FIELDS[cls] = names or tuple(optional)
        return cls

    return mark


def changed_fields_repr(value: attrs.AttrsInstance) -> str:
    """The call that builds `value`, naming only the fields that differ from their defaults."""
    name = type(value).__name__
    parts = []
    for field in attrs.fields(type(value)):
        current = getattr(value, field.name)
        if current == field.default:
            continue
        if isinstance(current, RuleTable) and [*current] == [*(field.default or ())]:
            changes = "".join(
                f".replace({key!r}, {entry!r})"
                for key, entry in current.items()
                if entry != field.default[key]
            )
            parts.append(f"{field.name}={name}().{field.name}{changes}")
        else:
            parts.append(f"{field.name}={current!r}")
    return f"{name}({', '.join(parts)})"


def short_repr(rules: attrs.AttrsInstance) -> str:
    """The call that builds `rules`. If that is long, a table stands as its number of rows."""
    call = changed_fields_repr(rules)
    if len(call) <= _LONGEST_REPR:
        return call
    changed = attrs.asdict(rules, recurse=False, filter=lambda field, value: value != field.default)
    parts = [
        f"{name}=<{len(value)} in all>" if isinstance(value, RuleTable) else f"{name}={value!r}"
        for name, value in changed.items()
    ]
    return f"{type(rules).__name__}({', '.join(parts)})"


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
