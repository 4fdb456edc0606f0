"""Runs before a frozen program's own script, so that it can have bots in processes."""

import cardrules

cardrules.freeze_support()
