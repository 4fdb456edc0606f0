"""Adapters to PettingZoo, Gymnasium and OpenSpiel. Each library is imported on first use."""
