"""What a balance report measures in this game."""
