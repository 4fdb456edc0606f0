"""The `debtcycle` and `duelcreatures` commands. A game hands in a `Frontend`."""
