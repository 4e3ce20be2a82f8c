"""The one-off report on the vestibular paper's printed tables."""
