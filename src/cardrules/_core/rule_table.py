"""The tables of a rule set, and leaving out the fields that have their default."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar, cast

import attrs

from cardrules._core.checks import shown
from cardrules._core.errors import InvalidRules
from cardrules._core.names import Named

K = TypeVar("K", bound=Named | str)
N = TypeVar("N", bound=Named)
V = TypeVar("V")
T = TypeVar("T", bound=type)

SPARSE_FIELDS: dict[type, tuple[str, ...]] = {}
"""The fields that data leaves out while they have their default, by class."""

_MOST_ENTRIES = 1_000  # A look-up reads every key, so checking more would take too long.
_LONGEST_REPR = 200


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


def sparse(*names: str) -> Callable[[T], T]:
    """Marks these fields of an attrs class, or with no names all that have a default."""

    def mark(cls: T) -> T:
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
