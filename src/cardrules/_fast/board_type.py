"""How Numba sees a `Board`: as an opaque type that only our own functions open.

Users' caches name `BoardType` and `_boxed` by this module, so they must not move or be renamed.
"""

import inspect
from collections.abc import Callable, Sequence
from functools import cache, wraps
from typing import ClassVar, NoReturn, Protocol, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core.base import BaseContext
from numba.core.imputils import lower_constant
from numba.core.pythonapi import PythonAPI
from numba.core.typing.templates import Signature
from numpy.typing import NDArray

from cardrules._core.checks import integer, shown
from cardrules._fast.compiling import Compiled, compile_or_load, kernel, source_digest
from cardrules._fast.kernels import AnyBoard, AnyOptions, Kernels
from cardrules._fast.network import Weights
from cardrules._fast.primitives import Dice
from cardrules._fast.structs import Intrinsic, Records, dtype_of

Parts = tuple[Records, Records, NDArray[np.float32], NDArray[np.uint8], Records]
"""One `Position`, and what copies share: one `Options`, the encoding's factors, the pickled rules
and network, and one `Weights`."""


class Position(Protocol):
    board: AnyBoard
    policy_dice: Dice  # The policies have their own, so that how they think changes no deal.
    action_count: int


@cache
def position_dtype(kernels: Kernels) -> np.dtype[np.void]:
    hints = {"board": kernels.Board, "policy_dice": Dice, "action_count": int}
    return np.dtype([(name, dtype_of(hint)) for name, hint in hints.items()], align=True)


class OpaqueBoard:
    """Either game's `Board`."""

    _kernels: ClassVar[Kernels]
    _parts: Parts

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "_kernels" in vars(cls):
            _classes.setdefault(cls._kernels.NAME, cls)


Board = TypeVar("Board", bound=OpaqueBoard)
"""The `Board` of whichever game a function is handed."""
F = TypeVar("F", bound=Callable[..., object])

_classes: dict[str, type[OpaqueBoard]] = {}


class BoardType(types.Type):
    """Its name holds a digest of all the code that can run on it, and of its layout.

    Numba keeps a user's function by the types of its arguments, and compiled code can get a first
    board in no other way. So a function that was cached under other rules is never found.
    """

    def __init__(self, game: str, digest: str, parts: types.Type) -> None:
        self.game, self.parts = game, parts
        super().__init__(f"{game}.fast.Board<{digest}>")


def board_function(function: F) -> F:
    """Makes a template of a board and some integers callable from Python and from `@njit` code."""
    signature = inspect.signature(function)
    names = list(signature.parameters)[1:]
    words = [types.int64] * len(names)

    @cache
    def compiled(kernels: Kernels) -> Compiled:
        # It is brief, so it keeps the GIL, and is copied into its compiled callers.
        return compile_or_load(function, kernels, (_type_for(kernels), *words), forceinline=True)

    @wraps(function)
    def public(*args: object, **kwargs: object) -> object:
        board, *numbers = signature.bind(*args, **kwargs).args
        if not isinstance(board, OpaqueBoard):
            raise TypeError(f"board must be a Board, not {shown(board)}")
        return compiled(board._kernels)(board, *map(_word, names, numbers))

    @wraps(function)
    def typer(*args: types.Type, **kwargs: types.Type) -> object:
        board, *numbers = signature.bind(*args, **kwargs).args
        if isinstance(board, BoardType) and all(isinstance(n, types.Integer) for n in numbers):
            return compiled(_classes[board.game]._kernels).nopython_signatures[0]
        return None

    def lower(
        context: BaseContext, builder: ir.IRBuilder, call: Signature, values: Sequence[ir.Value]
    ) -> ir.Value:
        callee = numba.typeof(compiled(_classes[call.args[0].game]._kernels))
        return context.get_function(callee, call)(builder, values)

    extending.type_callable(public)(lambda context: typer)
    extending.lower_builtin(public, BoardType, *words)(lower)
    return cast(F, public)


def _word(name: str, value: object) -> int:
    """As compiled code takes an integer of any kind."""
    number = integer(name, value)
    if not -(2**63) <= number < 2**64:
        raise ValueError(f"{name} must fit in 64 bits, not {shown(number)}")
    return number - 2**64 if number >= 2**63 else number


@cache
def _type_for(kernels: Kernels) -> BoardType:
    shared = dtype_of(kernels.Options), np.dtype("f4"), np.dtype("u1"), dtype_of(Weights)
    dtypes = position_dtype(kernels), *shared
    arrays = [types.Array(numba.from_dtype(dtype), 1, "C") for dtype in dtypes]
    digest = source_digest(board_function, kernels, dtypes)
    return BoardType(kernels.NAME, digest, types.Tuple(arrays))


@extending.typeof_impl.register(OpaqueBoard)
def _type_of(board: OpaqueBoard, context: object) -> BoardType | None:
    return _type_for(board._kernels) if hasattr(board, "_parts") else None


extending.make_attribute_wrapper(BoardType, "parts", "_parts")


@extending.register_model(BoardType)
class _Model(extending.models.StructModel):
    def __init__(self, manager: object, board: BoardType) -> None:
        super().__init__(manager, board, [("parts", board.parts)])  # type: ignore[no-untyped-call]


class _Boxing(Protocol):
    builder: ir.IRBuilder
    pyapi: PythonAPI

    def box(self, kind: types.Type, value: ir.Value) -> ir.Value: ...
    def unbox(self, kind: types.Type, value: ir.Value) -> extending.NativeValue: ...


def _holding(builder: ir.IRBuilder, parts: ir.Value) -> ir.Value:
    return builder.insert_value(ir.LiteralStructType([parts.type])(None), parts, 0)


def _unbox(board: BoardType, value: ir.Value, c: _Boxing) -> extending.NativeValue:
    parts = c.pyapi.object_getattr_string(value, "_parts")
    unboxed = c.unbox(board.parts, parts)
    c.pyapi.decref(parts)
    return extending.NativeValue(_holding(c.builder, unboxed.value), is_error=unboxed.is_error)


def _box(board: BoardType, value: ir.Value, c: _Boxing) -> ir.Value:
    parts = c.box(board.parts, c.builder.extract_value(value, 0))
    build, game = (c.pyapi.unserialize(c.pyapi.serialize_object(x)) for x in (_boxed, board.game))
    boxed = c.pyapi.call_function_objargs(build, [game, parts])
    for used in (parts, build, game):
        c.pyapi.decref(used)
    return boxed


def _refuse_a_global(*lowering: object) -> NoReturn:
    raise numba.TypingError("pass a Board to compiled code as an argument, and not as a global")


extending.unbox(BoardType)(_unbox)
extending.box(BoardType)(_box)
lower_constant(BoardType)(_refuse_a_global)


def _boxed(game: str, parts: Parts) -> OpaqueBoard:
    board = object.__new__(_classes[game])
    board._parts = parts
    return board


@kernel
def position_of(board: OpaqueBoard) -> Position:
    """Only for a function that was passed the board, as `structs.py` explains."""
    position: Position = board._parts[0][0]
    return position


@kernel
def options_of(board: OpaqueBoard) -> AnyOptions:
    options: AnyOptions = board._parts[1][0]
    return options


def _parts_of_a_copy(board: OpaqueBoard) -> Parts:
    position, options, factors, rules, weights = board._parts
    twin = np.empty_like(position)
    twin[0] = position[0]
    return twin, options, factors, rules, weights


def _define_duplicate(_typing: object, board: BoardType) -> Intrinsic:
    def emit(
        context: BaseContext, builder: ir.IRBuilder, _: object, values: Sequence[ir.Value]
    ) -> ir.Value:
        parts = context.compile_internal(builder, _parts_of_a_copy, board.parts(board), values)
        return _holding(builder, parts)

    return board(board), emit


class _Duplicate(Protocol):
    def __call__(self, board: Board, /) -> Board: ...


duplicate = cast(_Duplicate, extending.intrinsic(_define_duplicate))
