"""From a cohort to predictions: which models are fitted, and on which rows."""
