"""Games in progress and games played: agents, matches, tables and records."""
