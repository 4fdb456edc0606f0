"""The render modes that both kinds of environment offer."""

from cardrules._core.checks import shown

RENDER_MODES = ("ansi", "human")
GYMNASIUM_METADATA = {"render_modes": list(RENDER_MODES), "render_fps": 1}


def checked_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in RENDER_MODES:
        raise ValueError(f'render_mode must be "ansi", "human" or None, not {shown(mode)}')
    return mode
