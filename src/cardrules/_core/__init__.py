"""The small core that rule modules may import. It needs only attrs and the standard library."""
