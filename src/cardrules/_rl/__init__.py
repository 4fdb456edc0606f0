"""The encoding, and adapters to PettingZoo, Gymnasium and OpenSpiel."""
