"""Match whole names, as a column has them, to a KB."""
