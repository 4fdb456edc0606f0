"""Many games between named agents."""

from cardrules._lab.tournament.director import tournament

__all__ = ["tournament"]
