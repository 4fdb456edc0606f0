"""The Python half of the page. It uses only the library's public names.

`update` makes the one message that the page draws from, and any server can call it.
`consult` answers the menu's questions about rules. `Bridge` runs games against the computer
for the page's own worker.
"""

from .frontend import WEAKER, Frontend
from .games import FRONTENDS
from .messages import Handover, refusal, update
from .requests import Bridge, consult
from .review import findings
from .session import COMPUTER_NAMES

__all__ = [
    "COMPUTER_NAMES",
    "FRONTENDS",
    "WEAKER",
    "Bridge",
    "Frontend",
    "Handover",
    "consult",
    "findings",
    "refusal",
    "update",
]
