"""Search the Duel's options for the smallest change that balances it. Needs the `fast` extra.

    python examples/balance_search.py           # some minutes
    python examples/balance_search.py --quick   # seconds, with too few games to trust

Balanced means that, in expert play, each class scores 0.45 to 0.55 against the other three, and
seat 0 scores 0.47 to 0.53. Smallest means fewest numbers changed, then fewest points in all.

Expert games are dear, so heuristic games, which are thousands of times cheaper, pick what the
expert should try. Each expert trial then corrects their forecast.
"""

import argparse
from itertools import combinations, count, product
from typing import NamedTuple

import attrs
import numpy as np

from duelcreatures import ClassBonus, HeroClass, Rules
from duelcreatures.agents import Expert
from duelcreatures.fast import simulate

TOLERANCE = np.array([0.05] * len(HeroClass) + [0.03])
GENERAL_OPTIONS = (
    *("hand_size", "lanes", "starting_mana", "mana_growth_rounds", "max_mana"),
    *("second_seat_bonus", "min_damage", "hero_attack_cost", "fatigue_damage"),
)


class Edit(NamedTuple):
    hero_class: HeroClass | None  # None for an option that is not in the table of classes
    option: str
    value: int
    points: int

    def __str__(self):
        return f"{self.hero_class or 'Rules'} {self.option}={self.value}"


def possible_edits(reach):
    """Every way to move one number by up to `reach` points."""
    published = Rules()
    places = [(None, published, option) for option in GENERAL_OPTIONS]
    for hero_class, bonus in published.class_bonuses.items():
        places += [(hero_class, bonus, field.name) for field in attrs.fields(ClassBonus)]
    for points in range(1, reach + 1):
        for sign in (1, -1):
            yield Edit(None, "defence_percent", 50 + 10 * sign * points, points)
            for hero_class, holder, option in places:
                yield Edit(hero_class, option, getattr(holder, option) + sign * points, points)


def edited(change):
    """The published rules with these edits, or None if they cannot be played."""
    rules = Rules()
    try:
        for hero_class, option, value, _ in change:
            fields = {option: value}
            if hero_class is not None:
                fields = {"class_bonuses": rules.class_bonuses.replace(hero_class, **fields)}
            rules = attrs.evolve(rules, **fields)
    except ValueError:
        return None
    return rules


def scores(change, policy, games, seed, threads=1):
    """Each class's score against the others, then seat 0's, from `games` of each pairing."""
    rules, classes = edited(change), len(HeroClass)
    first_seat = np.empty((classes, classes))
    for number, pair in enumerate(product(HeroClass, repeat=2)):
        played = simulate(
            games,
            seed=seed * classes**2 + number,
            rules=attrs.evolve(rules, classes=pair),
            policies=policy,
            threads=threads,
        )
        first_seat.flat[number] = played.payoffs[:, 0].mean()
    either_seat = (first_seat + 1 - first_seat.T) / 2
    return np.append((either_seat.sum(axis=1) - 0.5) / (classes - 1), first_seat.mean())


def miss(measured):
    """The worst score's distance from even, where 1 is the edge of its range."""
    return (np.abs(measured - 0.5) / TOLERANCE).max(axis=-1)


def show(label, change, measured):
    names = (*map(str, HeroClass), "seat 0")
    figures = ", ".join(f"{name} {score:.3f}" for name, score in zip(names, measured, strict=True))
    print(f"{label}: {'; '.join(map(str, change)) or 'no change'}\n    {figures}", flush=True)


def shortlist(effects, start, size, length):
    """The changes of `size` numbers that would come closest, if their effects simply added up."""
    edits, table = list(effects), np.array(list(effects.values()))
    picks = np.array(list(combinations(range(len(edits)), size)))
    order = miss(start + sum(table[column] for column in picks.T)).argsort()
    changes = (tuple(edits[index] for index in picks[row]) for row in order)
    found = []
    for change in changes:
        if len({edit[:2] for edit in change}) == size and edited(change):
            found.append(change)
        if len(found) == length:
            break
    return found


def search(args):
    expert, fresh_seeds = Expert(iterations=args.iterations), count(1)

    def cheap(change):
        return scores(change, "heuristic", args.cheap_games, seed=0)

    def dear(label, change, games):
        measured = scores(change, expert, games, next(fresh_seeds), args.threads)
        show(label, change, measured)
        return measured

    cheap_start, start = cheap(()), dear("Start", (), args.games)
    edits = [edit for edit in possible_edits(args.reach) if edited([edit])]
    effects = {edit: cheap([edit]) - cheap_start for edit in edits}
    effects = {edit: effect for edit, effect in effects.items() if np.abs(effect).max() > 0.01}
    corrections = [start - cheap_start]

    for size in range(1, args.most_edits + 1):
        forecasts = {c: cheap(c) for c in shortlist(effects, start, size, args.shortlist)}
        for _ in range(args.trials):
            correction = np.mean(corrections[-3:], axis=0)
            misses = {change: miss(forecast + correction) for change, forecast in forecasts.items()}
            if not misses or min(misses.values()) > args.hope:
                print(f"No more changes of {size} look likely to do it.", flush=True)
                break
            # Of those that look well inside the ranges the smallest, and otherwise the closest.
            change = min(misses, key=lambda c: (max(0.8, misses[c]), sum(e.points for e in c)))
            measured = dear("Trial", change, args.games)
            corrections.append(measured - forecasts.pop(change))
            if miss(measured) <= 1 and miss(dear("Fresh seeds", change, 4 * args.games)) <= 1:
                return edited(change)
    return None


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--quick", action="store_true", help="a small run, to see how it works")
    parser.add_argument("--threads", type=int, default=2)
    args = parser.parse_args()
    full = {"iterations": 100, "games": 120, "cheap_games": 600, "reach": 4, "shortlist": 150}
    full |= {"most_edits": 3, "trials": 6, "hope": 1.5}
    quick = {"iterations": 10, "games": 3, "cheap_games": 30, "reach": 1, "shortlist": 3}
    quick |= {"most_edits": 2, "trials": 1, "hope": np.inf}
    vars(args).update(quick if args.quick else full)
    rules = search(args)
    print("Nothing tried was balanced." if rules is None else f"Balanced: {rules!r}")


if __name__ == "__main__":
    main()
