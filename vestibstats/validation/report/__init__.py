"""The one-off report on the measured coverage of each procedure."""
