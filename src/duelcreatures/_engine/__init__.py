"""The rules of The Duel of Creatures. Ids such as DU7 refer to docs/duel-of-creatures.md."""
