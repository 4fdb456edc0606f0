"""What the page needs to know about The Duel of Creatures."""

from .frontend import Duel

__all__ = ["Duel"]
