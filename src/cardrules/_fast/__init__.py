"""What the compiled simulators of both games share. Importing it needs the `fast` extra."""

from cardrules._core.extras import needs_extra

with needs_extra("fast", "The compiled simulator"):
    import numba  # noqa: F401
