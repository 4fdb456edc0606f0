"""How a value network learns, in either game. It needs the `fast` extra."""
