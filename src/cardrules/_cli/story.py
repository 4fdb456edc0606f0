"""A feed of events as lines of narration."""

from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise

import attrs

from cardrules import Resignation, Result, Rewind
from cardrules._cli.frontend import AnyFrontend, Beat, Seat


@attrs.frozen
class Line:
    text: str
    heading: bool
    start: int
    end: int
    """The positions of its first and last sentences in the story."""


@attrs.frozen
class _Sentence:
    index: int
    text: str
    beat: Beat
    entry: int | None
    """Where its event is in the feed. What is no event, such as a resignation, has no place."""


class Story:
    """What has happened and still stands, in English."""

    def __init__(self, frontend: AnyFrontend, rules: object, seats: Sequence[Seat]) -> None:
        self._frontend, self._rules = frontend, rules
        self._names = [seat.name for seat in seats]
        self._sentences: list[_Sentence] = []
        self.cursor = 0
        """How many of the feed's entries have been read."""
        self.position = 0
        """How many sentences have been told. Taking some back does not lower it."""

    def read(self, events: Iterable[object]) -> None:
        for event in events:
            if isinstance(event, Rewind):
                self._rewind(event.to)
            elif (beat := self._frontend.beat(event)) is not Beat.SILENT:
                aside = self._frontend.asides.get(type(event))
                self._tell(aside or self._described(event), beat, self.cursor)
            self.cursor += 1

    def mention(self, news: Resignation | Result) -> None:
        """Tell what no event does: that a seat left, or that this ended the game."""
        self._tell(self._described(news), Beat.NEW_LINE, None)

    def forget(self, since: int) -> None:
        while self._sentences and self._sentences[-1].index >= since:
            self._sentences.pop()

    def lines(self, since: int = 0, most: int | None = None) -> list[Line]:
        """The narration from the position `since`, or only its last `most` lines."""
        lines: list[Line] = []
        run: list[_Sentence] = []
        for place in reversed(range(len(self._sentences))):
            sentence = self._sentences[place]
            if sentence.index < since or len(lines) == most:
                break
            run.append(sentence)
            is_first = place == 0 or self._sentences[place - 1].index < since
            if is_first or sentence.beat is not Beat.SAME_LINE:
                run.reverse()
                text = self._joined([each.text for each in run])
                lines.append(Line(text, sentence.beat is Beat.HEADING, run[0].index, run[-1].index))
                run.clear()
        return lines[::-1]

    def _described(self, value: object) -> str:
        return self._frontend.describe(value, self._rules, names=self._names)

    def _tell(self, text: str, beat: Beat, entry: int | None) -> None:
        self._sentences.append(_Sentence(self.position, text, beat, entry))
        self.position += 1

    def _rewind(self, to: int) -> None:
        """Undo takes back events, and never a resignation."""
        kept = []
        while self._sentences and ((entry := self._sentences[-1].entry) is None or entry >= to):
            sentence = self._sentences.pop()
            if entry is None:
                kept.append(sentence)
        self._sentences += reversed(kept)

    def _joined(self, sentences: list[str]) -> str:
        """Sentences about one player run on, with the name said once, and a repeat is counted."""
        repeats = [(text, len([*same])) for text, same in groupby(sentences)]
        sentences = [f"{text[:-1]} ({n} times)." if n > 1 else text for text, n in repeats]
        parts = sentences[:1]
        for before, sentence in pairwise(sentences):
            subject = self._subject(sentence)
            if subject and self._subject(before) == subject:
                parts[-1] = parts[-1].removesuffix(".") + ";"
                parts.append(sentence.removeprefix(subject))
            else:
                parts.append(sentence)
        return " ".join(parts)

    def _subject(self, sentence: str) -> str:
        found = (f"{name} " for name in self._names if sentence.startswith(f"{name} "))
        return max(found, key=len, default="")
