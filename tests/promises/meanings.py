"""What a stored file or a seed means, as plain data that two releases can compare.

A release stores these with `tests.promises.freeze`, so only public names are used here.
"""

import hashlib
import json
import random
from pathlib import Path

import cardrules
import debtcycle
import duelcreatures
from duelcreatures import HeroClass

GAMES = {game.__name__: game for game in (debtcycle, duelcreatures)}
RULE_SETS = {
    "debtcycle-table": debtcycle.Rules(),
    "debtcycle-digital": debtcycle.Rules.digital(3),
    "debtcycle-house": debtcycle.Rules(
        players=7, starting_debt=2, max_rounds=None, self_target=False, lost_gamble_draws=2
    ),
    "duelcreatures-default": duelcreatures.Rules(),
    "duelcreatures-balanced": duelcreatures.Rules(  # Spelt out, since a preset may be retuned.
        class_bonuses=duelcreatures.Rules().class_bonuses.replace(
            HeroClass.WIZARD, extra_mana_rounds=1
        ),
        second_seat_bonus=3,
    ),
    "duelcreatures-house": duelcreatures.Rules(
        classes=(HeroClass.WIZARD, None),
        lanes=3,
        hand_size=9,
        defence_percent=100,
        min_damage=0,
        fatigue_damage=3,
        max_rounds=30,
    ),
    **{
        f"{name}-own": cardrules.load_rules(game.GAME, Path(__file__).parent / f"{name}-own.toml")
        for name, game in GAMES.items()
    },
}


def game_of(name):
    """The game of a rule set or a stored file, whose name begins with it."""
    return GAMES[name.partition("-")[0]]


def digest(data):
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:16]


def any_move(view, actions, rng):
    """Not a built-in agent, since those may improve."""
    return actions[int(rng.random() * len(actions))]


def of_record(game, record):
    steps = [(step.seat, step.action, step.events) for step in record.replay()]
    return {
        "seed": str(record.seed),
        "result": game.to_data(record.result),
        "forfeit": game.to_data(record.forfeit),
        "resignations": game.to_data(record.resignations),
        "steps": digest(game.to_data(steps)),
        "states": digest(game.to_data([record.first_state, record.state])),
    }


def of_table(game, table):
    """The game so far, each seat's feed, and the rolls to come. It plays the table on."""
    feeds = [
        # A result is compared by itself: with resignations, the feed's has been corrected.
        [entry for entry in table.events(seat) if not isinstance(entry, game.GameEnded)]
        for seat in (*range(table.rules.players), None)
    ]
    meaning = of_record(game, table.record()) | {
        "version": table.version,
        "notes": table.notes,
        "can_undo": table.result is None and table.can_undo,
        "feeds": digest(game.to_data(feeds)),
    }
    while table.result is None:
        if not table.advance():
            seat = table.state.to_move
            table.submit(seat, table.legal_actions(seat)[0])
    return meaning | {"played_on": digest(game.to_data([table.state, table.result]))}


def of_text(name, text):
    """Of the save or record that was stored under this name."""
    game = game_of(name)
    if name.endswith("record.json"):
        return of_record(game, cardrules.Record.from_json(game.GAME, text))
    chance = {"chance": FirstOption()} if "real-cards" in name else {}
    is_fair = json.loads(text).get("fair_undo", False)  # Its default depends on who is seated.
    table = cardrules.Table.from_json(game.GAME, text, agents={}, fair_undo=is_fair, **chance)
    return of_table(game, table)


class FirstOption:
    def pick(self, what, options, weights):
        return options[0]


def _steps(name, seed):
    game, rng = game_of(name), random.Random(seed)
    state = game.new_game(RULE_SETS[name])
    while state.result is None:
        events, actions = [], game.legal_actions(state)
        after = game.apply(state, any_move(None, actions, rng), rng, on_event=events.append)
        yield state, actions, events, after
        state = after


def of_seed(name, seed):
    """Every choice and event of a random game, and how it ends."""
    steps = list(_steps(name, seed))
    told = [(actions, events) for _, actions, events, _ in steps]
    return digest(game_of(name).to_data([told, steps[-1][-1]]))


def of_encoding(name, seed):
    """The action numbers and the observations, bit for bit, all through that game."""
    game, rules = game_of(name), RULE_SETS[name]
    encoding, rows = game.envs.encoding(rules), []
    for state, actions, _, _ in _steps(name, seed):
        mover = game.view(state, state.to_move)
        other = game.view(state, (state.to_move + 1) % rules.players)
        rows += [encoding.observe(view).astype("<f4").tobytes().hex() for view in (mover, other)]
        rows += [[encoding.index(mover, action) for action in actions]]
    return digest([encoding.action_count, encoding.high.tolist(), rows])


def of_spiel_history(name, seed):
    """The numbers of OpenSpiel's actions and chance outcomes in a random game."""
    rng = random.Random(seed)
    state = game_of(name).envs.openspiel_game(RULE_SETS[name]).new_initial_state()
    while not state.is_terminal():
        state.apply_action(any_move(None, state.legal_actions(), rng))
    return digest([state.history(), state.returns()])
