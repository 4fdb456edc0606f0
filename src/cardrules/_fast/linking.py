"""Calls from one kernel to another.

Numba optimises every function that it meets and makes machine code of it, and then does it again
inside each caller. Here a kernel stays LLVM's text until it is linked into an entry.
"""

import inspect
from collections.abc import Callable
from functools import cache, wraps
from typing import Any

import numba
from numba import extending
from numba.core import codegen, compiler, registry

_numba: Any = numba
_extending: Any = extending
_codegen: Any = codegen
_compiler: Any = compiler
_target: Any = registry.cpu_target


class _Unfinished(_codegen.JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


def link(name: Callable[..., Any], body: Callable[..., Any], options: dict[str, Any]) -> None:
    """From now on, a call to `name` in compiled code runs `body`."""
    signature = inspect.signature(body)

    @cache
    def compiled(types: tuple[Any, ...]) -> Any:
        flags = _compiler.Flags()
        _target.options.parse_as_flags(flags, options | {"nopython": True})
        flags.no_compile = flags.no_cpython_wrapper = True
        contexts = _target.typing_context, _target.target_context
        library = _Unfinished(contexts[1].codegen(), body.__qualname__)
        return _compiler.compile_extra(*contexts, body, types, None, flags, {}, library)

    @wraps(body)
    def typer(*args: Any, **kwargs: Any) -> Any:
        given = signature.bind(*args, **kwargs)
        given.apply_defaults()
        return compiled(tuple(map(_general, given.args))).signature

    def lower(context: Any, builder: Any, types: Any, values: Any) -> Any:
        callee = compiled(types.args)
        context.add_linking_libs([callee.library])
        return context.call_internal(builder, callee.fndesc, callee.signature, values)

    _extending.type_callable(name)(lambda context: typer)
    _extending.lower_builtin(name, _numba.types.VarArg(_numba.types.Any))(lower)


def _general(given: Any) -> Any:
    """The type as which an argument or a default is passed, so that a kernel compiles just once."""
    kind = given if isinstance(given, _numba.types.Type) else _numba.typeof(given)
    kind = _numba.types.unliteral(kind)
    return _numba.int64 if isinstance(kind, _numba.types.Integer) and kind.signed else kind
