"""Train the matcher of whole names."""
