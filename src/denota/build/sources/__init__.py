"""Readers that turn outside data into records for a build."""
