"""A record as HTML that can be stepped through in a notebook, with no script.

Each frame has a radio button, and the style sheet shows only the frame that is chosen. The form
keeps the buttons apart from those of other records. An untrusted notebook loses style sheets and
inline SVG, but keeps images and inline styles, so there the frames become a list that scrolls.
"""

import base64
from collections.abc import Sequence
from html import escape

from cardrules._core.checks import printable
from cardrules._core.wording import counted
from cardrules._formats.game import AnyGame

MOST_FRAMES = 200
MOST_CHARACTERS = 1_500_000
_MOST_LINES = 30

_STYLE = """<style>
.cardrules-record{position:relative;display:flex;flex-wrap:wrap;max-width:720px;
max-height:none!important}
.cardrules-record>label{order:-1;flex:1 1 1px;min-width:0;height:12px;margin:40px 0 8px;
background:#8886;box-shadow:inset -1px 0 #8886;cursor:pointer}
.cardrules-record>label:has(:checked){background:#e09f1f}
.cardrules-record>label:has(:focus-visible){outline:2px solid}
.cardrules-record input{position:absolute;opacity:0;pointer-events:none}
.cardrules-record>div{display:none;width:100%}
.cardrules-record>label:has(:checked)+div{display:block}
.cardrules-record>label::before{position:absolute;top:2px;width:90px;line-height:28px;
text-align:center;border:1px solid #888;border-radius:6px}
.cardrules-record>label:has(+div+label>:checked)::before{content:"Back";left:0}
.cardrules-record>label:has(:checked)+div+label::before{content:"Next";left:100px}
</style>"""


def replay_html(
    game: AnyGame, rules: object, views: Sequence[object], told: Sequence[list[object]]
) -> str:
    """`views` and `told` have an entry for the start and for each move. A long game has several
    moves to a frame.
    """
    moves = len(views) - 1
    stride = moves // MOST_FRAMES + 1
    while True:
        ends = [*range(0, moves, stride), moves]
        frames = "".join(
            _frame(game, rules, views[end], told[before + 1 : end + 1], end, moves)
            for before, end in zip([-1, *ends], ends, strict=False)
        )
        if len(frames) <= MOST_CHARACTERS or stride >= moves:
            break
        stride *= 2
    scrolls = 'style="max-height:640px;overflow:auto"'
    # The other two keep Jupyter from reading a pair of dollar signs as mathematics.
    classes = "cardrules-record tex2jax_ignore mathjax_ignore"
    return f'<form>{_STYLE}<div class="{classes}" {scrolls}>{frames}</div></form>'


def _frame(
    game: AnyGame, rules: object, view: object, told: Sequence[list[object]], end: int, moves: int
) -> str:
    """The table after `end` moves. `told` has what happened in each move since the last frame."""
    if end == 0:
        title = f"The start of a game of {counted(moves, 'move')}"
    elif len(told) == 1:
        title = f"Move {end} of {moves}"
    else:
        title = f"Moves {end - len(told) + 1} to {end} of {moves}"
    happened = [value for move in told for value in move]
    lines = [_text(game.describe(value, rules=rules)) for value in happened[-_MOST_LINES:]]
    if len(happened) > _MOST_LINES:
        lines.insert(0, f"({counted(len(happened) - _MOST_LINES, 'earlier event')} left out.)")
    button = f'<input type="radio" name="move" aria-label="{title}"{"" if end else " checked"}>'
    return (
        f'<label title="{title}">{button}</label>'
        f"<div><b>{title}</b><br>{_table(game, view)}<p>{'<br>'.join(lines)}</p></div>"
    )


def _text(words: str) -> str:
    """A user's own game describes its values as it likes."""
    return "\n".join(escape(printable(line)) for line in words.split("\n"))


def _table(game: AnyGame, view: object) -> str:
    words = _text(game.describe(view))
    if (picture := game._picture(view)) is None:
        return f'<pre style="white-space:pre-wrap">{words}</pre>'
    data = base64.b64encode(picture.encode()).decode()
    return f'<img style="max-width:100%" alt="{words}" src="data:image/svg+xml;base64,{data}">'
