"""The smallest frontend: you against the computer. Change the import to play the other game."""

import cardrules
import duelcreatures as game

computers = dict.fromkeys(range(1, game.Rules().players), game.agents.heuristic)
table = cardrules.Table(game.GAME, agents=computers)
cursor = 0

while True:
    table.advance(forced=True)
    seen = table.snapshot(0, since=cursor)
    cursor = seen.cursor
    for frame in seen.frames:
        print(game.describe(frame.event, table.rules, names=["You"]))
    if seen.result is not None:
        break
    print(f"\n{game.describe(seen.view, names=['You'])}\n")
    menu = {str(number): action for number, action in enumerate(seen.legal_actions, 1)}
    for number, action in menu.items():
        print(f"{number:>3}. {game.describe(action, table.rules)}")
    try:
        while (choice := input("Your move: ").strip()) not in menu:
            print(f"Type a number from 1 to {len(menu)}.")
    except (EOFError, KeyboardInterrupt):
        break
    table.submit(0, menu[choice])
