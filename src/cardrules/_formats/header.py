"""The first fields of a document, which name its game and its format."""

from cardrules._core.checks import shown
from cardrules._core.errors import FormatError
from cardrules._formats.converter import structure

FIRST_FORMAT, NEWEST_FORMAT = 1, 2
"""Of single values, each kind has the format in which it first came. Saves have their own."""


def header(game: str, version: int = FIRST_FORMAT) -> dict[str, object]:
    return {"game": game, "format": version}


def without_header(
    game: str, data: dict[str, object], newest: int = FIRST_FORMAT
) -> dict[str, object]:
    """The rest of a document, once its game and format are known to be ours.

    `newest` is the last format in which this kind of document changed.
    """
    for key in header(game):
        if key not in data:
            raise FormatError(f"{key}: is missing, so this is not {game} data")
    if data["game"] != game:
        raise FormatError(f"game: this is for {shown(data['game'])}, not {game!r}")
    version = structure(data["format"], int, "format")
    if version > newest:
        raise FormatError(
            f"format: version {shown(version)} is newer than this library reads ({newest}); "
            "upgrade cardrules"
        )
    if version < FIRST_FORMAT:
        raise FormatError(f"format: there is no version {shown(version)}")
    return {key: value for key, value in data.items() if key not in ("game", "format")}
