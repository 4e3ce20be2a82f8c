"""A first study file for a table, as `vestibstats init` proposes it."""
