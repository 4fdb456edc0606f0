"""Strict JSON for everything that is stored or sent."""
