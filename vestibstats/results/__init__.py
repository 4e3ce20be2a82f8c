"""What an analysis yields: calls, estimates under typed keys, and the data behind figures."""
