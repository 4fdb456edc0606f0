"""Work that Numba need not do for a kernel, which would make a first compile slower."""

import gc
import operator
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import BuiltinFunctionType, FunctionType
from typing import Any

import numba
from numba.core import compiler
from numba.core.compiler_lock import global_compiler_lock
from numba.extending import intrinsic

_types: Any = numba.types
_compiler: Any = compiler

# Numba's passes for what no kernel has: closures, `with`, array expressions and the like.
_NEEDLESS = {
    "dead_branch_prune",
    "dump_parfor_diagnostics",
    "find_literally",
    "inline_closure_likes",
    "inline_inlinables",
    "inline_overloads",
    "literal_unroll",
    "LiteralPropagation",
    "make_function_op_code_to_jit_function",
    "nopython_rewrites",
    "nopython_supported_feature_validation",
    "rewrite_semantic_constants",
    "Rewrite dynamic raises",
    "with_lifting",
}


class _Passes(_compiler.PassManager):  # type: ignore[misc]
    def _runPass(self, index: int, one: Any, state: Any) -> None:
        one.run_pass(state)  # Numba's also describes every record in words, for its listeners.


class Pipeline(_compiler.CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        usual, few = (
            _compiler.DefaultPassBuilder.define_nopython_pipeline(self.state),
            _Passes("few"),
        )
        few.passes = [one for one in usual.passes if one[0].name() not in _NEEDLESS]
        few.finalize()
        return [few]


@contextmanager
def hurried() -> Iterator[None]:
    """Type each operator once for each mix of types, and put off collecting garbage."""
    known: dict[object, object] = {}

    def remembered(function: Any, context: Any, args: Any, kwargs: Any) -> object:
        if kwargs or not isinstance(function.typing_key, BuiltinFunctionType):
            return usual(function, context, args, kwargs)
        if (key := (function, *args)) not in known:
            known[key] = usual(function, context, args, kwargs)
        return known[key]

    with global_compiler_lock:  # Nobody else's code is compiled meanwhile.
        usual, collecting = _types.BaseFunction.get_call_type, gc.isenabled()
        try:
            _types.BaseFunction.get_call_type = remembered
            gc.disable()
            yield
        finally:
            _types.BaseFunction.get_call_type = usual
            if collecting:
                gc.enable()


def _extreme(beats: Callable[[Any, Any], bool]) -> Any:
    def define(typing: Any, first: Any, *rest: Any) -> Any:
        kind = typing.unify_types(*map(_types.unliteral, (first, *rest)))

        def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
            best, compare = values[0], context.get_function(beats, _types.boolean(kind, kind))
            for place in range(len(rest)):
                other = builder.extract_value(values[1], place)
                best = builder.select(compare(builder, (other, best)), other, best)
            return best

        return kind(kind, _types.StarArgTuple.from_types([kind] * len(rest))), emit

    return intrinsic(define)


def _define_int(_typing: Any, number: Any) -> Any:
    # The call itself casts its argument.
    return _types.int64(_types.int64), lambda _, __, ___, values: values[0]


# Numba's own compile a function for each mix of types.
_BUILTINS = {
    "min": _extreme(operator.lt),
    "max": _extreme(operator.gt),
    "int": intrinsic(_define_int),
}


def with_names(function: Callable[..., Any], names: dict[str, Any]) -> FunctionType:
    """A copy that finds these globals before its own, and our builtins after them."""
    scope, defaults = _BUILTINS | function.__globals__ | names, function.__defaults__
    copy = FunctionType(function.__code__, scope, None, defaults, function.__closure__)
    copy.__qualname__ = function.__qualname__
    return copy
