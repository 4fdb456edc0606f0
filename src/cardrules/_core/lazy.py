"""A public module's names, which are listed once, in its stub, and load on first use."""

import ast
import pkgutil
import sys
from collections.abc import Callable, Collection


def names_in_stub(
    module: str, *, not_starred: Collection[str] = ()
) -> tuple[Callable[[str], object], Callable[[], list[str]], list[str]]:
    """A module's `__getattr__`, `__dir__` and `__all__`, from the imports in its `.pyi` file.

    `not_starred` may need an extra, so `import *` and tools that walk `dir()` leave them out.
    The lazy_loader library does the same, but neither from a zip file nor across packages.
    """
    package, _, submodule = module.partition(".")
    stub = pkgutil.get_data(package, f"{submodule or '__init__'}.pyi") or b""
    imports = [line for line in ast.parse(stub).body if isinstance(line, ast.ImportFrom)]
    homes = {alias.name: str(line.module) for line in imports for alias in line.names}
    starred = sorted(homes.keys() - not_starred)

    def load(name: str) -> object:
        if name not in homes:
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        is_submodule = homes[name] == module
        value = pkgutil.resolve_name(
            f"{module}.{name}:" if is_submodule else f"{homes[name]}:{name}"
        )
        setattr(sys.modules[module], name, value)
        return value

    return load, lambda: sorted({*vars(sys.modules[module]), *starred}), starred


def picture_of(value: object) -> str:
    """A view's picture, or a spectator's of a state, for a notebook.

    The rules may not import what draws them, so this asks their package's front when it is called.
    """
    game = sys.modules[type(value).__module__.partition(".")[0]].GAME
    drawn: str = game.to_svg(game.view(value, None) if type(value) is game.state_type else value)
    return drawn
