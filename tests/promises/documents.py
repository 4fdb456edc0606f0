"""Saves, records and rules files of games that use nothing newer than release 1.0.0."""

import cardrules
from tests.playthroughs import GAMES


def any_move(view, actions, rng):
    """Not a built-in agent, since those may improve."""
    return actions[int(rng.random() * len(actions))]


def cheat(view, actions, rng):
    return any_move(view, actions, rng) if view.round < 3 else None


def documents(name):
    """Each file's name and text."""
    game, rules, seed = GAMES[name]
    bots = dict.fromkeys(range(1, rules.players), any_move)
    table = cardrules.Table(game.GAME, seed=seed, rules=rules, agents=bots)
    table.notes["player"] = "Zoë"
    for turn in range(1000):
        if turn == 6:
            table.undo()
            yield f"{name}-open-save.json", table.to_json()
        table.advance(forced=turn % 2 == 1)
        if table.state.result is not None:
            break
        table.submit(0, table.legal_actions(0)[0])
    yield f"{name}-save.json", table.to_json()
    yield f"{name}-record.json", table.record().to_json()
    seats = [cheat] * rules.players
    forfeited = cardrules.play(game.GAME, seats, seed=seed, rules=rules, on_error="forfeit")
    yield f"{name}-forfeit-record.json", forfeited.to_json()
    yield f"{name}-rules.toml", cardrules.rules_to_toml(game.GAME, rules)
