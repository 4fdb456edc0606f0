"""Training the Duel's network by self-play. It needs the `fast` extra."""
