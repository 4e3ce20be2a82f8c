"""Penalised logistic regression, with an equation that a reader can apply by hand."""
