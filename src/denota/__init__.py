"""Denota finds the names in a text and says who, what or where they are."""
