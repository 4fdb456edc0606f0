"""A balance report's figures in plain sentences: what is out of line, and what is noise."""

from collections.abc import Collection, Mapping
from statistics import NormalDist

from cardrules._lab.statistics import Estimate

SCORE_TOLERANCE, WORTH_TOLERANCE = 0.05, 0.03
"""How far from even a score, and a card's worth, can be without spoiling a game."""

_NORMAL = NormalDist()


def finding(
    noun: str, figures: Mapping[str, Estimate], even: float, usual: Collection[str] = ()
) -> str:
    """What to make of one section. The range of the `usual` labels is not out of line."""
    # Of twenty equal cards, one would miss its 95% interval. These are widened to hold together.
    widening = _NORMAL.inv_cdf(1 - 0.025 / len(figures)) / _NORMAL.inv_cdf(0.975)
    tolerance = SCORE_TOLERANCE if even else WORTH_TOLERANCE
    ordinary = [
        even - tolerance,
        even + tolerance,
        *(figures[u].mean for u in usual if u in figures),
    ]
    groups: dict[str, list[str]] = {verdict: [] for verdict in _VERDICTS}
    for label, found in sorted(figures.items(), key=lambda pair: -abs(pair[1].mean - even)):
        low, high = (found.mean + (end - found.mean) * widening for end in found.interval)
        side = "strong" if low > even else "weak" if high < even else None
        if side is not None:
            is_out = low > max(ordinary) or high < min(ordinary)
            figure = f"{found.mean:.2f}" if even else f"{found.mean:+.3f}"
            groups[f"too {side}" if is_out else side].append(f"{label} ({figure})")
    sentences = [
        _VERDICTS[verdict].format(_list(found)) for verdict, found in groups.items() if found
    ]
    if not (groups["too strong"] or groups["too weak"]):
        sentences.insert(0, "None is clearly out of line.")
    if (told := sum(map(len, groups.values()))) < len(figures):
        sentences.append(f"{'The other' if told else 'All'} differences could be noise.")
    return f"{noun}: {' '.join(sentences)}"


_VERDICTS = {
    "too strong": "{} clearly too strong.",
    "too weak": "{} clearly too weak.",
    "strong": "{} above average, by more than noise.",
    "weak": "{} below average, by more than noise.",
}


def _list(labels: list[str]) -> str:
    *most, last = labels
    return f"{', '.join(most)} and {last} are" if most else f"{last} is"
