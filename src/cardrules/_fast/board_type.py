"""How Numba sees a `Board`: as an opaque type that only our own functions can open.

Users' caches name `BoardType` and `_boxed` by this module, so they must not move or be renamed.
"""

import inspect
from collections.abc import Callable
from functools import cache, wraps
from typing import Any, ClassVar, Protocol, TypeAlias, TypeVar, cast

import numba
import numpy as np
from numba import extending
from numba.core import cgutils, imputils
from numpy.typing import NDArray

from cardrules._core.checks import integer, shown
from cardrules._fast.caching import source_digest
from cardrules._fast.compiling import entry, template
from cardrules._fast.dice import Dice
from cardrules._fast.kernels import AnyBoard, AnyOptions, Kernels
from cardrules._fast.network import Weights
from cardrules._fast.structs import Cells

_numba: Any = numba
_extending: Any = extending
_cgutils: Any = cgutils
_imputils: Any = imputils

Parts: TypeAlias = tuple[NDArray[Any], ...]
"""One position, and what copies share: one `Options`, the encoding's factors, the pickled rules,
and one `Weights`."""


class Position(Protocol):
    board: AnyBoard
    whim: Dice  # The policies have dice of their own, so that how they think changes no deal.
    action_count: int


def position_dtype(kernels: Kernels) -> np.dtype[np.void]:
    fields = [("board", kernels.Board.dtype), ("whim", Dice.dtype), ("action_count", np.int64)]
    return np.dtype(fields, align=True)


class OpaqueBoard:
    """Either game's `Board`."""

    _kernels: ClassVar[Kernels]
    _parts: Parts

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "_kernels" in vars(cls):
            _classes.setdefault(cls._kernels.NAME, cls)


B = TypeVar("B", bound=OpaqueBoard)
F = TypeVar("F", bound=Callable[..., Any])

_classes: dict[str, type[OpaqueBoard]] = {}
_functions: dict[Callable[..., Any], bool] = {}  # and whether each allocates


class BoardType(_numba.types.Type):  # type: ignore[misc]
    """Its name holds a digest of all the code that can run on it, and of its layout.

    Numba keeps a user's function by the types of its arguments, and compiled code can get a first
    board in no other way. So a function that was cached under other rules is never found.
    """

    def __init__(self, game: str, digest: str, parts: Any) -> None:
        self.game, self.parts = game, parts
        super().__init__(f"{game}.fast.Board<{digest}>")


def board_function(*, allocates: bool = False) -> Callable[[F], F]:
    """Makes a template of a board and some integers callable from Python and from `@njit` code."""

    def publish(function: F) -> F:
        _functions[template(function)] = allocates
        signature = inspect.signature(function)
        names = list(signature.parameters)[1:]

        @wraps(function)
        def public(*args: Any, **kwargs: Any) -> Any:
            board, *numbers = signature.bind(*args, **kwargs).args
            if not isinstance(board, OpaqueBoard):
                raise TypeError(f"board must be a Board, not {shown(board)}")
            compiled = _compiled(function, _type_for(board._kernels))
            return compiled.entry_point(board, *map(_word, names, numbers))

        @wraps(function)
        def typer(*args: Any, **kwargs: Any) -> Any:
            board, *numbers = signature.bind(*args, **kwargs).args
            whole = all(isinstance(number, _numba.types.Integer) for number in numbers)
            if not (whole and isinstance(board, BoardType)):
                return None
            return _compiled(function, board).signature

        def lower(context: Any, builder: Any, types: Any, values: Any) -> Any:
            compiled = _compiled(function, types.args[0])
            context.add_linking_libs([compiled.library])
            return context.call_internal(builder, compiled.fndesc, compiled.signature, values)

        _extending.type_callable(public)(lambda context: typer)
        _extending.lower_builtin(public, BoardType, *[_numba.int64] * len(names))(lower)
        return cast(F, public)

    return publish


def _word(name: str, value: object) -> int:
    """As compiled code takes an integer of any kind."""
    number = integer(name, value)
    if not -(2**63) <= number < 2**64:
        raise ValueError(f"{name} must fit in 64 bits, not {shown(number)}")
    return number - 2**64 if number >= 2**63 else number


@cache
def _compiled(function: Callable[..., Any], board: BoardType) -> Any:
    numbers = [_numba.int64] * (function.__code__.co_argcount - 1)
    kernels, allocates = _classes[board.game]._kernels, _functions[function]
    return entry(function, kernels, allocates=allocates, brief=True).compiled_for((board, *numbers))


@cache
def _type_for(kernels: Kernels) -> BoardType:
    shared = kernels.Options.dtype, np.dtype("f4"), np.dtype("u1"), Weights.dtype
    dtypes = position_dtype(kernels), *shared
    arrays = [
        _numba.types.Array(_numba.from_dtype(dtype), 1, "C", readonly=place > 0)
        for place, dtype in enumerate(dtypes)
    ]
    digest = source_digest(board_function, kernels, dtypes)
    return BoardType(kernels.NAME, digest, _numba.types.Tuple(arrays))


@_extending.typeof_impl.register(OpaqueBoard)  # type: ignore[untyped-decorator]
def _type_of(board: OpaqueBoard, context: object) -> BoardType:
    return _type_for(board._kernels)


@_extending.register_model(BoardType)
class _Model(_extending.models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: object, board: BoardType) -> None:
        super().__init__(manager, board, [("parts", board.parts)])


@_extending.unbox(BoardType)  # type: ignore[untyped-decorator]
def _unbox(board: BoardType, value: Any, c: Any) -> Any:
    native = c.context.make_helper(c.builder, board)
    failed = _cgutils.alloca_once_value(c.builder, _cgutils.true_bit)
    parts = c.pyapi.object_getattr_string(value, "_parts")
    with c.builder.if_then(_cgutils.is_not_null(c.builder, parts)):
        unboxed = c.unbox(board.parts, parts)
        native.parts = unboxed.value
        c.builder.store(unboxed.is_error, failed)
        c.pyapi.decref(parts)
    return _extending.NativeValue(native._getvalue(), is_error=c.builder.load(failed))


@_extending.box(BoardType)  # type: ignore[untyped-decorator]
def _box(board: BoardType, value: Any, c: Any) -> Any:
    parts = c.box(board.parts, c.builder.extract_value(value, 0))
    build, game = (c.pyapi.unserialize(c.pyapi.serialize_object(x)) for x in (_boxed, board.game))
    boxed = c.pyapi.call_function_objargs(build, [game, parts])
    for used in (parts, build, game):
        c.pyapi.decref(used)
    return boxed


@_imputils.lower_constant(BoardType)  # type: ignore[untyped-decorator]
def _refuse_a_global(*lowering: object) -> None:
    raise _numba.TypingError("pass a Board to compiled code as an argument, and not as a global")


def _boxed(game: str, parts: Parts) -> OpaqueBoard:
    board = object.__new__(_classes[game])
    board._parts = parts
    return board


def _record_at(place: int) -> Any:
    """The one record of a part. It holds no reference, so it lasts only as long as the board."""

    def define(typing: Any, board: BoardType) -> Any:
        def emit(context: Any, builder: Any, types: Any, values: Any) -> Any:
            array = builder.extract_value(values[0], [0, place])
            return context.make_array(board.parts[place])(context, builder, array).data

        return board.parts[place].dtype(board), emit

    return _extending.intrinsic(define)


def _define_factors_of(typing: Any, board: BoardType) -> Any:
    def emit(context: Any, builder: Any, types: Any, values: Any) -> Any:
        factors = builder.extract_value(values[0], [0, 2])
        return _imputils.impl_ret_borrowed(context, builder, types.return_type, factors)

    return board.parts[2](board), emit


def _define_duplicate(typing: Any, board: BoardType) -> Any:
    def emit(context: Any, builder: Any, types: Any, values: Any) -> Any:
        array, old = board.parts[0], builder.extract_value(values[0], [0, 0])
        new = context.compile_internal(builder, _copy_of_one, array(array), [old])
        twin = builder.insert_value(values[0], new, [0, 0])
        for place in range(1, len(board.parts)):
            context.nrt.incref(builder, board.parts[place], builder.extract_value(twin, [0, place]))
        return twin

    return board(board), emit


def _copy_of_one(records: NDArray[np.void]) -> NDArray[np.void]:
    twin = np.empty_like(records)
    twin[0] = records[0]
    return twin


class _Duplicate(Protocol):
    def __call__(self, board: B, /) -> B: ...


position_of: Callable[[OpaqueBoard], Position] = _record_at(0)
options_of: Callable[[OpaqueBoard], AnyOptions] = _record_at(1)
weights_of: Callable[[OpaqueBoard], Weights] = _record_at(4)
factors_of: Callable[[OpaqueBoard], Cells[float]] = _extending.intrinsic(_define_factors_of)
duplicate: _Duplicate = _extending.intrinsic(_define_duplicate)
