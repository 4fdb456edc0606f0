"""Search a pool of Duel cards for a strong deck. Needs the `fast` extra.

    python examples/deck_search.py                    # the expansion's cards, in about a minute
    python examples/deck_search.py --rules mine.toml

The pool is every card in the rules, and the field is every class on offer. The deck goes to a
class with no bonus, which meets each of the field from both seats.

Each step adds the card that helps most, and then drops the one that is missed least. The best of
many scores is partly luck, and `heuristic` has tastes of its own. So the winner is measured again
on seeds that the search never saw, and with `Expert` too.
"""

import argparse
import sys
from collections import Counter
from itertools import cycle, islice

import attrs
import numpy as np

import cardrules
import duelcreatures as duel
from duelcreatures.agents import Expert
from duelcreatures.fast import simulate

CHALLENGER = duel.HeroClass("challenger")


def payoffs(rules, deck, policy, games, seed):
    """The deck's payoff in each of about `games` games against the field."""
    rows = {**rules.class_bonuses, CHALLENGER: duel.ClassBonus(deck=deck, offered=False)}
    field, found = rules.offered_classes, []
    pairs = [*((CHALLENGER, rival) for rival in field), *((rival, CHALLENGER) for rival in field)]
    for number, pair in enumerate(pairs):
        played = simulate(
            -(-games // len(pairs)),
            seed=seed * len(pairs) + number,
            rules=attrs.evolve(rules, class_bonuses=rows, classes=pair),
            policies=policy,
        )
        found.append(played.payoffs[:, pair.index(CHALLENGER)])
    return np.concatenate(found)


def search(rules, deck, copies, steps, games):
    """Step n is played on seed n."""

    def best(decks, seed):
        scores = [payoffs(rules, each, "heuristic", games, seed).mean() for each in decks]
        return decks[np.argmax(scores)], max(scores)

    for step in range(1, steps + 1):
        additions = [deck + Counter([name]) for name in rules.card_list if deck[name] < copies]
        larger, _ = best(additions, step)
        better, score = best([larger - Counter([name]) for name in larger], step)
        changes = [f"+{name}" for name in better - deck] + [f"-{name}" for name in deck - better]
        print(f"Step {step}: {score:.3f}", *changes, flush=True)
        deck = better
    return deck


def with_interval(found):
    reach = 1.96 * found.std(ddof=1) / len(found) ** 0.5
    return f"{found.mean():.3f} +- {reach:.3f} in {len(found):,} games"


def run(args):
    rules = cardrules.load_rules(duel.GAME, args.rules) if args.rules else duel.expansion()
    if min(vars(args)[name] for name in ("size", "games", "expert_games")) < 1 or args.steps < 0:
        raise ValueError("the size and the games must be at least 1, and the steps at least 0")
    if args.copies * len(rules.card_list) <= args.size:
        raise ValueError(f"{len(rules.card_list)} kinds of card leave no choice: raise --copies")

    start = Counter(islice(cycle(rules.card_list), args.size))
    winner = search(rules, start, args.copies, args.steps, args.games)

    print("\nOn fresh seeds, with 95% intervals:")
    judges = {"heuristic": ("heuristic", 4 * args.games)}
    judges["Expert"] = Expert(iterations=100), args.expert_games
    for judge, (policy, games) in judges.items():
        for name, deck in (("some of everything", start), ("the winner", winner)):
            found = payoffs(rules, deck, policy, games, seed=args.steps + 1)
            print(f"  {judge}, {name}: {with_interval(found)}", flush=True)

    listed = ", ".join(f'"{name}" = {count}' for name, count in winner.most_common())
    print("\nTo play it, add this to the rules file:")
    print(f"[class_bonuses.challenger]\ndeck = {{ {listed} }}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    add = parser.add_argument
    add("--rules", metavar="FILE", help="the pool and the field (default: the expansion)")
    add("--size", type=int, default=20, help="cards in the deck (default: %(default)s)")
    add("--copies", type=int, default=4, help="the most of one card (default: %(default)s)")
    add("--steps", type=int, default=15, help="default: %(default)s")
    add("--games", type=int, default=2400, help="for each deck tried (default: %(default)s)")
    add("--expert-games", type=int, default=600, help="default: %(default)s")
    try:
        run(parser.parse_args())
    except (OSError, ValueError) as error:
        sys.exit(f"{parser.prog}: {error}")


if __name__ == "__main__":
    main()
