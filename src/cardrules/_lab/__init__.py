"""Many games at once: tournaments and balance reports."""
