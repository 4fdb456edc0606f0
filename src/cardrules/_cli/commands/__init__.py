"""The subcommands that both games have. Those that share their work share a module."""
