"""The document model, its three writers and the Quarto extension."""
