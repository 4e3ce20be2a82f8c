"""Co-training with missing sets of measures: a learner for each test, then a vote."""
