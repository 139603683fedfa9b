"""Taking over from five older vision plugins of dsh."""
