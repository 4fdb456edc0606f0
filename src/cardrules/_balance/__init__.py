"""Balance reports: what a rule set does to a game, and whether each card is fair."""
