"""`python -m duelcreatures`."""

from duelcreatures._terminal.command import main

if __name__ == "__main__":
    raise SystemExit(main())
