"""When the library was imported. A source file that is newer may differ from what is running."""

import time

STARTED = time.time()
