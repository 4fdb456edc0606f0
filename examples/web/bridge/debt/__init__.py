"""What the page needs to know about The Debt Cycle."""

from .frontend import DebtCycle

__all__ = ["DebtCycle"]
