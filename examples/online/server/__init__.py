"""The online server. Read `app`, then `room`; the other modules serve those two."""
