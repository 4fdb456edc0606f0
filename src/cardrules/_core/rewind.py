"""How an undo appears in a table's feed."""

from typing import final

import attrs


@final
@attrs.frozen
class Rewind:
    """Moves were taken back: the feed's entries from index `to` up to this one are void."""

    to: int
