"""What everything else stands on. It needs only attrs and the standard library."""

import time

STARTED = time.time()
"""When the library was imported. A source file that is newer may differ from what runs."""
