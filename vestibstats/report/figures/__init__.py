"""The kinds of figure that reports share, and their look."""
