"""What the compiled simulators of both games share. Importing it needs the `fast` extra."""

from cardrules._core.errors import MissingExtra, needs_extra

with needs_extra("fast", "The compiled simulator"):
    import numba

if numba.config.DISABLE_JIT:  # type: ignore[attr-defined]
    raise MissingExtra("The compiled simulator cannot run while NUMBA_DISABLE_JIT is set")
