"""Damaged rules files. For a long run: python -m tests.rules_file_fuzz ROUNDS SEED"""

import random
import re
import sys
import tempfile
from pathlib import Path

import debtcycle
import duelcreatures
from cardrules import FormatError, load_rules, rules_to_toml

_PIECES = [
    *("0", "1", "2", "3", "7", "-1", "-20", "100", "1000", "10001", "9" * 30, "9" * 5000, "0x10"),
    *("1.0", "1.5", "1e400", "nan", "inf", "true", "False", "null", '"none"', "any", "Elf", "1-4"),
    *(
        "[",
        "]",
        "{",
        "}",
        "[]",
        "{}",
        "[[",
        "[0, 0]",
        "[9, 1]",
        ",",
        ".",
        "=",
        ":",
        "#",
        "\n",
        "\\",
    ),
    *(
        '"',
        "'",
        '"""',
        '"\\u001b"',
        '"\\ud800"',
        "\0",
        "\u00b2",
        "\u0663",
        "1979-05-27",
        "07:32:00",
    ),
    *("deck", "tiers", "hero", "game", "format", "type", "classes", "[" * 2000, "a." * 2000),
]
_MOST_MOVES = 150


def damaged(text, rng):
    tokens = re.findall(r"\w+|\s+|.", text)
    for _ in range(rng.choice([1, 1, 2, 4])):
        numbers = [place for place, token in enumerate(tokens) if token.isdigit()]
        place = rng.choice(numbers) if rng.random() < 0.6 else rng.randrange(len(tokens))
        piece = rng.choice(rng.choice([_PIECES, _PIECES[:9], tokens]))
        tokens[place] = rng.choice([piece, piece, piece, "", tokens[place] + piece])
    raw = bytearray("".join(tokens).encode(rng.choice(["utf-8"] * 4 + ["utf-8-sig", "utf-16"])))
    if rng.random() < 0.1:
        raw[rng.randrange(len(raw))] = rng.randrange(256)
    return bytes(raw[: rng.randrange(len(raw))] if rng.random() < 0.1 else raw)


def fuzz(game, path, rounds, seed):
    """Returns how many files were accepted. Each of those prints, reads back and plays."""
    rng, accepted = random.Random(seed), 0
    samples = [rules_to_toml(game.GAME, game.Rules()), game.to_json(game.Rules())]
    for _ in range(rounds):
        path.write_bytes(damaged(rng.choice(samples), rng))
        try:
            rules = load_rules(game.GAME, path)
        except FormatError as error:
            message = str(error).removeprefix(str(path))
        else:
            message, accepted = "", accepted + 1
            _check_accepted(game, rules, path, rng)
        assert message.isprintable()
        assert len(message) < 400
    return accepted


def _check_accepted(game, rules, path, rng):
    path.write_text(rules_to_toml(game.GAME, rules))
    assert load_rules(game.GAME, path) == rules
    state = game.new_game(rules)
    for _ in range(_MOST_MOVES):
        if state.result is None:
            state = game.apply(state, rng.choice(game.legal_actions(state)), rng)
    game.GAME.check(state)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for package in (debtcycle, duelcreatures):
            count = fuzz(package, Path(folder, "rules"), *map(int, sys.argv[1:]))
            print(f"{package.__name__}: {count} of {sys.argv[1]} accepted, the rest refused")
