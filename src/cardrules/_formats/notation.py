"""What both games' typed moves have in common."""

import re
from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from typing import TypeAlias, TypeVar

from cardrules._core.chance import FirstOption
from cardrules._core.checks import shown
from cardrules._core.errors import IllegalAction
from cardrules._core.game import A, E, R, S, V
from cardrules._core.names import folded
from cardrules._formats.game import Game

M = TypeVar("M", bound=Enum | str)

WhyNot: TypeAlias = Callable[[V, A], IllegalAction | None]

_LONGEST_MOVE = 500
_WRAPPING = " \"'`*.!\ufeff\u2018\u2019\u201c\u201d"  # What a chat puts around a move.


def unreadable(sentence: str) -> IllegalAction:
    return IllegalAction(None, "not_an_action", sentence)


def legal_move(
    game: Game[R, S, V, A, E],
    view: V,
    text: str,
    read: Callable[[V, str, WhyNot[V, A]], A | None],
    offer: Callable[[V, tuple[A, ...]], str],
) -> A:
    """The legal action that `text` stands for. A refusal's second line says what may be typed.

    `read` is given tidy lower-case text. It returns an action, legal or not, or else `None`.
    """
    if not isinstance(text, str):
        raise TypeError(f"text must be a str, not {shown(text)}")
    if (early := game.why_not(view, text)) and early.reason != "not_an_action":  # type: ignore[arg-type]
        raise early  # It is not this seat's turn, so nothing may be typed.
    try:
        action = read(view, _tidy(text), game.why_not) if len(text) <= _LONGEST_MOVE else None
        if action is None:
            raise unreadable(f"{shown(text)} is not a move")
        if refusal := game.why_not(view, action):
            raise refusal
    except IllegalAction as error:
        legal = game.legal_actions(game.sample_state(view, FirstOption()))
        sentence = f"{error}.\nYou may type: {offer(view, legal)}"
        meant = text if error.action is None else error.action
        raise IllegalAction(meant, error.reason, sentence, **error.details) from None
    return action


def member_meant(text: str, verb: str, titles: Mapping[M, str], listed: Sequence[M]) -> M | None:
    """The card or class that `text` names, with or without the pattern `verb` before it.

    Those in `listed` are on offer: they also go by their place, from 1, and by their first letters.
    """
    spoken = re.fullmatch(rf"(?:{verb})(?: |(?=\d))(.+)", text)
    words = spoken[1] if spoken else text
    by_number = {str(number): member for number, member in enumerate(listed, 1)}
    by_name = {_name(member): member for member in listed}
    # A name can be a number too. `action_text` writes the verb, so after that the name wins.
    if exact := (by_number | by_name if spoken else by_name | by_number).get(words):
        return exact
    key = folded(words)
    is_clear = bool(key) and not key.isdigit() and not re.search(r"\d\W+\d", words)
    spellings = {each: (folded(_name(each)), folded(title)) for each, title in titles.items()}
    whole = [
        each
        for each, title in titles.items()
        if _tidy(title) in (words, text) or (is_clear and key in spellings[each])
    ]
    begun = [each for each in listed if any(word.startswith(key) for word in spellings[each])]
    meant = [each for each in whole if each in listed] or whole[:1]
    if not meant and is_clear and len(key) > 1:  # One letter is too easy to type by mistake.
        meant = begun
    if len(meant) > 1:
        raise unreadable(f"That could be {' or '.join(titles[each] for each in meant)}")
    return meant[0] if meant else None


def _name(member: Enum | str) -> str:
    return member.name.lower() if isinstance(member, Enum) else member


def _tidy(text: str) -> str:
    tidy = " ".join(text.lower().split())
    return tidy.strip(_WRAPPING) or tidy
