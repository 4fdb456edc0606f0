"""What everything else stands on. It needs only attrs and the standard library."""
