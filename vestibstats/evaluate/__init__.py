"""From predictions to estimates, with one module for each question. Nothing here fits a model."""
