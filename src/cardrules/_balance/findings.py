"""A balance report's verdicts, in plain sentences.

Nothing is accused that could be noise, and nothing is cleared for want of games.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from math import hypot
from statistics import NormalDist
from typing import NamedTuple, TypeAlias

from cardrules._lab.statistics import Estimate

Merits: TypeAlias = Mapping[Hashable, int]
"""The ways in which a card can be good. More of each is better, and one that is absent is 0."""

SCORE_TOLERANCE = 0.05
"""How far from even a seat's or a class's score can be without spoiling a game."""

_NEVER, _SELDOM = 0.01, 0.1
_NOTABLE = 0.03
_MOST_NAMES = 5
_CLEARED = "None is clearly out of line."
_UNSURE = "more games needed"
_SENTENCES = {
    "too strong": "{names} {is} clearly too strong.",
    "too weak": "{names} {is} clearly too weak.",
    "never played": "{names} {is} never played.",
    "never played alone": "{names} {is} never played without your other cards and classes.",
    "too dear": "{names} {is} never played, for want of mana.",
    "seldom played": "{names} {is} seldom played.",
    _UNSURE: "More games are needed to judge {names}.",
    "strong": "{names} {is} somewhat stronger than {yardstick}.",
}
_FROM_PLAY = {"too strong", "too weak", "never played", "seldom played"}


class CardFigures(NamedTuple):
    """All by which one card is judged. None of it but `is_played` depends on its count."""

    label: str
    worth: Estimate | None
    play_rate: Estimate | None
    """In its trial."""
    is_played: bool
    """Under the rules that are being studied."""
    merits: Merits | None
    is_ordinary: bool
    is_yardstick: bool
    is_too_dear: bool


class Scale(NamedTuple):
    """How a game's cards are held against its yardsticks."""

    yardsticks: Sequence[Estimate]
    offset: float
    """What makes a score of a worth."""
    leeway: float
    """By what factor a card may change the odds of winning, beyond what a yardstick does."""
    noun: str


class Finding(NamedTuple):
    text: str
    rests_on_play: bool
    """Whether another player could overturn an accusation in it."""
    marks: Mapping[str, str]
    """A word or two for each label that is not cleared."""


def judge_scores(noun: str, scores: Mapping[str, Estimate], even: float) -> Finding:
    """What to make of the seats' or the classes' scores."""
    verdicts, named = {}, {}
    for label, score in sorted(scores.items(), key=lambda pair: -abs(pair[1].mean - even)):
        named[label] = f"{label} ({score.mean:.2f})"
        for side, verdict in ((1, "too strong"), (-1, "too weak")):
            gap = side * (score.mean - even)
            toward, beyond = _reaches(score, side, len(scores))
            if gap - toward > SCORE_TOLERANCE:
                verdicts[label] = verdict
            elif gap > SCORE_TOLERANCE or gap + beyond > 2 * SCORE_TOLERANCE:
                verdicts.setdefault(label, _UNSURE)
    sentences = _sentences(verdicts, named) or [_CLEARED]
    is_accused = not _FROM_PLAY.isdisjoint(verdicts.values())
    return Finding(f"{noun}: {' '.join(sentences)}", is_accused, verdicts)


def judge_cards(cards: Sequence[CardFigures], scale: Scale) -> Finding:
    """What to make of the cards, the most striking first."""
    cards = sorted(cards, key=lambda card: -card.worth.mean if card.worth else 0)
    verdicts = {c.label: found for c in cards if (found := _verdict(c, scale, len(cards)))}
    named = {c.label: f"{c.label} ({c.worth.mean:.2f})" if c.worth else c.label for c in cards}
    named |= {
        label: label for label, verdict in verdicts.items() if "played" in _SENTENCES[verdict]
    }
    rankings = _rankings(cards)
    compared = [
        _sentence("{names} {is} {how} in every way.", _judged(rankings, how), how=how)
        for how in dict.fromkeys(rankings.values())
    ]
    if len(compared) > _MOST_NAMES:
        compared[_MOST_NAMES:] = ["The table marks more such cards."]
    strong = {label: verdicts.pop(label) for label in _judged(verdicts, "strong")}
    sentences = [*_sentences(verdicts, named), *compared] or [_CLEARED]
    sentences += _sentences(strong, named, yardstick=scale.noun)
    marks = rankings | {label: v for label, v in verdicts.items() if v != _UNSURE}
    # No bot is needed to see that a card which is better in every way is strong.
    played_out = [v for label, v in verdicts.items() if v != "too strong" or label not in rankings]
    rests_on_play = not _FROM_PLAY.isdisjoint(played_out)
    return Finding(f"Cards: {' '.join(sentences)}", rests_on_play, verdicts | marks)


def _verdict(card: CardFigures, scale: Scale, among: int) -> str | None:
    if card.is_yardstick:
        return None
    if card.worth is None or card.play_rate is None or not scale.yardsticks:
        return _UNSURE
    is_seldom_played = card.play_rate.interval[1] < _SELDOM
    if card.play_rate.mean < _NEVER and (is_seldom_played or card.is_too_dear):
        if card.is_played:
            return "never played alone"
        return "too dear" if card.is_too_dear else "never played"
    found = {_against_extreme(card.worth, scale, side, among) for side in (1, -1)}
    found.add("seldom played" if is_seldom_played else None)
    return next((verdict for verdict in _SENTENCES if verdict in found), None)


def _against_extreme(worth: Estimate, scale: Scale, side: int, among: int) -> str | None:
    """`worth` against the best yardstick if `side` is 1, or the worst if it is -1."""
    yardstick = max(scale.yardsticks, key=lambda each: side * each.mean)
    toward, away = _reaches(worth, side, among)

    def excess(factor: float) -> tuple[float, float, float]:
        """How far `worth` is past `factor` times its odds: at least, most likely, and at most."""
        inner, outer = yardstick.interval[::side]
        near, limit, far = (
            _times_odds(usual + scale.offset, factor**side) - scale.offset
            for usual in (inner, yardstick.mean, outer)
        )
        gap = side * (worth.mean - limit)
        return gap - hypot(toward, far - limit), gap, gap + hypot(away, limit - near)

    least, likely, _ = excess(scale.leeway)
    if least > 0:
        return "too strong" if side > 0 else "too weak"
    if likely > 0 or excess(scale.leeway**2)[2] > 0:
        return _UNSURE
    return "strong" if side > 0 and excess(1)[0] > _NOTABLE else None


def _times_odds(score: float, factor: float) -> float:
    score = min(0.99, max(0.01, score))
    return score * factor / (score * factor + 1 - score)


def _reaches(found: Estimate, side: int, among: int) -> tuple[float, float]:
    """How far the interval goes against `side`, and toward it.

    Of twenty equal cards, one would miss its 95% interval. These are widened to hold together.
    """
    normal = NormalDist()
    widening = normal.inv_cdf(1 - 0.025 / among) / normal.inv_cdf(0.975)
    inner, outer = (abs(end - found.mean) * widening for end in found.interval[::side])
    return inner, outer


def beats(one: Merits, other: Merits) -> bool:
    """Whether `one` is better in some way, and worse in none."""
    gaps = [one.get(key, 0) - other.get(key, 0) for key in {*one, *other}]
    return min(gaps) >= 0 and max(gaps) > 0


def _rankings(cards: Sequence[CardFigures]) -> dict[str, str]:
    """Such as "better than Imp", for each card that is so in every way.

    The ordinary cards may themselves be a ladder, so only what is past its ends is named.
    """
    merits = {card.label: card.merits for card in cards if card.merits is not None}
    ordinary = [card.label for card in cards if card.is_ordinary and card.label in merits]

    def below(label: str, among: Iterable[str]) -> list[str]:
        return [other for other in among if beats(merits[label], merits[other])]

    def above(label: str, among: Iterable[str]) -> list[str]:
        return [other for other in among if beats(merits[other], merits[label])]

    def total(label: str) -> int:
        return sum(merits[label].values())

    best = [label for label in ordinary if not above(label, ordinary)]
    worst = [label for label in ordinary if not below(label, ordinary)]
    rankings, others = {}, []
    for label in (label for label in merits if label not in ordinary):
        if beaten := below(label, best):
            rankings[label] = f"better than {max(beaten, key=total)}"
        elif betters := above(label, worst):
            rankings[label] = f"worse than {min(betters, key=total)}"
        elif not above(label, ordinary):
            others.append(label)
    for label in others:
        if beaten := below(label, others):
            rankings[label] = f"better than {max(beaten, key=total)}"
    return rankings


def _judged(verdicts: Mapping[str, str], verdict: str) -> list[str]:
    return [label for label in verdicts if verdicts[label] == verdict]


def _sentences(verdicts: Mapping[str, str], named: Mapping[str, str], **more: str) -> list[str]:
    return [
        _sentence(form, names, **more)
        for verdict, form in _SENTENCES.items()
        if (names := [named[label] for label in _judged(verdicts, verdict)])
    ]


def _sentence(form: str, names: list[str], **more: str) -> str:
    if len(names) > _MOST_NAMES + 1:
        names[_MOST_NAMES:] = [f"{len(names) - _MOST_NAMES} more"]
    *most, last = names
    listed = f"{', '.join(most)} and {last}" if most else last
    return form.format_map({"names": listed, "is": "are" if most else "is", **more})
