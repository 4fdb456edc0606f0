"""Calls from one kernel to another, made so that they compile quickly.

Numba optimises every function that it meets and makes machine code of it, and then does it again
inside each caller. Here a kernel is only tidied, and waits until an entry links it in.
"""

import inspect
from collections.abc import Callable
from functools import cache, wraps
from typing import Any

import numba
from numba import extending
from numba.core import codegen, compiler, registry

from cardrules._fast.shortcuts import Pipeline, with_names

_numba: Any = numba
_extending: Any = extending
_codegen: Any = codegen
_compiler: Any = compiler
_target: Any = registry.cpu_target


class _Unfinished(_codegen.JITCodeLibrary):  # type: ignore[misc]
    """One kernel's code, without that of the kernels which it calls."""

    _shared_module: Any

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            if not function.is_declaration:
                passes, builder = self._codegen._function_pass_manager()
                passes.run(function, builder)

    def finalize(self) -> None:
        self._finalized = True

    def _get_module_for_linking(self) -> Any:
        """With all that it calls, each only once. An entry asks for this."""
        if self._shared_module is None:
            whole = _codegen.JITCodeLibrary(self._codegen, self.name)
            libraries = [self]
            for library in libraries:
                if isinstance(library, _Unfinished):
                    whole._final_module.link_in(library._final_module, preserve=True)
                    called = dict.fromkeys(library._linking_libraries)
                    libraries += [other for other in called if other not in libraries]
            for library in libraries:
                if not isinstance(library, _Unfinished):
                    whole._final_module.link_in(library._get_module_for_linking(), preserve=True)
            whole._finalized = True
            self._shared_module = whole._get_module_for_linking()
        return self._shared_module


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
        copy = with_names(body, {})
        return _compiler.compile_extra(*contexts, copy, types, None, flags, {}, library, Pipeline)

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
