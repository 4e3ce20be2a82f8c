"""The positive-confidence classifier and its extension."""
