"""The cost of `play` as a game grows tenfold, with piped input and saving as it goes."""

import resource
import subprocess
import sys
import tempfile
from pathlib import Path

# Nobody can win these, so each lasts for all of its rounds.
GAMES = {
    "duelcreatures": ("classes = [elf, elf]\nfatigue_damage = 0", "e"),
    "debtcycle": ("players = 2\nstarting_debt = 3\n[deck]\ndebt = 1000\ndiscard = 1000", "p"),
}


def seconds(game, rounds):
    rules, move = GAMES[game]
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "long.toml").write_text(f"max_rounds = {rounds}\n{rules}")
        Path(folder, "idle.py").write_text("bot = lambda view, actions, rng: actions[-1]")
        options = ["--rules", "long.toml", "--level", "idle.py:bot", "--save", "s.json"]
        done = subprocess.run(
            [sys.executable, "-m", game, "play", "--seed", "1", *options],
            input=f"{move}\n" * rounds,
            capture_output=True,
            text=True,
            cwd=folder,
            check=True,
        )
    assert f"Round {rounds}" in done.stdout
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


if __name__ == "__main__":
    for game in GAMES:
        start, short, long = (seconds(game, rounds) for rounds in (1, 100, 1000))
        print(
            f"{game}: 100 rounds {short:.1f} s, 1,000 rounds {long:.1f} s of processor time; "
            f"{(long - start) / (short - start):.1f}x after start-up, where linear is 10x"
        )
