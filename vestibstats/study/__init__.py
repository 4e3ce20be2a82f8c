"""The study file: its options, and how its names are matched to a table."""
