"""A module for each subcommand, and what `tournament` and `balance` share."""
