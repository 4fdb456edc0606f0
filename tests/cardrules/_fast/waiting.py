"""Work that takes long, and an end to it."""

import _thread
import contextlib
import threading

import attrs

import duelcreatures


def endless_duel():
    """Nobody can do anything but end the turn, for 10,000 rounds."""
    bonuses = duelcreatures.Rules().class_bonuses.items()
    return duelcreatures.Rules(
        class_bonuses={kind: attrs.evolve(row, hero_mana=0, extra_mana=0) for kind, row in bonuses},
        starting_mana=0,
        max_mana=0,
        second_seat_bonus=0,
        max_rounds=10_000,
    )


@contextlib.contextmanager
def ctrl_c_after(seconds):
    timer = threading.Timer(seconds, _thread.interrupt_main)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()
