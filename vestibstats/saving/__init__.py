"""A fitted model as a JSON file that holds no patient's row."""
