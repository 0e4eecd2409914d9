"""Linked documents in one SQLite file, with their corrections and reports."""
