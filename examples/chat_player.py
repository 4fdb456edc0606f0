"""A player made from any function from text to text, such as a call to a language model.

Run it to be the model yourself. Change the import to play the other game.
"""

import random
from collections.abc import Callable

import cardrules
import duelcreatures as game

TRIES = 3


def chat_player(reply: Callable[[str], str]) -> cardrules.Agent[game.View, game.Action]:
    def agent(view: game.View, actions: tuple[game.Action, ...], _: random.Random) -> game.Action:
        moves = ", ".join(game.action_text(view, action) for action in actions)
        prompt = f"You are seat {view.seat}.\n{game.describe(view)}\nAnswer with one of: {moves}"
        for _try in range(TRIES):
            try:
                return game.parse_action(view, reply(prompt))
            except cardrules.IllegalAction as refusal:
                prompt += f"\n{refusal}"
        return actions[-1]  # It ends the turn.

    return agent


if __name__ == "__main__":
    player = chat_player(lambda prompt: input(f"\n{prompt}\n> "))
    rivals = [game.agents.heuristic] * (game.Rules().players - 1)
    try:
        result = cardrules.play(game.GAME, [player, *rivals], seed=1).result
    except (cardrules.AgentError, KeyboardInterrupt) as stop:  # Such as the end of the input.
        raise SystemExit(f"\nStopped. {stop}") from None
    assert result is not None
    print(game.describe(result))
