"""A rules file on its way between a browser and the library: its bytes, in base64."""

import base64
import json
import tempfile
from pathlib import Path
from typing import Any, TypeVar

import cardrules

R = TypeVar("R", bound=Any)


def read(game: cardrules.Game[R, Any, Any, Any, Any], encoded: object, base: R | None) -> R:
    """Raises `ValueError`, in the library's words."""
    if not isinstance(encoded, str):
        raise ValueError("file must be the bytes of a rules file, in base64")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "rules")
        path.write_bytes(base64.b64decode(encoded, validate=True))
        try:
            return cardrules.load_rules(game, path, base=base)
        except cardrules.FormatError as error:
            raise ValueError(str(error).replace(str(path), "").lstrip(":, ")) from None


def write(game: cardrules.Game[R, Any, Any, Any, Any], rules: R) -> str:
    text = json.dumps(game.to_data(rules), separators=(",", ":"))
    return base64.b64encode(text.encode()).decode()
