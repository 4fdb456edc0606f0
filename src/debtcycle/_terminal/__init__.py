"""This game in a terminal. All that it knows of the game comes from public names."""
