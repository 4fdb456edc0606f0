"""The encoding, and adapters to PettingZoo, Gymnasium and OpenSpiel."""

RENDER_MODES = ("ansi", "human")
GYMNASIUM_METADATA = {"render_modes": list(RENDER_MODES), "render_fps": 1}
