"""Flat records that Python and the kernels both read, declared as annotated classes."""

import inspect
from typing import Any, ClassVar, Protocol, TypeVar, get_args

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")


class Cells(Protocol[T]):
    """An array as the kernels use it: by the element."""

    def __len__(self) -> int: ...
    def __getitem__(self, index: int | tuple[int, ...], /) -> T: ...
    def __setitem__(self, index: int | tuple[int, ...], value: T, /) -> None: ...


class Struct:
    """Describes a NumPy record, and is never instantiated.

    A field is an `int`, another struct, or `Annotated[type, dtype, *shape]`.
    """

    dtype: ClassVar[np.dtype[np.void]]

    def __init_subclass__(cls) -> None:
        cls.dtype = _dtype_of(cls)


def _dtype_of(struct: type[Struct]) -> np.dtype[np.void]:
    fields: list[tuple[Any, ...]] = []
    for name, hint in inspect.get_annotations(struct).items():
        if get_args(hint):
            _, dtype, *shape = get_args(hint)
            fields.append((name, dtype, tuple(shape)))
        else:
            fields.append((name, np.int64 if hint is int else hint.dtype))
    return np.dtype(fields, align=True)


def zeros(struct: type[Struct], count: int) -> NDArray[np.void]:
    return np.zeros(count, struct.dtype)


def copied(records: NDArray[Any]) -> NDArray[Any]:
    """NumPy's own copy leaves stray memory between the fields, which a pickle would give away."""
    twin = np.zeros(records.shape, records.dtype)
    twin[:] = records
    return twin


def filled(struct: type[Struct], **fields: Any) -> NDArray[np.void]:
    """An array of one record. An array field takes what it is given from its start."""
    records = zeros(struct, 1)
    for name, value in fields.items():
        start: Any = (0, *map(slice, np.shape(value)))
        records[name][start] = value
    return records


def unpacked(record: np.void) -> dict[str, Any]:
    """A record's fields as Python numbers and lists."""
    return {name: record[name].tolist() for name in record.dtype.names or ()}
