"""Data files of any format, read into one kind of table."""
