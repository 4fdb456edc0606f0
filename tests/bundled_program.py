"""A user's program, which `test_package` bundles in the ways that people ship one."""

from pathlib import Path

import cardrules
import debtcycle
import duelcreatures


def main():
    Path("rules.toml").write_text("max_rounds = 2", "utf-8")
    for game in (debtcycle, duelcreatures):
        for rules in (game.expansion(), cardrules.load_rules(game.GAME, "rules.toml")):
            agents = [game.agents.Search(iterations=2)] * rules.players
            cardrules.play(game.GAME, agents, seed=1, rules=rules).save("record.json")
            record = cardrules.Record.load(game.GAME, "record.json")
            assert game.agents.win_chance(game.view(record.state, 0)) == record.result.payoffs[0]
        assert 0 < game.agents.win_chance(game.view(game.new_game(), 0)) < 1
    bots = {"first": lambda view, actions, rng: actions[0], "random": game.agents.random_move}
    report = cardrules.tournament(game.GAME, bots, games=2, seed=1, move_seconds=60)
    print("forfeits:", report.standings["first"].forfeits)


if __name__ == "__main__":
    main()
