"""Plumbing that knows nothing of entities."""
