"""A feed of events as lines of narration."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, Generic

import attrs

from cardrules import Rewind
from cardrules._cli.frontend import Beat, Frontend, Seat
from cardrules._core.game import E


@attrs.frozen
class Line:
    text: str
    heading: bool
    start: int
    end: int
    """Where in the feed its first and last events are."""


@attrs.frozen
class _Sentence:
    index: int
    text: str
    beat: Beat


class Story(Generic[E]):
    """The events that stand, in English. `cursor` counts the feed's entries read so far."""

    def __init__(self, frontend: Frontend[Any, Any, Any, Any, E], seats: Sequence[Seat]) -> None:
        self._frontend = frontend
        self._names = [seat.name for seat in seats]
        self._sentences: list[_Sentence] = []
        self.cursor = 0

    def read(self, events: Iterable[E | Rewind]) -> None:
        for event in events:
            if isinstance(event, Rewind):
                while self._sentences and self._sentences[-1].index >= event.to:
                    self._sentences.pop()
            elif (beat := self._frontend.beat(event)) is not Beat.SILENT:
                aside = self._frontend.asides.get(type(event))
                text = aside or self._frontend.game.describe(event, names=self._names)
                self._sentences.append(_Sentence(self.cursor, text, beat))
            self.cursor += 1

    def lines(self, since: int = 0, most: int | None = None) -> list[Line]:
        """The narration from the feed's entry `since`, or only its last `most` lines."""
        lines: list[Line] = []
        run: list[_Sentence] = []
        for place in reversed(range(len(self._sentences))):
            sentence = self._sentences[place]
            if sentence.index < since or len(lines) == most:
                break
            run.insert(0, sentence)
            is_first = place == 0 or self._sentences[place - 1].index < since
            if is_first or sentence.beat is not Beat.SAME_LINE:
                text = self._joined([each.text for each in run])
                lines.append(Line(text, sentence.beat is Beat.HEADING, run[0].index, run[-1].index))
                run.clear()
        return lines[::-1]

    def _joined(self, sentences: list[str]) -> str:
        """Sentences about one player run on, with the name said once."""
        text = sentences[0]
        for before, sentence in pairwise(sentences):
            subject = self._subject(sentence)
            if subject and self._subject(before) == subject:
                text = f"{text.removesuffix('.')}; {sentence.removeprefix(subject)}"
            else:
                text = f"{text} {sentence}"
        return text

    def _subject(self, sentence: str) -> str:
        found = (f"{name} " for name in self._names if sentence.startswith(f"{name} "))
        return max(found, key=len, default="")
