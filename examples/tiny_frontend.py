"""The smallest frontend: you against the computer. Change the import to play the other game."""

import cardrules
import duelcreatures as game

computers = dict.fromkeys(range(1, game.Rules().players), game.agents.heuristic)
table = cardrules.Table(game.GAME, agents=computers)
cursor = 0

while True:
    table.advance(forced=True)
    for event in table.events(0, since=cursor):
        cursor += 1
        if not isinstance(event, cardrules.Rewind):
            print(game.describe(event, names=["You"]))
    menu = {str(number): action for number, action in enumerate(table.legal_actions(0), 1)}
    if not menu:
        break
    print(f"\n{game.describe(table.view(0), names=['You'])}\n")
    for number, action in menu.items():
        print(f"{number:>3}. {game.describe(action)}")
    try:
        while (choice := input("Your move: ").strip()) not in menu:
            print(f"Type a number from 1 to {len(menu)}.")
    except (EOFError, KeyboardInterrupt):
        break
    table.submit(0, menu[choice])
