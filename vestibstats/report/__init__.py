"""Words and draws the estimates. Nothing here computes a statistic."""
