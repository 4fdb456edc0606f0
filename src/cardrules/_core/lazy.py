"""Names of a package that load on first use, which keeps importing it quick."""

import sys
from collections.abc import Callable, Mapping


def lazy_names(
    module: str, contents: Mapping[str, tuple[str, ...]], submodules: tuple[str, ...] = ()
) -> tuple[Callable[[str], object], Callable[[], list[str]]]:
    """A module's `__getattr__` and `__dir__`. `contents` lists the names in each other module."""
    homes = {name: home for home, names in contents.items() for name in names}

    def load(name: str) -> object:
        if name not in homes and name not in submodules:
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        home = homes.get(name, f"{module}.{name}")
        __import__(home)
        value = getattr(sys.modules[home], name) if name in homes else sys.modules[home]
        setattr(sys.modules[module], name, value)
        return value

    def listing() -> list[str]:
        # Submodules are left out: tools that walk dir() would trip over a missing extra.
        return sorted({*vars(sys.modules[module]), *homes})

    return load, listing


def picture_of(value: object) -> str:
    """A view's picture, or a spectator's of a state, for a notebook.

    The rules may not import what draws them, so this asks their package's front when it is called.
    """
    game = sys.modules[type(value).__module__.partition(".")[0]].GAME
    drawn: str = game.to_svg(game.view(value, None) if type(value) is game.state_type else value)
    return drawn
