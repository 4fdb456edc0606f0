"""A game's events as lines of narration."""

from collections.abc import Iterable
from itertools import groupby, pairwise
from typing import NamedTuple

from cardrules import Resignation, Result
from cardrules._cli.frontend import Beat, Players, SomeFrontend, SomeRules
from cardrules._play.record import AnyRecord


class Chapter(NamedTuple):
    """What a viewer is told of one move, or of the time before the first, and the state after."""

    news: list[object]
    state: object


def chapters(record: AnyRecord, viewer: int | None) -> list[Chapter]:
    found = [Chapter([], record.first_state)]
    for step in record.replay():
        found.append(Chapter([record.game.redact(e, viewer) for e in step.events], step.state))
    for leaver in record.resignations:
        found[leaver.move].news.append(leaver)
    if record.resignations and record.result and not record.state.result:  # No event tells this.
        found[-1].news.append(record.result)
    return found


class Line(NamedTuple):
    """The sentences from `start` up to `end`, run together."""

    text: str
    is_heading: bool
    start: int
    end: int


class Story:
    """What has happened, in English. A position in it is a number of sentences."""

    def __init__(self, frontend: SomeFrontend, rules: SomeRules, players: Players) -> None:
        self._frontend, self._rules = frontend, rules
        self._names = [player.name for player in players]
        self._sentences: list[str] = []
        self._beats: list[Beat] = []
        self.told = 0
        """What comes before this position has scrolled by."""
        self.fresh = 0
        """What comes before this position is old news."""

    @property
    def end(self) -> int:
        return len(self._sentences)

    def add(self, news: Iterable[object]) -> None:
        """Tell of events, of resignations, or of the result that a resignation gave."""
        frontend = self._frontend
        for each in news:
            beat = Beat.NEW_LINE if isinstance(each, Resignation | Result) else frontend.beat(each)
            if beat is not Beat.SILENT:
                aside = frontend.asides.get(type(each))
                self._sentences.append(
                    aside or frontend.describe(each, self._rules, names=self._names)
                )
                self._beats.append(beat)

    def age(self) -> None:
        self.fresh = self.end

    def cut(self, end: int) -> None:
        del self._sentences[end:], self._beats[end:]
        self.told = min(self.told, end)

    def lines(self, since: int = 0, most: int | None = None) -> list[Line]:
        """The narration from the position `since`, or only its last `most` lines."""
        lines: list[Line] = []
        end = self.end
        for start in reversed(range(since, end)):
            if len(lines) == most:
                break
            beat = self._beats[start]
            if start == since or beat is not Beat.SAME_LINE:
                text = self._joined(self._sentences[start:end])
                lines.append(Line(text, beat is Beat.HEADING, start, end))
                end = start
        return lines[::-1]

    def _joined(self, sentences: list[str]) -> str:
        """Sentences about one player run on, with the name said once, and a repeat is counted."""
        repeats = [(text, len([*same])) for text, same in groupby(sentences)]
        sentences = [f"{text[:-1]} ({n} times)." if n > 1 else text for text, n in repeats]
        parts = sentences[:1]
        for before, sentence in pairwise(sentences):
            subject = self._subject(sentence)
            if subject and self._subject(before) == subject:
                parts[-1] = parts[-1].removesuffix(".") + ";"
                sentence = sentence.removeprefix(subject)
            parts.append(sentence)
        return " ".join(parts)

    def _subject(self, sentence: str) -> str:
        found = (f"{name} " for name in self._names if sentence.startswith(f"{name} "))
        return max(found, key=len, default="")
