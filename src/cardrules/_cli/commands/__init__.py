"""A module for each subcommand, and the options and reports that they share."""
