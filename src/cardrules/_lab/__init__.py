"""Many games at once: tournaments, and the processes and workers that play them."""
