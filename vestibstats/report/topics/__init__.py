"""One module for each subject of the report: its section, and its share of the abstract."""
