"""Find the names in raw text."""
