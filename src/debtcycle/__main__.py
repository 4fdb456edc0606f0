"""`python -m debtcycle`."""

from debtcycle._terminal.command import main

if __name__ == "__main__":
    raise SystemExit(main())
